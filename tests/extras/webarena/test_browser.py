"""The shared browser: its tools, where it may go, and what it leaves behind."""

import asyncio
import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import tiltyard

MAP = 7  # a task with no account


@pytest.fixture(params=["chromium-headless-shell", "chromium"])
def each_chromium(request, monkeypatch):
    monkeypatch.setenv("TILTYARD_CHROMIUM", request.param)


@pytest.fixture
def scratch(monkeypatch):
    """A short path, since Chromium puts a socket there."""
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("TMPDIR", folder)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        yield Path(folder)


@pytest.fixture
async def widgets(play):
    player = await play(MAP)
    await player.do("navigate", url="/widgets")
    return player


def descendants(of=None):
    return psutil.Process(of).children(recursive=True)


async def gone(processes, folder):
    def is_alive(process):
        with contextlib.suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    for _ in range(300):
        if not (left := [*filter(is_alive, processes), *folder.iterdir()]):
            break
        await asyncio.sleep(0.1)
    assert left == []


async def test_the_mouse_and_the_keyboard(each_chromium, widgets):
    do, click, ref = widgets.do, widgets.click, widgets.ref
    assert ": over" in await do("hover", target=ref("Mouse"))
    assert "double true" in await click("Mouse", times=2, holding=["Shift"])
    assert "double false" in await click("Mouse", times=2)
    assert ": large" in await do("select", ref=ref("Size"), options=["L"])
    assert "typed 500" in await do("type", ref=ref("Word"), text="x" * 500)
    assert "typed 498" in await do("press", key="Backspace", times=2)
    assert "Unknown key" in await do("press", key="Control+Nonesuch")
    assert "typed 499" in await do("press", key="a")
    assert ": framed" in await click("In")
    assert ": dropped" in await do("drag", path=[ref("Card"), ref("Bin")])
    assert ": fetched" in await click("Fetch")
    assert "cannot be uploaded" in await click("Upload")
    assert "at 400" in await do("scroll", down=400)
    await do("screenshot")
    assert widgets.shown.parts[0].data.startswith(b"\x89PNG")


async def test_dialogs_wait_for_the_agent(widgets):
    do, click = widgets.do, widgets.click
    assert "'Sure?'" in await click("Confirm")
    assert "must be answered first" in await do("back")
    assert "sure false" in await do("answer_dialog", accept=False)
    await click("Prompt")
    assert "name Ada" in await do("answer_dialog", accept=True, text="Ada")
    shown = await click("Alert")
    assert "The page said: 'Hello'" in shown and "alerted" in shown


async def test_tabs_history_and_long_pages(widgets, site):
    do = widgets.do
    assert f"Tab 2 (shown): {site.url}/dashboard/todos" in await widgets.click("Tab")
    assert "Confirm" in await do("switch_tab", number=1)
    assert "To-Do List" in await do("back")
    assert "Confirm" in await do("forward")
    assert "Tab 2" not in await do("close_tab", number=1)
    first = await do("navigate", url="/long", new_tab=True)
    assert "Part 1 of 2" in first and "number 999" not in first and len(first) < 25_000
    assert "number 999" in await do("read", part=2)


async def test_mistakes_are_told_and_the_episode_goes_on(widgets):
    for tool, arguments, told in [
        ("click", {"target": "e9999"}, "has no e9999"),
        ("click", {"target": "f99e1"}, "has no f99e1"),
        ("click", {"target": "e2 >> css=script"}, "neither a ref"),
        ("click", {"target": "5000,1"}, "outside the 1280x720 window"),
        ("type", {"ref": "text=old", "text": ""}, "not a ref"),
        ("type", {"ref": widgets.ref("Fixed"), "text": "x"}, "cannot be typed in"),
        ("type", {"ref": widgets.ref("Alert"), "text": "x"}, "not an <input>"),
        ("select", {"ref": widgets.ref("Size"), "options": ["XL"]}, "no option 'XL'"),
        ("select", {"ref": widgets.ref("Alert"), "options": []}, "not a native list"),
        ("switch_tab", {"number": 0}, "no tab 0"),
        ("close_tab", {"number": 1}, "last tab"),
        ("answer_dialog", {"accept": True}, "No dialog"),
        ("evaluate", {"script": "1"}, "unknown tool"),
    ]:
        assert told in await widgets.do(tool, **arguments)
        assert widgets.shown.is_error and not widgets.shown.done


async def test_only_the_tasks_sites_can_be_opened(play, site, other, secret):
    player = await play(MAP)
    for url in [
        secret.as_uri(),
        "javascript:document.write(1)",
        " JavaScript:document.write(1)",
        f"view-source:{site.url}",
        "chrome://version",
        "data:text/html,<script>1</script>",
        other.url,
        other.url.removeprefix("http:"),
        site.url.replace("127.0.0.1", "localhost"),
        f"{site.url}@{other.url.removeprefix('http://')}",
        f"{other.url}\\@{site.url.removeprefix('http://')}",
    ]:
        shown = await player.do("navigate", url=url)
        assert shown.startswith("Error: Only http") and f"(shown): {site.url}/\n" in shown
    assert other.connections == 0


async def test_no_page_leads_out_of_the_tasks_sites(each_chromium, play, other):
    player = await play(MAP)
    for way in ("link", "redirect", "tab", "file", "chrome", "download"):
        assert "The fetch was refused" in await player.do("navigate", url="/ways-out")
        shown = await player.click(way)
        assert "own words" not in shown and "Revision" not in shown
        assert way not in ("link", "redirect") or "not one of this task's sites" in shown
    for key in ("Control+u", "F12", "Control+Shift+j", "Control+o", "Control+h"):
        shown = await player.do("press", key=key)
        assert "The fetch was refused" in shown and "view-source" not in shown
    assert other.connections == 0


async def test_a_service_that_the_config_allows_is_reached(play, other):
    player = await play(MAP, map={"extra": {"allowed_urls": [other.url]}})
    assert "The fetch was reached" in await player.do("navigate", url="/ways-out")
    assert "Page /redirected" in await player.click("redirect")


async def test_a_page_that_hangs_is_graded_all_the_same(widgets, monkeypatch):
    from tiltyard.drivers.browser import tabs, view

    monkeypatch.setattr(tabs, "CALL_SECONDS", 2)
    monkeypatch.setattr(view, "READ_SECONDS", 1)
    assert "does not respond" in await widgets.click("Hang")
    assert (await widgets.submit("RETRIEVE", ["wrong"])).reward == 0


@pytest.mark.parametrize("victim", ["--type=renderer", "--remote-debugging-pipe", "run-driver"])
async def test_a_crash_is_our_error_and_leaves_nothing(scratch, play, victim):
    player = await play(MAP)
    processes = descendants()
    victims = [process for process in processes if victim in " ".join(process.cmdline())]
    assert victims
    for process in victims:
        process.kill()
    with pytest.raises(tiltyard.InfrastructureError, match="crashed"):
        await player.click("Issues")
    with pytest.raises(tiltyard.InfrastructureError, match="crashed"):
        await player.env.grade()
    await player.env.close()
    await gone(processes, scratch)


async def test_closing_leaves_no_process_or_folder(each_chromium, scratch, play, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not for the browser")
    player = await play(MAP)
    processes = descendants()
    browser = next(p for p in processes if "--remote-debugging-pipe" in " ".join(p.cmdline()))
    assert "OPENAI_API_KEY" not in browser.environ() and os.listdir(scratch)
    await player.env.close()
    assert (descendants(), os.listdir(scratch)) == ([], [])
    await gone(processes, scratch)


async def test_a_start_that_is_cancelled_leaves_nothing(scratch, play):
    starting = asyncio.create_task(play(MAP))
    while len(processes := descendants()) < 2:
        await asyncio.sleep(0.01)
    starting.cancel()
    await asyncio.wait([starting])
    assert starting.cancelled()
    await gone([*processes, *descendants()], scratch)


async def test_a_runner_that_is_killed_leaves_nothing(scratch, configure):
    code = f"""import asyncio, tiltyard
async def main():
    await tiltyard.make("webarena", data={str(configure())!r}).reset({MAP})
    print(flush=True)
    await asyncio.sleep(120)
asyncio.run(main())"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as runner:
        runner.stdout.readline()
        processes = descendants(runner.pid)
        assert len(processes) > 3 and os.listdir(scratch)
        runner.kill()
    await gone(processes, scratch)


@pytest.mark.parametrize(
    ("program", "error"),
    [("nonesuch", tiltyard.UsageError), ("false", tiltyard.InfrastructureError)],
)
async def test_a_browser_that_will_not_start_is_named(scratch, play, monkeypatch, program, error):
    monkeypatch.setenv("TILTYARD_CHROMIUM", program)
    with pytest.raises(error, match=program):
        await play(MAP)
    await gone(descendants(), scratch)
