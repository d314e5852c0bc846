"""Reordering rules, learned from a word-aligned corpus."""
