import os
import shutil
import sys

from support import PROJECT, execute


def test_a_built_wheel_runs_the_main_job_outside_the_checkout(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(PROJECT / name, source)
    for name in ("moses_reorder", "perl_compat"):
        shutil.copytree(PROJECT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    done = execute([*pip, "--no-index", "--no-compile", "--target", site, source])
    assert done.returncode == 0, done.stderr

    def run(*command):
        environment = {**os.environ, "PYTHONPATH": str(site)}
        return execute(command, "We will sign it.\n", cwd=tmp_path, env=environment).stdout

    assert str(site) in run(sys.executable, "-c", "import moses_reorder; print(moses_reorder)")
    command = site / "bin" / "moses-reorder"
    assert run(command, "reorder", "--rules", "en-af") == "We will it sign .\n"
    page = run(command, "explain", "--rules", "en-af", "--html", "-")
    assert "function drawTree" in page
