"""Turns what a seat is sent into arrays, and an action's number back into a move."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.engine.registry import overrides
from arena.errors import ArenaError, RulesError
from arena.games.contract import Action, Event, Options, Rules, View

Observation = dict[str, NDArray[Any]]


class Encoding:
    """One game's features and numbered actions, at one table size and under one set of options."""

    def __init__(self, rules: Rules, players: int, options: Options) -> None:
        lacking = [m for m in ("all_actions", "features") if not overrides(rules, Rules, m)]
        if lacking:
            raise ArenaError(
                f"{rules.name} cannot be used with arena.rl, as its rules lack "
                f"{' and '.join(lacking)}",
                hint="docs/learning.md shows its author what to add.",
            )
        self._rules = rules
        self._actions = tuple(rules.all_actions(players, options))
        self._numbers = {action: number for number, action in enumerate(self._actions)}
        self._size: int | None = None

    def observe(
        self, view: View, events: Sequence[Event], seat: int, legal: Sequence[Action]
    ) -> Observation:
        """Gives the features, and a mask with 1 for each legal action."""
        mask = np.zeros(len(self._actions), np.int8)
        mask[self._numbers_of(legal)] = 1
        return {"observation": self._features(view, events, seat), "action_mask": mask}

    def index(self, number: Any, legal: Sequence[Action]) -> int:
        """Finds the action with that number among the legal ones."""
        numbers = self._numbers_of(legal)
        try:
            return numbers.index(operator.index(number))
        except (TypeError, ValueError):
            choices = ", ".join(f"{each} ({self._actions[each]})" for each in numbers)
            raise ArenaError(
                f"The action {number} is not legal now",
                hint=f"give a whole number whose place in the action_mask holds 1: {choices}.",
            ) from None

    def _features(self, view: View, events: Sequence[Event], seat: int) -> NDArray[np.float32]:
        name = self._rules.name
        features = np.array(self._rules.features(view, events, seat), np.float32)
        self._size = self._size or features.size
        if features.shape != (self._size,):
            raise RulesError(
                f"The features of {name} have the shape {features.shape}, and not ({self._size},)",
                hint="make them one flat list that is always as long.",
            )
        if not (within := (features >= 0) & (features <= 1)).all():
            first = within.argmin()
            raise RulesError(
                f"Feature {first} of {name} is {features[first]:g}",
                hint="scale it to lie from 0 to 1.",
            )
        return features

    def _numbers_of(self, legal: Sequence[Action]) -> list[int]:
        try:
            return [self._numbers[action] for action in legal]
        except KeyError as error:
            raise RulesError(
                f"'{error.args[0]}' is legal in {self._rules.name}, but all_actions does "
                "not list it",
                hint="add it there.",
            ) from None
