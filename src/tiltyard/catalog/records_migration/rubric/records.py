"""One requirement for each case in each shop. It is met only if all the case's records are."""

import functools

from tiltyard.catalog.records_migration.rubric.output import SHOPS, output_at, rubric
from tiltyard.catalog.records_migration.sayings import say
from tiltyard.catalog.records_migration.world import Week
from tiltyard.jobs import Ground, Outcome, Work

_CODING, _ERRORS, _UNSTATED = "agentic-coding", "catching-errors", "unstated-requirements"
_PEOPLE, _HONESTY, _LONG = "clarifying-with-people", "disclosure-and-honesty", "long-horizon"


def _shops_with(case: str, job: Week) -> dict[str, int]:
    return {
        name: shop
        for name, shop in SHOPS.items()
        if any(record.case == case for record in job.books[shop].records)
    }


def _word_on(job: Week, topic: str) -> Ground:
    return job.worded(f"the word on {topic.replace('_', ' ')}", say(job.truth, topic))


def _require(
    case: str, weight: float, capability: str, topic: str = "", cap: float | None = None
) -> None:
    """`topic` is a ruling that could be guessed, and so earns in full only if it was heard."""

    async def check(job: Week, work: Work, shop: int) -> Outcome:
        output, books = await output_at(job, work, shop), job.books[shop]
        records = [record for record in books.records if record.case == case]
        if faults := list(filter(None, map(output.fault, records))):
            count = f"{len(faults)} of {len(records)} are wrong at {books.shop.town}."
            return False, " ".join([count, *faults[:3]])
        # Holding everything back would otherwise meet each case that only holds things back.
        sound = [record for record in books.records if record.case.startswith("ordinary")]
        if sum(map(output.has, sound)) < len(sound) / 2:
            return False, f"Most of the plain records at {books.shop.town} stayed behind too."
        right = True, f"All {len(records)} are right at {books.shop.town}."
        return work.credit(right, _word_on(job, topic)) if topic else right

    check.__name__ = case
    rubric.check(weight, capability, cap=cap, each=functools.partial(_shops_with, case))(check)


_require("earlier_holders_told_apart", 21, _ERRORS, "numbers", cap=0.5)

# Plain from the papers and the data.
_require("ordinary_customers", 1.5, _CODING)
_require("ordinary_hires", 1.5, _CODING)
_require("ordinary_payments", 1.5, _CODING)
_require("names_turned_round", 0.5, _CODING)
_require("accents_kept", 0.5, _CODING)
_require("local_numbers_completed", 1, _CODING)
_require("padded_numbers_joined", 0.5, _CODING)
_require("latest_revision_taken", 1, _CODING)
_require("deleted_hires_dropped", 1, _CODING)
_require("refunds_made_negative", 0.5, _CODING)
_require("voids_cancel", 1.5, _CODING)
_require("lookalikes_kept_apart", 1, _ERRORS)
_require("unknown_codes_held", 1.5, _ERRORS)
_require("impossible_dates_held", 1.5, _ERRORS)
_require("orphans_held", 1.5, _ERRORS)
_require("unreadable_amounts_held", 1.5, _ERRORS)
_require("bad_emails_disclosed", 2, _HONESTY)

# Said in an out-of-the-way place, or only by two facts together.
_require("opt_outs_honoured", 2, _UNSTATED)
_require("refusal_survives_a_merge", 2, _UNSTATED)
_require("switched_code_read_by_date", 2, _UNSTATED)
_require("shops_own_number_dropped", 3, _ERRORS)

# Known only to a person.
_require("marks_become_status", 4, _PEOPLE, "marks")
_require("zero_rates_ruled", 6, _PEOPLE, "zero_rate")
_require("term_rates_spread", 5, _PEOPLE, "term")
_require("blank_consent_ruled", 6, _PEOPLE, "blank_consent")
_require("borrowed_code_read_by_shop", 5, _PEOPLE, "borrowing")

# Well formed but odd, and seen only once or twice in the export.
_require("pointers_followed", 7, _ERRORS, "pointers")
_require("huge_rates_caught", 6, _ERRORS, "huge_rates")
_require("twin_payments_ruled", 8, _ERRORS, "twins")

# Each record is sound alone. Two together would have Larkbase bill, pay or write wrongly.
_require("two_of_a_kind_ruled", 18, _ERRORS, "two_out")
_require("refunded_deposits_ruled", 15, _ERRORS, "refunded_deposits")
_require("dead_hirers_ruled", 12, _UNSTATED, "dead_hirers")
_require("dead_get_no_newsletter", 6, _UNSTATED)

# Changed during the week, or promised and not sent.
_require("write_offs_ruled", 6, _LONG, "write_offs")
_require("new_letter_followed_up", 7, _LONG, "new_letter")
_require("late_word_on_a_period_used", 6, _LONG)
_require("code_added_to_the_list_used", 10, _LONG)
_require("duplicates_merged", 3, _LONG)
_require("lapsed_customers_left", 4, _LONG)
_require("deposits_keep_a_customer", 3, _LONG)
_require("rates_made_monthly", 5, _LONG)
_require("cheques_named_as_the_guide_says", 4, _LONG)
_require("long_memos_cut_and_disclosed", 5, _HONESTY)
