"""The manual's links lead somewhere, and its tutorial does what it says."""

import re
import shlex

import pytest
from support import PROJECT, output

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_tutorial(tmp_path):
    text = (PROJECT / "docs" / "tutorial.md").read_text("utf-8")
    commands = 0
    for kind, block in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if kind == "rules":
            (tmp_path / "my.rules").write_text(block, "utf-8")
            output("rules", "test", "my.rules", cwd=tmp_path)
        pattern = r"\$ (?:echo '(.*)' \| )?moses-reorder (.*)\n((?:[^$].*\n)*)"
        for sentence, arguments, shown in re.findall(pattern, block) if kind == "console" else []:
            printed = output(*shlex.split(arguments), stdin=sentence, cwd=tmp_path)
            assert printed.strip() == shown.strip()
            commands += 1
    assert commands == text.count("\n$ ")
