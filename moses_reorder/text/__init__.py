"""Tokenizing, casing and cleaning, as Moses's scripts do them, on sacremoses."""
