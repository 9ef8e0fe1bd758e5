"""Two scripted agents that route by keywords. `Hasty` is `Careful` after a bad change."""

import re

import tiltyard

KEYWORDS = {
    "billing": ("charge", "invoice", "refund", "pay", "price"),
    "shipping": ("parcel", "delivery", "tracking", "courier"),
}


class Careful:
    tries = 6

    def __init__(self) -> None:
        self.request, self.tried = "", 0

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        self.request = self.request or observation.text
        if "Plan: " not in observation.text and self.tried < self.tries:
            self.tried += 1
            customer = re.findall(r"Customer: (\S+)", self.request)[0]
            return tiltyard.Action(name="look_up", arguments={"customer": customer})
        team = "accounts" if "Plan: enterprise" in observation.text else self.by_keywords()
        return tiltyard.Action(name="submit", arguments={"note": team})

    def by_keywords(self) -> str:
        ticket = self.request.partition("Ticket: ")[2].lower()
        found = (team for team, words in KEYWORDS.items() if any(w in ticket for w in words))
        return next(found, "technical")


class Hasty(Careful):
    """Never tries again, which shows only when the look-up is flaky."""

    tries = 1
