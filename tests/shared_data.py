"""Other people's data, which lies beside the project and is never copied into it."""

from pathlib import Path

import pytest

_FOLDER = Path(__file__).parents[2] / "shared" / "data"


def shared_data(name):
    if not (path := _FOLDER / name).exists():
        pytest.skip(f"There is no ../shared/data/{name}.")
    return path
