"""Bots as entries: writing a first one, checking it, submitting it, and its versions."""
