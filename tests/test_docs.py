"""The manual's links lead somewhere, its commands exist, and its examples do what they say."""

import re
import shlex

import pytest
from support import PROJECT, output

from moses_reorder import plugins
from moses_reorder.options import OptionParser, split_name

OF_EVERY_FILTER = ["-b", "-j", "-i", "-o"]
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


# The page on plugins adds commands of its own, which test_plugins.py runs.
@pytest.mark.parametrize("page", [p for p in PAGES if p.stem != "plugins"], ids=lambda p: p.name)
def test_commands_and_their_options_exist(page):
    text = page.read_text("utf-8").replace("\\\n", " ")
    kinds = {name: kind for kind in ("filter", "command") for name in plugins.names(kind)}
    for line in re.findall(r"(?m)(?:^|[|$] |`)moses-reorder ([a-z][^`|#\n]*)", text):
        name, words = split_name(re.sub(r"'.*'", "", line).split(), list(kinds))
        command = plugins.load(kinds[name], name)
        parser = OptionParser(name, command)
        command.add_arguments(parser)
        known = {*parser._option_string_actions, *OF_EVERY_FILTER}
        assert {word for word in words if re.fullmatch(r"--?[a-z][\w-]*", word)} <= known, line


@pytest.mark.parametrize("name", ["README.md", "docs/tutorial.md"])
def test_sessions_print_what_is_shown(name, tmp_path):
    text = (PROJECT / name).read_text("utf-8")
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
