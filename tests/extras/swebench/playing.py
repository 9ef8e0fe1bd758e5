"""Plays an episode by shell commands."""

import contextlib

import tiltyard


@contextlib.asynccontextmanager
async def begun(data, seed=0):
    environment = tiltyard.make("swebench", data=data)
    try:
        await environment.reset(seed)
        yield environment
    finally:
        await environment.close()


async def bash(environment, command):
    action = tiltyard.Action(name="bash", arguments={"command": command})
    return (await environment.step(action)).text


async def graded(data, command, seed=0):
    async with begun(data, seed) as environment:
        assert "[exit code" not in await bash(environment, command)
        return await environment.grade()


async def by_reference(data, seed=0):
    environment = tiltyard.make("swebench", data=data)
    return await tiltyard.rollout(environment, environment.reference(), seed)
