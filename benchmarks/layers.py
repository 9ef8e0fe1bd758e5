"""What a layer adds to a step, beside the bare step, in one run: python benchmarks/layers.py

Each figure is the median over rounds. The layered and the bare environment take turns, so that
both meet the same noise. Each layer is set to act as often as it can, and its trace is taken.
"""

import asyncio
import statistics
import sys
import time

import tiltyard
from tiltyard import Action, layers
from tiltyard.core.trace import Layered
from tiltyard.layers.layer import Layer

ROUNDS, STEPS = 60, 100
STOCK_MICROSECONDS, WRITTEN_MICROSECONDS = 20, 500
CYCLE = [Action(name="write", arguments={"expression": "1 + 2 * 3"}), Action(name="check")]
ALL_HOOKS = """
import tiltyard

class Counting(tiltyard.Rules):
    def filter_action(self, action, state):
        state.memory[action.name] = state.memory.get(action.name, 0) + 1
        return action

    def modify_transition(self, action, observation, state):
        return observation.with_text(observation.text.upper())

    def filter_observation(self, observation, state):
        return observation.with_note(f"Turns so far: {len(state.history)}")
"""
STOCK = [
    layers.RequireBefore(first="check", again_after="write"),
    layers.RestrictTools(deny="submit"),
    layers.Truncate(characters=12),
    layers.DropField(field="Wrong"),
    layers.Distractor(text="The lift is out of order."),
    layers.Rumour(),
    layers.Flaky(),
    layers.Garble(tool="write", chance=1),
    layers.LimitSteps(steps=10 * STEPS),
    layers.Hint(text="Multiply.", after_steps=1),
    layers.Setup(actions=CYCLE),
    layers.Link(environment="toy24"),
]


async def microseconds_a_step(environment: tiltyard.Environment, seed: int) -> float:
    await environment.reset(seed)
    take_trace = environment.take_trace if isinstance(environment, Layered) else tuple
    began = time.perf_counter()
    for number in range(STEPS):
        await environment.step(CYCLE[number % 2])
        take_trace()
    seconds = time.perf_counter() - began
    await environment.close()
    return seconds / STEPS * 1e6


async def compare(layer: Layer, target: float) -> bool:
    bare, layered = tiltyard.make("toy24"), tiltyard.make("toy24", layers=[layer])
    times = [
        (await microseconds_a_step(bare, seed), await microseconds_a_step(layered, seed))
        for seed in range(ROUNDS)
    ]
    floor = statistics.median(alone for alone, _ in times)
    added = statistics.median(ours - alone for alone, ours in times)
    print(
        f"{layer.kind:<18}{floor:>9.1f} µs{added:>9.1f} µs{1 + added / floor:>8.2f}{target:>7} µs"
    )
    return added < target


async def main() -> int:
    print(f"{'':<18}{'bare step':>12}{'added':>12}{'ratio':>8}{'target':>10}")
    met = [await compare(layer, STOCK_MICROSECONDS) for layer in STOCK]
    met.append(await compare(layers.WrittenRule(code=ALL_HOOKS), WRITTEN_MICROSECONDS))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
