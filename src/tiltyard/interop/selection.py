"""Which of a store's episodes an export takes, and a count of those that it leaves."""

from collections import Counter
from collections.abc import Collection, Iterator

from tiltyard.core.errors import NotFoundError, suggest
from tiltyard.interop.conversations import has_gateway
from tiltyard.runs.episode import Episode
from tiltyard.runs.store import Run, Store

_WORDS = {
    "error": "in error",
    "unfinished": "unfinished",
    "canary": "with a canary",
    "low_reward": "below --min-reward",
    "no_move": "with no move",
}


class Selection:
    """Yields one episode at a time, and raises `NotFoundError` if there was none to take.

    Args:
        for_training: Leave out those with no reward, and those in which a key may have leaked.
    """

    def __init__(
        self,
        store: Store,
        runs: Collection[str],
        episodes: Collection[str],
        min_reward: float | None,
        for_training: bool,
    ) -> None:
        self.store, self._episodes = store, set(episodes)
        self._min_reward, self._for_training = min_reward, for_training
        self.left_out: Counter[str] = Counter()
        known = {run.id: run for run in store.runs()}
        self._require("run", runs, known)
        self._runs = [run for run in known.values() if not runs or run.id in runs]
        if episodes:
            ids = {episode.id for run in self._runs for episode in store.episodes(run.id)}
            self._require("episode", episodes, ids)

    def __iter__(self) -> Iterator[tuple[Run, Episode]]:
        self.left_out, taken = Counter(), 0
        for run in self._runs:
            for episode in self.store.episodes(run.id):
                if self._episodes and episode.id not in self._episodes:
                    continue
                if fault := self._fault(run, episode):
                    self.left_out[fault] += 1
                else:
                    taken += 1
                    yield run, episode
        if not taken:
            why = f" Left out: {spell(self.left_out)}." if self.left_out else ""
            raise NotFoundError(f"{self.store.folder} has no episode to export.{why}")

    def _fault(self, run: Run, episode: Episode) -> str | None:
        if episode.reward is None:
            is_needed = self._for_training or self._min_reward is not None
            return ("error" if episode.error else "unfinished") if is_needed else None
        if episode.reward < (self._min_reward or 0):
            return "low_reward"
        if self._for_training and episode.canaries:
            return "canary"
        is_mute = not episode.usage.tokens if has_gateway(run) else not episode.steps
        return "no_move" if self._for_training and is_mute else None

    def _require(self, what: str, asked: Collection[str], known: Collection[str]) -> None:
        for id in sorted(set(asked).difference(known)):
            raise NotFoundError(f"{self.store.folder} has no {what} {id!r}. {suggest(id, known)}")


def spell(left_out: Counter[str]) -> str:
    return ", ".join(f"{count} {_WORDS[fault]}" for fault, count in left_out.items())
