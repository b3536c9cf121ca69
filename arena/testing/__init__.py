"""The checks that every game must pass, for those who add one. They need no test framework."""

from arena.testing.playthrough import Playthrough
from arena.testing.suite import check_rules

__all__ = ["Playthrough", "check_rules"]
