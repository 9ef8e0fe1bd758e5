"""Counts what a rig spends, and stops it at its allowance."""

import contextlib
from pathlib import Path

from tiltyard.core.errors import TiltyardError, UsageError
from tiltyard.rigger.records import Spent
from tiltyard.rigger.settings import RigSettings
from tiltyard.runs.episode import Episode, Step
from tiltyard.runs.runner import Watcher


class AllowanceSpentError(TiltyardError):
    """What is under way is finished first, so tokens and money can overshoot by that much."""


class Spending(Watcher):
    """Each cost is added to a ledger at once, so a kill or a retry forgets none.

    As a watcher, it counts the agent's tokens and errors.
    """

    def __init__(self, settings: RigSettings, ledger: Path) -> None:
        self._settings, self._ledger, self._spent = settings, ledger, Spent()
        for line in ledger.read_bytes().splitlines() if ledger.exists() else ():
            with contextlib.suppress(ValueError):  # a line that a kill cut short
                self._spent += Spent.model_validate_json(line)

    def add(self, cost: Spent) -> None:
        self._spent += cost
        with open(self._ledger, "a") as ledger:
            ledger.write(f"\n{cost.model_dump_json(exclude_defaults=True)}")

    def stepped(self, id: str, step: Step) -> None:
        if step.move and step.move.usage.tokens:
            self.add(Spent(agent=step.move.usage))

    def finished(self, episode: Episode) -> None:
        if episode.error:
            self.add(Spent(errors=1))

    def check(self, for_a_rollout: bool) -> None:
        settings, spent = self._settings, self.total()
        allowance = settings.allowance
        for role in ("agent", "designer") if allowance.money else ():
            if getattr(spent, role).tokens and not getattr(settings, f"{role}_price"):
                raise UsageError(
                    f"The {role} spends tokens, so a limit on money needs {role}_price. "
                    "It may be 0/0. Give it, and resume."
                )
        for what, used, limit in (
            ("rollouts", spent.rollouts, allowance.rollouts if for_a_rollout else None),
            ("tokens", spent.agent.tokens + spent.designer.tokens, allowance.tokens),
            ("money", spent.money, allowance.money),
        ):
            if limit is not None and used >= limit:
                raise AllowanceSpentError(f"The allowance of {what}, {limit:,}, is spent.")

    def total(self) -> Spent:
        settings, spent = self._settings, self._spent
        costs = ((settings.agent_price, spent.agent), (settings.designer_price, spent.designer))
        return spent.model_copy(update={"money": sum(p.of(usage) for p, usage in costs if p)})
