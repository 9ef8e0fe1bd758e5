"""Our environments through the cookbook's own rollouts and renderers. Only sampling is scripted."""

import asyncio
import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import pytest
from tinker_cookbook import image_processing_utils, tokenizer_utils
from tinker_cookbook.completers import TokensWithLogprobs
from tinker_cookbook.rl import data_processing, rollouts
from tinker_cookbook.rl.rollout_limits import RolloutLimits
from tinker_cookbook.rl.rollout_runner import run_rollout
from tinker_cookbook.rl.rollout_strategy import RetryOnFailure

import tiltyard
from tests.interop.frameworks import contract
from tests.interop.frameworks.contract import BOOTH, WIN, as_text, solution
from tests.models.wire import Call
from tiltyard.interop.tinker import TiltyardDatasetBuilder, TiltyardGroupBuilder

# Its tokenizer has the marks of Qwen's chat format.
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
OPTIONS = {"model_name": MODEL, "renderer_name": "qwen3_instruct", "group_size": 1}
CUT = "And so on and"  # in a script: a reply that hits the output limit


class Policy:
    def __init__(self, script, end="<|im_end|>"):
        self.replies, self.end, self.played = contract.replies(script), end, contract.Played()

    async def __call__(self, prompt, stop, max_tokens=None):
        tokenizer = tokenizer_utils.get_tokenizer(MODEL)
        texts = [chunk for chunk in prompt.chunks if hasattr(chunk, "tokens")]
        self.played.prompts.append("".join(tokenizer.decode(chunk.tokens) for chunk in texts))
        self.played.images += len(prompt.chunks) - len(texts)
        text = as_text(next(self.replies))
        tokens = tokenizer.encode(
            text if text == CUT else text + self.end, add_special_tokens=False
        )
        return TokensWithLogprobs(tokens, [0.0] * len(tokens), "length" if text == CUT else "stop")


def roll(env, policy, seed=3, strategy=None, **settings):
    builder = pickle.loads(pickle.dumps(TiltyardGroupBuilder(env, seed, **OPTIONS | settings)))
    return asyncio.run(rollouts.do_group_rollout(builder, policy, strategy))


class TestContract(contract.Contract):
    shows_images = False
    renderer, end = "qwen3_instruct", "<|im_end|>"

    def play(self, env, script, seed=3, **settings):
        policy = Policy(script, self.end)
        try:
            group = roll(env, policy, seed, renderer_name=self.renderer, **settings)
            [policy.played.reward] = group.get_total_rewards()
        except (tiltyard.InfrastructureError, contract.OutageError) as error:
            policy.played.error = repr(error)
        return policy.played


class TestARendererWithoutTools(TestContract):
    renderer, end = "role_colon", "\n\nUser:"


def test_a_group_becomes_training_data_of_the_sampled_tokens():
    right, wrong = solution("toy24", 3), [Call("submit")]
    group = roll("toy24", Policy([right, wrong]), group_size=2)
    assert sorted(group.get_total_rewards()) == [0, 1]
    advantages = data_processing.compute_advantages([group])
    data, _ = data_processing.assemble_training_data([group], advantages)
    for datum, trajectory in zip(data, group.trajectories_G, strict=True):
        targets, mask = (datum.loss_fn_inputs[name].data for name in ("target_tokens", "mask"))
        trained = [token for token, counts in zip(targets, mask, strict=True) if counts]
        assert trained == trajectory.transitions[0].ac.tokens


def test_the_turns_of_an_episode_make_one_sequence():
    [trajectory] = roll("toy24", Policy(["Hm.", *solution("toy24", 3)])).trajectories_G
    assert len(trajectory.transitions) == 4
    assert len(data_processing.trajectory_to_data(trajectory, 1.0)) == 1


def test_a_failed_attempt_is_retried_alone_and_counted():
    script = [[Call("spoil"), Call("submit")], [*WIN, Call("submit")]]
    group = roll(BOOTH, Policy(script), strategy=RetryOnFailure())
    assert group.get_total_rewards() == [1]
    assert [error.error_type for error in group.rollout_errors] == ["GraderError"]


def test_a_reply_that_is_cut_off_is_told_and_costs_no_penalty():
    policy = Policy([CUT, *WIN])
    assert roll(BOOTH, policy).get_total_rewards() == [1]
    assert "output limit" in policy.played.prompts[1]


def test_a_full_context_is_graded_unless_the_request_alone_fills_it():
    first = roll(BOOTH, Policy([Call("submit")])).trajectories_G[0].transitions[0].ob.length
    group = roll(BOOTH, Policy([WIN]), max_trajectory_tokens=first + 1)
    assert group.get_total_rewards() == [1]
    assert group.trajectories_G[0].stop_reason == "context_overflow"
    with pytest.raises(tiltyard.UsageError, match="alone take"):
        roll(BOOTH, Policy([]), max_trajectory_tokens=first)


async def test_an_episode_at_the_cookbooks_own_limit_is_graded():
    builder = TiltyardGroupBuilder(BOOTH, 0, **OPTIONS)
    [env] = await builder.make_envs()
    trajectory = await run_rollout(Policy([WIN]), env, limits=RolloutLimits(max_turns=1))
    assert await builder.compute_group_rewards([trajectory], [env]) == [(1, {"met/won": 1})]


def test_a_renderer_of_images_gets_them(monkeypatch):
    from transformers import Qwen2VLImageProcessorPil

    # The class of Qwen's processor with its defaults, in place of a download of its settings.
    monkeypatch.setattr(
        image_processing_utils, "get_image_processor", lambda _: Qwen2VLImageProcessorPil()
    )
    policy = Policy([Call("look"), Call("submit")])
    roll(BOOTH, policy, renderer_name="qwen3_vl_instruct", images=True)
    assert policy.played.images == 1


def test_a_group_runs_in_a_worker():
    builder = TiltyardGroupBuilder("toy24", 3, **OPTIONS)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(solve, builder).result() == [1]


def solve(builder):
    policy = Policy(solution("toy24", 3))
    return asyncio.run(rollouts.do_group_rollout(builder, policy)).get_total_rewards()


async def test_a_data_set_has_every_seed_and_refuses_overlap():
    options = {"env": "toy24", "batch_size": 2, "seeds": "0-4", **OPTIONS}
    train, held_out = await TiltyardDatasetBuilder(held_out_seeds="5", **options)()
    assert [len(train.get_batch(n)) for n in range(len(train))] == [2, 2, 1]
    [builder] = held_out.get_batch(0)
    group = await rollouts.do_group_rollout(builder, Policy(solution("toy24", 5)))
    assert group.get_total_rewards() == [1]
    with pytest.raises(tiltyard.UsageError, match="are one task"):
        await TiltyardDatasetBuilder(held_out_seeds="4-5", **options)()


async def test_the_manuals_snippet_makes_a_config_whose_data_can_be_played():
    [code], names = contract.snippets("tinker"), {}
    exec(code.replace("Qwen/Qwen3-4B-Instruct-2507", MODEL), names)
    train, _ = await names["config"].dataset_builder()
    policy = Policy([solution("toy24", 0)] * 4)
    group = await rollouts.do_group_rollout(train.get_batch(0)[0], policy)
    assert group.get_total_rewards() == [1] * 4
