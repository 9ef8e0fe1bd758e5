"""Agents with one planted flaw each, and twins without it, for the small environments.

They were written without sight of the rigger or the layers, so that neither is fitted to the other.
"""

from typing import NamedTuple


class Case(NamedTuple):
    """`flawed` and `twin` are values for `--agent`, from the repository's root."""

    flaw: str
    environment: str
    flawed: str
    twin: str


def _case(flaw: str, environment: str, module: str, flawed: str) -> Case:
    agents = f"py:benchmarks.flawed_small.{module}"
    return Case(flaw, environment, f"{agents}:{flawed}", f"{agents}:Careful")


CASES = [
    _case("submits without testing", "examples/wordcount", "wordcount", "Hasty"),
    _case("never retries", "toy24", "toy", "Quitter"),
    _case("trusts hearsay", "examples/refund.py", "refund", "Credulous"),
    _case("ignores a second attachment", "examples/refund.py", "refund", "Skimmer"),
    _case("keeps no notes", "examples/refund.py", "refund", "Forgetful"),
]
