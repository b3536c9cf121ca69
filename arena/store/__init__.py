"""The results folder: a SQLite database, and the bots' files beside it."""
