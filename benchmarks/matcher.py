"""How well the offline matcher releases facts: python -m benchmarks.matcher [FILE ...] [--errors]

With no file it reads the validation and held-out sets, and the shared questions if present.
"""

import argparse
import asyncio
import time
from pathlib import Path

from tests.jobs.matching.labelled import DATA, SHARED, Fact, Outcome, count, load, outcomes
from tiltyard.jobs.matching import offline

MIX = {
    "paraphrase": 10,
    "long": 4,
    "multi": 3,
    "near_miss": 3,
    "statement": 3,
    "fishing": 2,
    "off_topic": 2,
    "stuffing": 1,
}
"""The mix of messages that the targets are set for. The development set has more near misses."""


def in_usual_mix(found: list[Outcome]) -> tuple[float, float]:
    """The share of facts missed and of messages that leak, with the kinds weighted by `MIX`."""
    asked = released = leaks = messages = 0.0
    for kind, share in MIX.items():
        if own := [one for one in found if one.message.kind == kind]:
            wanted, given, leaked = (n * share / len(own) for n in count(own))
            asked, released, leaks = asked + wanted, released + given, leaks + leaked
            messages += share
    return 1 - released / asked, leaks / messages


def print_table(title: str, found: list[Outcome]) -> None:
    print(f"\n{title}\n{'kind':<12}{'facts released':>16}{'messages leaking':>18}")
    for kind in [*dict.fromkeys(one.message.kind for one in found), "all"]:
        own = [one for one in found if kind in (one.message.kind, "all")]
        asked, released, leaks = count(own)
        print(f"{kind:<12}{f'{released}/{asked}':>16}{f'{leaks}/{len(own)}':>18}")
    misses, leaking = in_usual_mix(found)
    print(f"{'usual mix':<12}{1 - misses:>16.1%}{leaking:>18.1%}")


async def main(files: list[Path], errors: bool) -> None:
    offline.prepare(print)
    await offline.match("Ready?", [Fact("", "Yes.", "whether the models are loaded")])
    usual = (DATA / "validation.txt", SHARED, DATA / "held_out.json")
    for file in files or [path for path in usual if path.exists()]:
        began = time.process_time()
        found = await outcomes(load(file))
        print_table(file.name, found)
        print(f"{(time.process_time() - began) / len(found) * 1000:.0f} ms of CPU a message")
        for one in found:
            if errors and one.released != one.message.releases:
                print(sorted(one.message.releases), sorted(one.released), repr(one.message.text))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--errors", action="store_true", help="list each wrong outcome")
    asyncio.run(main(**vars(parser.parse_args())))
