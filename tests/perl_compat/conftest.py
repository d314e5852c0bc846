import io
import subprocess

import pytest

from perl_compat import compile_script
from perl_compat.runtime.process import Died, as_bytes


@pytest.fixture
def both(tmp_path):
    """Run a program in Perl and here: the output, errors and status of each."""

    def run(program, switches=(), stdin=b""):
        path = tmp_path / "program.pl"
        path.write_text(program, "utf-8")
        command = ["perl", *(switch.replace("-E", "-Mfeature=:5.16") for switch in switches), path]
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=60)
        warnings = [line for line in done.stderr.splitlines(True) if b"Wide character" not in line]
        output, errors = io.BytesIO(), io.BytesIO()
        script = compile_script(program, name=str(path), switches=switches)
        try:
            status = script.run(io.BytesIO(stdin), output, errors)
        except Died as died:
            status = died.status
            errors.write(as_bytes(died.message))
        ours = output.getvalue(), errors.getvalue(), status
        return ours, (done.stdout, b"".join(warnings), done.returncode)

    return run
