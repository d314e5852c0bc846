"""Training and scoring of the embedded tagger and parser."""
