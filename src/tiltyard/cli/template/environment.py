"""Add up a file of numbers.

The agent is given request.md and sees fixtures/. It never sees this file or reference/.
"""

import random

import tiltyard

# If this shows up in a sandbox or a transcript, the tests have leaked: TILTYARD-CANARY-a2374668
basics = tiltyard.suite("basics")
generated = tiltyard.suite("generated", weight=3)


@tiltyard.setup
async def check_submission() -> None:
    """Runs once before the tests. An exception here is a reward of 0."""
    if (await tiltyard.run("test -f sum.sh")).exit_code:
        raise tiltyard.SetupError("There is no sum.sh.")


@basics.test
async def sample() -> dict[str, object]:
    return await expect("fixtures/sample.txt", 10)


@generated.test("file_{seed}", cases=range(8), held_out=lambda seed: seed >= 4)
async def generated_file(seed: int) -> dict[str, object]:
    """The agent can run the first four. The others only count toward its reward."""
    numbers = random.Random(seed).sample(range(-999, 999), 20)
    (tiltyard.session_path() / "input.txt").write_text("".join(f"{n}\n" for n in numbers))
    return await expect("input.txt", sum(numbers))


async def expect(file: str, total: int) -> dict[str, object]:
    result = await tiltyard.run(f"sh sum.sh {file}", timeout_seconds=5)
    return {
        "passed": result.stdout == str(total),
        "message": f"Expected {total}, got {result.stdout!r}. {result.stderr}",
    }
