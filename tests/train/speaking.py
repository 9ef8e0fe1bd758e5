"""Agents whose replies are given, for tests of what is done with sampled tokens."""

from tiltyard.train.dialect import Dialect
from tiltyard.train.policy import TokenAgent
from tiltyard.train.settings import Speech


def spelt_out(tokenizer, text):
    """One token for each character, which tokenising the text would never give."""
    ids = [id for character in text for id in tokenizer.encode(character)]
    assert ids != tokenizer.encode(text)
    return [*ids, tokenizer.eos_token_id]


def saying(tokenizer, replies, context_tokens=4096, **speech):
    """Its `prompts` are those that it was asked to go on from."""
    replies, prompts = iter(replies), []

    async def sample(prompt, most):
        prompts.append(list(prompt))
        return spelt_out(tokenizer, next(replies))[:most]

    agent = TokenAgent(Dialect(tokenizer, Speech(**speech)), sample, 200, context_tokens)
    agent.prompts = prompts
    return agent


def chosen(shift):
    return [id for id, is_chosen in zip(shift.ids, shift.mask, strict=True) if is_chosen]
