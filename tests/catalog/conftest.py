import asyncio
from collections.abc import Iterator

import pytest

import tiltyard
from tests.catalog import grading
from tiltyard.catalog.c_compiler import preparation, sources


@pytest.fixture(scope="session")
def prepared() -> None:
    """`c-compiler`, prepared in the normal cache. No test contacts an upstream site."""

    async def refuse(self: sources.Upstream, folder: object) -> None:
        raise tiltyard.InfrastructureError("tests do not go there, but `tiltyard prepare` does")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources.Upstream, "download", refuse)
        asyncio.run(preparation.prepare(None, print))


@pytest.fixture(scope="session")
def url(prepared: None) -> Iterator[str]:
    """One server for all submissions, so that anything one leaves behind meets the next."""
    with grading.serve("c-compiler") as address:
        yield address


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    # Whichever test comes first waits for the downloads, which must not count against it.
    for item in items:
        if "prepared" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.timeout(300, func_only=True))
