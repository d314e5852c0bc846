"""Builds and installs the package that docs/plugins.md shows."""

import os
import re
import shlex
import sys

import pytest
from support import PROJECT, execute, failure, output

PAGE = (PROJECT / "docs/plugins.md").read_text()


def with_path(folder):
    return {"env": {**os.environ, "PYTHONPATH": str(folder)}}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, site = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("site")
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert len(files) == 3
    for name, content in files:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(content)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    done = execute([sys.executable, "-m", "pip", "install", *offline, "--target", site, source])
    assert done.returncode == 0, done.stderr
    return with_path(site)


def test_the_documented_run(installed):
    text, command, expected = re.search(
        r'\$ echo "(.*)" \| moses-reorder (.*)\n(.*\n)', PAGE
    ).groups()
    assert output(*shlex.split(command), stdin=text, **installed) == expected
    assert "unknown" in failure(*shlex.split(command), stdin=text)


def test_the_filter_gets_options_help_and_workers(installed):
    masked = output(
        "mask-numbers", "--mask", "#", "-j", "2", stdin="room 12\r\n" * 2000, **installed
    )
    assert masked == "room #\n" * 2000
    assert "Replace each number" in output("mask-numbers", "--help", **installed)


def test_the_pack_is_listed(installed):
    assert "en-demo" in output("rules", "list", **installed)


def test_broken_and_clashing_plugins_are_named(tmp_path):
    metadata = tmp_path / "clash-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: clash\nVersion: 1\n")
    entries = "[moses_reorder.filters]\nbroken = absent:Filter\nlowercase = other:Filter\n"
    (metadata / "entry_points.txt").write_text(entries)
    assert "(absent:Filter) cannot be loaded" in failure("broken", **with_path(tmp_path))
    assert "installed twice" in failure("lowercase", **with_path(tmp_path))
    assert output("deescape", stdin="&lt;\n", **with_path(tmp_path)) == "<\n"
