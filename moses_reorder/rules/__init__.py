"""Rule files, compiled to ordered regex passes over the bracketed string."""
