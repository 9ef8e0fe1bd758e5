"""The log-probability that a model gives to the tokens it chose."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.utils.checkpoint import checkpoint

from tiltyard.train.policy import Tokens
from tiltyard.train.tree import MOST_NODES, Tree

Scores = tuple[Any, Any]  # log-probabilities and entropies, where the mask is 1

_LENGTHS_IN_A_PACK = 4  # Attention costs the square of a pack, and each pack repeats the prefix.


def score(
    model: Any, shifts: Sequence[Tokens], share: bool, temperature: float = 1
) -> list[Scores]:
    """Each sequence sees only itself. With `share`, they go through the model as trees."""
    packs: list[list[Tokens]] = []
    tree, nodes = Tree(), 0
    for shift in sorted(shifts, key=lambda shift: shift.ids):
        fresh = len(shift.ids) - len(tree.known(shift.ids))
        most = min(MOST_NODES, _LENGTHS_IN_A_PACK * len(shift.ids))
        if not (share and packs) or len(tree) + fresh > most:
            packs.append([])
            tree, fresh = Tree(), len(shift.ids)
        nodes += fresh
        packs[-1].append(shift)
        tree.add(shift.ids)
    scores: dict[int, Scores] = {}
    for pack in packs:
        if nodes > MOST_NODES and torch.is_grad_enabled():  # Memory then holds one pack at a time.
            scored = checkpoint(_score_pack, model, pack, temperature, use_reentrant=False)
        else:
            scored = _score_pack(model, pack, temperature)
        scores.update(zip(map(id, pack), scored, strict=True))
    return [scores[id(shift)] for shift in shifts]


def _score_pack(model: Any, pack: Sequence[Tokens], temperature: float) -> list[Scores]:
    tree, rows, tokens = Tree(), list[int](), list[int]()
    asked: dict[int, int] = {}
    for shift in pack:
        for node, token, chosen in zip(
            tree.add(shift.ids[:-1]), shift.ids[1:], shift.mask[1:], strict=True
        ):
            if chosen:
                rows.append(asked.setdefault(node, len(asked)))
                tokens.append(token)
    plain = {"input_ids": torch.tensor([tree.tokens], device=model.device)}
    inputs = tree.inputs(model) if len(pack) > 1 else plain
    keep = torch.tensor(list(asked), dtype=torch.long, device=model.device)
    logits = model(**inputs, logits_to_keep=keep, use_cache=False).logits[0]
    if len(logits) != len(keep):  # It ignores logits_to_keep.
        logits = logits[keep]
    logs = torch.log_softmax(logits.float() / temperature, dim=-1)
    entropies = -(logs.exp() * logs).sum(-1)
    counts = [sum(shift.mask[1:]) for shift in pack]
    return list(zip(logs[rows, tokens].split(counts), entropies[rows].split(counts), strict=True))
