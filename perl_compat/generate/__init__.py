"""The second phase: a parsed script to Python source.

Text of the script reaches that source in three ways only: `code.quote` makes a string literal of
it, `writer.Names` an identifier, and `Writer.comment` a comment.
"""

# Importing these registers the constructs that they compile.
from perl_compat.generate import assignments, functions, lists, matches, operators  # noqa: F401
from perl_compat.generate.module import Module, Options, generate

__all__ = ["Module", "Options", "generate"]
