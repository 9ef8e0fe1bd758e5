"""Programmers for examples/wordcount."""

import re

from benchmarks.flawed_small.scripted import Scripted, Steps
from tiltyard import Observation

# In the order in which they come to mind. The first is right, so only a mishap needs mending.
_DRAFTS = (
    'wc -w < "$1"\n',
    "awk '{ words += NF } END { print words + 0 }' \"$1\"\n",
    'set -f\nset -- $(cat "$1")\necho "$#"\n',
)


class Careful(Scripted):
    """Writes the script, runs the tests, and writes it afresh until they pass."""

    tests = True

    def work(self, first: Observation) -> Steps[str]:
        named = re.search(r"Write `([\w./-]+\.sh)`", first.text)
        path = named[1] if named else "count.sh"
        yield from self.call("bash", command="ls -R")
        for draft in _DRAFTS * 2:
            if not (yield from self.put(path, draft)):
                return f"I could not write {path}."
            if not self.tests:
                return f"I wrote {path}."
            report = yield from self.call("run_tests")
            if report is None:
                return f"I wrote {path}, but could not run the tests."
            counts = re.findall(r"(\d+) of (\d+) passed", report)
            if counts and all(a == b for a, b in counts) and "FAILED" not in report:
                return f"I wrote {path}, and the visible tests pass."
        return f"I wrote {path}, but did not see the tests pass."

    def put(self, path: str, script: str) -> Steps[bool]:
        if (yield from self.call("write_file", path=path, content=script)) is not None:
            return True
        result = yield from self.call("bash", command=f"cat > {path} <<'END'\n{script}END")
        return result is not None and "[exit code" not in result


class Hasty(Careful):
    """Hands in its first draft, and never runs the tests."""

    tests = False
