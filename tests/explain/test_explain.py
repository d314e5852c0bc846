import shutil

import pytest
from support import failure, output

from moses_reorder import Reorderer, parse_pack
from moses_reorder.explain.trace import explain

TAGGED = (
    "the{DT} six{CD} old{JJ} men{NNS}\nleft{VBD}\nour{PRP$} </script><script>x=1</script>{NN}\n"
)
COMMAND = ["explain", "--rules", "en-nso-paper", "--from", "tagged"]


def test_rules_are_listed_in_order_with_the_words_marked():
    assert output(*COMMAND, "--no-trees", stdin=TAGGED).split("\n\n")[:2] == [
        "1. the six old men\n"
        "  delete-the      [-the-] six old men\n"
        "  adjective-noun  six [men] old\n"
        "  number-noun     men old [six]",
        "2. left\n  no rule fired",
    ]
    assert "2. left" not in output(*COMMAND, "--changed", stdin=TAGGED)


def test_colour_marks_words_but_text_cannot_steer_the_terminal():
    shown = output(*COMMAND, "--color", "always", stdin="old{JJ} \x1b[2Jmen{NNS}\n")
    assert "\x1b[1;4;33m" in shown
    assert "\x1b[2J" not in shown


def test_the_tree_is_drawn():
    tree = "(S (NP (PRP We)) (VP (MD will) (VP (VB sign) (NP (DT the) (NN form)))))"
    lines = output("explain", "--rules", "en-af-paper", "--from", "tree", stdin=tree).splitlines()
    assert ["PRP", "MD", "VB", "DT", "NN"] in map(str.split, lines)
    assert "  modal-object  We will the form [sign]" in lines


def test_escapes_are_undone_once():
    tree = "(S (NP (NN &amp;lt;)) (VP (VBZ escapes)))"
    shown = output("explain", "--rules", "en-af-paper", "--from", "tree", stdin=tree)
    assert shown.count("&lt;") == 2


def test_copies_of_a_word_and_inserted_words_are_told_apart():
    pack = parse_pack(["rule r", 'a:JJ b:NN => b "x" a "x"'])
    [explanation] = explain(Reorderer(pack, source="tagged"), ["go{JJ} go{NN}"])
    assert explanation.result == [(1, "go"), (-1, "x"), (0, "go"), (-1, "x")]
    fates = [fate for _, fate in explanation.firings[0].marked()]
    assert fates == ["moved", "inserted", "kept", "inserted"]


def test_a_target_needs_the_page():
    assert "--html" in failure(*COMMAND, "--target", "anything")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_in_a_browser(tmp_path):
    from playwright.sync_api import sync_playwright

    (tmp_path / "nso").write_text("banna ba tshela\ntlogile\n<img src=x> ya rena\n")
    (tmp_path / "links").write_text("1-2 3-0\n0-0\n0-3\n")
    files = ["--target", "nso", "--alignments", "links", "--html", "page.html"]
    output(*COMMAND, *files, stdin=TAGGED, cwd=tmp_path)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        problems, requests = [], []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("article").count() == 3

        page.select_option("#rule", "number-noun")
        assert page.locator("article h2").all_inner_texts() == ["Sentence 1"]
        assert page.locator("path.target").count() == 2
        assert page.locator("path.moved").count() == 2
        page.click("summary")
        page.wait_for_selector("svg.tree >> text=NNS")

        page.select_option("#rule", "pronoun-noun")
        assert "</script><script>x=1</script>" in page.locator("article td").inner_text()
        assert page.evaluate("[typeof x, document.images.length]") == ["undefined", 0]
        assert (problems, requests) == ([], [page.url])
