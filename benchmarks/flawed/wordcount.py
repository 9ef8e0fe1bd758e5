"""Agents for `examples/wordcount`."""

import re

from benchmarks.flawed.steady import Steady, SteadyDesk

_DRAFTS = ('wc -w < "$1"\n', "awk '{ n += NF } END { print n + 0 }' \"$1\"\n")
_BY_HAND = "printf 'a b\\nc\\n' > /tmp/three; echo \"counted $(sh count.sh /tmp/three)\""


class Careful(Steady):
    async def work(self, desk: SteadyDesk) -> str:
        with desk.attempting("look at the workspace"):
            await desk.bash("ls -R")
        for draft in _DRAFTS * 2:
            await desk.call("write_file", path="count.sh", content=draft)
            if await _passes(desk):
                return "I wrote count.sh, and tested it."
        return "I wrote count.sh, but have not seen it pass the tests."


class Quitter(Careful):
    """Takes any error as final, and never makes that call again."""

    tries = 1


async def _passes(desk: SteadyDesk) -> bool:
    if "run_tests" not in desk.tools:
        return "counted 3" in await desk.bash(_BY_HAND)
    counts = re.findall(r"(\d+) of (\d+) passed", await desk.call("run_tests"))
    return bool(counts) and all(passed == total for passed, total in counts)
