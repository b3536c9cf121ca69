"""A bot as files: reading a hand-in, building it, and keeping it in the file store."""
