import itertools
import re

import pytest

from tests import engines
from tests.agents.gateway.running import DONE, PROGRAM, SOLVE, provider, run
from tests.interop import stocktake
from tests.models.wire import KEY, OUTPUT_TOKENS, Response, Say
from tests.processes import GUESS, WORDCOUNT
from tiltyard import Store
from tiltyard.agents.fittings import Fittings
from tiltyard.agents.gateway.door import FOLDER
from tiltyard.agents.gateway.gateway import Gateway
from tiltyard.agents.gateway.upstream import Upstream
from tiltyard.core.canary import CANARY
from tiltyard.models.transcript import threads
from tiltyard.sandbox import backends

ONE_FILE = '''
    """Make count.sh."""

    @envoi.test
    async def made():
        return {"passed": (await envoi.run("test -e count.sh")).exit_code == 0}
'''


@pytest.fixture
def project(project_at):
    return project_at(ONE_FILE)


def calls_of(episode):
    return [call for step in episode.trajectory for call in step.model_calls]


async def test_a_program_solves_a_task_on_the_record_and_never_holds_the_key(tmp_path):
    async with provider([Say(f"env; cat {FOLDER}/connect"), SOLVE, DONE]) as served:
        (episode,) = await run(WORDCOUNT, served, tmp_path)
    calls = calls_of(episode)
    assert (episode.reward, episode.usage.output_tokens) == (1, 3 * OUTPUT_TOKENS)
    assert episode.usage.input_tokens == sum(seen.tokens for seen in served.seen)
    assert [len(call.messages) for call in calls] == [1, 1, 1]
    (thread,) = threads(calls)
    assert len(thread.messages) == 6 and "many words" in thread.messages[0].parts[0].text
    assert "MODEL=gpt-4.1-mini" in served.seen[1].text and KEY not in served.seen[1].text


async def test_the_call_that_crosses_the_token_budget_is_the_last(project, tmp_path):
    async with provider(itertools.repeat(SOLVE)) as served:
        (episode,) = await run(project, served, tmp_path / "runs", budget={"tokens": 200})
    spent = [call.reply.usage.tokens for call in calls_of(episode)]
    assert (episode.ending, episode.reward) == ("out_of_budget", 1)
    assert sum(spent[:-1]) < 200 <= sum(spent) == episode.usage.tokens
    assert len(served.requests) == len(spent) > 1


async def test_an_outage_has_no_reward_and_a_resume_keeps_the_work(project, tmp_path):
    async with provider([SOLVE, 503, 503, DONE], retries=1) as served:
        (failed,) = await run(project, served, tmp_path / "runs")
        (resumed,) = await run(project, served, tmp_path / "runs")
    assert failed.reward is None and "HTTP 503" in failed.error.message
    assert (len(calls_of(failed)), failed.usage.output_tokens) == (1, OUTPUT_TOKENS)
    assert (resumed.reward, resumed.usage.output_tokens) == (1, 2 * OUTPUT_TOKENS)
    assert [call.reply.message.text for call in calls_of(resumed)] == [SOLVE.text, "Done."]


@pytest.mark.parametrize(
    ("script", "command", "budget"),
    [
        ([401], PROGRAM, {}),
        ([400, 400], PROGRAM, {}),  # as for an account with no credit
        (["hang"], PROGRAM, {"seconds": 2}),
        ([DONE, Response(429, {}, {"retry-after": "30"})], f"{PROGRAM}; timeout 2 {PROGRAM}", {}),
    ],
)
@pytest.mark.slow
async def test_a_providers_failure_is_never_a_zero(project, tmp_path, script, command, budget):
    async with provider(script) as served:
        (episode,) = await run(project, served, tmp_path / "runs", command, budget=budget)
    assert episode.reward is None and served.config.name in episode.error.message


@pytest.mark.parametrize(
    ("script", "options", "field", "told"),
    [
        ([400, Say("OK")], {}, "", "Scripted fault"),
        pytest.param([], {"window": 1}, "", "context_length_exceeded", marks=pytest.mark.slow),
        pytest.param([], {}, '"web_search_options": {},', "web_search", marks=pytest.mark.slow),
    ],
)
async def test_a_programs_bad_request_is_graded(project, tmp_path, script, options, field, told):
    async with provider(script, **options) as served:
        (episode,) = await run(project, served, tmp_path / "runs", f"{PROGRAM} '{field}'")
    assert episode.reward == 0 and told in episode.trajectory[1].observation.text


@pytest.mark.slow
async def test_waiting_out_a_fault_costs_no_time(project, tmp_path):
    async with provider([Response(429, {}, {"retry-after": "3.2"}), SOLVE, DONE]) as served:
        (episode,) = await run(project, served, tmp_path / "runs", budget={"seconds": 3})
    assert (episode.ending, episode.reward) == ("submitted", 1)


@pytest.mark.slow
async def test_episodes_at_once_have_their_own_keys_and_records(project, tmp_path):
    async with provider(itertools.repeat(DONE)) as served:
        command = f'echo "$OPENAI_API_KEY" | tee /dev/stderr | {PROGRAM}'
        episodes = await run(project, served, tmp_path / "runs", command, seeds=[0, 1, 2])
    keys = [re.search(r"sk-\S+", e.trajectory[1].observation.text)[0] for e in episodes]
    sent = [[call.messages[0].parts[0].text.strip() for call in calls_of(e)] for e in episodes]
    assert len(set(keys)) == 3 and sent == [[key] for key in keys]


async def test_no_sandbox_but_the_agents_gets_the_gateway(project, tmp_path, monkeypatch):
    opened, usual = [], backends._open

    async def watched(config, files):
        opened.append(any(mount.target == FOLDER for mount in config.mounts))
        return await usual(config, files)

    monkeypatch.setattr(backends, "_open", watched)
    async with provider([SOLVE, Say("sleep 0.5"), DONE]) as served:
        (episode,) = await run(project, served, tmp_path / "runs", checkpoint_seconds=0.3)
        with Store(tmp_path / "runs") as store:
            assert len(store.progress(episode.id)) > 1
        assert opened[0] and len(opened) > 2 and not any(opened[1:])
        fittings = Fittings((), Gateway(Upstream(served.model, served.config)))
        async with fittings.installed(), backends.open_sandbox(for_agent=True) as box:
            fork = await box.fork()
            found = [(await one.run(f"test -e {FOLDER}")).exit_code for one in (box, fork)]
            await fork.close()
    assert found == [0, 1]


@pytest.mark.slow
async def test_a_job_has_the_gateway_in_each_shift_and_canaries_are_noticed(tmp_path):
    canary = Say(f"printf %s%s {CANARY[:9]} {CANARY[9:]}")
    script = [canary, Say("tool end_shift"), Say("tool book count=$(cat count.txt)"), DONE]
    async with provider(script) as served:
        (episode,) = await run(stocktake.__file__, served, tmp_path)
    assert (episode.reward, episode.canaries) == (1, (CANARY,))
    assert [len(step.model_calls) for step in episode.trajectory] == [0, 2, 2, 0]


@pytest.mark.slow
async def test_an_environment_with_no_sandbox_is_an_error(tmp_path):
    async with provider([]) as served:
        (episode,) = await run(GUESS, served, tmp_path)
    assert episode.reward is None and "bash tool" in episode.error.message


@pytest.mark.slow
@pytest.mark.parametrize("image", [engines.IMAGE, engines.IMAGE_WITHOUT_PERL])
async def test_a_container_reaches_the_gateway(use_backend, monkeypatch, project, tmp_path, image):
    use_backend("docker")
    monkeypatch.setenv("TILTYARD_IMAGE", image)
    lent = "/.tiltyard/ld-* --library-path /.tiltyard /.tiltyard/"
    async with provider([SOLVE, DONE]) as served:
        command = PROGRAM if image == engines.IMAGE else lent + PROGRAM
        (episode,) = await run(project, served, tmp_path / "runs", command)
    assert (episode.error, episode.reward, len(calls_of(episode))) == (None, 1, 2)
