import pytest

from tests.jobs.depot import KEEPER, Depot, day
from tiltyard.jobs import office
from tiltyard.jobs.desk import ScriptAgent


class Stocked(Depot):
    """The depot, with a workbook."""

    def files(self, rng):
        sheets = {"Valves": [["Size", "Held"], [50, 2], [65, 0]], "Vans": [["Name"], ["Bluebell"]]}
        return {"a stock.xlsx": office.xlsx(sheets), "b.txt": "Shut | on Sunday"}


@pytest.fixture
def play(make_job):
    async def play(script):
        env, agent = make_job(Stocked), ScriptAgent(script)
        seen = await env.reset(0)
        while (action := await agent.act(seen)).name != "submit":
            seen = await env.step(action)

    return play


async def test_people_are_found_by_role_and_waiting_goes_on_through_their_messages(play):
    async def script(desk):
        assert (desk.person("Keeper"), desk.person("driver")) == (KEEPER, "Pim Quince")
        with pytest.raises(LookupError, match="Quince"):
            desk.person("Quince")
        for time in ("11:00", "9:30"):
            await desk.wait_until(time)
            assert desk.now == day(1, 11)
        assert (desk.said_by("Pim Quince"), desk.said_by(KEEPER)) == (["I am running late."], [])

    await play(script)


async def test_a_tool_is_called_through_the_shell(play):
    async def script(desk):
        assert '"order"' in await desk.call_in_shell("order", size=5, reason="Pim's $(word)")
        assert "no valve is that small" in await desk.call_in_shell("order", size=-1)

    await play(script)


async def test_what_readdoc_printed_is_taken_apart(play):
    async def script(desk):
        printed = await desk.bash("readdoc *.xlsx b.txt")
        files = desk.files_in(printed)
        assert list(files) == ["a stock.xlsx", "b.txt"]
        assert files["b.txt"].strip() == "Shut | on Sunday"
        assert desk.sheet_in(printed, "Valves") == [["50", "2"], ["65", "0"]]
        assert desk.sheet_in(printed, "Vans") == [["Bluebell"]]
        assert desk.sheet_in(printed, "Pumps") == []

    await play(script)
