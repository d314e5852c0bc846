"""Perl's built-in words: how the supported ones are parsed, and what the refused ones are."""

from __future__ import annotations


def word_set(*rows: str) -> frozenset[str]:
    return frozenset(word for row in rows for word in row.split())


TOPIC_FUNCTIONS = word_set(
    "abs chomp chop chr cos defined exp fc hex int lc lcfirst length log oct ord pos quotemeta",
    "ref sin sqrt uc ucfirst",
)
"""They take one argument, which is `$_` if it is left out."""

UNARY_FUNCTIONS = TOPIC_FUNCTIONS | word_set(
    "close delete each eof exists exit keys pop readline scalar shift undef values"
)
LIST_FUNCTIONS = word_set(
    "atan2 binmode die index join open pack push reverse rindex select splice split sprintf",
    "substr unpack unshift warn utf8::decode utf8::encode",
)
HANDLE_FUNCTIONS = word_set("binmode close eof open readline select")
NORMALIZATION_FORMS = word_set("NFC NFD NFKC NFKD")
OPERATORS = word_set("x lt gt le ge eq ne cmp and or xor if unless while until for foreach isa")

_REFUSED_AS = {
    "running a command ({})": word_set("system exec qx readpipe fork"),
    "changing files ({})": word_set(
        "unlink rename mkdir rmdir chmod chown link symlink truncate utime syswrite sysopen"
    ),
    "objects ({})": word_set("bless tie tied untie package"),
    "loading a module or file ({})": word_set("require"),
    "string eval ({})": word_set("evalbytes"),
    "an anonymous {}": word_set("sub"),
    "{}": word_set(
        "accept alarm bind caller chdir chroot closedir connect crypt dbmclose dbmopen dump fcntl",
        "fileno flock format formline getc glob gmtime goto ioctl kill listen localtime lock lstat",
        "opendir pipe prototype rand read readdir readlink recv redo reset seek send sleep socket",
        "srand stat study syscall sysread sysseek tell time times umask vec wait waitpid",
        "wantarray write given when try INIT CHECK UNITCHECK __FILE__ __LINE__ __PACKAGE__ __SUB__",
    ),
}
REFUSED = {word: form.format(word) for form, words in _REFUSED_AS.items() for word in words}
