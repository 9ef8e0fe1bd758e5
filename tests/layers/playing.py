"""Layered environments, stepped by hand."""

import contextlib
import textwrap

import tiltyard
from tests.processes import ROOT
from tiltyard import Action
from tiltyard.layers import WrittenRule

REFUND = ROOT / "examples/refund.py"
CHECK, SUBMIT = Action(name="check"), Action(name="submit")


def write(expression):
    return Action(name="write", arguments={"expression": expression})


def written(body, **settings):
    """A sandboxed rule whose class has this body."""
    methods = textwrap.indent(textwrap.dedent(body), "    ")
    return WrittenRule(code=f"import tiltyard\nclass Mine(tiltyard.Rules):\n{methods}", **settings)


@contextlib.asynccontextmanager
async def begun(env, *layers, seed=0):
    """The environment and its first observation."""
    environment = tiltyard.make(env, layers=layers)
    try:
        yield environment, await environment.reset(seed)
    finally:
        await environment.close()


async def by_reference(env, *layers, seed=0):
    environment = tiltyard.make(env, layers=layers)
    episode = await tiltyard.rollout(environment, environment.reference(), seed)
    assert episode.error is None, episode.error.traceback
    return episode


def traced(episode, kind):
    return [trace for step in episode.trajectory for trace in step.trace if trace.kind == kind]
