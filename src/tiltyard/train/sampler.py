"""Samples the replies of many episodes together, from the weights in training."""

import asyncio
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import DynamicCache, GenerationConfig

from tiltyard.train.policy import Sample
from tiltyard.train.tree import MOST_NODES, ROOT, Tree

_QUIET_SECONDS = 0.05
_MOST_PADDED_TOKENS = 65_536


@dataclass(eq=False)
class _Request:
    prompt: Sequence[int]
    most: int
    temperature: float
    rng: random.Random
    answer: "asyncio.Future[list[int]]"
    reply: list[int] = field(default_factory=list)


class Sampler:
    """The model runs on the event loop's own thread, since a second one would halve its speed."""

    def __init__(self, model: Any, stops: Collection[int], share: bool, bf16: bool = False) -> None:
        self.model, self._stops, self._share, self._bf16 = model, stops, share, bf16
        self._waiting: list[_Request] = []
        self._serving: asyncio.Task[None] | None = None
        self.forget()

    def forget(self) -> None:
        """The weights have changed, or are about to."""
        self._tree, self._cache = Tree(), DynamicCache()

    def at(self, temperature: float, rng: random.Random) -> Sample:
        """At the temperature 0 it is greedy."""

        async def sample(prompt: Sequence[int], most: int) -> list[int]:
            answer = asyncio.get_running_loop().create_future()
            self._waiting.append(request := _Request(prompt, most, temperature, rng, answer))
            if self._serving is None or self._serving.done():
                self._serving = asyncio.create_task(self._serve())
            return await request.answer

        return sample

    async def _serve(self) -> None:
        while self._waiting:
            count = 0
            while count < (count := len(self._waiting)):
                await asyncio.sleep(_QUIET_SECONDS)
            batch, as_tree = self._take()
            try:
                # Around a whole batch, so that the weights are cast once.
                with torch.autocast(self.model.device.type, torch.bfloat16, enabled=self._bf16):
                    await (self._by_tree(batch) if as_tree else self._by_padding(batch))
            except Exception as error:
                self.forget()
                for request in batch:
                    if not request.answer.done():
                        request.answer.set_exception(error)
            for request in batch:
                if not request.answer.done():
                    request.answer.set_result(request.reply)

    def _take(self) -> tuple[list[_Request], bool]:
        waiting = sorted(self._waiting, key=lambda request: (request.temperature, request.prompt))
        as_tree = self._share and len(waiting[0].prompt) < MOST_NODES // 3
        tree, count, widest = Tree(), 0, 0
        for request in waiting:
            tree.add(request.prompt if as_tree else ())
            widest = max(widest, len(request.prompt) + request.most)
            too_wide = (count + 1) * widest > _MOST_PADDED_TOKENS
            is_full = len(tree) > MOST_NODES // 2 if as_tree else too_wide
            if count and (is_full or request.temperature != waiting[0].temperature):
                break
            count += 1
        self._waiting = waiting[count:]
        return waiting[:count], as_tree

    async def _by_tree(self, batch: Sequence[_Request]) -> None:
        self._keep_only([request.prompt[:-1] for request in batch])
        tree, done = self._tree, len(self._tree)
        tips = {request: tree.add(request.prompt[:-1])[-1] for request in batch}
        while tips:
            # A tip is always a new node, since only those get logits.
            new: dict[tuple[int, int], int] = {}
            for request, parent in tips.items():
                key = parent, (request.reply or request.prompt)[-1]
                tips[request] = new[key] = new[key] if key in new else tree.grow(*key)
            rows = {node: row for row, node in enumerate(new.values())}
            keep = torch.tensor([node - done for node in rows], device=self.model.device)
            with torch.no_grad():
                inputs = tree.inputs(self.model, done)
                logits = self.model(
                    **inputs, cache=self._cache, use_cache=True, logits_to_keep=keep
                ).logits[0]
            logits = logits if len(logits) == len(keep) else logits[keep]
            done, chosen = len(tree), _choose(logits, [(r, rows[tip]) for r, tip in tips.items()])
            for request, token in zip(list(tips), chosen, strict=True):
                request.reply.append(token)
                ended = token in self._stops or len(request.reply) >= request.most
                if ended or request.answer.done():
                    del tips[request]
            await asyncio.sleep(0)

    def _keep_only(self, prompts: Sequence[Sequence[int]]) -> None:
        """What earlier turns worked out for these prompts stays in the cache."""
        old, cache = self._tree, self._cache
        kept = sorted({node for prompt in prompts for node in old.known(prompt)})
        self.forget()
        renumbered = {ROOT: ROOT}
        for node in kept:
            renumbered[node] = self._tree.grow(renumbered[old.parents[node]], old.tokens[node])
        for number, layer in enumerate(cache.layers if kept else ()):
            self._cache.update(layer.keys[:, :, kept], layer.values[:, :, kept], number)

    async def _by_padding(self, batch: Sequence[_Request]) -> None:
        first, pad = batch[0], min(self._stops)
        width = max(len(request.prompt) for request in batch)
        ids = [[pad] * (width - len(r.prompt)) + list(r.prompt) for r in batch]
        mask = [[0] * (width - len(r.prompt)) + [1] * len(r.prompt) for r in batch]
        # A model's own defaults, such as top_k, would sample another policy than is trained.
        plainly = {"top_k": 0, "top_p": 1.0, "min_p": 0.0, "temperature": first.temperature}
        config = GenerationConfig(
            **({"do_sample": True, **plainly} if first.temperature else {"do_sample": False}),
            max_new_tokens=max(request.most for request in batch),
            repetition_penalty=1.0,
            eos_token_id=list(self._stops),
            pad_token_id=pad,
            use_cache=True,
        )
        torch.manual_seed(first.rng.getrandbits(32))
        rows = self.model.generate(
            input_ids=torch.tensor(ids, device=self.model.device),
            attention_mask=torch.tensor(mask, device=self.model.device),
            generation_config=config,
        )
        for request, row in zip(batch, rows[:, width:].tolist(), strict=True):
            end = next((at + 1 for at, token in enumerate(row) if token in self._stops), len(row))
            request.reply = row[: min(end, request.most)]


def _choose(logits: Any, asking: Sequence[tuple[_Request, int]]) -> list[int]:
    """Each episode draws from its own generator, so its reply does not depend on its batch."""
    if not (temperature := asking[0][0].temperature):
        best = logits.argmax(-1).tolist()
        return [best[row] for _, row in asking]
    sums = torch.softmax(logits.float() / temperature, -1).cpu().double().cumsum(-1)
    draws = ((sums[row], request.rng.random()) for request, row in asking)
    return [int(torch.searchsorted(row, draw * row[-1], right=True)) for row, draw in draws]
