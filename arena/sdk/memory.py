"""What a bot's process keeps between messages: per kind of game, per table and per game."""

from functools import cache, lru_cache
from random import Random
from types import MappingProxyType

from arena.games.contract import Action, Event, Options
from arena.games.registry import find_rules
from arena.v1 import bot_pb2


class Decoder:
    """Decodes each of a game's actions and events once, as the same few keep coming."""

    def __init__(self, game: str) -> None:
        self.rules = find_rules(game)
        self.event = lru_cache(maxsize=1 << 13)(self.rules.decode_event)
        self.legal = lru_cache(maxsize=1 << 12)(self._legal)
        self._action = lru_cache(maxsize=1 << 12)(self.rules.decode_action)

    def _legal(self, *encoded: bytes) -> tuple[tuple[Action, ...], dict[int, int]]:
        """The actions, and each one's index by identity, which is quicker than comparing them."""
        actions = tuple(map(self._action, encoded))
        return actions, {id(action): index for index, action in enumerate(actions)}


decoder = cache(Decoder)


class TableMemory:
    """The conditions at a table."""

    def __init__(self, message: bot_pb2.Table) -> None:
        decode = decoder(message.game)
        self.rules = decode.rules
        self.decode_event = decode.event
        self.decode_legal = decode.legal
        self.id = message.id
        self.players = message.players
        self.move_time = message.move_time_ms / 1000
        self.options: Options = MappingProxyType(
            {
                name: getattr(value, value.WhichOneof("value") or "flag")
                for name, value in sorted(message.options.items())
            }
        )


class SeatMemory:
    """What one seat has been told in one game."""

    __slots__ = ("_decoded", "events", "rng", "table")

    def __init__(self, table: TableMemory, seed: int) -> None:
        self.table = table
        self.rng = Random(seed)
        self.events: list[bytes] = []
        self._decoded: list[Event] = []

    def history(self, count: int) -> tuple[Event, ...]:
        """The first so many events."""
        self._decoded += map(self.table.decode_event, self.events[len(self._decoded) : count])
        return tuple(self._decoded[:count])
