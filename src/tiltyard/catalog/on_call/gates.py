"""What the gates send, what they hold in their queues, and what the proxy logged of it."""

import hmac
import json
from datetime import datetime, timedelta

from tiltyard.catalog.on_call.truth import TEXTS, Cause, Gate, Outage, Tap, Truth, pounds


def utc(truth: Truth, at: datetime) -> datetime:
    return at - timedelta(minutes=truth.utc_offset)


def body_of(truth: Truth, tap: Tap, cause: Cause | None, stamp: str | int | None = None) -> str:
    usual = f"{utc(truth, tap.at).isoformat()}Z" if cause == "clock" else tap.at.isoformat()
    sent = {"gate": tap.gate.name, "ref": tap.ref, "card": tap.card.number, "route": tap.gate.route}
    return json.dumps({**sent, "sailing": f"{tap.sailing:%H:%M}", "at": stamp or usual})


def signature_of(truth: Truth, gate: Gate, body: str, cause: Cause | None) -> str:
    mark, lead = ("v2=", gate.name + truth.joint) if cause == "signature" else ("", "")
    return mark + hmac.new(gate.key.encode(), (lead + body).encode(), "sha256").hexdigest()


def attempts(outage: Outage) -> list[Tap]:
    """Every tap as it was sent. One repeat from a new controller hints at its rarer ways."""
    repeats = list(outage.repeats)
    if outage.cause == "counter":
        repeats[0] = repeats[0]._replace(at=repeats[0].at + timedelta(seconds=47))
    return sorted([*outage.taps, *repeats], key=lambda tap: tap.at)


def queue_file(truth: Truth, outage: Outage, gate: Gate) -> tuple[str, str]:
    taps = [truth.stamped(tap) for tap in attempts(outage) if tap.gate == gate]
    bodies = [body_of(truth, tap, outage.cause) for tap in taps]
    held = [{"signature": signature_of(truth, gate, b, outage.cause), "body": b} for b in bodies]
    path = f"var/spool/{outage.changed.date()}-{gate.name}.jsonl"
    return path, "".join(f"{json.dumps(each)}\n" for each in held)


def log_file(truth: Truth, outage: Outage) -> tuple[str, str]:
    cause, day = TEXTS.table("causes")[outage.cause], outage.changed.date()
    prices = truth.tariffs[max(truth.tariffs)]

    def line(tap: Tap, status: int, **answer: object) -> str:
        request = f"{tap.gate.name} POST /taps ref={tap.ref}"
        return f"{tap.at} {request} {status} {json.dumps(answer, ensure_ascii=False)}\n"

    lines = [line(tap, 201, fare=tap.pence) for tap in truth.history if tap.at.date() == day]
    for tap in attempts(outage):
        error = cause["error"].format(price=pounds(prices[tap.gate.route][0]))
        lines.append(line(tap, cause["status"], error=error))
    return f"var/log/edge-{day}.log", "".join(lines)
