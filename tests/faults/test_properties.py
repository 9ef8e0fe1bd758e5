"""What holds for any stack of layers, any workspace and any order of events."""

import asyncio
import contextlib
import os
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import tiltyard
from tests.faults.errands.job import Bell
from tests.layers.playing import CHECK, SUBMIT, write
from tiltyard import Action, Link, Setup, Snapshot, layers
from tiltyard.catalog.toy24.puzzles import numbers_of, solve
from tiltyard.core.snapshot import File
from tiltyard.jobs import Hours, Shift
from tiltyard.jobs.clock import Clock
from tiltyard.jobs.environment import JobEnvironment


def holds(examples, *strategies):
    """A test of so many examples, and a slow one of fifty times as many. Both are always alike."""

    def as_test(prove):
        @pytest.mark.timeout(1800)
        @pytest.mark.parametrize("scale", [1, pytest.param(50, marks=pytest.mark.slow)])
        def test(scale):
            @settings(
                max_examples=examples * scale,
                derandomize=True,
                deadline=None,
                phases=(Phase.generate, Phase.shrink),
                suppress_health_check=[HealthCheck.too_slow],
            )
            @given(st.tuples(*strategies))
            def each(drawn):
                if running := prove(*drawn):
                    asyncio.run(running)

            each()

        return test

    return as_test


def through_json(snapshot):
    return Snapshot.model_validate_json(snapshot.model_dump_json())


async def play(env, actions):
    seen = []
    for action in actions:
        seen.append(await env.step(action))
        if seen[-1].done:
            break
    return seen


async def check_fork(make, seed, before, after):
    """A fork goes on as the episode does, and taking it changes nothing."""
    async with contextlib.AsyncExitStack() as stack:
        plain, forked, fork = environments = [make() for _ in range(3)]
        for environment in environments:
            stack.push_async_callback(environment.close)
        assert await plain.reset(seed) == await forked.reset(seed)
        seen = await play(plain, before)
        assert await play(forked, before) == seen
        restored = await fork.restore(through_json(await forked.snapshot()))
        assert restored.done == any(each.done for each in seen)
        if not restored.done:
            rest = await play(plain, after)
            assert await play(forked, after) == rest
            assert await play(fork, after) == rest
        assert await plain.grade() == await forked.grade() == await fork.grade()


# Layer stacks

seeds, chances = st.integers(0, 50), st.sampled_from([0.3, 0.7, 1.0])
texts = st.text(min_size=1, max_size=12) | st.sampled_from(["no", "010", "1:30", "1e3", "~", "\t"])
tools = st.sampled_from(["write", "check"])
harmless = st.one_of(
    st.builds(layers.Flaky, tool=st.none() | tools, chance=chances, silent=st.booleans()),
    st.builds(layers.Garble, tool=st.just("write"), chance=chances),
    st.builds(layers.RequireBefore, first=st.just("check")),
    st.builds(layers.Truncate, characters=st.integers(8, 30)),
    st.builds(layers.Hint, text=texts, after_steps=st.integers(0, 2)),
    st.builds(layers.Distractor, text=texts, chance=chances),
    st.builds(layers.Rumour, chance=chances),
    st.builds(layers.DropField, field=texts),
    st.builds(layers.LimitSteps, steps=st.integers(2, 8)),
    st.builds(layers.RestrictTools, deny=st.just(("check",))),
)


def stacks_of(layer):
    return st.lists(layer, max_size=3).map(tuple)


def mixes_of(layer):
    choices = st.lists(st.builds(layers.Choice, layers=stacks_of(layer)), min_size=1, max_size=2)
    return st.builds(layers.Mix, choices=choices)


def links_of(layer):
    at = st.none() | st.integers(1, 3)
    return st.builds(
        Link, environment=st.just("toy24"), interrupt_after=at, layers=stacks_of(layer)
    )


rules = harmless | mixes_of(harmless)
any_layer = st.recursive(harmless, lambda layer: mixes_of(layer) | links_of(layer), max_leaves=4)
starts = st.sampled_from([(), (Setup(actions=(write("1 + 1"),)),), (Setup(reference_steps=1),)])
stacks = st.builds(tuple.__add__, starts, stacks_of(any_layer))
moves = st.sampled_from([CHECK, SUBMIT, Action(name="read_more"), Action(name="x"), write("12*2")])
# None stands for writing the solution.
scripts = st.lists(moves | st.none(), max_size=6)


def spelt_out(script, seed):
    return [move or write(solve(list(numbers_of(seed)))) for move in script]


@holds(30, stacks)
def test_a_stack_is_the_same_after_it_was_saved(stack):
    with tempfile.TemporaryDirectory() as folder:
        tiltyard.save_layers(stack, file := Path(folder, "stack.yaml"))
        loaded = tiltyard.load_layers(file)
    assert [layer.digest for layer in loaded] == [layer.digest for layer in stack]
    assert loaded == list(stack)


@holds(30, stacks, seeds, scripts, scripts)
def test_a_fork_under_any_stack_goes_on_as_the_episode_does(stack, seed, before, after):
    def make():
        return tiltyard.make("toy24", layers=stack)

    return check_fork(make, seed, spelt_out(before, seed), spelt_out(after, seed))


@holds(30, stacks_of(rules), seeds, scripts)
async def test_the_reward_is_the_frozen_environments_for_what_reached_it(stack, seed, script):
    frozen, reached = tiltyard.make("toy24"), []
    step = frozen.step
    frozen.step = lambda action: reached.append(action) or step(action)
    layered, bare = tiltyard.make(frozen, layers=stack), tiltyard.make("toy24")
    await layered.reset(seed)
    await play(layered, spelt_out(script, seed))
    await bare.reset(seed)
    await play(bare, reached)
    assert await layered.grade() == await bare.grade()


# Workspaces

names = st.binary(min_size=1, max_size=6).filter(
    lambda name: not {0, ord("/")} & set(name) and name not in (b".", b"..")
)
times = st.integers(0, 2**62)
leaves = st.one_of(
    st.fixed_dictionaries(
        {"data": st.binary(max_size=3000), "mode": st.integers(0, 0o777), "modified_ns": times}
    ),
    st.fixed_dictionaries({"kind": st.just("link"), "data": names | st.just(b"/etc/passwd")}),
)
trees = st.recursive(
    leaves,
    lambda entry: st.tuples(
        st.integers(0, 0o777), times, st.dictionaries(names, entry, max_size=4)
    ),
    max_leaves=10,
)


def files_of(entries, prefix=b""):
    for name, entry in sorted(entries.items()):
        if isinstance(entry, dict):
            yield File(path=prefix + name, **entry)
        else:
            yield File(path=prefix + name, kind="folder", mode=entry[0], modified_ns=entry[1])
            yield from files_of(entry[2], prefix + name + b"/")


@holds(8, st.dictionaries(names, trees, max_size=4))
async def test_any_workspace_comes_back_from_a_snapshot(entries):
    snapshot = Snapshot(files=tuple(files_of(entries)))
    async with tiltyard.open_sandbox(snapshot=through_json(snapshot)) as box:
        assert await box.snapshot() == snapshot
        listed = (await box.run("find . -mindepth 1 -maxdepth 1 -print0")).stdout_bytes
    assert set(listed.split(b"\0")[:-1]) == {os.path.join(b".", name) for name in entries}


# The clock

START = datetime(2027, 3, 1)
minutes = st.integers(0, 30)


def at(minute):
    return START + timedelta(minutes=minute)


@holds(40, st.lists(st.tuples(minutes, st.none() | minutes)), st.lists(minutes), st.booleans())
def test_events_happen_once_and_in_order_however_time_is_cut_up(events, stops, wakes):
    def happenings(stops):
        clock, happened = Clock(), []

        def happen(number, later):
            happened.append((clock.now, number))
            if later is not None:
                clock.at(clock.now + timedelta(minutes=later), lambda: happen(len(events), None))

        for number, (due, later) in enumerate(events):
            clock.at(at(due), lambda number=number, later=later: happen(number, later))
        for stop in stops:
            was = clock.now
            clock.advance(at(stop), lambda: wakes)
            assert was <= clock.now <= max(was, at(stop))
        clock.advance(at(60))
        return happened

    wanted = [(at(due), number) for number, (due, _) in enumerate(events)]
    wanted += [(at(due + later), len(events)) for due, later in events if later is not None]
    assert happenings(stops) == happenings([]) == sorted(wanted)


@holds(
    40,
    st.integers(0, 23),
    st.integers(0, 23),
    st.frozensets(st.integers(0, 6), min_size=1),
    st.integers(0, 7 * 24 * 60),
)
def test_somebody_answers_at_the_first_moment_within_their_hours(start, end, days, minute):
    hours = Hours(start=at(60 * start).time(), end=at(60 * end).time(), days=days)
    length = (end - start) % 24 or 24
    # START is a Monday.
    open_hours = {24 * d + start + h for d in range(-1, 16) if d % 7 in days for h in range(length)}
    first = min(hour for hour in open_hours if hour >= minute // 60)
    assert hours.next_open(at(minute)) == at(max(minute, 60 * first))


class TwoShifts(Bell):
    def draw(self, rng):
        super().draw(rng)
        self.shifts = [Shift(start=at(begins), end=at(begins + 60)) for begins in (0, 1440)]
        for minute in rng.sample(range(1500), 100):
            self.at(at(minute), self.ring)


deeds = st.lists(
    st.sampled_from([Action(name="ring"), Action(name="end_shift"), Action(name="x")])
    | st.builds(lambda m: Action(name="wait", arguments={"minutes": m}), st.floats(0.001, 90))
    | st.just(Action(name="bash", arguments={"command": "tool ring >> log; cat log"})),
    max_size=5,
)


@holds(3, seeds, deeds, deeds)
def test_a_fork_of_a_job_keeps_its_clock_its_events_and_its_files(seed, before, after):
    return check_fork(lambda: JobEnvironment(TwoShifts), seed, before, after)
