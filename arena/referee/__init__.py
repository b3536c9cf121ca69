"""Plays one match between bot processes."""
