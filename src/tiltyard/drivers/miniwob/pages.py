"""The task pages, and the numbering of their instances."""

import importlib.util
from pathlib import Path
from typing import NamedTuple

import tiltyard

INSTANCES = 100
INSTALL = "pip install 'tiltyard[miniwob]'"

# Upstream registers these as its test set, and has pages but no environment for the others.
_TEST = """ascending-numbers buy-ticket daily-calendar drag-shapes-2 drag-single-shape draw-circle
draw-line find-greatest form-sequence form-sequence-2 form-sequence-3 generate-number hot-cold
odd-or-even order-food phone-book sign-agreement stock-market"""
_UNREGISTERED = "button-delay chase-circle hover-shape moving-items simon-says"
_SPLITS = dict.fromkeys(_TEST.split(), "test") | dict.fromkeys(
    _UNREGISTERED.split(), "unregistered"
)


class Instance(NamedTuple):
    """A page in `html/miniwob`, and the seed of its random numbers."""

    page: Path
    number: int


def list_instances(data: Path | None) -> list[tiltyard.Listed[Instance]]:
    """Every page's instance 0 comes first, then every page's instance 1."""
    pages = [(page, page.stem, (_SPLITS.get(page.stem, "train"),)) for page in find_pages(data)]
    return [
        tiltyard.Listed(f"{name}/{number}", Instance(page, number), splits)
        for number in range(INSTANCES)
        for page, name, splits in pages
    ]


def find_pages(data: Path | None) -> list[Path]:
    if data is None:
        return _pages_under(_package())
    if not data.is_file():
        return _pages_under(data)
    if data.suffix == ".html":
        return _checked([data])
    return _named_in(data)


def _package() -> Path:
    # It is not imported, which would load Gymnasium and Selenium for nothing.
    spec = importlib.util.find_spec("miniwob")
    if spec is None or spec.origin is None:
        raise tiltyard.UsageError(f"miniwob is missing. Run: {INSTALL}")
    return Path(spec.origin).parent


def _pages_under(folder: Path) -> list[Path]:
    for within in ("miniwob/html/miniwob", "html/miniwob", "miniwob", "."):
        if pages := sorted((folder / within).glob("*.html"), key=lambda page: page.stem):
            return _checked(pages)
    raise tiltyard.UsageError(f"{folder} holds no task pages. They are in miniwob/html/miniwob.")


def _named_in(file: Path) -> list[Path]:
    pages = {page.stem: page for page in _pages_under(_package())}
    names = _text_of(file).split()
    for name in names:
        if name not in pages:
            raise tiltyard.UsageError(
                f"{file}: {name!r:.60} is not a page of MiniWoB. List names such as click-test."
            )
    return [pages[name] for name in names]


def _checked(pages: list[Path]) -> list[Path]:
    if not (core := pages[0].parent.parent / "core/core.js").is_file():
        raise tiltyard.UsageError(f"{pages[0]} needs {core}, which is missing.")
    for page in pages:
        if "core/core.js" not in _text_of(page):
            raise tiltyard.UsageError(f"{page} is not a task page: it does not load core/core.js.")
    return pages


def _text_of(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {file}: {error.strerror}.") from None
