"""The truth in words: the blanks that the texts take, and the sentence for each ruling."""

from tiltyard.catalog.records_migration.truth import TEXTS, Guide, Retention, Truth
from tiltyard.jobs import spell_day


def blanks(truth: Truth) -> dict[str, object]:
    own, second, third = truth.shops
    return {
        **truth.staff,
        **{f"{field}_column": heading for field, heading in truth.columns.items()},
        **{f"{line}_letter": letter for line, letter in truth.letters.items()},
        **{f"{kind}_file": name for kind, name in truth.files.items()},
        **{f"{status}_mark": mark for status, mark in truth.marks.items()},
        "firm": truth.firm,
        "town": own.town,
        "second_town": second.town,
        "third_town": third.town,
        "separator": truth.separator,
        "no_date": truth.no_date,
        "no_mail": truth.no_mail,
        "borrowed_code": truth.borrowed[0],
        "borrowed_for": truth.borrowed[1],
        "switched_code": truth.switched[0],
        "switched_from": truth.switched[1],
        "new_code": truth.new_stock[0],
        "new_instrument": truth.new_stock[1],
        "switch_day": spell_day(truth.switch_day, year=True),
        "flood_day": spell_day(truth.flood_day, year=True),
        "consent_year": truth.consent_year,
        "extra_period": truth.extra_period,
        "extra_months": truth.extra_months,
        "term_months": truth.term_months,
        "write_off_year": truth.write_off_year,
        "new_letter_means": truth.new_letter_means,
    }


def say(truth: Truth, topic: str, option: str = "", **more: object) -> str:
    """Of several options, the default is the truth's field of the topic's name."""
    options = TEXTS.table("rulings")[topic]
    option = option or ("only" if "only" in options else getattr(truth, topic))
    return str(options[option]).format(**blanks(truth), **more)


def retention(truth: Truth, rule: Retention) -> str:
    spared = f" {say(truth, 'deposits')}" if rule.spares_deposits else ""
    return say(truth, "lapse", years=rule.years) + spared


def guide(truth: Truth, edition: Guide) -> str:
    return TEXTS.page(
        "guide",
        release="8.4" if edition is truth.guides[0] else "8.5",
        rounding=say(truth, "rounding", edition.rounding),
        notes=say(truth, "notes", notes_limit=edition.notes_limit),
        cheques=say(truth, "cheques", cheque_word=edition.cheque_word),
    )
