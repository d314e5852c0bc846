"""The network in numpy: three bidirectional LSTM layers that score tags, spans and labels.

A matrix product adds in an order that depends on its shape, so its rounding would let one
sentence's neighbours change its tree. Here nothing is rounded inside a product: inputs and weights
lie on grids coarse enough that float32 holds every partial sum exactly.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_reorder.annotate.batch import Floats, Indices, Layout

ACTIVATION_STEP = 2**-7
ACTIVATION_LIMIT = 16.0
EMBEDDING_STEP = 2**-5
DIRECTIONS = ("forward", "backward")
# Beside a number of this size, float32 has no bits left for less than one step.
_ROUNDER = np.float32(1.5 * 2**23 * ACTIVATION_STEP)


class Words(NamedTuple):
    vectors: Floats  # one for each distinct word
    rows: Indices  # the vector of each word of the batch


class Encoding(NamedTuple):
    tags: Indices
    span_ends: Floats  # fence, as start or as end, vector
    label_ends: Floats  # the same


class Network:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._weights = {
            name: values.astype(np.float32)
            for name, values in weights.items()
            if name != "embeddings"
        }
        self._embeddings = weights["embeddings"]

    def embed(self, features: Indices) -> Floats:
        """The vectors of words, given a row of feature numbers for each."""
        sums = self._embeddings[features.T].sum(0, np.int16)
        return _bounded(sums * np.float32(EMBEDDING_STEP) + self._weights["style"])

    def quick_tag_scores(self, words: Words, layout: Layout) -> Floats:
        """Score the tags from the first layer alone."""
        hidden = self._linear("quick_hidden", self._recur(0, words, layout))
        hidden += (words.vectors @ self._weights["quick_hidden.words"])[words.rows]
        return self._linear("quick_tags", _bounded(hidden, 0))

    def encode(self, words: Words, layout: Layout) -> Encoding:
        in_order = np.arange(layout.words)
        first = self._recur(0, words, layout)
        stream = _bounded(self._linear("merge0", first) + words.vectors[words.rows])
        second = self._recur(1, Words(stream, in_order), layout)
        stream = _bounded(self._linear("merge1", second) + stream)
        top = self._recur(2, Words(stream, in_order), layout)
        top += second
        tag_scores = self._linear("tags", top) + stream @ self._weights["tags.words"]

        half = top.shape[1] // 2
        around = np.zeros((layout.fences, 2 * half), np.float32)
        around[layout.fences_before_words + 1, :half] = top[:, :half]
        around[layout.fences_before_words, half:] = top[:, half:]
        fences = _bounded(self._linear("fence", around), 0)
        span_ends, label_ends = (
            self._linear(name, fences).reshape(layout.fences, 2, -1)
            for name in ("span_ends", "label_ends")
        )
        self._rotate(span_ends, layout.fence_positions)
        return Encoding(tag_scores.argmax(1), _rounded(span_ends), label_ends)

    def span_scores(self, encoding: Encoding, fences: Indices) -> Floats:
        """Scores by start, end and sentence, given a row of fences for each sentence."""
        ends = encoding.span_ends[fences].astype(np.float64)  # exact, whatever their size
        products = ends[:, :, 0] @ ends[:, :, 1].transpose(0, 2, 1)
        scores: Floats = products.transpose(1, 2, 0).astype(np.float32, order="C")
        scores *= np.float32(ends.shape[-1] ** -0.5)
        positions = np.arange(fences.shape[1])
        widths = positions - positions[:, None]
        scores += self._weights["span_widths"].take(widths, mode="clip")[:, :, None]
        return scores

    def labels(self, encoding: Encoding, starts: Indices, ends: Indices) -> Indices:
        """The best label for each span between two fences."""
        hidden = encoding.label_ends[starts, 0]
        hidden += encoding.label_ends[ends, 1]
        hidden += self._weights["label_widths"].take(ends - starts, axis=0, mode="clip")
        best: Indices = self._linear("labels", _bounded(hidden, 0)).argmax(1)
        return best

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._weights[name]
        outputs += self._weights[name + ".bias"]
        return outputs

    def _recur(self, layer: int, words: Words, layout: Layout) -> Floats:
        """One LSTM layer: each word's forward state, then its backward state."""
        size = self._weights[f"lstm{layer}.forward.state"].shape[-1]
        outputs = np.empty((layout.words, len(DIRECTIONS), size), np.float32)
        for side, direction in enumerate(DIRECTIONS):
            name = f"lstm{layer}.{direction}"
            driven = self._linear(name, words.vectors)  # gate, word, unit
            recurrent = self._weights[name + ".state"]
            state, cell = np.zeros((2, len(layout.lengths), size), np.float32)
            for step, reached in enumerate(layout.steps[side]):
                gates = driven.take(words.rows[reached], axis=1)
                if step:
                    gates += state[: len(reached)] @ recurrent
                # 2 sigmoid(x) = tanh(x / 2) + 1, and the weights hold the halving of x.
                np.tanh(gates, out=gates)
                gates[:3] += 1
                admit, keep, emit, news = gates
                cell = cell[: len(reached)]
                cell *= keep
                news *= admit
                cell += news
                cell *= 0.5
                state = np.tanh(cell, out=news)
                state *= emit
                state *= 0.5
                outputs[reached, side] = _rounded(state)
        return outputs.reshape(layout.words, -1)

    def _rotate(self, ends: Floats, positions: Indices) -> None:
        """Turn pairs of coordinates by the fence's position, so that products see the width."""
        rates = self._weights["rotation_rates"]
        angles = np.arange(positions.max() + 1, dtype=np.float32)[:, None, None] * rates
        cos, sin = np.cos(angles)[positions], np.sin(angles)[positions]
        x, y = ends[..., : len(rates)], ends[..., len(rates) : 2 * len(rates)]
        x[:], y[:] = x * cos - y * sin, x * sin + y * cos


def _rounded(values: Floats) -> Floats:
    values += _ROUNDER
    values -= _ROUNDER
    return values


def _bounded(values: Floats, lowest: float = -ACTIVATION_LIMIT) -> Floats:
    return _rounded(values.clip(lowest, ACTIVATION_LIMIT, out=values))
