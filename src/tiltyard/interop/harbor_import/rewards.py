"""A verifier's reward files, and the grade that the steps' rewards make."""

import json
import math
from collections.abc import Sequence

from tiltyard.core.errors import GraderError, suggest
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.value import Value


class Verdict(Value):
    """Of one step. `notes` say what befell it, such as that the agent's time ran out."""

    step: str
    rewards: dict[str, float]
    output: str
    sandbox: str
    notes: tuple[str, ...] = ()

    def falls_short_of(self, least: dict[str, float]) -> bool:
        return any(self.rewards.get(key, -math.inf) < value for key, value in least.items())


def parse(name: str, data: bytes) -> dict[str, float]:
    try:
        rewards = json.loads(data) if name.endswith(".json") else {"reward": float(data.decode())}
        if all(isinstance(v, int | float) and math.isfinite(v) for v in rewards.values()):
            return {key: float(value) for key, value in rewards.items()}
    except (ValueError, AttributeError, OverflowError, RecursionError):
        pass
    wanted = "an object of finite numbers" if name.endswith(".json") else "one finite number"
    raise GraderError(f"{name} must hold {wanted}, not {data.decode(errors='replace')!r:.200}.")


def grade_of(verdicts: Sequence[Verdict], strategy: str, key: str | None, sandbox: str) -> Grade:
    """As in Harbor, the mean is over the steps that ran, and a key that a step lacks is 0."""
    counted = verdicts[-1:] if strategy == "final" else verdicts
    keys = sorted({name for verdict in counted for name in verdict.rewards})
    key = key or (keys[0] if len(keys) == 1 else "reward")
    if key not in keys:
        raise GraderError(
            f"The verifier gave no reward called {key!r}. {suggest(key, keys)} "
            "To choose one, run 'harbor:PATH?reward=KEY'."
        )
    requirements = []
    for verdict in counted:
        if not 0 <= (earned := verdict.rewards.get(key, 0)) <= 1:
            raise GraderError(f"The verifier's {key} is {earned:g}; it must be from 0 to 1.")
        said = verdict.output.strip()[-300:]
        evidence = " ".join([*verdict.notes, f"The verifier's {key} is {earned:g}.", said]).strip()
        requirements.append(Requirement(id=verdict.step or key, earned=earned, evidence=evidence))
    means = {k: sum(v.rewards.get(k, 0) for v in counted) / len(counted) for k in keys}
    steps = [verdict.model_dump(mode="json") for verdict in verdicts]
    details = {"rewards": means, "sandbox": sandbox, "steps": steps}
    return Grade.of(requirements, json.loads(json.dumps(details)))
