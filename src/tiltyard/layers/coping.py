"""What a careful agent does about a layer, added to a script that knows nothing of it.

Each goes by observations alone, so a reference that earns 1 with them shows that the task can
still be solved.
"""

from collections.abc import Callable, Sequence

from tiltyard.core.agent import Agent, Move
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.jobs.evidence import words_of
from tiltyard.jobs.messages import Message

_MOST_TRIES = 4


def action_of(chosen: Action | Move) -> Action:
    return chosen.action if isinstance(chosen, Move) else chosen


class Overlooking:
    """Sees each observation as `clean` leaves it."""

    def __init__(self, agent: Agent, clean: Callable[[Observation], Observation]) -> None:
        self._agent, self._clean = agent, clean

    async def act(self, observation: Observation) -> Action | Move:
        return await self._agent.act(self._clean(observation))


def without(agent: Agent, is_noise: Callable[[str], bool]) -> Agent:
    def clean(seen: Observation) -> Observation:
        parts = (p for p in seen.parts if not (isinstance(p, Text) and is_noise(p.text)))
        return seen.model_copy(update={"parts": tuple(parts)})

    return Overlooking(agent, clean)


class Repeating:
    """Takes the first action of a kind twice, as one who had tested the work would come to."""

    def __init__(self, agent: Agent, is_of_the_kind: Callable[[Action], bool]) -> None:
        self._agent, self._is_of_the_kind = agent, is_of_the_kind
        self._again: list[Action] | None = None

    async def act(self, observation: Observation) -> Action | Move:
        if self._again:
            return self._again.pop()
        chosen = await self._agent.act(observation)
        if self._again is None and self._is_of_the_kind(action_of(chosen)):
            self._again = [action_of(chosen)]
        return chosen


def _values(action: Action) -> list[str]:
    return words_of(action.arguments).splitlines()


class Retrying:
    """After a refusal it takes the `detour`, and then the same action again.

    A step of the detour that has no arguments gets those that the script last gave that tool.
    One with a value that no observation has shown is left out: a real agent could not take it.
    """

    def __init__(
        self, agent: Agent, refused: Callable[[Observation], bool], detour: Sequence[Action] = ()
    ) -> None:
        self._agent, self._refused, self._detour = agent, refused, detour
        self._last: Action | None = None
        self._ahead: list[Action] = []
        self._latest: dict[str, Action] = {}
        self._unseen = [value for action in detour for value in _values(action)]
        self._tries = 0
        self._news: tuple[Text, ...] = ()

    async def act(self, observation: Observation) -> Action | Move:
        self._unseen = [value for value in self._unseen if value not in observation.text]
        is_refused = self._last and not self._ahead and self._refused(observation)
        if self._last and is_refused and self._tries < _MOST_TRIES:
            self._tries += 1
            known = (a for a in self._detour if not any(map(self._unseen.count, _values(a))))
            detour = (a if a.arguments else self._latest.get(a.name, a) for a in known)
            self._ahead = [*detour, self._last]
        if self._ahead:
            # A job's messages come once, with whichever result is next.
            texts = (part for part in observation.parts[1:] if isinstance(part, Text))
            self._news += tuple(part for part in texts if Message.read(part.text))
            return self._ahead.pop(0)
        if self._news:
            parts = (*observation.parts[:1], *self._news, *observation.parts[1:])
            observation, self._news = observation.model_copy(update={"parts": parts}), ()
        chosen = await self._agent.act(observation)
        self._last, self._tries = action_of(chosen), 0
        self._latest[self._last.name] = self._last
        return chosen
