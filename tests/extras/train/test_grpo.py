import asyncio
import random

import pytest
import torch

import tiltyard
from tests.train.parity import Parity
from tests.train.speaking import saying
from tiltyard.train.groups import Played
from tiltyard.train.grpo import EpisodeTrainer
from tiltyard.train.learner import Learner
from tiltyard.train.policy import Tokens
from tiltyard.train.sampler import Sampler
from tiltyard.train.scoring import score
from tiltyard.train.settings import TrainSettings

RIGHT, WRONG = ['submit("ab")'], ["count()", "next_shift()", 'submit("abc")']


@pytest.fixture
def learner(tiny):
    return lambda **settings: Learner(TrainSettings(model=tiny, **settings))


def played(tokenizer, replies):
    agent = saying(tokenizer, replies)
    episode = asyncio.run(tiltyard.rollout(Parity(), agent))
    return Played(episode, agent.transcript.shifts)


def log_probability(model, shift):
    """The plain way: one sequence, all logits."""
    ids = torch.tensor(shift.ids)
    logs = model(input_ids=ids[None]).logits[0, :-1].log_softmax(-1)
    return logs[range(len(logs)), ids[1:]][torch.tensor(shift.mask[1:]).bool()]


def gradient_of_a_step(learner, episodes, folder):
    """With plain descent at the rate 1, what TRL takes off the weights is the gradient."""
    keys = {"optim": "sgd", "max_grad_norm": 0, "warmup_steps": 0}
    made = learner(steps=1, tasks=1, group=len(episodes), learning_rate=1, trl=keys)
    weight = made.model.model.layers[0].self_attn.k_proj.weight
    before = weight.detach().clone()
    EpisodeTrainer(made, [0], lambda step, seeds: episodes, folder).train()
    return before - weight.detach()


def test_the_gradient_is_of_the_sampled_tokens_of_each_shift_alone(learner, tokenizer, tmp_path):
    right, wrong = played(tokenizer, RIGHT), played(tokenizer, WRONG)
    assert (right.reward, wrong.reward, len(wrong.shifts)) == (1, 0, 2)
    model, advantage = learner().model, 0.5 / (0.5**0.5 + 1e-4)
    logs = [torch.cat([log_probability(model, s) for s in each.shifts]) for each in (right, wrong)]
    (-advantage * (logs[0].sum() - logs[1].sum()) / sum(map(len, logs))).backward()
    expected = model.model.layers[0].self_attn.k_proj.weight.grad
    assert expected.abs().max() > 1e-2
    found = gradient_of_a_step(learner, [right, wrong], tmp_path)
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-3)


def test_an_episode_in_error_is_out_of_the_loss_and_the_baseline(learner, tokenizer, tmp_path):
    right, wrong, lost = (played(tokenizer, x) for x in (RIGHT, WRONG, ['submit("outage")']))
    assert lost.episode.error and lost.shifts
    without = gradient_of_a_step(learner, [right, wrong], tmp_path)
    torch.testing.assert_close(gradient_of_a_step(learner, [right, lost, wrong], tmp_path), without)
    # Counted as a zero, it would give the other two an advantage.
    assert not gradient_of_a_step(learner, [right, lost, right], tmp_path).any()


@pytest.mark.parametrize("share", [True, False])
def test_scores_are_the_same_with_shared_prefixes_and_without(learner, share):
    made = learner()
    assert made.shares
    rows = ([5, 6, 7, 8], [5, 6, 9], [5, 6, 7, 8], [4, 6, 7], [5, 6, 7])
    rows += tuple([7, n, n + 1] for n in range(10, 20))  # more than one pack holds
    shifts = [Tokens(ids, [0] + [1] * (len(ids) - 1)) for ids in rows]
    for shift, (logs, _) in zip(shifts, score(made.model, shifts, share), strict=True):
        torch.testing.assert_close(logs, log_probability(made.model, shift))


async def test_greedy_replies_from_the_tree_are_those_of_generate_over_several_turns(learner):
    made = learner()

    async def talk(sampler, prompt):
        for turn in range(3):
            reply = await sampler.at(0, random.Random())(prompt, 4)
            prompt = [*prompt, *reply[: 4 - turn], 20 + turn]
        return prompt

    prompts = ([5, 6, 7], [5, 6, 7], [5, 6, 8, 9], [5, 6], [11, 12])
    talks = [
        await asyncio.gather(*(talk(sampler, prompt) for prompt in prompts))
        for sampler in (Sampler(made.model, made.dialect.stops, share) for share in (True, False))
    ]
    assert talks[0] == talks[1] and len({tuple(each) for each in talks[0]}) == 4


@pytest.mark.parametrize("share", [True, False])
async def test_sampling_follows_the_whole_distribution_at_the_temperature(learner, share):
    model = learner().model
    model.generation_config.top_k = 1
    sampler = Sampler(model, {2}, share)
    drawn = await asyncio.gather(
        *(sampler.at(0.2, random.Random(n))([5, 6], 1) for n in range(300))
    )
    chances = (model(input_ids=torch.tensor([[5, 6]])).logits[0, -1] / 0.2).softmax(-1)
    best = chances.topk(1)
    share_of_best = sum(token in best.indices for [token] in drawn) / len(drawn)
    assert 0.2 < best.values.sum() < 0.85
    assert share_of_best == pytest.approx(best.values.sum().item(), abs=0.1)
