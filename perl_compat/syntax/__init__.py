"""The first phase: Perl source to a tree of nodes, with every variable resolved.

Perl cannot be cut into tokens before it is parsed, so the parser is one object. It is built in
layers, a class a module: scanner, variables, quotes, terms, expressions, statements.
"""
