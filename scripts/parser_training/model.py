"""The network in PyTorch, with its losses. moses_reorder.annotate.network is its numpy twin."""

from __future__ import annotations

import math
import random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad, relu

from moses_reorder.annotate.network import ACTIVATION_LIMIT

WIDTH = 160
STATE = 128
LAYERS = 3
TAGGER_HIDDEN = 96
FENCE_HIDDEN = 256
SPAN_RANK = 80
LABEL_HIDDEN = 96
ROTATED_PAIRS = 20
WIDEST_SPAN = 40
WRONG_SPAN_COST = 0.5


class PooledDropout(nn.Module):
    """Dropout that cuts its masks from one long one: drawing them anew is slow on a CPU."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        pool = (torch.rand(1 << 21) >= rate) / (1 - rate)
        self._pools = {torch.float32: pool, torch.bfloat16: pool.bfloat16()}

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        pool = self._pools[values.dtype]
        start = random.randrange(len(pool) - values.numel())
        return values * pool[start : start + values.numel()].view(values.shape)


class Model(nn.Module):
    def __init__(self, tags: int, labels: int) -> None:
        super().__init__()
        self.lstms = nn.ModuleList(nn.LSTM(WIDTH, STATE, bidirectional=True) for _ in range(LAYERS))
        self.merges = nn.ModuleList(nn.Linear(2 * STATE, WIDTH) for _ in range(LAYERS - 1))
        self.quick_hidden = nn.Linear(WIDTH + 2 * STATE, TAGGER_HIDDEN)
        self.quick_tags = nn.Linear(TAGGER_HIDDEN, tags)
        self.tags = nn.Linear(WIDTH + 2 * STATE, tags)
        self.fence = nn.Linear(2 * STATE, FENCE_HIDDEN)
        self.span_ends = nn.Linear(FENCE_HIDDEN, 2 * SPAN_RANK)
        self.label_ends = nn.Linear(FENCE_HIDDEN, 2 * LABEL_HIDDEN)
        self.labels = nn.Linear(LABEL_HIDDEN, labels)
        self.span_widths = nn.Parameter(torch.zeros(WIDEST_SPAN + 1))
        self.label_widths = nn.Parameter(torch.zeros(WIDEST_SPAN + 1, LABEL_HIDDEN))
        self.register_buffer("rotation_rates", 1.5 * 0.78 ** torch.arange(ROTATED_PAIRS))
        self.drop, self.drop_lightly = PooledDropout(0.28), PooledDropout(0.14)
        for name, values in self.lstms.named_parameters():
            if name.startswith("bias_ih"):
                values.data[STATE : 2 * STATE] += 1  # start by remembering

    def loss(self, embedded: Tensor, tags: Tensor, spans: Tensor | None) -> Tensor:
        """The summed loss of a batch; without spans, that of the first layer's tagger alone."""
        stream, first, quick_scores = self.first_layer(embedded)
        loss = 0.5 * _choice_loss(quick_scores, tags)
        if spans is None:
            return loss
        tag_scores, fences = self.upper_layers(stream, first)
        starts, ends, labels = spans.unbind(-1)
        loss = loss + 0.5 * _choice_loss(tag_scores, tags)
        loss = loss + _choice_loss(self.label_scores(fences, starts, ends), labels)

        scores = self.span_scores(fences).float()
        gold = torch.zeros_like(scores)
        gold[starts, ends, torch.arange(spans.shape[1])] = 1
        chances = span_marginals((scores.detach() + WRONG_SPAN_COST * (1 - gold)).numpy())
        # This has the gradient of the tree's negative log-likelihood, though not its value.
        return loss + (scores * (torch.from_numpy(chances) - gold)).sum()

    def first_layer(self, embedded: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The layer's input, its states and its tag scores, each by word and sentence."""
        stream = self.drop(_limit(embedded))
        first = self.drop(self._recur(0, stream))
        hidden = _limit(relu(self.quick_hidden(torch.cat([stream, first], -1))))
        return stream, first, self.quick_tags(hidden)

    def upper_layers(self, stream: Tensor, first: Tensor) -> tuple[Tensor, Tensor]:
        """The tag scores, and the vectors of the fences before, between and after the words."""
        stream = _limit(stream + self.merges[0](first))
        second = self.drop(self._recur(1, self.drop_lightly(stream)))
        stream = _limit(stream + self.merges[1](second))
        top = second + self.drop(self._recur(2, self.drop_lightly(stream)))
        before = pad(top[..., :STATE], (0, 0, 0, 0, 1, 0))
        after = pad(top[..., STATE:], (0, 0, 0, 0, 0, 1))
        fences = self.drop_lightly(_limit(relu(self.fence(torch.cat([before, after], -1)))))
        return self.tags(torch.cat([stream, top], -1)), fences

    def label_scores(self, fences: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """Scores for the spans whose starts and ends are given, by span and sentence."""
        count = fences.shape[1]
        as_start, as_end = (
            half.reshape(-1, LABEL_HIDDEN) for half in self.label_ends(fences).chunk(2, -1)
        )
        hidden = (
            as_start.index_select(0, (starts * count + torch.arange(count)).flatten())
            + as_end.index_select(0, (ends * count + torch.arange(count)).flatten())
            + self.label_widths.index_select(0, (ends - starts).clamp(max=WIDEST_SPAN).flatten())
        )
        scores: Tensor = self.labels(_limit(relu(hidden)))
        return scores

    def _recur(self, layer: int, inputs: Tensor) -> Tensor:
        lstm = self.lstms[layer]
        dropped = {n: self.drop_lightly(w) for n, w in lstm.named_parameters() if "weight_hh" in n}
        states: Tensor = torch.func.functional_call(lstm, dropped, (inputs,))[0]
        return states

    def span_scores(self, fences: Tensor) -> Tensor:
        """Scores by start, end and sentence. Rotation lets a product see the span's width."""
        positions = torch.arange(len(fences))
        angles = (positions[:, None] * self.get_buffer("rotation_rates"))[:, None, None]
        ends = self.span_ends(fences).unflatten(-1, (2, SPAN_RANK))
        x, y, rest = ends.split([ROTATED_PAIRS, ROTATED_PAIRS, SPAN_RANK - 2 * ROTATED_PAIRS], -1)
        cos, sin = angles.cos(), angles.sin()
        as_start, as_end = torch.cat([x * cos - y * sin, x * sin + y * cos, rest], -1).unbind(2)
        widths = (positions - positions[:, None]).clamp(0, WIDEST_SPAN)
        products = torch.einsum("ibd,jbd->ijb", as_start, as_end) / math.sqrt(SPAN_RANK)
        return products + self.span_widths[widths][..., None]


def _limit(values: Tensor) -> Tensor:
    return nn.functional.hardtanh(values, -ACTIVATION_LIMIT, ACTIVATION_LIMIT)


def _choice_loss(scores: Tensor, right: Tensor) -> Tensor:
    return cross_entropy(
        scores.flatten(0, -2), right.flatten(), reduction="sum", label_smoothing=0.02
    )


def span_marginals(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each span's probability among all binary trees, by the inside-outside algorithm."""
    size = len(scores)
    # Both charts are indexed by width, then by a span's start or by its end.
    by_start, by_end = np.zeros((2, *scores.shape), np.float32)
    split_chances = {}
    for width in range(2, size):
        splits = by_start[1:width, : size - width] + by_end[width - 1 : 0 : -1, width:]
        best = splits.max(0)
        splits = np.exp(np.maximum(splits - best, -30))
        total = splits.sum(0)
        split_chances[width] = splits / total
        inside = best + np.log(total) + scores.diagonal(width).T
        by_start[width, : size - width] = by_end[width, width:] = inside
    by_start[:] = by_end[:] = 0
    by_start[size - 1, 0] = 1
    marginals = np.zeros(scores.shape, np.float32)
    for width in range(size - 1, 0, -1):
        chance = by_start[width, : size - width] + by_end[width, width:]
        marginals[np.arange(size - width), np.arange(width, size)] = chance
        if width > 1:
            shares = split_chances[width] * chance
            by_start[1:width, : size - width] += shares
            by_end[width - 1 : 0 : -1, width:] += shares
    return marginals
