from types import SimpleNamespace

from tiltyard.core.snapshot import File
from tiltyard.jobs import Work
from tiltyard.sandbox.config import SandboxConfig


def work_of(*files):
    return Work(SimpleNamespace(given={}, exchanges=[], note=""), [], files, SandboxConfig())


def entry(path, kind, data=""):
    return File(path=path.encode(), kind=kind, data=data.encode(), mode=0o755)


def test_a_folder_holds_what_its_links_lead_to_and_loops_end():
    work = work_of(
        entry("app", "link", "/workspace/via"),
        entry("via", "link", "src"),
        entry("src/a", "file", "1"),
        entry("src/data", "link", "../kept"),
        entry("src/itself", "link", "."),
        entry("src/knot", "link", "knot"),
        entry("src/outside", "link", "/kept"),
        entry("kept/b", "file", "2"),
        entry("other", "file", "3"),
    )
    assert work.folder("app") == {"app/a": b"1", "app/data/b": b"2"}


def test_a_value_is_made_once_for_each_grading():
    one, other = work_of(), work_of()
    assert one.once("key", list) is one.once("key", list) is not other.once("key", list)
