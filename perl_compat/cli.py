"""`perl-compat`: run a Perl line filter without Perl, or print it as Python."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence

from perl_compat.errors import PerlError
from perl_compat.runtime import run_as_command, utf8_bytes
from perl_compat.script import compile_script

HELP = """\
usage: perl-compat [--port] [SWITCHES] SCRIPT [ARGUMENTS]
       perl-compat [--port] [SWITCHES] -e CODE [ARGUMENTS]

Run a Perl line filter without Perl. What is not supported is refused by name.

  --port        print the script as a Python module, and do not run it
  -c            only check that the script is supported
  -e CODE       the script itself; -E also turns on say, state, fc and unicode_strings
  -n, -p        run the script on each line; -p then prints the line
  -l            remove each line's end, and add one to each print
  -a, -FPATTERN split each line into @F
  -0, -00, -0777  read up to each NUL, by paragraphs, or whole files
  -CS, -CSD     standard streams are UTF-8; with D, so are files
  -Mutf8        the script is UTF-8

examples:
  perl-compat normalize-punctuation.perl -l en < raw.en > clean.en
  perl-compat -CS -Mutf8 -pe 's/(\\w+)/\\u$1/g' < names.txt
  perl-compat --port rules.pl > rules.py"""


class _UsageError(Exception):
    pass


class _Request:
    """Perl's command line: switches cluster, and all that follows the script is the script's."""

    def __init__(self, words: Sequence[str]) -> None:
        self.action = "run"
        self.switches: list[str] = []
        self.code: list[str] = []
        self.arguments = rest = list(words)
        while rest and rest[0].startswith("-") and rest[0] != "-" and (word := rest.pop(0)) != "--":
            if word in ("-h", "--help", "--port", "-c", "-wc", "-cw"):
                self.action = "check" if "c" in word else "port" if word == "--port" else "help"
            elif word.startswith("--"):
                raise _UsageError(f"unknown option {word}; see 'perl-compat --help'")
            elif found := re.fullmatch(r"(?s)(-[^eEFMCim]*)([eE])(.*)", word):
                if not found[3] and not rest:
                    raise _UsageError(f"-{found[2]} needs code after it")
                self.switches.append(found[1] + found[2].replace("e", ""))
                self.code.append(found[3] or rest.pop(0))
            else:
                self.switches.append(word)

    def source(self) -> tuple[bytes, str]:
        if self.code:
            return os.fsencode("\n".join(self.code)), "-e"
        if not self.arguments:
            raise _UsageError("no script given; see 'perl-compat --help'")
        name = self.arguments.pop(0)
        with open(name, "rb") as file:
            return file.read(), name


def main(argv: Sequence[str] | None = None) -> int:
    try:
        request = _Request(sys.argv[1:] if argv is None else argv)
        if request.action == "help":
            return _print(f"{HELP}\n")
        source, name = request.source()
        script = compile_script(
            source, name=name, args=request.arguments, switches=request.switches
        )
    except (_UsageError, PerlError) as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}")
    except KeyboardInterrupt:
        return 130
    if request.action == "port":
        return _print(script.python_source)
    return run_as_command(script.main, script.args, name) if request.action == "run" else 0


def _print(text: str) -> int:
    """As a script would, so that a full disk or a closed pipe ends the same way."""
    return run_as_command(lambda perl: perl.stdout.print(utf8_bytes(text)), [], "perl-compat")


def _fail(message: str) -> int:
    print(f"ERROR: {message}", file=sys.stderr)
    return 2
