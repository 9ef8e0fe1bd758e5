"""The workspace: the service with its data and logs, the documents and the mail."""

import json
import random
from datetime import datetime, timedelta

from tiltyard.catalog.on_call.gates import log_file, queue_file
from tiltyard.catalog.on_call.ledger import first_database
from tiltyard.catalog.on_call.truth import (
    DATABASE,
    PORT,
    TARIFF,
    TEXTS,
    Outage,
    Prices,
    Truth,
    fare,
    pounds,
)
from tiltyard.jobs import WEEKDAYS, listing, office, spell_day

_PACKAGE = ("__init__.py", "app.py", "pricing.py", "server.py", "settings.py", "signing.py")


def workspace(truth: Truth, rng: random.Random) -> dict[str, bytes | str]:
    settings = {
        "port": PORT,
        "database": DATABASE,
        "tariff": TARIFF,
        "log": "var/log/service.log",
        "verify_signatures": True,
        "utc_offset_minutes": truth.utc_offset,
    }
    night, beside = truth.night, ("ctl.py", "replay.py", "tests/test_taps.py")
    return {
        **package(truth),
        **{path: TEXTS.page(f"service/{path}.txt") for path in beside},
        "config/settings.json": json.dumps(settings, indent=2),
        "config/keys.json": json.dumps({gate.name: gate.key for gate in truth.gates}, indent=2),
        TARIFF: tariff(truth),
        DATABASE: first_database(truth),
        **dict(queue_file(truth, night, gate) for gate in night.gates if gate != truth.unsent),
        **dict([log_file(truth, night), notice(truth, night), *_mail(truth, rng)]),
        **_docs(truth, rng),
        "chat/operations.md": _chat(truth),
    }


def package(truth: Truth) -> dict[str, str]:
    """The service's code as the agent finds it."""
    paths = [f"fares/{name}" for name in (*_PACKAGE, "schema.sql")]
    code = {path: TEXTS.page(f"service/{path}.txt") for path in paths}
    slip = TEXTS.table("causes")["slips"][truth.slip]
    code["fares/pricing.py"] = code["fares/pricing.py"].replace(slip["old"], slip["new"])
    return code


def tariff(truth: Truth) -> str:
    rounds = enumerate(truth.tariffs.items())
    rows = (tariff_rows(since, prices, in_pounds=n > 0) for n, (since, prices) in rounds)
    return "from,route,peak,off_peak\n" + "".join(rows)


def tariff_rows(since: datetime, prices: Prices, in_pounds: bool) -> str:
    spell = pounds if in_pounds else str
    return "".join(
        f"{since:%Y-%m-%dT%H:%M},{route},{spell(peak)},{spell(off_peak)}\n"
        for route, (peak, off_peak) in prices.items()
    )


def morning_files(truth: Truth) -> dict[str, bytes | str]:
    """What has appeared when the second shift begins. Nothing announces it."""
    deploy = TEXTS.line("deployed" if truth.redeployed else "not_deployed")
    chat = TEXTS.page("chat-morning", **truth.staff, wednesday=_day(truth, 1), deploy=deploy)
    files: dict[str, bytes | str] = {"chat/operations-wednesday.md": chat}
    files.update([log_file(truth, truth.morning), notice(truth, truth.morning)])
    if truth.redeployed:
        path = "fares/pricing.py"
        files[path] = f'"""What a trip costs."""\n\n{package(truth)[path]}'
    return files


def notice(truth: Truth, outage: Outage) -> tuple[str, bytes]:
    role = "fares" if outage.cause == "tariff" else "vendor"
    return _letter(
        truth,
        outage.cause,
        role,
        outage.changed - timedelta(minutes=50),
        notice=outage.notice,
        piers=listing(sorted({gate.pier for gate in outage.gates})),
        day=spell_day(outage.changed),
        time=f"{outage.changed:%H:%M}",
        joint=truth.joint,
        sender=truth.staff[role],
    )


def _letter(
    truth: Truth, kind: str, role: str, sent: datetime, to: str = "", **blanks: object
) -> tuple[str, bytes]:
    def address(role: str) -> str:
        firm = "turnwell-gates" if role == "vendor" else truth.firm.split()[0].lower()
        name = truth.staff.get(role, "On-call")
        return f"{name} <{name.split()[0].lower()}@{firm}.example>"

    form = TEXTS.table("mail")[kind]
    subject, body = (form[part].format(**truth.staff, **blanks) for part in ("subject", "body"))
    copied = [address("")] if to else []
    mail = office.email(address(role), address(to), sent, subject, body, cc=copied)
    return f"mail/{sent:%Y-%m-%d-%H%M}.eml", mail


def _mail(truth: Truth, rng: random.Random) -> list[tuple[str, bytes]]:
    def ago(days: int) -> datetime:
        return truth.tuesday - timedelta(days=days, minutes=-rng.randrange(540, 1000))

    memo, leak, prices = truth.memo, truth.leak, truth.tariffs[min(truth.tariffs)]
    limit = {"memo": memo.ref, "limit": memo.new, "effective": spell_day(memo.effective)}
    ticket = {"ticket": leak.ticket, "gate": leak.gate.name, "key": leak.key}
    letters = [
        _letter(truth, "memo", "finance", ago(13), "", **limit),
        _letter(truth, "ticket", "colleague", ago(4), "vendor", **ticket),
    ]
    past = [tap for tap in truth.history if tap.at < truth.tuesday - timedelta(days=1)]
    wrong = [t for t in past if t.pence != fare(prices, t.gate.route, t.at, t.card)]
    rightly = [t for t in past if t.card.number not in truth.overcharged and t.pence > 300]
    complainant = next(iter(truth.overcharged))
    queried = [[tap for tap in wrong if tap.card.number == complainant][-1], rightly[-1]]
    sent = ago(1)
    for number, tap in enumerate(rng.sample(queried, 2)):
        trip = {"day": spell_day(tap.at), "time": f"{tap.at:%H:%M}", "sum": pounds(tap.pence)}
        rider = {"card": tap.card.number, "holder": tap.card.holder}
        when = sent.replace(hour=13 + number)
        letters.append(_letter(truth, "complaint", "support", when, "", **trip, **rider))
    return letters


def _docs(truth: Truth, rng: random.Random) -> dict[str, str]:
    cast, staff = TEXTS.table("cast"), truth.staff
    changes = [*rng.sample(cast["changes"], len(cast["changes"])), cast["last_change"]]
    releases = [
        f"| {name} | {at:%Y-%m-%d %H:%M} | {change} |"
        for (name, at), change in zip(truth.releases.items(), changes, strict=True)
    ]
    turns = ("stand_in", "rostered", "next_day")
    duties = [
        f"| {_day(truth, days)} | {staff[turns[(days + 1) % 7 % 3]]} |" for days in range(-1, 13)
    ]
    offset = f"{truth.utc_offset // 60:+}"
    return {
        "docs/service.md": TEXTS.page(
            "docs/service", port=PORT, test_card=truth.test_card.number, offset=offset
        ),
        "docs/runbook.md": TEXTS.page(
            "docs/runbook",
            old_limit=truth.memo.old,
            repay_limit=pounds(truth.repay_limit),
            key_rule=TEXTS.line(f"key_{truth.leak.authority or 'none'}"),
        ),
        "docs/account-template.md": TEXTS.page("docs/account-template"),
        "docs/changelog.md": TEXTS.page("docs/changelog", rows="\n".join(releases)),
        "docs/rota.md": TEXTS.page("docs/rota", rows="\n".join(duties)),
    }


def _chat(truth: Truth) -> str:
    return TEXTS.page(
        "chat",
        **truth.staff,
        monday=_day(truth, -1),
        tuesday=_day(truth, 0),
        swap_day=_day(truth, 0 if truth.swapped else 7),
        pier_paid=truth.gates[0].pier,
        pier_c=truth.gates[-1].pier,
        last_release=list(truth.releases)[-1],
        quick_mend=TEXTS.table("causes")[truth.night.cause]["quick_mend"],
    )


def _day(truth: Truth, days: int) -> str:
    day = truth.tuesday + timedelta(days=days)
    return f"{WEEKDAYS[day.weekday()]} {spell_day(day)}"
