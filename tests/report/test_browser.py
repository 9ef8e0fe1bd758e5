"""The pages in Chromium: from one file with no network, and from the viewer."""

import asyncio
import contextlib
import csv
import json
from pathlib import Path

import httpx
import pytest
from playwright.async_api import expect
from pytest_asyncio import fixture

from tests.processes import started
from tests.report.stores import HOSTILE, add_rewards, add_run, episode_of
from tiltyard import Action, Move, Observation, Text
from tiltyard.core.value import digest_of
from tiltyard.report.bundle import bundle
from tiltyard.report.folder import Folder
from tiltyard.report.pages import Pages
from tiltyard.report.wording import visible
from tiltyard.runs.episode import Step
from tiltyard.runs.store import WritableStore

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=30_000)

HERE = digest_of(".")[:8]
AS_TEXT = visible(HOSTILE)
SUMMARIES = ("models", "capabilities", "failures", "projects", "audits", "rigs", "training")
# Opens every fold and loads every part, and gives the text that is then in the page.
READ_ALL = """async () => {
  for (let round = 0; round < 2; round++) {
    await Promise.all([...document.querySelectorAll("[data-part]")].map(load));
  }
  return document.querySelector("main").textContent;
}"""


@contextlib.asynccontextmanager
async def opened(browser, url):
    """Fails on any error in the console, and on any request that is not for `url`."""
    page, faults = await browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.set_default_timeout(30_000)
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    own = (url, "data:", "blob:")
    page.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
    page.faults = faults
    await page.goto(url)
    yield page
    await page.close()
    assert not faults


@fixture(scope="module", loop_scope="module")
async def report(browser, shown):
    with contextlib.closing(Folder(shown)) as folder:
        (file := shown / "report.html").write_text(bundle(Pages(folder), 100, 10**7).html)
    async with opened(browser, file.as_uri()) as page:
        yield page


@pytest.fixture
def page(report):
    yield report
    assert not report.faults


async def go(page, route):
    await page.evaluate("route => { location.hash = `#/${route}`; }", route)
    await page.wait_for_function("route => main.dataset.route === route", arg=route)


async def downloaded(page, button):
    async with page.expect_download() as coming:
        await button.dispatch_event("click")
    return Path(await (await coming.value).path())


async def test_what_others_wrote_stays_text_on_every_page(page):
    episodes = [f"episode/{HERE}/odd-{seed}-0" for seed in (0, 1)]
    both = f"compare/{HERE}/odd-0-0/{HERE}/odd-1-0"
    for route in (*SUMMARIES, "episodes/all/all/1", *episodes, both):
        await go(page, route)
        assert AS_TEXT in await page.evaluate(READ_ALL), route
        planted = "#planted, main script, main img:not([src^='data:image/png'])"
        assert await page.locator(planted).count() == 0, route
    await go(page, "projects")
    await page.locator(".lines a").first.focus()
    await expect(page.locator("#tip")).to_contain_text(AS_TEXT)
    assert await page.evaluate("window.ran") is None


async def test_the_policy_would_stop_markup_that_got_in(page):
    async with page.expect_console_message() as complaint:
        await page.evaluate("main.insertAdjacentHTML('beforeend', '<b onclick=window.ran=1>b</b>')")
        await page.locator("main > b").dispatch_event("click")
    assert "Content Security Policy" in (await complaint.value).text
    assert await page.evaluate("window.ran") is None
    page.faults.clear()


async def test_the_keyboard_leads_from_a_dot_to_its_episode(page):
    await go(page, "audits")
    await page.keyboard.press("1")
    row = page.locator("tr", has_text="careful").first
    await expect(row).to_contain_text("3 of 5")
    assert (await row.locator(".dot").count(), await row.locator(".full").count()) == (5, 3)
    await row.locator(".strip").focus()
    await page.keyboard.press("ArrowRight")
    await expect(page.locator("#tip")).to_have_text("Reward 0.25 Seed 2, attempt 1")
    await page.keyboard.press("Enter")
    await expect(page.locator(".tiles dd").first).to_have_text("0.25")


async def test_a_missed_requirement_leads_to_its_episode_and_step(page):
    await go(page, "failures")
    await expect(page.locator("tr", has_text="right")).to_contain_text("2 of 5 attempts")
    await page.locator(".misses a", has_text="HYPERLINK").dispatch_event("click")
    await page.get_by_role("link", name="step 1").dispatch_event("click")
    step = page.locator(".step.chosen")
    await expect(step).to_contain_text("ORD-77")
    await expect(step).to_be_in_viewport()
    await page.keyboard.press("j")
    await expect(step).to_contain_text("A new shift begins")


async def test_an_episode_shows_messages_pictures_time_facts_layers_and_deliverables(page):
    await go(page, f"episode/{HERE}/odd-0-0")
    text = await page.evaluate(READ_ALL)
    for expected in ("Wick · Tue 2031-03-04 09:30", "It is Tue 2031-03-04 09:31", "1 call to its"):
        assert expected in text
    assert "Message M-1 from Forger" in text and "Forger ·" not in text
    assert "changed what the agent saw" in text and "A picture that cannot be shown" in text
    assert "sums.xlsx" in text and "Total" in text
    await page.wait_for_function("() => document.querySelector('.step img').naturalWidth === 40")
    await expect(page.locator(".card", has_text="Facts released")).to_contain_text("step 1")
    files = page.locator(".card", has_text="Deliverables")
    await expect(files.locator("summary")).to_have_text(["sums.xlsx", AS_TEXT])
    saved = await downloaded(page, files.locator("[data-save]").last)
    assert saved.read_text() == HOSTILE


async def test_a_checkpoint_shows_its_diff_and_regressions(page):
    await go(page, "projects")
    chart = page.locator("section", has_text="wordcount")
    await expect(chart.locator(".milestone")).to_have_text("basics")
    await chart.locator("td a.id").dispatch_event("click")
    broken = page.locator("details", has_text="5 regressions")
    await broken.locator("summary").dispatch_event("click")
    await expect(broken).to_contain_text("basics/poem")
    await expect(broken.locator(".minus, .plus")).to_have_text(['-wc -w < "$1"', "+echo 1"])


async def test_two_episodes_are_picked_and_shown_side_by_side(page):
    await go(page, "episodes/all/all/1")
    for name in ("toy24", "wordcount"):
        await page.locator("tr", has_text=name).locator("button").dispatch_event("click")
    await expect(page.locator(".pair h1")).to_have_text(["flaked in toy24", "script in wordcount"])
    await expect(page.locator(".pair .layer")).to_contain_text("flaky")


async def test_a_table_exports_figures_and_no_formula(page):
    await go(page, "models")
    tables = []
    for name in ("sums", "HYPERLINK"):
        button = page.locator("section", has_text=name).locator(".csv").first
        with (await downloaded(page, button)).open(newline="") as file:
            tables.append(next(csv.DictReader(file)))
    careful, hostile = tables
    wanted = ("Agent", "Median", "Full solves", "Attempts", "pass@2", "pass^2", "Errors")
    assert [careful[name] for name in wanted] == ["careful", "1", "3", "5", "1", "0.5", "1"]
    assert hostile["Agent"].startswith("'=HYPERLINK")


async def test_a_long_episode_holds_only_the_steps_near_the_screen(page):
    await go(page, f"episode/{HERE}/long-0-0")
    await expect(page.locator("[data-step='1']")).to_be_visible()
    await page.locator("[data-go]").fill("580")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("Answer 580")).to_be_in_viewport()
    await expect(page.locator("[data-step='1']")).to_have_count(0)
    assert await page.locator(".step").count() <= 160


async def test_the_theme_follows_the_system_and_a_key(page):
    def lightness():
        return page.evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")

    await go(page, "audits")
    assert await lightness() > 200
    await page.emulate_media(color_scheme="dark")
    assert await lightness() < 50
    await page.keyboard.press("t")
    assert await lightness() > 200


async def test_the_viewer_follows_a_run_from_an_empty_folder(browser, tmp_path):
    with started("view", tmp_path, "--port", 0, "--json") as viewer:
        url = json.loads(await asyncio.to_thread(viewer.stdout.readline))["url"]
        assert url.startswith("http://127.0.0.1:")
        async with opened(browser, url) as page:
            for route in (*SUMMARIES[1:], "episodes/all/all/1", "models"):
                await go(page, route)
                assert await page.locator(".empty").count(), route
            with WritableStore(tmp_path) as store:
                add_rewards(store, run := add_run(store, "early"), [[1]])
                store.begin(episode := episode_of(run, seed=1))
                await expect(page.locator("tbody")).to_contain_text("1 unfinished")
                await go(page, f"episode/{HERE}/{episode.id}")
                for number in range(2):
                    seen = Observation(parts=(Text(text=f"Answer {number}"),))
                    move = Move(action=Action(name="look"))
                    step = Step(number=number, seconds=1, move=move, observation=seen)
                    store.add_step(episode.id, step)
                    await expect(page.locator(".step")).to_have_count(number + 1)
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            assert client.get("/episodes.csv").text.count("early") == 2
            assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]
            for header in ("Host", "Origin"):
                refused = client.get("/page?route=models", headers={header: "other.example"})
                assert refused.status_code == 403
