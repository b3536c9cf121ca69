"""Matches that are scheduled, but never played."""

from dataclasses import replace

from arena.engine.conditions import Conditions
from arena.engine.registry import find_rules
from arena.referee.match import Match
from arena.runtime.entrant import Entrant
from arena.runtime.program import Manifest, Program

COBWEB = Conditions.of(find_rules("cobweb"), 2)


def bot(label, **manifest):
    return Entrant(label, Program(Manifest(**manifest or {"script": "bot.py"}), label, "", None))


def match(table, deals=range(10), entrants=None, **changes):
    """Without entrants, it shares no block."""
    key = str(table).encode()
    made = Match(COBWEB, entrants or (), key, deals, None, table=table, alone=not entrants)
    return replace(made, **changes)
