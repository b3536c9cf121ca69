"""One of OpenSpiel's games in progress."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from arena.games.contract import Action, Event, Outcome, State
from arena.games.luck import Luck
from arena.games.openspiel.game import LoadedGame
from arena.games.openspiel.messages import Drawn, Move, Moved, Observation, SetUpObservation


@dataclass
class Chance:
    """Labels each draw so that the seatings of a deal get the same luck, however they play.

    Dice are labelled by the turn and their place in it, so a long turn shifts no later one. Cards
    come after any number of bets, so they are labelled by how many are left to draw from.
    """

    luck: Luck
    by_turn: bool
    turn: int = 0
    mover: int | None = None
    draws: dict[int, int] = field(default_factory=dict)
    """How many each turn, or each size of pack, has had. So no label comes twice."""

    def note_move(self, seat: int) -> None:
        """Counts a new turn if another seat made the last move."""
        self.turn += seat != self.mover
        self.mover = seat

    def draw(self, outcomes: Sequence[tuple[int, float]]) -> int:
        """Picks one of a chance node's actions, each given with its probability."""
        if len(outcomes) == 1:  # no luck, so the game may still count as one without any
            return outcomes[0][0]
        stream = self.turn if self.by_turn else len(outcomes)
        count = self.draws[stream] = self.draws.get(stream, 0) + 1
        return outcomes[self.luck.pick([weight for _, weight in outcomes], stream, count)][0]

    def copy(self) -> Self:
        return replace(self, draws=dict(self.draws))


class OpenSpielState(State):
    """Steps a pyspiel.State from one seat's turn to the next, through any chance between."""

    native: Any
    """The pyspiel.State. To change it directly, clone it first."""

    def __init__(
        self,
        game: LoadedGame,
        luck: Luck,
        first_draws: Sequence[int] = (),
        rest: Sequence[int] = (),
        position: str = "",
    ) -> None:
        """Begins a game, or takes one up after those of OpenSpiel's actions."""
        begin = game.native.new_initial_state
        self.native = begin(position) if position else begin()
        self._position = position
        self._game = game
        self._chance = Chance(luck, by_turn=game.open)
        self._sealed = False
        self._before_move: Callable[[int], None] | None = None
        """Tells an attached scoresheet of an action."""
        self._legal: tuple[Move, ...] = ()
        for action in (*first_draws, *rest):
            self.native.apply_action(action)
        drawn = [event.id for event in self._advance()]
        self._first_draws = (*first_draws, *drawn) if game.open else ()

    def legal(self) -> tuple[Move, ...]:
        if self.seat is None:
            return ()
        if not self._legal:
            self._legal = self._spell(self.native.legal_actions())
        return self._legal

    def apply(self, action: Action) -> Sequence[Event]:
        assert isinstance(action, Move) and self.seat is not None
        moved = Moved(self.seat, action.id, action.text, self._game.open)
        self._chance.note_move(self.seat)
        if self._before_move:
            self._before_move(action.id)
        before = self._rounds()
        self.native.apply_action(action.id)
        self._sealed = self._game.simultaneous and self._rounds() == before
        return [moved, *self._advance()]

    def sealed(self) -> bool:
        return self._sealed

    def encode_view(self, seat: int | None) -> bytes:
        if seat is None:
            text = str(self.native)
        elif self._game.has_information_state and not self._game.open:
            text = self.native.information_state_string(seat)
        else:
            text = self.native.observation_string(seat)
        if self._position:
            return SetUpObservation(text, self.native.num_players(), (), self._position).encode()
        return Observation(text, self.native.num_players(), self._first_draws).encode()

    def outcome(self) -> Outcome:
        scores = tuple(score + 0.0 for score in self.native.returns())  # no -0.0
        return Outcome(tuple(1 + sum(other > own for other in scores) for own in scores), scores)

    def copy(self) -> Self:
        twin = copy(self)
        twin.native, twin._chance = self.native.clone(), self._chance.copy()
        twin._before_move = None
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def _advance(self) -> list[Drawn]:
        """Lets chance move until a seat is to, or the game is over."""
        native, events = self.native, []
        while native.is_chance_node():
            action = self._chance.draw(native.chance_outcomes())
            events.append(
                Drawn(action, _one_line(native.action_to_string(action)), self._game.open)
            )
            native.apply_action(action)
        self.seat = None if native.is_terminal() else native.current_player()
        self._legal = ()
        return events

    def _rounds(self) -> int:
        """Counts the steps of the game within a converted one, which wait for the last choice."""
        return self.native.simultaneous_game_state().move_number() if self._game.simultaneous else 0

    def _spell(self, actions: Sequence[int]) -> tuple[Move, ...]:
        texts = [_one_line(self.native.action_to_string(self.seat, each)) for each in actions]
        counts = Counter(texts)
        return tuple(
            _move(action, text if text and counts[text] == 1 else f"{text} #{action}".lstrip())
            for action, text in zip(actions, texts, strict=True)
        )


class LazyMoves(Sequence[Move]):
    """The legal moves, each spelled when it is read. No two may have the same spelling."""

    def __init__(self, state: OpenSpielState) -> None:
        self._state = state
        self._actions: list[int] = state.native.legal_actions()

    def __len__(self) -> int:
        return len(self._actions)

    def __iter__(self) -> Iterator[Move]:
        return iter(self._state.legal())

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._state.legal()[index]
        action, state = self._actions[index], self._state
        return _move(action, state.native.action_to_string(state.seat, action))


def _one_line(text: str) -> str:
    return " ".join(text.split())


_move = lru_cache(maxsize=1 << 12)(Move)  # the engine is quicker with actions that it has met
