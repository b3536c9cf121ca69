"""A tournament harness for game-playing bots."""

__version__ = "1.0.0"
