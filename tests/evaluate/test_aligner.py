import random
import sys

import pytest

from moses_reorder.errors import InputError, MosesReorderError
from moses_reorder.evaluate.aligner import align


@pytest.fixture
def eflomal():
    return pytest.importorskip("eflomal")


def test_links_of_both_directions_are_source_then_target(eflomal):
    draw = random.Random(1)
    sentences = [draw.sample(range(12), 3) for _ in range(150)]
    # A no-break space is inside a word, and must not shift the positions after it.
    source = [" ".join(f"s\u00a0{word}" for word in words) for words in sentences]
    target = [" ".join(f"t{word}" for word in words[1:] + words[:1]) for words in sentences]
    for links in align([*source, ""], [*target, "t1"], model=1, samplers=1):
        assert len(links) == 151
        assert links[-1] == []
        assert sum(sorted(found) == [(0, 2), (1, 0), (2, 1)] for found in links) > 120


def test_nothing_to_align(eflomal):
    assert align([], []) == ([], [])
    assert align(["a", ""], ["", "b"]) == ([[], []], [[], []])


def test_unequal_sides(eflomal):
    with pytest.raises(InputError, match="the source has 2, the target has 1"):
        align(["a", "b"], ["c"])


def test_without_eflomal_the_error_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "eflomal", None)
    with pytest.raises(MosesReorderError, match="pip install eflomal"):
        align(["a"], ["b"])
