"""What is fuzzed: for each kind of input, its seeds and what must hold of the result."""

from __future__ import annotations

import io
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from typing import NamedTuple

import moses_reorder
import perl_compat
from fuzzing import seeds

_SECONDS_AN_INPUT = 15
_SECONDS_A_SCRIPT = 0.05
_CLEAR_ERRORS = (moses_reorder.MosesReorderError, perl_compat.PerlError)


class Target(NamedTuple):
    check: Callable[[str], None]
    seeds: Callable[[], list[str]]
    module: str

    def load(self) -> None:
        import_module(self.module)

    def attempt(self, data: bytes) -> bool:
        """Whether the input gives a result rather than a clear error. A fault is raised."""
        try:
            with _time_limit(_SECONDS_AN_INPUT, signal.ITIMER_PROF, signal.SIGPROF):
                self.check(data.decode(errors="ignore"))
        except _CLEAR_ERRORS as error:
            assert str(error), "an error has no message"
            return False
        return True


class TooSlow(Exception):
    pass


@contextmanager
def _time_limit(seconds: float, timer: int, number: int) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise TooSlow(f"over {seconds} CPU seconds")

    signal.signal(number, expire)
    signal.setitimer(timer, seconds)
    try:
        yield
    finally:
        signal.setitimer(timer, 0)


@cache
def _reorderer(pack: str, source: str, target: str) -> moses_reorder.Reorderer:
    rules = pack or moses_reorder.parse_pack(["input tags" if source == "tagged" else "input tree"])
    return moses_reorder.Reorderer(rules, source=source, target=target)


def _sentences(source: str, pack: str) -> Callable[[str], None]:
    def check(text: str) -> None:
        lines = text.split("\n")

        def result(pack: str, target: str, lines: list[str] = lines) -> list[str]:
            return list(_reorderer(pack, source, target)(lines))

        words, moved, orders = result("", "tokens"), result(pack, "tokens"), result(pack, "order")
        assert len(words) == len(moved) == len(orders), "the number of lines varies"
        if source != "tree" or not any(line.startswith((" ", "\t", ")")) for line in lines):
            assert len(moved) == len(lines), "the number of lines changed"
            alone = [new for line in lines for new in result(pack, "tokens", [line])]
            assert alone == moved, "a line depends on its neighbours"
        for before, after, order in zip(words, moved, orders, strict=True):
            if "<" not in before:  # An order does not count markup.
                tokens = before.split(" ")
                expected = " ".join(tokens[int(place)] for place in order.split())
                assert after == expected, "the words are not those that the order names"
        if source != "tagged":
            written = result("", source)
            for line, again, old in zip(written, result("", source, written), words, strict=True):
                is_plain = old.isprintable() and old  # A tree's words end at a form feed too.
                assert again == line or not is_plain, "what is written does not read back"

    return check


def _rules(text: str) -> None:
    from moses_reorder.formats.trees import read_tree
    from moses_reorder.rules.passes import Conditions

    lines = text.split("\n")
    if any("include" in line.lower() and set(line) & set("/.") for line in lines):
        return  # Only packs are included, and no file of this machine.
    pack = moses_reorder.parse_pack(lines)
    for each in pack.passes:
        each.describe()
    level = pack.level or "tags"
    # A rule that backtracks is stopped in any case, but by default only after seconds.
    pack.apply([read_tree(seeds.TREES[0])], Conditions(level, timeout=0.05))
    if level == "text":
        inputs, run = seeds.TEXT, moses_reorder.Rewriter(pack)
    else:
        inputs, source = (seeds.TREES[:3], "tree") if level == "tree" else (seeds.TAGGED, "tagged")
        run = moses_reorder.Reorderer(pack, source=source, target="tree")
    inputs = [line for line in inputs for _ in range(2)]
    results = list(run(inputs))
    assert results == list(map(run.apply, inputs)), "a line depends on its neighbours"
    if level != "text":
        try:
            list(map(read_tree, results))
        except moses_reorder.InputError as error:
            raise AssertionError("a rule broke the tree") from error


def _table(text: str) -> None:
    import warnings

    from moses_reorder.formats.phrase_table import read_blocks
    from moses_reorder.phrase_features.gram_schmidt import OrthogonalTransform

    lines = text.split("\n")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        rows = list(OrthogonalTransform.fit(lines).apply(lines))
    given = [line for line in lines if line.strip()]
    assert len(rows) == len(given), "the number of rows changed"
    for old, new in zip(given, rows, strict=True):
        kept = [[*fields[:2], *fields[3:]] for fields in (old.split("|||"), new.split("|||"))]
        assert kept[0] == kept[1], "a field other than the scores changed"
    try:
        list(read_blocks(rows))
    except moses_reorder.InputError as error:
        raise AssertionError("what is written does not read back") from error


def _perl(text: str) -> None:
    switches, program = seeds.split_switches(text)
    script = perl_compat.compile_script(program, switches=switches)
    if "open" in program or "ARGV" in program:
        return  # It could read any file.
    # A script may loop for ever, as under Perl.
    limit = _time_limit(_SECONDS_A_SCRIPT, signal.ITIMER_VIRTUAL, signal.SIGVTALRM)
    with suppress(TooSlow), limit:
        script.run(io.BytesIO(seeds.PERL_INPUT), io.BytesIO(), io.BytesIO())


TARGETS = {
    "trees": Target(_sentences("tree", "en-af-paper"), seeds.trees, "moses_reorder.reorder"),
    "xml": Target(_sentences("xml", "en-af-paper"), seeds.xml_trees, "moses_reorder.reorder"),
    "tagged": Target(_sentences("tagged", "en-nso-paper"), seeds.tagged, "moses_reorder.reorder"),
    "rules": Target(_rules, seeds.rules, "moses_reorder.reorder"),
    "table": Target(_table, seeds.tables, "moses_reorder.phrase_features.gram_schmidt"),
    "perl": Target(_perl, seeds.perl, "perl_compat.script"),
}
