"""The published tasks, upstream's config, and the evaluator's faults. No browser is needed."""

import collections
import json

import pytest

import tiltyard
from tests.extras.webarena.local_site import config_for
from tiltyard.drivers.browser.gate import address_of
from tiltyard.drivers.webarena import config, evaluator, grading
from tiltyard.drivers.webarena.reference import published_answer
from tiltyard.drivers.webarena.request import request_for


@pytest.fixture
def tasks(configure):
    return [listed.task for listed in config.read(configure())]


def visit(url):
    request = {"method": "GET", "url": url, "headers": [{"name": "Accept", "value": "text/html"}]}
    return {"request": request, "response": {"status": 200, "redirectURL": ""}}


def start_of(task):
    return [visit(task.render(task.published["start_urls"][0]))]


def passes(task, answer):
    urls = {site.name: site.urls for site in task.sites}
    results = evaluator.evaluate(task.published, urls, answer, start_of(task))
    return {each["status"] for each in results}


def test_all_812_tasks_load_with_upstreams_subsets(tasks):
    env = tiltyard.make("webarena")
    assert [env.task_id(seed) for seed in range(env.spec.tasks)] == [*map(str, range(812))]
    splits = collections.Counter(env.splits_of(seed) for seed in range(812))
    assert splits == {("hard",): 258, ("non-hard",): 554}
    for task in tasks:
        allowed = {address_of(site.url) for site in task.sites}
        assert {address_of(task.render(url)) for url in task.published["start_urls"]} <= allowed
        assert task.published["intent"] in request_for(task)


def test_the_evaluator_fails_an_empty_answer_on_every_task_and_breaks_on_three(tasks):
    verdicts = {task.published["task_id"]: passes(task, "") for task in tasks}
    assert all("failure" in verdict for verdict in verdicts.values())
    assert [id for id, verdict in verdicts.items() if "error" in verdict] == [699, 700, 811]


def test_the_reference_solves_tasks_that_are_graded_by_their_answer_alone(tasks):
    solved = {
        n for n, task in enumerate(tasks) if passes(task, published_answer(task)) == {"success"}
    }
    by_answer = {n for n, task in enumerate(tasks) if len(task.published["eval"]) == 1}
    assert (len(by_answer), by_answer - solved) == (324, {319})
    assert solved - by_answer == {356, 757, 758, *range(761, 768)}  # They expect the start page.


@pytest.mark.parametrize("answer", ['{"task_type": 3, "status": null}', "[" * 100_000], ids=len)
async def test_an_answer_that_breaks_the_evaluator_earns_0(tasks, answer):
    grade = await grading.grade(tasks[0], answer, start_of(tasks[0]), [])
    assert (grade.reward, grade.details["status"]) == (0, "error")


async def test_an_answer_that_takes_the_evaluator_for_ever_earns_0(tasks, monkeypatch):
    monkeypatch.setattr(grading, "CPU_SECONDS", 8)
    distance = {"type": "array", "items": {"type": "string", "format": "distance"}}
    task = next(each for each in tasks if each.published["eval"][0]["results_schema"] == distance)
    answer = {"task_type": "RETRIEVE", "status": "SUCCESS", "retrieved_data": ["9**9**9 km"]}
    grade = await grading.grade(task, json.dumps(answer), start_of(task), [])
    assert grade.reward == 0 and "CPU-seconds" in grade.requirements[0].evidence


async def test_an_evaluator_that_fails_by_itself_is_our_error(tasks):
    task = tasks[699]
    with pytest.raises(tiltyard.InfrastructureError, match="evaluator failed"):
        await grading.grade(task, published_answer(task), start_of(task), [])


async def test_a_task_whose_site_has_no_url_is_refused():
    with pytest.raises(tiltyard.UsageError, match="Task 44 needs a URL for gitlab"):
        await tiltyard.make("webarena").reset(44)


def test_data_is_a_config_its_folder_or_tasks_beside_it(tasks, site, tmp_path):
    (tmp_path / "some.json").write_text(json.dumps([tasks[44].published, tasks[0].published]))
    settings = config_for(
        site, gitlab={"urls": [site.url, "http://git.test/"], "active_url_idx": 1}
    )
    (tmp_path / "config.json").write_text(json.dumps(settings), "utf-8-sig")
    (tmp_path / "named.json").write_text(json.dumps({**settings, "test_data_file": "some.json"}))
    assert len(config.read(tmp_path)) == 812
    for data in ("some.json", "named.json"):
        first, second = config.read(tmp_path / data)
        assert (first.id, first.splits, second.id) == ("44", ("hard",), "0")
        assert first.task.render("__GITLAB__/a") == "http://git.test/a"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("{", "not JSON"),
        ({}, '"environments"'),
        ([{"task_id": 1}], "entry 0: sites: Field required"),
        ({"environments": {}, "test_data_file": "none.json"}, "none.json does not exist"),
        ({"environments": {"__SHOP__": {"urls": []}}}, "__SHOP__"),
        ({"environments": {"map": {"urls": [], "credential": {}}}}, "Did you mean 'credentials'"),
        ({"environments": {"map": {"urls": ["localhost:3000"]}}}, "not an http or https URL"),
        ({"environments": {"map": {"urls": ["http://a"], "active_url_idx": 1}}}, "no such URL"),
        ({"environments": {"gitlab": {"urls": ["http://a"], "use_header_login": True}}}, "needs"),
    ],
)
def test_a_wrong_file_is_named_with_the_cause(tmp_path, written, cause):
    file = tmp_path / "wrong.json"
    file.write_text(written if isinstance(written, str) else json.dumps(written))
    with pytest.raises(tiltyard.UsageError, match=f"wrong.json.*{cause}"):
        tiltyard.make("webarena", data=file)
