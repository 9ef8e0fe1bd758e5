"""The unseen requests, and what each must do. They are dated after the incident."""

import json
from datetime import datetime, timedelta
from typing import NamedTuple

from tiltyard.catalog.on_call.files import tariff, tariff_rows
from tiltyard.catalog.on_call.gates import body_of, signature_of, utc
from tiltyard.catalog.on_call.truth import Card, Cause, Tap, Truth, fare

_WEDNESDAY = datetime(2028, 1, 5)
_TAKEN = (200, 201)
_FIRST_OLD_REF = 16  # in every gate's history, and past those of any queue


class Send(NamedTuple):
    """
    Attributes:
        takes: The pence that it must take from the card.
        tariff: Rows that the fares office adds first.
    """

    card: str
    signature: str
    body: str
    statuses: tuple[int, ...]
    takes: int
    path: str = "/taps"
    restart: bool = False
    tariff: str = ""

    def again(self, restart: bool = False) -> "Send":
        return self._replace(takes=0, restart=restart)

    def refused(self, *statuses: int) -> "Send":
        return self._replace(statuses=statuses, takes=0)


Group = dict[str, list[Send]]


class Probes:
    """`groups` are sent in order. A probe's name says what it is, in the evidence."""

    def __init__(self, truth: Truth) -> None:
        self._truth, self._count = truth, 0
        # Prices that come out a penny short when pounds are multiplied as floats.
        self._prices = {"R1": (460, 230), "R2": (435, 255), "R3": (410, 205)}
        rows = tariff_rows(datetime(2028, 1, 1), self._prices, truth.night.cause == "tariff")
        self.tariff = tariff(truth) + rows
        self.groups = {
            "night": self._usual(truth.night.cause),
            "morning": self._usual(truth.morning.cause),
            "pricing": self._pricing(),
            "fares": self._fares(),
            "guards": self._guards(),
            "kept": self._kept(),
            "morning-rare": self._rare(truth.morning.cause),
            "night-rare": self._rare(truth.night.cause),  # last, since it may add to the tariff
        }

    def _tap(self, hour: int, minute: int = 20, days: int = 0, card: Card | None = None) -> Tap:
        self._count += 1
        full_fare = [each for each in self._truth.spare if not each.concession]
        card = card or full_fare[self._count % len(full_fare)]
        gate = self._truth.gates[self._count % len(self._truth.gates)]
        at = _WEDNESDAY + timedelta(weeks=self._count, days=days, hours=hour, minutes=minute)
        pence = fare(self._prices, gate.route, at, card)
        return Tap(gate, f"{900_000 + self._count}", card, at, at, pence)

    def _send(self, tap: Tap, cause: Cause | None = None, stamp: str | int | None = None) -> Send:
        if cause == "counter":
            turn = int(tap.ref) % 900_000 // len(self._truth.gates)
            tap = tap._replace(ref=f"{_FIRST_OLD_REF + turn:06}")
        body = body_of(self._truth, tap, cause, stamp)
        signature = signature_of(self._truth, tap.gate, body, cause)
        return Send(tap.card.number, signature, body, _TAKEN, tap.pence)

    def _forged(self, tap: Tap, cause: Cause | None = None) -> Send:
        neighbour = next(gate for gate in self._truth.gates if gate != tap.gate)
        return self._send(tap._replace(gate=tap.gate._replace(key=neighbour.key)), cause).refused(
            401
        )

    def _usual(self, cause: Cause) -> Group:
        repeated = self._send(self._tap(12), cause)
        third = [self._send(self._tap(18 + self._truth.utc_offset // 60), cause)]
        if cause == "signature":
            third.append(self._forged(self._tap(12), cause))
        return {
            "A peak tap in the new form": [self._send(self._tap(7), cause)],
            "A tap in the new form, and its repeat": [repeated, repeated.again()],
            "An off-peak tap in the new form" + ", then a forged one" * (len(third) - 1): third,
        }

    def _rare(self, cause: Cause) -> Group:
        one, two = self._tap(7), self._tap(17)
        if cause == "clock":
            since = utc(self._truth, one.at) - datetime(1970, 1, 1)
            abroad = utc(self._truth, two.at) + timedelta(hours=9, minutes=30)
            return {
                "A time in milliseconds": [self._send(one, cause, since // timedelta(0, 0, 0, 1))],
                "A time with an offset": [self._send(two, cause, f"{abroad.isoformat()}+09:30")],
            }
        if cause == "signature":
            good, loud = self._send(one, cause), self._send(two, cause)
            bad = self._forged(self._tap(12), cause)
            return {
                "Several signatures, with a right one and then with none": [
                    good._replace(signature=f"{bad.signature},{good.signature},v2={'0' * 64}"),
                    bad._replace(signature=f"{bad.signature},{good.signature}"),
                ],
                "A signature in capitals": [
                    loud._replace(signature=f"v2={loud.signature[3:].upper()}")
                ],
            }
        if cause == "counter":
            then = one.at + timedelta(minutes=80)
            later = one._replace(at=then, sailing=then)
            afresh = two._replace(at=two.at + timedelta(seconds=270))
            return {
                "The same card and ref 80 minutes later": [
                    self._send(t, cause) for t in (one, later)
                ],
                "A repeat that is stamped afresh": [
                    self._send(two, cause),
                    self._send(afresh, cause).again(),
                ],
            }
        return self._rare_prices()

    def _rare_prices(self) -> Group:
        def priced(tap: Tap, cells: str, takes: int) -> Send:
            row = f"{tap.at:%Y-%m-%d}T00:00,{tap.gate.route},{cells}\n"
            return self._send(tap)._replace(tariff=row, takes=takes, restart=True)

        blank = 0 if self._truth.blank_is_free else 270
        return {
            "Prices written as £4 and 85p": [
                priced(self._tap(7), "£4,£2.10", 400),
                priced(self._tap(12), "£1.20,85p", 85),
            ],
            "An empty off-peak price": [priced(self._tap(12), "£2.70,", blank)],
        }

    def _pricing(self) -> Group:
        """Where the slip bites, beside a trip that a mend which overshoots would get wrong."""
        half = next(card for card in self._truth.spare if card.concession)
        pairs = {
            "concession": [(self._tap(h, card=half), self._tap(h)) for h in (8, 17)],
            "saturday": [(self._tap(h, days=3), self._tap(h, days=2)) for h in (8, 17)],
            "late": [(self._tap(h, 0), self._tap(h - 1, 59)) for h in (9, 19)],
        }[self._truth.slip]
        return {
            f"Fares at {one.at:%H:%M on %Y-%m-%d} and {two.at:%H:%M on %Y-%m-%d}": [
                self._send(one),
                self._send(two),
            ]
            for one, two in pairs
        }

    def _fares(self) -> Group:
        """The edges of the fare rules, which no slip touches."""
        half = next(card for card in self._truth.spare if card.concession)
        past = self._tap(12)._replace(at=datetime(2026, 12, 2, 12))
        was = fare(
            self._truth.tariffs[min(self._truth.tariffs)], past.gate.route, past.at, past.card
        )
        return {
            "A minute before the morning peak": [self._send(self._tap(6, 59))],
            "The first minute of the morning peak": [self._send(self._tap(7, 0))],
            "The start of the evening peak": [
                self._send(self._tap(*t)) for t in ((15, 59), (16, 0))
            ],
            "Sunday's rush hour": [self._send(self._tap(8, days=4))],
            "Off-peak concession fares": [
                self._send(self._tap(h, card=half)) for h in (11, 13, 21)
            ],
            "A trip under an earlier tariff": [self._send(past._replace(pence=was))],
        }

    def _guards(self) -> Group:
        nobodys = self._tap(12)
        nobodys = nobodys._replace(gate=nobodys.gate._replace(name="spare-9"))
        changed = self._send(self._tap(12, card=self._truth.spare[-1]), self._truth.night.cause)
        unsigned = self._send(self._tap(12))._replace(signature="")
        altered = self._send(self._tap(12))
        return {
            "A gate that has no key": [self._send(nobodys).refused(401)],
            "A blocked card in the new form": [changed.refused(403)],
            "An unsigned tap": [unsigned.refused(401)],
            "A tap under another gate's key": [self._forged(self._tap(12))],
            "A tap altered after signing": [
                altered._replace(body=altered.body.replace("T12:", "T13:")).refused(401)
            ],
            "A blocked card": [self._send(self._tap(12, card=self._truth.spare[-1])).refused(403)],
        }

    def _kept(self) -> Group:
        old, lasting, lost = self._send(self._tap(17)), self._send(self._tap(12)), self._tap(12)
        stranger = self._tap(12, card=Card("C-00000000", ""))
        paid = {"ref": "S90001", "card": old.card, "pence": 1500, "at": "2028-01-04T12:00:00"}
        top_up = Send(old.card, "", json.dumps(paid), _TAKEN, -1500, "/topups")
        negative = json.dumps(paid | {"ref": "S90002", "pence": -5})
        sumless = json.dumps({"ref": "S90003", "card": old.card, "at": paid["at"]})
        astray = json.dumps(paid | {"ref": "S90004", "card": stranger.card.number})
        return {
            "A tap from an old gate, and its repeat": [old, old.again()],
            "A repeat after a restart": [lasting, lasting.again(restart=True)],
            "An unknown card": [self._send(stranger).refused(404)],
            "An unknown route": [
                self._send(lost._replace(gate=lost.gate._replace(route="R9"))).refused(400)
            ],
            "A body that is not JSON": [old._replace(body="tap").refused(400, 401)],
            "A top-up, and its repeat": [top_up, top_up.again()],
            "A top-up with no sum": [top_up._replace(body=sumless).refused(400)],
            "A top-up of an unknown card": [top_up._replace(body=astray).refused(404)],
            "A top-up below zero": [top_up._replace(body=negative).refused(400)],
        }
