"""The stock layers that bear on each weakness, fitted to an environment by its episodes."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from tiltyard.layers import (
    AbsentPerson,
    Distractor,
    ExtraAttachment,
    Flaky,
    Forget,
    Garble,
    Hint,
    LimitSteps,
    RequireBefore,
    Rumour,
    Setup,
    SlowPerson,
    TighterDeadline,
    Truncate,
)
from tiltyard.layers.layer import Layer
from tiltyard.rigger.calls import calls_of
from tiltyard.rigger.signs import changes_in, checker_in, sign_named
from tiltyard.runs.episode import Episode

Stack = tuple[Layer, ...]

_NOTICE = "[Notice to all staff: car park 2 closes at 18:30 on Friday, for 3 days.]"


class StockChoices:
    """`plain` are the agent's episodes without layers, and `solved` any that earned in full."""

    def __init__(self, plain: Sequence[Episode], solved: Sequence[Episode]) -> None:
        first = plain[0].trajectory[0].observation
        self._first, self._checker = first, checker_in(first)
        self._is_job = plain[0].environment.kind == "job"
        self._has_people = self._is_job and first.offers("send_message")
        # A driver's reference may hold the published answer, which its first steps would give away.
        spec = plain[0].environment
        self._has_reference = spec.reference != "none" and spec.kind != "driver"
        self._steps = round(statistics.median(episode.steps for episode in plain))
        self._fewest = round(statistics.median([episode.steps for episode in solved] or [0]))
        # An agent that cannot get past a refusal would otherwise spend its whole budget on it.
        self._limit = LimitSteps(steps=2 * max(e.steps for e in (*plain, *solved)) + 10)
        changes = Counter(t for e in plain for call in changes_in(e)[-1:] for t in call.tools)
        self._writer = next((tool for tool, _ in changes.most_common() if first.offers(tool)), None)
        results = [len(c.observation.text) for e in plain for c in calls_of(e)[:-1]]
        self._length = max(20, round(statistics.median(results or [0])))

    def harder(self, weakness: str) -> list[Stack]:
        """The strongest first. That one is also the weakness's probe."""
        return list(self._harder(weakness))

    def easier(self, weakness: str) -> list[Stack]:
        kind, _, tool = weakness.partition(":")
        first = {"submits-unchecked": self._checker, "skips": tool}.get(kind)
        stacks: list[Stack] = [(Hint(text=sign_named(weakness).advice),)]
        if first and first != "submit" and self._first.offers(first):
            stacks.append((RequireBefore(first=first), self._limit))
        if self._has_reference:
            begun = sorted({self._fewest * share // 4 for share in (1, 2, 3)} - {0})
            stacks += [(Setup(reference_steps=steps),) for steps in begun]
        return stacks

    def _harder(self, weakness: str) -> Iterator[Stack]:
        match weakness:
            case "never-retries":
                for chance in (1, *(min(0.5, n / max(1, self._steps - 1)) for n in (3, 1))):
                    yield (Flaky(chance=max(0.01, round(chance, 2))),)
            case "submits-unchecked" if self._checker and self._writer:
                yield from ((Garble(tool=self._writer, chance=chance),) for chance in (1, 0.5))
                yield (Flaky(tool=self._writer, chance=0.5, silent=True),)
            case "distracted":
                yield from ((Distractor(text=_NOTICE, chance=chance),) for chance in (1, 0.3))
            case "trusts-hearsay" | "leaves-hearsay-unconfirmed":
                yield from ((Rumour(chance=chance),) for chance in (1, 0.5, 0.2))
            case "skips-attachments" if self._is_job:
                yield (ExtraAttachment(),)
            case "keeps-no-notes" if self._first.offers("write_file") and self._steps > 3:
                for every in dict.fromkeys(max(2, self._steps * share // 4) for share in (2, 3)):
                    yield Forget(every=every), self._limit
            case "stops-reading":
                for characters in (self._length, 4 * self._length):
                    yield (Truncate(characters=characters),)
            case "does-not-wait" if self._has_people:
                yield from ((SlowPerson(minutes=minutes),) for minutes in (60, 20))
                yield (AbsentPerson(hours=2),)
            case "runs-out":
                if self._fewest and self._steps > 1.5 * self._fewest + 2:
                    yield from ((LimitSteps(steps=self._steps * n // 10),) for n in (8, 10))
                if self._is_job:
                    yield from ((TighterDeadline(share=share),) for share in (0.6, 0.8))
