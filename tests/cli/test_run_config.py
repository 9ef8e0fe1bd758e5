import pytest

from tests.processes import GUESS, tiltyard_json
from tiltyard import Budget, UsageError
from tiltyard.cli.run_config import read_run_config

CONFIG = "# Résumé\nmodel: openai/some\nseeds: 0-2, 7\nbudget:\n  steps: 5\n  tokens: 1e6\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_flags_override_the_file_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "run.yaml").write_text(CONFIG, encoding=encoding, newline=newline)
    flags = {"seeds": None, "budget": {"steps": 9, "seconds": None}, "model": {"base_url": "u"}}
    config = read_run_config(tmp_path / "run.yaml", flags)
    assert (config.seeds, config.budget) == ((0, 1, 2, 7), Budget(steps=9, tokens=10**6))
    assert config.model == {"name": "openai/some", "base_url": "u"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sedes: 1", "run.yaml: unknown key 'sedes'. Did you mean 'seeds'"),
        ("budget: {step: 1}", "budget: unknown key 'step'. Did you mean 'steps'"),
        ("model: {temprature: 1}", "Did you mean 'temperature'"),
        ("attempts: abc", "attempts: Input should be a valid integer"),
        ("seeds: 1\nseeds: 2", "'seeds' is given twice.*line 2"),
        ("budget:\n\tsteps: 1", "not valid YAML.*line 2"),
        ("- seeds", "must hold keys"),
        ("seeds: 0-99999999999", "at most"),
    ],
)
def test_a_fault_in_the_file_is_named(tmp_path, text, message):
    (tmp_path / "run.yaml").write_text(text)
    with pytest.raises(UsageError, match=message):
        read_run_config(tmp_path / "run.yaml", {})


def test_the_model_comes_from_the_flag_then_the_file_then_the_variable(tmp_path, monkeypatch):
    def chosen(*flags):
        return tiltyard_json("run", GUESS, "--out", tmp_path, *flags, status=2)["error"].split()[0]

    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.setenv("MODEL", "openai/variable")
    (tmp_path / "run.yaml").write_text("model: openai/file")
    config = ("--config", tmp_path / "run.yaml")
    assert chosen() == "openai/variable"
    assert chosen(*config) == "openai/file"
    assert chosen(*config, "--agent", "openai/flag") == "openai/flag"
