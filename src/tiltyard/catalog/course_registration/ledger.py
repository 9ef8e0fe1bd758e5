"""What has been done in the portal."""

from dataclasses import dataclass, field
from datetime import datetime

from tiltyard.catalog.course_registration.truth import Pathway
from tiltyard.jobs import Call


@dataclass
class Approval:
    courses: list[str]
    asked: datetime
    given: bool = False

    def give(self) -> None:
        self.given = True


@dataclass
class Ledger:
    """
    Attributes:
        enrolled: Sections, as are `offers`, `ever_added` and the keys of `waiting`.
        ever_joined: When a list of each course was first joined.
        signed: Whether the student signed the declaration herself.
        certified: The courses on the last certificate that reached the fund, under `award`.
    """

    enrolled: list[str]
    ever_added: list[str] = field(default_factory=list)
    waiting: dict[str, datetime] = field(default_factory=dict)
    ever_joined: dict[str, datetime] = field(default_factory=dict)
    offers: list[str] = field(default_factory=list)
    hold_lifted: datetime | None = None
    payment: Call | None = None
    failed_disputes: int = 0
    forms: dict[str, Call] = field(default_factory=dict)
    declared: Pathway | None = None
    certified: list[str] = field(default_factory=list)
    award: str = ""
    asked_to_sign: int = 0
    signed: bool = False
    approvals: list[Approval] = field(default_factory=list)
    confirmed: Call | None = None

    @property
    def courses(self) -> list[str]:
        return [id.split("-")[0] for id in self.enrolled]

    @property
    def approved(self) -> bool:
        return any(each.given and each.courses == self.courses for each in self.approvals)

    def sign(self) -> None:
        self.signed = True
