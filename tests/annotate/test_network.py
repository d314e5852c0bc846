"""The numbers under the trees: exact whatever the batch, and decoded to the best tree."""

from functools import cache

import numpy as np

from moses_reorder.annotate.batch import Layout
from moses_reorder.annotate.chart import best_spans
from moses_reorder.annotate.embedded import ENGLISH_MODEL
from moses_reorder.annotate.features import SLOTS
from moses_reorder.annotate.model_file import read_model
from moses_reorder.annotate.network import Network, Words


def test_scores_have_the_same_bits_alone_and_in_a_batch():
    model = read_model(ENGLISH_MODEL)
    network = Network(model.weights)
    lengths = [120, 41, 40, *[17] * 40, 3, 2, 1, 1]
    layout = Layout(lengths)
    features = np.random.default_rng(1).integers(0, len(model.features), (layout.words, len(SLOTS)))
    words = Words(network.embed(features), np.arange(layout.words))
    tag_scores, encoding = network.quick_tag_scores(words, layout), network.encode(words, layout)
    for number in (0, 1, 2, 20, -4, -3, -1):
        length, rows = lengths[number], slice(layout.starts[number], layout.ends[number])
        alone = Words(network.embed(features[rows]), np.arange(length)), Layout([length])
        assert np.array_equal(network.quick_tag_scores(*alone), tag_scores[rows])
        its_encoding, own_fences = network.encode(*alone), np.arange(length + 1)
        fences = own_fences + layout.first_fences[number]
        assert np.array_equal(its_encoding.label_ends, encoding.label_ends[fences])
        assert np.array_equal(
            network.span_scores(its_encoding, own_fences[None]),
            network.span_scores(encoding, fences[None]),
        )


def test_the_chart_finds_the_best_tree_of_each_sentence():
    layout = Layout([14, 13, 11, 11, 8, 7, 3, 2, 1])
    scores = np.random.default_rng(2).normal(size=(layout.fences,) * 2).astype(np.float32)

    @cache
    def best(start, end):
        """The best total and its spans, in the order in which they open."""
        children = [(best(start, k), best(k, end)) for k in range(start + 1, end)]
        total, spans = max(((a + b, x + y) for (a, x), (b, y) in children), default=(0, []))
        return total + scores[start, end], [(start, end), *spans]

    starts, ends = best_spans(layout, lambda fences: scores[fences.T[:, None], fences.T[None]])
    sentences = zip(layout.first_fences, layout.first_fences + layout.lengths, strict=True)
    expected = [span for sentence in sentences for span in best(*sentence)[1]]
    assert list(zip(starts, ends, strict=True)) == expected
