"""Raw short messages to clean text, by a small monotone translation system."""
