"""Ends a game for two early, when the values in both bots' notes agree on its result."""

from typing import Self

from arena.engine.conditions import Conditions, DrawRule, ResignRule
from arena.engine.driver import Game
from arena.games.contract import AdaptedRules
from arena.games.notation import NO_OPENING, Opening


class AdjudicatedGame(Game):
    """Each rule needs the word of both seats, so a bot that lies can only make a game go on."""

    values: dict[int, float]
    """By the index of a move, its maker's estimate. Add it before that move is played."""
    _resign: ResignRule | None
    _draw: DrawRule | None
    _winning: list[int]
    """This and the next two count, by seat, the latest moves in a row with such a value."""
    _losing: list[int]
    _level: list[int]

    @classmethod
    def judged_by(cls, conditions: Conditions, key: bytes, opening: Opening = NO_OPENING) -> Self:
        game = cls.under(conditions, key, opening=opening)
        game.values, game._resign, game._draw = {}, conditions.resign, conditions.draw
        game._winning, game._losing, game._level = [0, 0], [0, 0], [0, 0]
        return game

    def play(self, index: int) -> None:
        seat, value = self.seat, self.values.get(len(self.moves))
        assert seat is not None
        super().play(index)
        if self.seat is None:
            return
        if self._resign and self._is_lost(self._resign, seat, value):
            self.stop("adjudication", (1, 2) if seat else (2, 1))
        elif self._draw and self._is_drawn(self._draw, seat, value):
            self.stop("adjudication", (1, 1))

    def _is_lost(self, rule: ResignRule, seat: int, value: float | None) -> bool:
        """Whether the seat that has just moved loses. So the loser always has the last word."""
        _count(self._winning, seat, value is not None and value >= rule.score)
        _count(self._losing, seat, value is not None and value <= -rule.score)
        return min(self._losing[seat], self._winning[1 - seat]) >= rule.moves

    def _is_drawn(self, rule: DrawRule, seat: int, value: float | None) -> bool:
        rules = self._rules
        counters = rules.move_counters(self.state) if isinstance(rules, AdaptedRules) else None
        played, since_progress = counters or (len(self.moves) // 2, len(self.moves))
        if not since_progress:
            self._level = [0, 0]
        _count(self._level, seat, value is not None and abs(value) <= rule.score)
        return played >= rule.after and min(self._level) >= rule.moves


def _count(runs: list[int], seat: int, holds: bool) -> None:
    runs[seat] = runs[seat] + 1 if holds else 0
