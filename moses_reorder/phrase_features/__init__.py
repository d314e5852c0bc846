"""Phrase-table features for an unpatched Moses: orthogonal scores and source context."""

DIMENSIONS = 100
# As in train-model.perl.
MAX_PHRASE_LENGTH = 7
UNTUNED_SEMANTIC_WEIGHT = 0.1
