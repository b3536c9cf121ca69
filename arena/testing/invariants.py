"""What must hold throughout a game."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, is_dataclass
from hashlib import blake2b
from math import isclose, isfinite
from random import Random
from typing import Any

from arena.engine.conditions import Conditions
from arena.engine.driver import Envelope
from arena.engine.registry import find_rules, game_entry_points
from arena.engine.showing import board_of
from arena.games.contract import Action, Event, Options, Outcome, Rules, State, View
from arena.testing.playthrough import Playthrough, first_state, messages, play_at_random, require

Cards = Callable[[Any], Iterable[str]]

_CLOSE_LOOKS = 15
"""How many positions of a game get the slow checks: the cards, the views, a copy, a sample."""

_CURE = "let nothing but the luck, the options and the moves decide what happens."


class Inspector:
    """Checks one game's playthroughs. Each distinct action and event is checked once."""

    def __init__(self, rules: Rules, cards: Cards | None, rng: Random) -> None:
        self._rules = rules
        self._cards = cards
        self._rng = rng
        self._deck = sorted(rules.deck)
        self._checked: set[Action | Event] = set()
        self._boards: list[tuple[View, str]] = []

    def check(self, played: Playthrough) -> None:
        state = first_state(self._rules, played)
        envelope = Envelope(state)
        names = [f"seat {seat}" for seat in range(played.players)]
        seen: list[list[Event]] = [[] for _ in names]
        for number, (seat, action) in enumerate(played.moves):
            self._check_actions(state.legal())
            if number < played.players or self._rng.randrange(len(played.moves)) < _CLOSE_LOOKS:
                self._check_cards(state, f"after {number} moves")
                self._check_views(state, names, played.options)
                self._check_copy(state, action)
                self._check_sample(state, seat, seen[seat], played)
            for event in envelope.release(state.apply(action)):
                self._check_event(event, names)
                for viewer, events in enumerate(seen):
                    if (version := event.seen_by(viewer)) is not None:
                        self._check_event(version, names)
                        events.append(version)
        self._check_cards(state, "at the end")
        self._check_views(state, names, played.options)
        self._check_boards(played.options)
        _check_outcome(state.outcome(), played.players)

    def _check_cards(self, state: State, when: str) -> None:
        if self._cards is None:
            return
        cards = sorted(self._cards(self._rules.decode_view(state.encode_view(None))))
        if cards != self._deck:
            raise AssertionError(f"Cards are not conserved: {when} there are {' '.join(cards)}.")

    def _check_actions(self, legal: Sequence[Action]) -> None:
        require(isinstance(legal, tuple), "State.legal must return a tuple.")
        spellings = list(map(str, legal))
        if len(set(spellings)) < len(legal) or len(set(legal)) < len(legal):
            raise AssertionError(f"The legal actions are not distinct: {', '.join(spellings)}.")
        for action in legal:
            if action not in self._checked:
                _check_round_trip(action, self._rules.decode_action(action.encode()))
                self._checked.add(action)

    def _check_event(self, event: Event, names: Sequence[str]) -> None:
        if event not in self._checked:
            _check_round_trip(event, self._rules.decode_event(event.encode()))
            require(event.tell(names), f"{event!r} tells nothing.")
            self._checked.add(event)

    def _check_views(self, state: State, names: Sequence[str], options: Options) -> None:
        for seat in (None, *range(len(names))):
            view = self._rules.decode_view(state.encode_view(seat))
            _check_plain(view)
            require(view.describe(names), f"{view!r} describes nothing.")
            if board := board_of(self._rules, view, options):
                self._boards.append((view, repr(board)))

    def _check_boards(self, options: Options) -> None:
        """Draws the game's views again, now that anything that the rules remember has changed."""
        while self._boards:
            view, board = self._boards.pop()
            require(
                repr(board_of(self._rules, view, options)) == board,
                f"A board may leak: draw_board must use only its arguments, but drew {view!r} "
                "in two ways.",
            )

    def _check_copy(self, state: State, action: Action) -> None:
        before, twin = _snapshot(state), state.copy()
        require(_snapshot(twin) == before, "A copy differs from its state.")
        twin.apply(action)
        self._play_on(twin)
        require(_snapshot(state) == before, "Playing on in a copy changed the original state.")

    def _check_sample(
        self, state: State, seat: int, events: Sequence[Event], played: Playthrough
    ) -> None:
        if type(self._rules).sample_state is Rules.sample_state:
            return
        view = self._rules.decode_view(state.encode_view(seat))
        seed = self._rng.random()
        sample, again = (
            self._rules.sample_state(view, tuple(events), played.options, Random(seed))
            for _ in range(2)
        )
        require(
            (sample.seat, sample.legal()) == (seat, state.legal())
            and self._rules.decode_view(sample.encode_view(seat)) == view,
            f"A sampled state does not give back the view and the actions of seat {seat}: {view!r}",
        )
        require(sample.sealed() == state.sealed(), "A sampled state must be sealed if the game is.")
        require(_snapshot(sample) == _snapshot(again), "sample_state must use only its `rng`.")
        self._play_on(sample)
        self._check_cards(sample, "in a sampled state")

    def _play_on(self, state: State) -> None:
        for _ in range(10):
            if state.seat is not None:
                state.apply(self._rng.choice(state.legal()))


def _snapshot(state: State) -> object:
    return state.seat, state.legal(), state.encode_view(None)


def _check_round_trip(value: Action | Event, decoded: Action | Event) -> None:
    require(decoded == value, f"{value!r} is encoded and decoded to {decoded!r}.")
    _check_plain(value)


def _check_plain(value: object) -> None:
    """Caches hash these values, and the pages show them as JSON."""
    problem = f"{value!r} must be a frozen dataclass of numbers, text, None and tuples."
    if not is_dataclass(value) or isinstance(value, type):
        raise AssertionError(problem)
    try:
        hash(value)
        json.dumps(asdict(value))
    except TypeError as error:
        raise AssertionError(problem) from error


def _check_outcome(outcome: Outcome, players: int) -> None:
    places, scores = outcome.places, outcome.scores
    require(
        len(places) == players and (scores is None or len(scores) == players),
        f"{outcome} must have one entry for each of the {players} seats.",
    )
    require(
        all(place == 1 + sum(other < place for other in places) for place in places),
        f"The places {places} must count from 1, with tied seats sharing the better number.",
    )


def check_scores(rules: Rules, played: Playthrough) -> None:
    """Checks that every seat has a score, and that none would have got more by a forfeit."""
    state, forfeits = first_state(rules, played), []
    for seat, action in played.moves:
        scores = rules.forfeit_scores(state, seat)
        _require_all(scores, played.players, "forfeit_scores")
        forfeits.append((seat, scores[seat]))
        state.apply(action)
    final = state.outcome().scores or ()
    _require_all(final, played.players, "The outcome of a game that is rated by scores")
    for made, (seat, score) in enumerate(forfeits):
        require(
            score <= final[seat] or isclose(score, final[seat], abs_tol=1e-9),
            f"A forfeit pays: after {made} moves it would give seat {seat} a score of {score}, "
            f"and playing on gave {final[seat]}; give it the worst that it could still get.",
        )


def _require_all(scores: Sequence[float], players: int, source: str) -> None:
    require(
        len(scores) == players and all(map(isfinite, scores)),
        f"{source} must give a finite score to each of the {players} seats, not {scores}.",
    )


def check_replay(rules: Rules, played: Playthrough, seat: int) -> None:
    first, second = (list(messages(rules, played, seat)) for _ in range(2))
    require(
        first == second and len(first) == len(played.moves) + 1,
        f"The game is not deterministic, as a replay went differently; {_CURE}",
    )


def check_other_processes(rules: Rules) -> None:
    """Catches the order of a set of strings, which is fixed only within one process.

    Another process can find the game only if it is installed.
    """
    if rules.name not in game_entry_points() or type(find_rules(rules.name)) is not type(rules):
        return
    code = f"import {__name__} as d; print(d.fingerprint(d.find_rules({rules.name!r})))"
    for hash_seed in "123":
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
        there = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        require(
            there.split()[-1] == fingerprint(rules),
            "The game is not deterministic, as it goes differently in another process (does it "
            f"iterate over a set?); {_CURE}",
        )


def fingerprint(rules: Rules) -> str:
    """A hash of the messages of a few seeded games."""
    digest, rng = blake2b(), Random(0)
    for players in rules.players:
        for seat in range(players):
            played = play_at_random(rules, players, Conditions.of(rules, players).options, rng)
            digest.update(b"".join(messages(rules, played, seat)))
    return digest.hexdigest()
