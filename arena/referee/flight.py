"""One game of a match while it is played."""

from arena.engine import deals
from arena.engine.driver import FaultKind, Game
from arena.engine.records import GameRecord, pack_moves
from arena.games.contract import Outcome, Rules
from arena.referee.match import Match

_LONGEST_DETAIL = 4000

Place = tuple[int, int]
"""A deal's number and a seating."""


class Flight:
    """A game in flight. Its lists go by seat."""

    __slots__ = ("behind", "bots", "game", "place", "seconds", "turns")

    def __init__(self, match: Match, rules: Rules, place: Place) -> None:
        (deal, seating), players = place, match.conditions.players
        key = deals.deal_key(match.table_key, deal)
        self.place = place
        self.bots = deals.seating_order(key, players, seating)
        key = deals.fresh_key(key, seating) if match.fresh_deals else key
        self.game = Game(rules, players, match.conditions.options, key)
        self.turns = [0] * players
        self.seconds = [0.0] * players
        self.behind: set[int] = set()
        """The bots whose present process has not been shown this game."""

    def forfeit(self, kind: FaultKind, detail: str) -> None:
        if len(detail) > _LONGEST_DETAIL:
            detail = f"{detail[: _LONGEST_DETAIL // 2]}\n[...]\n{detail[-_LONGEST_DETAIL // 2 :]}"
        self.game.forfeit(kind, detail)

    def record(self, outcome: Outcome) -> GameRecord:
        return GameRecord(
            tuple(self.bots),
            outcome.places,
            outcome.scores,
            tuple(self.turns),
            tuple(self.seconds),
            pack_moves(self.game.moves),
            tuple(self.game.forfeits),
            self.game.key,
        )
