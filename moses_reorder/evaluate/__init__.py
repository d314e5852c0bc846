"""Scores, word-order measures and human comparison."""
