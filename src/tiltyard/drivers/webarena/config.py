"""Upstream's config file, which says where the sites are, and its tasks."""

import difflib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

import tiltyard
from tiltyard.drivers.browser.chromium import require
from tiltyard.drivers.browser.gate import address_of
from tiltyard.drivers.webarena.login import LOGIN_FORMS, LOGIN_HEADERS
from tiltyard.drivers.webarena.sites import Site

INSTALL = "pip install 'tiltyard[webarena]'"
CONFIG_NAME = "config.json"
_SUBSETS = {"hard": "webarena-verified-hard", "non-hard": "webarena-verified-non-hard"}


class Assignment(NamedTuple):
    """A task as it is published, with those of its sites that are configured."""

    published: dict[str, Any]
    site_names: tuple[str, ...]
    sites: tuple[Site, ...]

    def render(self, text: str) -> str:
        for site in self.sites:
            text = text.replace(site.placeholder, site.url)
        return text


def read(data: Path | None) -> list[tiltyard.Listed[Assignment]]:
    require([tiltyard.Need.module("webarena_verified", INSTALL)])
    from webarena_verified.types.task import WebArenaVerifiedTask
    from webarena_verified.utils import get_package_assets_path

    dataset = get_package_assets_path() / "dataset"
    config, tasks_file = locate(data)
    sites = read_sites(config) if config else {}
    if config and not tasks_file:
        tasks_file = _tasks_named_in(config)
    tasks_file = tasks_file or dataset / "webarena-verified.json"
    subsets = {
        split: set(_json_in(dataset / "subsets" / f"{name}.json")["task_ids"])
        for split, name in _SUBSETS.items()
    }
    if not isinstance(tasks := _json_in(tasks_file), list):
        raise tiltyard.UsageError(f"{tasks_file} must hold a JSON list of tasks.")
    listed = []
    for number, published in enumerate(tasks):
        task = _valid(WebArenaVerifiedTask, published, f"{tasks_file}, entry {number}")
        names = tuple(site.value for site in task.sites)
        assignment = Assignment(published, names, tuple(sites[n] for n in names if n in sites))
        splits = tuple(split for split, ids in subsets.items() if task.task_id in ids)
        listed.append(tiltyard.Listed(str(task.task_id), assignment, splits))
    return listed


def locate(data: Path | None) -> tuple[Path | None, Path | None]:
    """The config, and the file of tasks if `data` is one."""
    if data is None:
        return None, None
    if data.is_dir():
        if not (data / CONFIG_NAME).is_file():
            raise tiltyard.UsageError(f"{data} has no {CONFIG_NAME}, which gives the sites' URLs.")
        return data / CONFIG_NAME, None
    if not isinstance(_json_in(data), list):
        return data, None
    beside = data.with_name(CONFIG_NAME)
    return (beside if beside.is_file() and beside != data else None), data


def read_sites(file: Path) -> dict[str, Site]:
    """Those that have a URL."""
    from webarena_verified.types.config import EnvironmentConfig, WebArenaVerifiedConfig

    written = _json_in(file)
    if not isinstance(written, dict) or not isinstance(written.get("environments"), dict):
        raise tiltyard.UsageError(f'{file} must be a JSON object with the sites in "environments".')
    _refuse_unknown(written, WebArenaVerifiedConfig.model_fields, str(file))
    config = _valid(WebArenaVerifiedConfig, {"environments": written["environments"]}, str(file))
    for name, settings in written["environments"].items():
        _refuse_unknown(settings, EnvironmentConfig.model_fields, f"{file}, {name}")
    return {
        site.value: _site(site.value, settings, f"{file}, {site.value}")
        for site, settings in config.environments.items()
        if settings.urls
    }


def _site(name: str, settings: Any, where: str) -> Site:
    def refuse(fault: str) -> tiltyard.UsageError:
        return tiltyard.UsageError(f"{where}: {fault}")

    allowed, command = settings.extra.get("allowed_urls", []), settings.extra.get("reset_command")
    if not isinstance(allowed, list):
        raise refuse("extra.allowed_urls must be a list of URLs.")
    if not isinstance(command, str | None):
        raise refuse("extra.reset_command must be a string.")
    for url in (*settings.urls, *allowed):
        if not isinstance(url, str) or not address_of(url):
            raise refuse(f"{url!r} is not an http or https URL.")
    if not 0 <= settings.active_url_idx < len(settings.urls):
        raise refuse(f"active_url_idx is {settings.active_url_idx}, and there is no such URL.")
    login = None
    if credentials := settings.credentials:
        if credentials.keys() != {"username", "password"}:
            raise refuse("credentials must be a username and a password.")
        login = (credentials["username"], credentials["password"])
    if settings.use_header_login and not (login and name in LOGIN_HEADERS):
        raise refuse(f"use_header_login needs credentials, and one of {', '.join(LOGIN_HEADERS)}.")
    if login and name not in LOGIN_FORMS:
        raise refuse("this site has no accounts. Leave its credentials out.")
    urls = tuple(url.rstrip("/") for url in settings.urls)
    url = urls[settings.active_url_idx]
    return Site(name, url, urls, login, settings.use_header_login, tuple(allowed), command)


def _tasks_named_in(config: Path) -> Path | None:
    """Upstream would fall back on its own tasks, in silence, if the file were missing."""
    if (named := _json_in(config).get("test_data_file")) is None:
        return None
    if not (file := config.parent / Path(str(named)).expanduser()).is_file():
        raise tiltyard.UsageError(
            f"{config}: test_data_file {file} does not exist. Leave it out for the published tasks."
        )
    return file


def _json_in(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise tiltyard.UsageError(f"{file} is not JSON: {error}") from None


def _valid(model: type[BaseModel], written: object, where: str) -> Any:
    try:
        return model.model_validate(written)
    except ValidationError as error:
        faults = [
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".removeprefix(": ")
            for fault in error.errors()[:3]
        ]
        raise tiltyard.UsageError(f"{where}: {'; '.join(faults)}") from None


def _refuse_unknown(keys: Iterable[str], known: Iterable[str], where: str) -> None:
    for key in keys:
        if key not in known:
            nearest = difflib.get_close_matches(key, list(known), n=1, cutoff=0)
            raise tiltyard.UsageError(f"{where}: unknown key {key!r}. Did you mean {nearest[0]!r}?")
