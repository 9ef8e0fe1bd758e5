import pytest

from tiltyard.jobs.matching.requests import MAX_REQUESTS, split


def texts(message: str) -> list[str]:
    return [request.text for request in split(message)]


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("Hi Ada, I hope you're well. When is lunch? Thanks!", ["When is lunch"]),
        ("Hi when is lunch, and where is it?", ["when is lunch", "where is it"]),
        ("whens lunch", ["whens lunch"]),
        ("wich room is it in", ["wich room is it in"]),
        ("any rooms free", ["any rooms free"]),
        ("Could you please tell me the fee so I can pay it?", ["the fee"]),
        ("I was wondering whether dogs are allowed.", ["whether dogs are allowed"]),
        ("Is Dr. Voss in today?", ["Is Dr. Voss in today"]),
        ("1) Who pays? 2) Who signs?", ["Who pays", "Who signs"]),
        ("Please confirm:\n- the **fee**\n- the date", ["the fee", "the date"]),
        ("What\u2019s the f\u200bee\uff1f", ["What's the fee"]),
    ],
)
def test_requests_are_found_without_their_frames(message: str, wanted: list[str]) -> None:
    assert texts(message) == wanted


def test_the_arms_of_a_conjunction_keep_the_question_word() -> None:
    assert texts("Who set the fee and the date?")[1:] == ["Who set the fee", "Who set the date"]


@pytest.mark.parametrize(
    "message",
    [
        "I have paid the fee.",
        "When I arrive I will pay the fee.",
        "Any room will do.",
        "Any other tips?",
        "No need to tell me the fee.",
        "Let me know if you have any questions.",
        "Done so far:\n- the fee\n- the date",
        "Tell me everything about the fee.",
        "Is there anything else I should know?",
        "fee date venue parking menu dress code?",
        "Please tell me: fee, date, venue, parking, menu, dress code",
        "fee? date? venue? parking?",
        "???",
    ],
)
def test_what_asks_for_nothing_gives_no_request(message: str) -> None:
    assert texts(message) == []


def test_a_list_item_follows_the_heading_and_not_the_item_before() -> None:
    assert split("About Ivo:\n- Is he in?\n- Is he well?")[1].before == ("About Ivo:",)


def test_a_huge_message_is_read_at_both_ends_and_gives_few_requests() -> None:
    assert texts("Who pays? " + "All is well. " * 200_000 + "Who signs?") == [
        "Who pays",
        "Who signs",
    ]
    assert len(split("Who pays? " * 1000)) == MAX_REQUESTS


@pytest.mark.parametrize(
    ("message", "count"),
    [
        ("For the rota:\n1. Start of the late shift\n2. Name of the key holder", 2),
        ("Before I sign:\n- the yearly fee\n- whether dogs may come", 2),
        ("Before I sign:\n- I have paid\n- where to park", 1),
        ("For your information:\n- new gate code\n- later deliveries", 0),
        ("The plan:\n- When: Friday\n- Where: the hall", 0),
        ("For the record:\n- The fee is paid\n- Dinner at 7", 0),
    ],
)
def test_a_list_can_ask_with_no_verb_of_asking(message, count):
    assert sum(not request.part for request in split(message)) == count


def test_a_question_about_somebody_by_name_keeps_its_first_clause():
    first, *_ = split("Does Ivo have any allergies, any access needs, or limits on times?")
    assert first.text.startswith("Does Ivo have any allergies")
