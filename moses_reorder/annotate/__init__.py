"""The embedded tagger and parser, and their weights."""
