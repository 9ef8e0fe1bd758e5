"""Sequences packed into one, with what they share held once.

The episodes of a step share the tools and most of the request, and those of a group far more. On
short episodes this saves nine tenths of the model's work.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import torch
from transformers import DynamicCache

# Attention is over all nodes, so a larger tree would cost more than it saves.
MOST_NODES = 3072
ROOT = -1


class Tree:
    """A node is a token after its ancestors. Nodes are numbered in the order they were added."""

    def __init__(self) -> None:
        self.tokens: list[int] = []
        self.parents: list[int] = []
        self._depths: list[int] = []
        self._children: dict[tuple[int, int], int] = {}

    def __len__(self) -> int:
        return len(self.tokens)

    def grow(self, parent: int, token: int) -> int:
        """A new node, even if it has a twin."""
        node = self._children[parent, token] = len(self.tokens)
        self.tokens.append(token)
        self.parents.append(parent)
        self._depths.append(0 if parent == ROOT else self._depths[parent] + 1)
        return node

    def child(self, parent: int, token: int) -> int:
        node = self._children.get((parent, token))
        return self.grow(parent, token) if node is None else node

    def add(self, ids: Iterable[int]) -> list[int]:
        node = ROOT
        return [node := self.child(node, token) for token in ids]

    def known(self, ids: Sequence[int]) -> list[int]:
        """The nodes of as much of `ids` as it holds."""
        nodes = [ROOT]
        for token in ids:
            if (node := self._children.get((nodes[-1], token))) is None:
                break
            nodes.append(node)
        return nodes[1:]

    def inputs(self, model: Any, start: int = 0) -> dict[str, Any]:
        """For the nodes from `start` on. Each attends to its ancestors alone."""
        parents = np.array(self.parents)
        sees = np.zeros((len(self) - start, len(self)), dtype=bool)
        for row, node in enumerate(range(start, len(self))):
            while node != ROOT:
                sees[row, node] = True
                if start <= (node := parents[node]):
                    sees[row] |= sees[node - start]
                    break
        mask = torch.zeros(sees.shape, dtype=model.dtype)
        mask.masked_fill_(torch.from_numpy(~sees), torch.finfo(model.dtype).min)
        return {
            "input_ids": torch.tensor([self.tokens[start:]], device=model.device),
            "position_ids": torch.tensor([self._depths[start:]], device=model.device),
            "attention_mask": mask[None, None].to(model.device),
        }


def takes_trees(model: Any) -> bool:
    """Not every architecture goes by a mask and positions, so it is tried."""
    config = model.config.get_text_config()
    kinds = set(getattr(config, "layer_types", None) or ())
    if kinds - {"full_attention"} or (not kinds and getattr(config, "sliding_window", None)):
        return False
    tree, cache, last = Tree(), DynamicCache(), [5, 6, 10, 11]
    tree.add([5, 6, 7, 8, 9])
    try:
        with torch.no_grad():
            model(**tree.inputs(model), cache=cache, use_cache=True)
            start = tree.add(last)[2]
            packed = model(**tree.inputs(model, start), cache=cache, use_cache=True).logits[0, -1]
            alone = model(input_ids=torch.tensor([last], device=model.device)).logits[0, -1]
    except (TypeError, ValueError, RuntimeError, IndexError):
        return False
    return bool((packed - alone).abs().max() <= 0.02 * alone.std())
