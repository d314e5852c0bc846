"""Syntactic reordering and other pre- and post-processing filters for Moses."""

__version__ = "0.1.0"
