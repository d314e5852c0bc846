import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import failure, output

from moses_reorder.errors import InputError
from moses_reorder.formats.alignments import read_links, restore_alignments, write_links


@given(st.permutations(range(6)), st.sets(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_restoring_undoes_any_reordering(order, links):
    moved = write_links((order.index(source), target) for source, target in links)
    [restored] = restore_alignments([moved], [" ".join(map(str, order))])
    assert read_links(restored) == sorted(links)


def test_inserted_words_lose_their_links_and_empty_lines_stay(tmp_path):
    order = tmp_path / "order"
    order.write_bytes(b"2 -1 0\r\n\r\n")
    assert output("restore-alignment", order, stdin="0-0 1-1 2-5\n\n") == "0-5 2-0\n\n"
    assert output("restore-alignment", "--reverse", order, stdin="0-0 1-1 5-2\n\n") == "0-2 5-0\n\n"


def test_with_the_order_that_reorder_prints(tmp_path):
    rules, order = tmp_path / "swap.rules", tmp_path / "order"
    rules.write_text("rule swap\n    a:JJ b:NN => b a\n")
    reorder = ["reorder", "--rules", rules, "--from", "tagged"]
    sentence = "big{JJ} dog{NN} and{CC} big{JJ} cat{NN}\n"
    assert output(*reorder, stdin=sentence) == "dog big and cat big\n"
    output(*reorder, "--to", "order", "-o", order, stdin=sentence)
    monotone = "0-0 1-1 2-2 3-3 4-4\n"
    assert output("restore-alignment", order, stdin=monotone) == "0-1 1-0 2-2 3-4 4-3\n"


@pytest.mark.parametrize(
    ("alignments", "orders", "message"),
    [
        (["0-0", "2-0"], ["0", "1 0"], "line 2: the link 2-0 is past the 2 reordered words"),
        (["0:0"], ["0"], "line 1: expected word alignments"),
        (["0-0"], ["dog big"], "line 1: expected positions"),
        (["0-0"], ["0", "0"], "the alignment file has 1, the order file has 2"),
    ],
)
def test_mistakes(alignments, orders, message):
    with pytest.raises(InputError, match=message):
        list(restore_alignments(alignments, orders))


def test_both_files_cannot_be_standard_input():
    assert "standard input" in failure("restore-alignment", "-", stdin="0-0\n0\n")
