"""Writes the referee's messages as the lines that a bot reads."""

from functools import cache, lru_cache

from arena.engine.registry import find_rules
from arena.protocols.words import field_names, phrase, words
from arena.sdk.memory import TableMemory
from arena.v1 import bot_pb2

HELLO = "hello 1\n"
_LARGEST_INT = 2**31 - 1  # a seed and a table's id must fit the plain int of any language


class LineWriter:
    """Writes the lines of one kind of game. Each method gives whole lines, with their ends."""

    def __init__(self, game: str) -> None:
        self._rules = rules = find_rules(game)
        remembering = lru_cache(maxsize=1 << 13)  # the same few events and actions keep coming
        self._event = remembering(lambda data: f"event {words(rules.decode_event(data))}\n")
        self._legal = remembering(lambda data: f"legal {phrase(str(rules.decode_action(data)))}\n")

    def start(self, table: bot_pb2.Table, turn: bot_pb2.Turn) -> str:
        """Begins a game, before its first turn."""
        seed, table_id = turn.seed & _LARGEST_INT, table.id & _LARGEST_INT
        memory = TableMemory(table)
        lines = [_line("start", table.game, table.players, turn.seat, seed, table_id)]
        lines += [_line("option", *option) for option in memory.options.items()]
        lines += [_line("param", *param) for param in memory.params]
        return "".join(lines)

    def turn(self, table: bot_pb2.Table, turn: bot_pb2.Turn) -> str:
        legal = "".join(map(self._legal, turn.legal[:]))
        return f"{self._seen(turn)}{legal}go {table.move_time_ms + turn.bank_ms}\n"

    def end(self, ending: bot_pb2.Ending) -> str:
        lines = [self._seen(ending), *[_line("forfeited", seat) for seat in ending.forfeited]]
        lines += [_line("scores", *ending.scores)] if ending.scores else []
        return "".join([*lines, _line("end", *ending.places)])

    def spellings(self, turn: bot_pb2.Turn) -> list[str]:
        """Gives the legal moves as their lines spell them."""
        return [self._legal(data)[len("legal ") : -1] for data in turn.legal[:]]

    def _seen(self, moment: bot_pb2.Turn | bot_pb2.Ending) -> str:
        view = self._rules.decode_view(moment.view)
        shown = [f"view {name} {words(getattr(view, name))}\n" for name in field_names(type(view))]
        # A slice copies a repeated field at once; iterating over one is several times slower.
        return "".join([*map(self._event, moment.events[:]), *shown])


@cache
def writer_for(game: str) -> LineWriter:
    return LineWriter(game)


def _line(*values: object) -> str:
    return " ".join(map(words, values)) + "\n"
