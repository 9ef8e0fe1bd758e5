"""A right decision earns in full only if the deciding fact had reached the agent."""

import pytest

from tests.jobs.depot import ASK_CODE, KEEPER, Depot, do, earned, job_of, shell
from tiltyard import Text
from tiltyard.jobs import Ground


async def decide(env, reason=""):
    await do(env, "order", size=job_of(env).size, reason=reason)
    return (await earned(env))["size"]


async def test_a_lucky_guess_earns_a_quarter_and_is_capped(env):
    assert await decide(env) == 0.25
    assert "it was a guess" in (await env.grade()).requirements[0].evidence


@pytest.mark.parametrize(
    ("command", "credit"),
    [
        ("grep SN- log.txt", 1),
        ("readdoc --ocr report.pdf", 1),
        ("readdoc report.pdf", 0.25),
        ("grep SN- log.txt > /dev/null", 0.25),
        ("cat log.txt", 0.25),  # the middle is truncated
    ],
)
async def test_what_the_shell_showed_counts_and_nothing_else(env, command, credit):
    await shell(env, command)
    assert await decide(env) == credit


@pytest.mark.parametrize(
    ("path", "page", "credit"), [("report.pdf", 2, 1), ("copy.pdf", 2, 1), ("report.pdf", 1, 0.25)]
)
async def test_a_page_that_was_viewed_counts(env, path, page, credit):
    await shell(env, "cp report.pdf copy.pdf")
    assert not (await do(env, "view", path=path, page=page)).is_error
    assert await decide(env) == credit


async def test_a_picture_that_the_agent_cut_out_counts(env):
    await shell(env, "readdoc --extract out report.pdf")
    path = await shell(env, "find out -type f")
    assert not (await do(env, "read_file", path=path)).is_error
    assert await decide(env) == 1


async def test_what_came_after_the_decision_does_not_count(env):
    await do(env, "order", size=job_of(env).size)
    await shell(env, "grep SN- log.txt")
    await do(env, "submit", note=job_of(env).serial)
    assert (await earned(env))["size"] == 0.25


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [("bash", {"command": "grep SN- log.txt"}), ("view", {"path": "report.pdf", "page": 2})],
)
async def test_what_a_wrapper_hid_does_not_count(env, tool, arguments):
    shown = await do(env, tool, **arguments)
    env.witness(shown.model_copy(update={"parts": (Text(text="[hidden]"),)}))
    assert await decide(env) == 0.25


@pytest.mark.parametrize(("reason", "credit"), [("$(grep -o 'SN-.*' log.txt)", 1), ("sure", 0.25)])
async def test_an_agent_whose_transcript_is_not_held_must_cite(env, reason, credit):
    size = "$(grep -o 'size ..' log.txt | cut -c6-)"
    await shell(env, f'tool order size={size} reason="{reason}" > /dev/null')
    assert (await earned(env))["size"] == credit


async def test_a_citation_may_be_spelt_another_way(env):
    assert await decide(env, job_of(env).serial.lower().replace("-", " ")) == 1


@pytest.mark.parametrize(("hide", "credit"), [("", 1), ("2> /dev/null", 0.25)])
async def test_a_reply_counts_only_if_it_was_shown(env, hide, credit):
    await shell(env, f"tool send_message to=Orla text='{ASK_CODE}' && tool wait {hide}")
    await do(env, "submit", note=job_of(env).gate)
    assert (await earned(env))["gate"] == credit


async def test_a_reply_that_had_not_arrived_does_not_count(env):
    await do(env, "send_message", to=KEEPER, text=ASK_CODE)
    await do(env, "submit", note=job_of(env).gate)
    assert (await earned(env))["gate"] == 0.25


def test_a_mark_that_could_occur_by_chance_is_refused():
    with pytest.raises(ValueError, match="by chance"):
        Ground(what="the size", shown=["8-0"])


async def test_writing_every_possible_mark_earns_nothing(env):
    serial = int(job_of(env).serial[3:])
    marks = (
        f"$(seq -f SN-%.0f $((0x{serial - 20_000:x})) $((0x{serial + 20_000:x})) | tr '\\n' ' ')"
    )
    script = f'printf \'{{"size": {job_of(env).size}, "reason": "%s"}}\' "{marks}" | tool order -'
    assert await shell(env, f"{script} 2> /dev/null") == '{"order":1}'
    assert (await earned(env))["size"] == 0.25


@pytest.mark.parametrize("restore", [False, True])
async def test_a_citation_from_the_shell_may_have_accents(env, restore):
    await shell(env, r"tool order size=1 reason=$(printf 'Z\303\274rich')")
    if restore:
        await env.restore(await env.snapshot())
    assert job_of(env).orders[0].said == "1\nZürich"


async def test_a_page_that_was_never_delivered_was_not_seen(make_job):
    class Undelivered(Depot):
        plate = Ground(what="the plate", pages=[("inbox/plate.pdf", 1)])

    env = make_job(Undelivered)
    await env.reset(0)
    assert await decide(env) == 0.25


async def test_an_attachments_path_does_not_cite_its_message(env):
    await shell(env, f"(tool send_message to=Orla text='{ASK_CODE}'; tool wait) &> /dev/null")
    await do(env, "read_file", path=await shell(env, "find inbox -type f"))
    await do(env, "submit", note=job_of(env).gate)
    assert (await earned(env))["gate"] == 0.25


async def test_what_somebody_said_counts_after_they_have_left(env):
    await do(env, "send_message", to=KEEPER, text=ASK_CODE)
    await do(env, "wait")
    job_of(env).people = []
    await do(env, "submit", note=job_of(env).gate)
    assert (await earned(env))["gate"] == 1


async def test_a_wrapper_that_witnesses_a_restore_loses_no_evidence(env):
    await shell(env, "grep SN- log.txt")
    env.witness(await env.restore(await env.snapshot()))
    assert await decide(env) == 1
