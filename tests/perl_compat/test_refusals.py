"""What is not supported is named before any input is read, and a script's text stays text."""

import ast
import io

import pytest

from perl_compat import PerlRuntimeError, PerlSyntaxError, UnsupportedError, compile_script


@pytest.mark.parametrize(
    ("code", "column", "construct"),
    [
        ('system("ls")', 1, "running a command"),
        ("$x = `ls`", 6, "backticks"),
        ("$x = qx(ls)", 6, "running a command"),
        ('print "@{[ `ls` ]}"', 12, "backticks"),
        ("print <<`A`", 7, "command"),
        ('open(F, "ls |")', 1, "running a command"),
        ('open(F, "-|", "ls")', 1, "running a command"),
        ('eval "1"', 1, "string eval"),
        ("s/a/1/ee", 7, "string eval"),
        ("/a(?{ 1 })/", 3, "code"),
        ("/$x(??{ 1 })/", None, "code"),
        ('open(F, ">out")', 1, "writing a file"),
        ('open(my $f, ">>", $name)', 1, "writing a file"),
        ('open(F, "+<$name")', 1, "writing a file"),
        ("open(F, $mode, $name)", 1, "mode"),
        ("@x = sort { $a > $b } @y", 6, "use <=> or cmp"),
        ("print OUT 1", 7, "writing a file"),
        ("print $out 1", 7, "writing a file"),
        ("unlink $name", 1, "unlink"),
        ("use POSIX", 1, "POSIX"),
        ("require Foo", 1, "require"),
        ("Foo->new", 1, "method"),
        ("$f = sub { 1 }", 6, "anonymous sub"),
        ("$r = \\$x", 6, "reference"),
        ("sub never { goto A }", 13, "goto"),
        ("sub f { $_[0] = 1 }", 9, "@_"),
        ("sub f { /a/; shift } f($1)", 22, "after a match"),
        ("$_++ for sort @a", 10, "members"),
        ("for (1) { my $x; sub f { $x } }", 26, "$x"),
        ("my $x = 1 if $y", 4, "my under a statement modifier"),
        ("undefined(1)", 1, "undefined"),
        ("/(a(b)?)+/ and print $2", None, "group"),
        ("print /(a(b)?)+/", None, "group"),
        ("print $$", 7, "$$"),
        ('printf "%vd", 1', 9, "%v"),
        ('binmode STDIN, ":crlf"', 1, ":crlf"),
        ("print 'é', time", 12, "time"),
        ("print " + "(" * 99 + "1" + ")" * 99, None, "nested"),
    ],
)
def test_refused_by_name_and_place(code, column, construct):
    with pytest.raises(UnsupportedError) as caught:
        compile_script(f"print 1;\n{code}", name="rules.pl")
    error = caught.value
    assert construct in error.message
    assert (error.file, error.line, error.column) == ("rules.pl", 2, column or error.column)


@pytest.mark.parametrize(
    "code",
    [
        "print 1 2",
        "if (1) { ",
        "s/a/b",
        "s/(/b/",
        "s/a/b/z",
        "use strict; $x",
        "tr/z-a//",
        "}",
        "09",
    ],
)
def test_invalid_perl_is_a_syntax_error(code):
    with pytest.raises(PerlSyntaxError) as caught:
        compile_script(code)
    assert caught.value.line == 1


@pytest.mark.parametrize("code", ["for (1) {" * 25 + "}" * 25, "print " + "1 + " * 5000 + "1"])
def test_code_beyond_pythons_limits_is_refused(code):
    with pytest.raises(UnsupportedError):
        compile_script(code)


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("chomp; open(F, $_)", ">made", "writing a file"),
        ("chomp; open(F, $_)", "touch made |", "running a command"),
        ("chomp; /$_/", "(?{ 1 })", "code"),
        ("s/x/chr ord/e; s/\\s/_/g", "à", "bytes or decoded text"),
        ("1 / $_", "0", "division by zero"),
        ("sub f { f() } f()", "", "nested too deeply"),
    ],
)
def test_what_depends_on_input_stops_the_run(code, line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises((PerlRuntimeError, UnsupportedError), match=message):
        list(compile_script(code, switches=["-n"]).apply_lines([line]))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        '"+marker()+"',
        "'+marker()+'",
        '"""\nmarker()\n"""',
        "{marker()}",
        "\rmarker()",
        '\\"+marker()#',
        "\\N{marker()}\\",
    ],
)
def test_text_of_a_script_stays_text(text):
    literal = "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
    comment = text.replace("\n", " ")
    code = f"$x = 'a'; # {comment}\n# {comment}\nprint $x . {literal} . $x, {literal}; warn"
    script, printed = compile_script(code, name=text), io.BytesIO()
    names = [
        node.id for node in ast.walk(ast.parse(script.python_source)) if isinstance(node, ast.Name)
    ]
    assert "marker" not in names
    script.run(io.BytesIO(), printed, io.BytesIO())
    assert printed.getvalue().decode() == f"a{text}a{text}"
