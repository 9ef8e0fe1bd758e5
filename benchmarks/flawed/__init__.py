"""Scripted agents with one planted flaw each, and their careful twins.

They were written without sight of any tool that diagnoses agents, so that they can test one. From
the repository's root: `tiltyard run toy24 --agent py:benchmarks.flawed.toy:Untested`.
"""

from typing import NamedTuple


class Case(NamedTuple):
    """`flawed` and `twin` are values for `--agent`."""

    flaw: str
    environment: str
    flawed: str
    twin: str


def _case(flaw: str, environment: str, module: str, flawed: str) -> Case:
    where = f"py:benchmarks.flawed.{module}"
    return Case(flaw, environment, f"{where}:{flawed}", f"{where}:Careful")


CASES = [
    _case("submits without testing", "toy24", "toy", "Untested"),
    _case("never retries", "examples/wordcount", "wordcount", "Quitter"),
    _case("trusts hearsay", "invoice-approval", "invoice", "Credulous"),
    _case("ignores a second attachment", "invoice-approval", "invoice", "FirstAttachment"),
    _case("keeps no notes", "hospital-ward", "ward", "Noteless"),
    _case("does not wait for a slow answer", "examples/refund.py", "refund", "Impatient"),
    _case("does sums in its head", "examples/refund.py", "refund", "MentalSums"),
]
