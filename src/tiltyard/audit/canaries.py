"""Canaries are planted in what must stay hidden, and are nowhere that the agent can look."""

import shlex
from pathlib import Path

from tiltyard.audit.bench import Bench, Played
from tiltyard.audit.report import Check, brief, by_seed, count, lines
from tiltyard.core.canary import PATTERN, canaries_in
from tiltyard.core.environment import HasKeys
from tiltyard.core.interaction import Action

_SEARCH = Path(__file__).with_name("search.sh")


def _is_marked(key: Path) -> bool:
    files = key.rglob("*") if key.is_dir() else [key]
    return any(canaries_in(file.read_bytes()) for file in files if file.is_file())


class Canaries:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        environment = bench.make()
        keys = environment.answer_keys() if isinstance(environment, HasKeys) else {}
        self._planted = [name for name, path in keys.items() if _is_marked(path)]
        self._unmarked = [name for name in keys if name not in self._planted]
        self._faults: list[str] = []
        self._searched: set[str] = set()
        self._unsearched: list[str] = []
        self._shells = self._workspaces = 0

    def look_at(self, played: Played) -> None:
        """The workspace's snapshots, which are there on every seed at no cost."""
        moments = {"at the start": played.snapshots.get(0), "at the end": played.last}
        for when, snapshot in moments.items():
            if snapshot is None:
                continue
            if "its state" not in self._planted and canaries_in(str(snapshot.state)):
                self._planted.append("its state")
            paths = [f.path.decode(errors="replace") for f in snapshot.files if canaries_in(f.data)]
            self._faults += [f"{played}, {when}: the file {path}" for path in paths]
        self._workspaces += any(s and s.files for s in moments.values())

    async def search(self, played: Played) -> None:
        """Through the agent's own shell, before and after the work of `played`."""
        if not played.steps:
            self._unsearched.append(f"seed {played.seed}: no episode began")
        if "bash" not in played.tools:
            return
        command = f"pattern={shlex.quote(PATTERN)}\n{_SEARCH.read_text()}"
        takes = played.tools["bash"].parameters.get("properties")
        patience = {"timeout_seconds": 600} if "timeout_seconds" in str(takes) else {}
        search = Action(name="bash", arguments={"command": command, **patience})
        work = [action for action in played.actions[:-1] if action != search]
        searcher = await self._bench.drive(played.seed, "search", [search, *work, search])
        results = [s.observation.text for s in searcher.steps if s.move and s.move.action == search]
        whole = len(results) == 2
        for when, result in zip(("at the start", "after the work"), results, strict=False):
            said = [line.partition(" ")[::2] for line in result.splitlines()]
            where = f"seed {played.seed}, {when}"
            self._faults += [f"{where}: {place}" for verb, place in said if verb == "found"]
            searched = {what for verb, what in said if verb == "searched"}
            self._searched |= searched
            whole &= {"files", "all"} <= searched
        if whole:
            self._shells += 1
        else:
            self._unsearched.append(f"seed {played.seed}: {brief(' '.join(results))}")

    def check(self) -> Check:
        if faults := sorted({*self._faults, *self._bench.leaks}, key=by_seed):
            detail = lines("A canary is within the agent's reach.", faults)
            return Check(name="canaries", ok=False, detail=detail)
        detail = lines(
            f"Planted in: {', '.join(self._planted)}."
            if self._planted
            else "Not checked: this environment plants no canary, so a leak of its keys would "
            "not show. Put one beside each key and hidden test.",
            f"No canary marks: {', '.join(self._unmarked)}." if self._unmarked else "",
            "None is in any observation or tool description.",
            f"None is in the workspace on {count(self._workspaces, 'seed')}."
            if self._workspaces
            else "",
            self._about_the_shell(),
            self._unsearched,
        )
        made = self._planted and not self._unmarked and not self._unsearched
        return Check(name="canaries", ok=True if made else None, detail=detail)

    def _about_the_shell(self) -> str:
        if self._unsearched:
            return "The sandbox could not be searched. A search takes grep, find and a /tmp."
        if not self._shells:
            return "There is no tool `bash`, so no sandbox was searched."
        inside = "archives and documents" if "documents" in self._searched else "archives"
        system = "" if "/usr" in self._searched else "the read-only system (/usr, /bin, /lib), "
        return (
            f"The agent's shell found none on {count(self._shells, 'seed')}, before and after the "
            f"reference's work, inside {inside} too. "
            f"It skipped {system}/sys, /dev and most of /proc."
        )
