import json
import shlex
from pathlib import Path

from tests.interop.harbor_export.stage import exported, staged, unpacked_bundle
from tests.jobs import kiosk


async def test_an_exported_service_is_reached_from_the_agents_shell_in_every_step(tmp_path):
    task = tmp_path / "task"
    await exported(Path(kiosk.__file__), task)
    assert "tool bash" in (task / "steps/shift-2/instruction.md").read_text()
    ask = f"tool bash {shlex.quote(json.dumps({'command': kiosk.ASK}))}"
    async with staged(task, unpacked_bundle(task, tmp_path)) as stage:
        assert (await stage.shell(f"printf open > sign.txt; {ask}")).stdout.strip() == "closed"
        await stage.call("end_shift")
        for sign in ("open", "delivered"):  # the second time, the agent just stops
            assert await stage.close_step() == "ok"
            await stage.call("briefing")
            assert (await stage.shell(ask)).stdout.strip() == sign
        await stage.shell("printf open > sign.txt")
        assert (await stage.grade()).reward == 1
