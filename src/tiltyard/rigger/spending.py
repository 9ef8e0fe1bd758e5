"""Counts what a rig spends, and stops it at its allowance."""

from tiltyard.core.agent import Usage
from tiltyard.core.errors import TiltyardError
from tiltyard.rigger.records import Spent
from tiltyard.rigger.settings import RigSettings


class AllowanceSpentError(TiltyardError):
    """What is under way is finished first, so tokens and money can overshoot by that much."""


class Spending:
    def __init__(self, settings: RigSettings) -> None:
        self._settings = settings
        self.rollouts = self.errors = self.scripted = 0
        self.agent = self.designer = Usage()

    def check(self, for_a_rollout: bool) -> None:
        allowance, spent = self._settings.allowance, self.total()
        for what, used, limit in (
            ("rollouts", spent.rollouts, allowance.rollouts if for_a_rollout else None),
            ("tokens", spent.agent.tokens + spent.designer.tokens, allowance.tokens),
            ("money", spent.money, allowance.money),
        ):
            if limit is not None and used >= limit:
                raise AllowanceSpentError(f"The allowance of {what}, {limit:,}, is spent.")

    def total(self) -> Spent:
        settings = self._settings
        costs = ((settings.agent_price, self.agent), (settings.designer_price, self.designer))
        return Spent(
            rollouts=self.rollouts,
            errors=self.errors,
            scripted=self.scripted,
            agent=self.agent,
            designer=self.designer,
            money=sum(price.of(usage) for price, usage in costs if price),
        )
