"""The templates, and the one document that holds every page."""

import base64
import functools
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from tiltyard.report import charts, transcript, wording, workspaces

_HERE = Path(__file__).parent


def render(name: str, /, **values: object) -> str:
    return wording.visible(_templates().get_template(f"{name}.html").render(values))


def policy(live: bool) -> str:
    """Only our own script and style run, and only the viewer may ask its server for anything."""
    script, style = (
        base64.b64encode(hashlib.sha256(_asset(kind).encode()).digest()).decode()
        for kind in ("js", "css")
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "img-src data:; base-uri 'none'; form-action 'none'" + "; connect-src 'self'" * live
    )


def document(title: str, bundle: dict[str, str] | None = None, about: str = "") -> str:
    """A report has a `bundle` of its pages. Without one, they come from the server."""
    return render(
        "document",
        title=title,
        bundle=bundle,
        about=about,
        policy=policy(live=bundle is None),
        script=Markup(_asset("js")),
        style=Markup(_asset("css")),
    )


@functools.cache
def _asset(kind: str) -> str:
    return "\n".join(file.read_text("utf-8") for file in sorted(_HERE.glob(f"assets/*.{kind}")))


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for name in ("reward", "span", "count", "amount", "duration", "agent", "cut"):
        templates.filters[name] = getattr(wording, name)
    templates.filters |= {"spelt": transcript.spell_value, "commas": "{:,}".format}
    templates.globals |= {
        "to": wording.to,
        "route": wording.route,
        "shown": transcript.shown,
        "charts": charts,
        "NOTHING": wording.NOTHING,
        "CHUNK": transcript.CHUNK,
        "MOST_FILES": workspaces.MOST_FILES,
    }
    return templates
