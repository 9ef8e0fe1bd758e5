"""The truth in words: a lender's criteria, and what the broker knows."""

from tiltyard.catalog.loan_broker_app.truth import BULLETINS, PLAIN, SECRETIVE, TEXTS, Lender, Truth
from tiltyard.jobs import spell_day


def criteria(lender: Lender) -> dict[str, str]:
    """By topic. Of several wordings, the lender's field of the topic's name picks one."""
    figures = lender.model_dump() | {f"rate_{n}": rate for n, rate in enumerate(lender.rates)}
    return {
        topic: options[figures[topic] if len(options) > 1 else "only"].format(**figures)
        for topic, options in TEXTS.table("criteria").items()
    }


def sayings(truth: Truth) -> dict[str, str]:
    """Each sentence of `sayings.toml`, beside the names that the other texts take."""
    key, news = truth.lender_with("key_workers"), truth.lenders[BULLETINS]
    assert key.key_workers
    assert news.later_overtime
    words: dict[str, object] = {
        "broker": truth.broker,
        "secretive_lender": truth.lenders[SECRETIVE].name,
        "plain_lender": truth.lenders[PLAIN].name,
        "news_lender": news.name,
        "overtime_from": spell_day(news.later_overtime[0], year=True),
        "later_overtime": news.later_overtime[1],
        "announced_score": truth.announced_score,
        "key_lender": key.name,
        "key_multiple": key.key_workers[0],
        "key_jobs": ", ".join(sorted((*key.key_workers[1], truth.dropped_job))),
        "dropped_job": truth.dropped_job,
        "horizon": truth.horizon,
        "old_fee": truth.broker_fees[0],
        "broker_fee": truth.broker_fees[1],
        "returning_fee": truth.returning_fee,
    }
    for field in ("new_build_ltv", "gift_share", "least_floor", "least_days"):
        lender = truth.lender_with(field)
        words |= {field: getattr(lender, field), f"{field}_lender": lender.name}
    words |= {f"client_{n}": each.applicants[0].name for n, each in enumerate(truth.real)}
    said = {topic: line.format(**words) for topic, line in TEXTS.table("sayings").items()}
    return {name: str(value) for name, value in words.items()} | said
