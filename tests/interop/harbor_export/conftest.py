import asyncio

import pytest

from tests.interop.harbor_export.stage import DEPOT, exported, staged, unpacked_bundle


@pytest.fixture(scope="session")
def depot(tmp_path_factory):
    """An exported task of two steps."""
    out = tmp_path_factory.mktemp("export") / "task"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TILTYARD_SALT", "pepper-of-the-export")
        asyncio.run(exported(DEPOT, out, seeds=[918273]))
    return out


@pytest.fixture(scope="session")
def at_the_depot(depot):
    bundle = unpacked_bundle(depot, depot.parent)
    return lambda: staged(depot, bundle)
