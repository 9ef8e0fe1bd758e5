"""Takes a command as far as its own parser, and no further."""

import argparse
import runpy
from unittest import mock

import pytest
import typer

from tests.processes import ROOT
from tiltyard.cli.main import app
from tiltyard.cli.run_config import RunConfig, read_config
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.cli.train_config import TrainConfig
from tiltyard.core.registry import registered, sources
from tiltyard.core.seeds import read_seeds

CONFIGS = {"run": RunConfig, "measure": SkillsConfig, "train": TrainConfig}
_CLI = typer.main.get_command(app)


def parse_tiltyard(words):
    """Also reads the seeds, and whatever of ours it names."""
    command, words = _CLI, list(words)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    for word in words:
        assert not word.startswith("examples/") or (ROOT / word).exists(), word
    given = command.make_context(command.name, words).params
    if (env := given.get("env")) and not ("/" in env or env.endswith(".py")):
        assert env in registered() or env.partition(":")[0] in sources(), env
    if seeds := given.get("seeds"):
        read_seeds(seeds)
    if config := given.get("config"):
        read_config(CONFIGS[command.name], ROOT / config, {})


class _ParsedError(Exception):
    pass


def parse_module(name, arguments):
    """For `python -m NAME`, which must read its arguments with argparse before it does anything."""
    parse = argparse.ArgumentParser.parse_args

    def parse_and_stop(parser):
        parse(parser, arguments)
        raise _ParsedError

    with (
        mock.patch.object(argparse.ArgumentParser, "parse_args", parse_and_stop),
        pytest.raises(_ParsedError),
    ):
        runpy.run_module(name, run_name="__main__")
