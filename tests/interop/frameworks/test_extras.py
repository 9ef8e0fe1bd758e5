"""An adapter whose framework is missing."""

import importlib
import sys

import pytest

import tiltyard


@pytest.mark.parametrize(
    ("extra", "package"),
    [("inspect", "inspect_ai"), ("skyrl", "skyrl_gym"), ("tinker", "tinker_cookbook")],
)
def test_it_names_the_extra_to_install(extra, package, monkeypatch):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.delitem(sys.modules, f"tiltyard.interop.{extra}", raising=False)
    with pytest.raises(tiltyard.UsageError, match=rf"pip install 'tiltyard\[{extra}\]'"):
        importlib.import_module(f"tiltyard.interop.{extra}")
