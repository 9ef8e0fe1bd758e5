import asyncio
import re

import pytest

import tiltyard
from tiltyard import Action
from tiltyard.drivers.officeqa.environment import OfficeQA
from tiltyard.layers import RequireBefore


async def call(env, name, **arguments):
    return await env.step(Action(name=name, arguments=arguments))


async def opened(data, seed=0):
    env = tiltyard.make("officeqa", data=data)
    await env.reset(seed)
    return env


async def test_the_reference_earns_1_and_no_answer_0_on_every_example(examples):
    env = tiltyard.make("officeqa", data=examples)
    assert env.spec.tasks == 16
    for seed in range(16):
        assert (await tiltyard.rollout(env, env.reference(), task=seed)).reward == 1
        await env.reset(seed)
        await call(env, "submit")
        assert (await env.grade()).reward == 0


@pytest.mark.parametrize(
    ("seed", "query", "row", "column"),
    [
        (2, "silver production Mexico 1937", "1937", "Mexico"),
        (3, '"seigniorage on silver" minor coins 1940', "1940", "minor coins"),
        (5, "FFO-1 summary fiscal operations total receipts 2020", "2020", "Total Receipts"),
        (7, "U.S. notes amounts in circulation", "Amounts in circulation", "U.S. notes"),
    ],
)
async def test_an_answer_is_found_by_search_and_by_reading_one_row(
    examples, seed, query, row, column
):
    env = await opened(examples, seed)
    found = (await call(env, "search", query=query)).text
    hit = next(hit for hit in found.split("\n\n") if f": | {row} |" in hit)
    line = int(re.search(rf"(\d+): \| {row} \|", hit)[1])
    piece = await call(env, "read", bulletin=hit.partition(",")[0], line=line, lines=1)
    names, cells = (text.split("|") for text in piece.text.splitlines() if ": |" in text)
    answer = next(cell for name, cell in zip(names, cells, strict=True) if column in name)
    await call(env, "submit", answer=answer)
    assert (await env.grade()).reward == 1


async def test_the_reference_copes_with_a_layer_that_demands_a_search(upstream):
    env = tiltyard.make("officeqa", data=upstream, layers=[RequireBefore(first="search")])
    assert (await tiltyard.rollout(env, env.reference(), task=1)).reward == 1


async def test_a_piece_of_a_table_has_its_title_and_units(examples):
    piece = await call(await opened(examples), "read", bulletin="1941", line=3257, lines=2)
    assert "Silver Production, by Leading Countries\n3249: (In thousands" in piece.text
    assert re.findall(r": \| (\d+) \|", piece.text) == ["1937", "1938"]


async def test_pages_are_bounded_and_together_hold_a_whole_bulletin(upstream):
    text = "".join(f"| row {n} | {'x' * 500} |\n" for n in range(100)) + "y" * 50_000
    next(upstream.rglob("*1950_01.txt")).write_text(text)
    env, line, seen = await opened(upstream), 1, {}
    while line:
        page = (await call(env, "read", bulletin="1950_01", line=line, lines=10**9)).text
        assert len(page) < 17_000
        seen |= dict(re.findall(r"^(\d+): (.*)", page, re.M))
        line = int(more[1]) if (more := re.search(r"from line (\d+)", page)) else None
    assert "".join(seen.values()) == text.replace("\n", "")


async def test_search_keeps_to_the_bulletins_named_and_pages_do_not_repeat(examples):
    env = await opened(examples)
    pages = [await call(env, "search", query="debt", bulletins="202*", page=n) for n in (1, 2)]
    hits = re.findall(r"treasury_bulletin_(\w+), lines (\d+)", pages[0].text + pages[1].text)
    assert len(set(hits)) == 16
    assert {name for name, _ in hits} == {"2020_12"}
    assert (await call(env, "list_bulletins")).text == "1941_03 2020_12"


async def test_search_takes_any_text_and_ignores_the_grouping_of_thousands(upstream):
    env = await opened(upstream)
    for query in ("1195", "1,195", 'zinc AND (NEAR "* body:', "zinc\0 unheard"):
        assert "1: Zinc rose" in (await call(env, "search", query=query)).text
    assert (await call(env, "search", query='"rose zinc"')).text == "Nothing was found."


async def test_the_tools_reach_nothing_but_the_bulletins(upstream):
    env = await opened(upstream)
    for name in ("../../officeqa_full.csv", str(upstream / "officeqa_full.csv"), "*"):
        assert (await call(env, "read", bulletin=name)).is_error
    assert (await call(env, "read", bulletin="1951", line=2)).is_error
    assert (await call(env, "search", query="?!")).is_error
    assert (await call(env, "search", query="1,200")).text == "Nothing was found."


async def test_the_index_is_built_once_and_again_when_a_bulletin_changes(
    upstream, monkeypatch, tmp_path
):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "cache"))
    await asyncio.gather(*(opened(upstream) for _ in range(4)))
    [index] = tmp_path.glob("cache/officeqa/*.sqlite")
    built = index.stat().st_mtime_ns
    await opened(upstream)
    assert index.stat().st_mtime_ns == built
    next(upstream.rglob("*1951_02.txt")).write_text("Copper fell.")
    assert "Copper" in (await call(await opened(upstream), "search", query="copper")).text


async def test_the_tolerance_is_0_unless_set_and_is_part_of_the_version(upstream, monkeypatch):
    exact = tiltyard.make("officeqa", data=upstream)
    monkeypatch.setenv("TILTYARD_OFFICEQA_TOLERANCE", "0.01")
    loose = tiltyard.make("officeqa", data=upstream)
    for env, reward in ((exact, 0), (loose, 1), (OfficeQA(upstream, tolerance=0.001), 0)):
        await env.reset(1)
        await call(env, "submit", answer="1195")
        grade = await env.grade()
        assert grade.reward == reward
        assert list(grade.details["right_within"].values()) == [False, False, True, True]
        assert not re.search("1,?200", grade.model_dump_json())
    assert exact.spec.version != loose.spec.version
    monkeypatch.setenv("TILTYARD_OFFICEQA_TOLERANCE", "5%")
    with pytest.raises(tiltyard.UsageError, match="from 0 to 1"):
        tiltyard.make("officeqa", data=upstream)


@pytest.mark.parametrize(
    ("arguments", "reward"),
    [({"note": "So.\n<FINAL_ANSWER>5</FINAL_ANSWER>"}, 1), ({"answer": "6", "note": "5"}, 0)],
)
async def test_a_note_stands_in_for_an_answer_and_a_snapshot_keeps_it(upstream, arguments, reward):
    env, other = await opened(upstream), await opened(upstream, 1)
    await call(env, "submit", **arguments)
    await other.restore(await env.snapshot())
    assert (await other.grade()).reward == reward
