"""Runs a rule's hooks around each step, wherever the hooks themselves run."""

import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Protocol, TypeVar

from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Action, Ending, Observation, Part, Task, Text, ToolSpec
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Proceed, Trace, TraceKind
from tiltyard.layers.hooks import HOOKS, Blocked, Rules, State, Turn
from tiltyard.layers.layer import Layer
from tiltyard.layers.quick import changed, text_part, trace_of
from tiltyard.layers.saved_rule import SavedRule
from tiltyard.layers.wrapping import Around, Wrapping

T = TypeVar("T")

MOST_FAULTS = 3

_NOTHING = Observation()


class RuleFaultError(Exception):
    """The rule crashed, hung or answered nonsense. A hang or a lost process `is_costly`."""

    def __init__(self, message: str, is_costly: bool = False) -> None:
        super().__init__(message)
        self.is_costly = is_costly


class Hooks(Protocol):
    """One episode's way to a rule. A fault leaves `state` as it was."""

    async def before(self, action: Action, state: State) -> Action | Blocked:
        """`filter_action`"""

    async def after(self, taken: Action | None, given: Observation, state: State) -> Observation:
        """`modify_transition` if an action was taken, then `filter_observation` unless the call
        is from the shell."""

    async def close(self) -> None: ...


class Rule(Layer):
    """A layer that has hooks. A stock rule is its own `Rules`, and any other has `hooks`."""

    def wrap(self, inner: Wrapping, find: object) -> Wrapping:
        return RuleWrapping(self, inner)

    def hooks(self) -> Hooks | None:
        return None

    def coping(self, agent: Agent) -> Agent:
        return agent

    def check(self, tools: set[str]) -> None:
        """Raise a `UsageError` if this cannot be meant for an environment with these tools."""

    @property
    def label(self) -> str:
        return self.kind


class RuleWrapping(Wrapping):
    _state: State
    _trace: list[Trace]

    def __init__(self, rule: Rule, inner: Wrapping) -> None:
        super().__init__(rule, inner)
        self._rule, self._label, self._hooks = rule, rule.label, rule.hooks()
        # It is called directly and needs no history. An exception in it is our failure.
        self._stock = rule if isinstance(rule, Rules) else None
        self._filter_action, self._modify_transition, self._filter_observation = (
            _overridden(self._stock, name) for name in HOOKS
        )
        self._changed = vars(Trace(layer=self._label, kind="changed"))
        self._faults, self._is_in_a_hook = 0, False
        self._ending: Ending | None = None
        self._tools: tuple[ToolSpec, ...] = ()
        self._is_witnessed = any(centre.listener for centre in inner.centres())
        self._shown_before: tuple[Part, ...] = ()
        self._shown: tuple[Part, ...] = ()

    async def begin(self, task: Task, snapshot: Snapshot | None, around: Around) -> Observation:
        own, snapshot = self._opened(snapshot)
        key = str(self.layer.draw(task))  # a rule never learns the seed
        saved = SavedRule.of_json(own) if own else SavedRule(key=key)
        if self._hooks:
            await self._hooks.close()
        self._hooks, self._trace, self._shown_before = self._rule.hooks(), around.trace, ()
        self._load(saved)
        given = await self.inner.begin(task, snapshot, around.through(self._relay))
        if saved.ending:
            return Observation(parts=(Text(text="The episode has ended."),), ending=saved.ending)
        if given.done:
            return given
        if not own:
            self._rule.check({name for centre in self.centres() for name in centre.tools})
        self._tools = given.tools
        stock, state = self._stock, self._state
        shown = shown_by(stock, None, given, state) if stock else await self._after(None, given)
        if (shown := self._completed(shown, given)) != given:
            self._note("changed", None, given)
        if saved.steps:  # What a restore shows is no turn, and must not move the rule on.
            self._load(saved.model_copy(update={"faults": self._faults}))
        elif not stock:
            state.history.append(Turn(None, shown))
        self.witness(shown)
        return shown

    def step(self, action: Action) -> Coroutine[Any, Any, Observation]:
        self._state.steps += 1
        return self._pass(action, self.inner.step, False)

    def witness(self, shown: Observation) -> None:
        if self._is_witnessed:
            self._shown = shown.parts
            before = self._shown_before
            self.inner.witness(Observation(parts=before + shown.parts) if before else shown)

    async def snapshot(self) -> Snapshot:
        inner = await self.inner.snapshot()
        saved = SavedRule.of(self._state, self._faults, self._ending)
        return self._sealed(inner, saved.model_dump(mode="json"))

    async def close(self) -> None:
        try:
            if self._hooks:
                await self._hooks.close()
        finally:
            await self.inner.close()

    def coping(self, agent: Agent) -> Agent:
        return self._rule.coping(self.inner.coping(agent))

    @property
    def outage(self) -> str | None:
        return f"the rule {self._label} gave no answer" if self._is_in_a_hook else self.inner.outage

    async def _relay(self, action: Action, proceed: Proceed) -> Observation:
        if self._ending:
            return Observation(parts=(Text(text="Error: the episode has ended."),), is_error=True)
        return await self._pass(action, proceed, True)

    async def _pass(self, action: Action, proceed: Proceed, from_shell: bool) -> Observation:
        state, stock = self._state, self._stock
        state.from_shell, state.opening = from_shell, False
        chosen: Action | Blocked = action
        if stock is None:
            chosen = await self._before(action)
        elif self._filter_action:
            chosen = self._filter_action(action, state) or action
        if chosen is not action and isinstance(chosen, Blocked):
            self._note("blocked", action, None, chosen.why)
            parts = (text_part(f"Error: {chosen.why}" if chosen.is_error else chosen.why),)
            taken = None
            given = changed(_NOTHING, parts=parts, tools=self._tools, is_error=chosen.is_error)
        else:
            taken, given = chosen, await proceed(chosen)
        theirs, shown = given.__dict__, given
        if not from_shell:
            self._tools = theirs["tools"]
        state.from_shell, state.opening = from_shell, theirs["new_shift"]
        if stock is None:
            shown = await self._after(taken, given)
        if self._modify_transition and taken is not None:
            shown = self._modify_transition(taken, shown, state) or shown
        if self._filter_observation and not from_shell:
            shown = self._filter_observation(shown, state) or shown
        if self._ending or (
            shown is not given
            and (stock is None or theirs["ending"] or theirs["new_shift"] or shown.ending)
        ):
            shown = self._completed(shown, given)
        if taken is action or (taken is not None and taken == action):
            if shown is not given and _differ(shown.__dict__, theirs):
                self._trace.append(
                    trace_of(self._changed | {"action": taken, "observation": given})
                )
        elif taken is not None:
            asked = f"The shell called {action.name} with {action.arguments!r}." * from_shell
            self._note("substituted", taken, given, asked)
        if stock is None:
            state.history.append(Turn(action, shown, from_shell))
        if self._is_witnessed and not from_shell:
            # What is shown between two of the environment's steps belongs to the earlier.
            self._shown_before = () if taken else self._shown_before + self._shown
            self.witness(shown)
        return shown

    async def _before(self, action: Action) -> Action | Blocked:
        if self._hooks is None or self._faults >= MOST_FAULTS:
            return action
        return await self._guarded(self._hooks.before(action, self._state), action, action)

    async def _after(self, taken: Action | None, given: Observation) -> Observation:
        if self._hooks is None or self._faults >= MOST_FAULTS:
            return given
        return await self._guarded(self._hooks.after(taken, given, self._state), given, taken)

    async def _guarded(self, call: Awaitable[T], unchanged: T, action: Action | None) -> T:
        began, self._is_in_a_hook = time.monotonic(), True
        try:
            result = await call
        except RuleFaultError as fault:
            # An exception never switches a rule off, or an agent could do so with wrong calls.
            self._faults += fault.is_costly
            off = "\nThe rule is off for the rest of the episode." * (self._faults == MOST_FAULTS)
            self._note("fault", action, None, f"{fault}{off}", time.monotonic() - began)
            result = unchanged
        self._is_in_a_hook = False
        return result

    def _completed(self, shown: Observation, given: Observation) -> Observation:
        """A rule cannot undo an ending or a new shift, and need not repeat the tools."""
        ending = given.ending or self._ending or shown.ending
        has_tools = shown.tools or self._stock
        if has_tools and not (ending or given.new_shift):
            return shown
        if not given.ending:
            self._ending = ending
        tools = () if ending else shown.tools if has_tools else given.tools
        new_shift = shown.new_shift or given.new_shift
        return changed(shown, ending=ending, tools=tools, new_shift=new_shift)

    def _note(
        self,
        kind: TraceKind,
        action: Action | None,
        given: Observation | None,
        detail: str = "",
        seconds: float = 0.0,
    ) -> None:
        self._trace.append(
            trace_of(
                {
                    "layer": self._label,
                    "kind": kind,
                    "action": action,
                    "observation": given,
                    "detail": detail,
                    "seconds": seconds,
                }
            )
        )

    def _load(self, saved: SavedRule) -> None:
        self._state, self._is_in_a_hook = saved.state(), False
        self._faults, self._ending = saved.faults, saved.ending


def shown_by(rules: Rules, taken: Action | None, given: Observation, state: State) -> Observation:
    if taken:
        given = rules.modify_transition(taken, given, state) or given
    return given if state.from_shell else rules.filter_observation(given, state) or given


def _overridden(rules: Rules | None, hook: str) -> Callable[..., Any] | None:
    is_own = rules and getattr(type(rules), hook) is not getattr(Rules, hook)
    return getattr(rules, hook) if is_own else None


def _differ(shown: dict[str, Any], given: dict[str, Any]) -> bool:
    """In more than their tools, which a rule may change at every step."""
    ours, theirs = shown["parts"], given["parts"]
    if ours is not theirs and (
        len(ours) != len(theirs)
        or (ours and ours[0].__dict__ != theirs[0].__dict__)
        or ours[1:] != theirs[1:]
    ):
        return True
    return bool(
        shown["ending"] != given["ending"]
        or shown["is_error"] != given["is_error"]
        or shown["new_shift"] != given["new_shift"]
    )
