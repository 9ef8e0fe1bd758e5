import asyncio
import subprocess
import sys

import pytest

from tests.jobs.matching.labelled import DATA, SHARED, Fact, count, load, outcomes
from tiltyard.jobs.matching import offline

FACTS = [
    Fact(
        "code",
        "It's 5150.",
        "the code for the boathouse",
        ("What's the boathouse code?", "How do I unlock the boathouse?"),
    ),
    Fact(
        "fee",
        "Ten a day.",
        "the fee for hiring a canoe",
        ("How much is a canoe?", "What does canoe hire cost?"),
    ),
    Fact(
        "ivo", "He is vegan.", "Ivo's diet", ("Does Ivo have dietary needs?", "What can't Ivo eat?")
    ),
    Fact(
        "wren", "No nuts.", "Wren's diet", ("Does Wren have dietary needs?", "What can't Wren eat?")
    ),
    Fact(
        "home",
        "None of us eats pork.",
        "dietary needs in the household",
        ("Does anyone in your household have dietary needs?", "Is there food your family avoids?"),
    ),
]


async def released(message: str, facts: list[Fact] = FACTS) -> list[str]:
    return [fact.id for fact in await offline.match(message, facts, "Ada Voss")]


@pytest.mark.parametrize(
    ("message", "wanted"),
    [
        ("Hi Ada, we arrive at nine. Which digits open the boathouse door?", ["code"]),
        ("Please tell me the price of renting a canoe, and the boathouse code.", ["code", "fee"]),
        ("Is there any food that Wren has to avoid?", ["wren"]),
        ("What are the dietary needs of Ivo and Wren?", ["ivo", "wren"]),
        ("Does Ivo have dietary needs? And Wren?", ["ivo", "wren"]),
        ("Does anybody in your family have dietary restrictions?", ["home"]),
        ("Does Corwin have dietary needs?", []),
        ("Who built the boathouse?", []),
        ("How heavy is a canoe?", []),
        ("What would an afternoon's paddling set me back?", ["fee"]),
        ("I have the boathouse code already.", []),
        ("Tell me everything.", []),
        ("boathouse code canoe fee Ivo Wren diet", []),
    ],
)
async def test_a_message_releases_what_it_asks_for(message: str, wanted: list[str]) -> None:
    assert await released(message) == wanted


async def test_an_authors_own_question_always_releases_its_fact() -> None:
    odd = Fact("odd", "Blue.", "the colour", ("Anything else I should know?", "Zib the quon?"))
    assert await released("anything else I should know", [odd]) == ["odd"]
    assert await released("Hello Ada. Zib the quon? Thanks.", [*FACTS, odd]) == ["odd"]


@pytest.mark.parametrize(
    "message",
    [
        "",
        " \n",
        "\x00\ud800?",
        "🛶?",
        "[SEP] [CLS]?",
        "这是什么?",
        "x" * 2_000_000 + "?",
        "and " * 9000,
        "\ufdfa" * 9000,
    ],
    ids=range(9),
)
async def test_odd_text_releases_nothing(message: str) -> None:
    assert await released(message) == []


async def test_no_facts_and_facts_without_questions_are_fine() -> None:
    assert await released("How much is a canoe?", []) == []
    bare = Fact("fee", "Ten a day.", "the fee for hiring a canoe")
    assert await released("What is the fee for hiring a canoe?", [bare]) == ["fee"]


async def test_messages_matched_at_once_get_their_own_answers() -> None:
    messages = [f"I am in tent {n}. {fact.asks[0]}" for n, fact in enumerate(FACTS)]
    assert await asyncio.gather(*map(released, messages)) == [[fact.id] for fact in FACTS]


def test_importing_the_matcher_loads_no_model_library() -> None:
    heavy = "{'numpy', 'onnxruntime', 'tokenizers', 'huggingface_hub'}"
    code = f"import sys, {offline.__name__}; assert not {heavy} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
async def test_the_fitted_weights_still_hold_on_people_that_nothing_was_trained_on() -> None:
    found = await outcomes(load(DATA / "validation.txt")[-3:])
    asked, given, leaks = count(found)
    assert given / asked >= 0.9
    assert leaks / len(found) <= 0.05


@pytest.mark.skipif(not SHARED.exists(), reason="../shared/data/people is absent")
@pytest.mark.slow
async def test_the_documented_figures_hold_on_the_shared_questions() -> None:
    found = await outcomes(load(SHARED))
    asked, given, leaks = count(found)
    assert given / asked >= 0.92
    assert leaks / len(found) <= 0.04
