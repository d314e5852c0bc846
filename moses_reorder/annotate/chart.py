"""The best binary tree over each sentence, by the CKY algorithm on many sentences at once."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from moses_reorder.annotate.batch import Floats, Indices, Layout

_SHORTEST_SHARE = 0.75  # of the longest sentence in a chart; the rest of a row is padding


def best_spans(layout: Layout, score: Callable[[Indices], Floats]) -> tuple[Indices, Indices]:
    """The first and last fences of the trees' spans, in the order in which they open.

    `score` takes a row of fences for each sentence, and gives scores by start, end and sentence.
    """
    found = []
    done = 0
    while done < len(layout.lengths):
        longest = layout.lengths[done]
        group = slice(done, int((layout.lengths >= longest * _SHORTEST_SHARE).sum()))
        done = group.stop
        lengths, firsts = layout.lengths[group], layout.first_fences[group]
        fences = firsts[:, None] + np.minimum(np.arange(longest + 1), lengths[:, None])
        for sentences, starts, widths in _descend(_best_splits(score(fences)), lengths):
            starts = starts + firsts[sentences]
            found.append((starts, starts + widths))
    starts, ends = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(starts * layout.fences - ends)
    return starts[order], ends[order]


def _best_splits(scores: Floats) -> Indices:
    """The width of each span's first child, by the span's width, start and sentence."""
    size = len(scores)
    by_start, by_end = np.zeros((2, *scores.shape), np.float32)
    splits = np.empty(scores.shape, np.intp)
    for width in range(2, size):
        totals = by_start[1:width, : size - width] + by_end[width - 1 : 0 : -1, width:]
        splits[width, : size - width] = totals.argmax(0) + 1
        best = totals.max(0) + scores.diagonal(width).T
        by_start[width, : size - width] = by_end[width, width:] = best
    return splits


def _descend(splits: Indices, lengths: Indices) -> Iterator[tuple[Indices, Indices, Indices]]:
    """The sentences, starts and widths of the spans at each depth of the trees."""
    sentences, starts, widths = np.arange(len(lengths)), np.zeros_like(lengths), lengths
    while len(sentences):
        yield sentences, starts, widths
        wide = widths > 1
        sentences, starts, widths = sentences[wide], starts[wide], widths[wide]
        first = splits[widths, starts, sentences]
        sentences = np.concatenate([sentences, sentences])
        starts = np.concatenate([starts, starts + first])
        widths = np.concatenate([first, widths - first])
