"""Perl's built-in words: how the supported ones are parsed, and what the refused ones are."""

from __future__ import annotations

TOPIC_FUNCTIONS = frozenset(
    [
        "abs",
        "chomp",
        "chop",
        "chr",
        "cos",
        "defined",
        "exp",
        "fc",
        "hex",
        "int",
        "lc",
        "lcfirst",
        "length",
        "log",
        "oct",
        "ord",
        "pos",
        "quotemeta",
        "ref",
        "sin",
        "sqrt",
        "uc",
        "ucfirst",
    ]
)
"""They take one argument, which is `$_` if it is left out."""

UNARY_FUNCTIONS = TOPIC_FUNCTIONS | frozenset(
    [
        "close",
        "delete",
        "each",
        "eof",
        "exists",
        "exit",
        "keys",
        "pop",
        "readline",
        "scalar",
        "shift",
        "undef",
        "values",
    ]
)

LIST_FUNCTIONS = frozenset(
    [
        "atan2",
        "binmode",
        "die",
        "index",
        "join",
        "open",
        "pack",
        "push",
        "reverse",
        "rindex",
        "select",
        "splice",
        "split",
        "sprintf",
        "substr",
        "unpack",
        "unshift",
        "warn",
        "utf8::decode",
        "utf8::encode",
    ]
)

HANDLE_FUNCTIONS = frozenset(["binmode", "close", "eof", "open", "readline", "select"])

NORMALIZATION_FORMS = frozenset(["NFC", "NFD", "NFKC", "NFKD"])

OPERATORS = frozenset(
    [
        "x",
        "lt",
        "gt",
        "le",
        "ge",
        "eq",
        "ne",
        "cmp",
        "and",
        "or",
        "xor",
        "if",
        "unless",
        "while",
        "until",
        "for",
        "foreach",
        "isa",
    ]
)

REFUSED = {
    **{
        word: f"running a command ({word})" for word in ["system", "exec", "qx", "readpipe", "fork"]
    },
    **{
        word: f"changing files ({word})"
        for word in [
            "unlink",
            "rename",
            "mkdir",
            "rmdir",
            "chmod",
            "chown",
            "link",
            "symlink",
            "truncate",
            "utime",
        ]
    },
    **{word: f"objects ({word})" for word in ["bless", "tie", "tied", "untie", "new", "package"]},
    **{
        word: word
        for word in [
            "accept",
            "alarm",
            "bind",
            "caller",
            "chdir",
            "chroot",
            "closedir",
            "connect",
            "crypt",
            "dbmclose",
            "dbmopen",
            "dump",
            "fcntl",
            "fileno",
            "flock",
            "format",
            "formline",
            "getc",
            "glob",
            "gmtime",
            "goto",
            "ioctl",
            "kill",
            "listen",
            "localtime",
            "lock",
            "lstat",
            "opendir",
            "pipe",
            "prototype",
            "rand",
            "read",
            "readdir",
            "readlink",
            "recv",
            "redo",
            "reset",
            "seek",
            "send",
            "sleep",
            "socket",
            "srand",
            "stat",
            "study",
            "syscall",
            "sysopen",
            "sysread",
            "sysseek",
            "syswrite",
            "tell",
            "time",
            "times",
            "umask",
            "vec",
            "wait",
            "waitpid",
            "wantarray",
            "write",
            "given",
            "when",
            "try",
            "INIT",
            "CHECK",
            "UNITCHECK",
            "AUTOLOAD",
            "__FILE__",
            "__LINE__",
            "__PACKAGE__",
            "__SUB__",
        ]
    },
    "require": "loading a module or file (require)",
    "evalbytes": "string eval",
    "sub": "an anonymous sub",
}
