"""Perl patterns, operators and line-filter scripts, compiled to Python."""
