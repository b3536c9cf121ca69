"""A recorded game that can be played out again."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit
from arena.errors import ArenaError
from arena.games.contract import Action, Event, State


@dataclass(frozen=True)
class Step:
    """One move and what came of it."""

    seat: int
    action: Action
    events: Sequence[Event]
    state: State
    """After the move. It is the same object in every step, so read it before taking the next."""


@dataclass(frozen=True)
class Replay:
    """A recorded game. `bots`, `places`, `scores` and `seconds` go by seat."""

    id: int
    tournament: int
    conditions: Conditions
    bots: tuple[str, ...]
    places: tuple[int, ...]
    moves: tuple[int, ...]
    """Indexes into the legal actions."""
    forfeits: tuple[Forfeit, ...]
    deal_key: bytes
    """It decides each seat's seed, and the cards unless `given_deal` does."""
    scores: tuple[float, ...] | None = None
    seconds: tuple[float, ...] | None = None
    table_id: int = 0
    """As the bots were told it."""
    deal_number: int = 0
    seating: int = 0
    given_deal: tuple[str, ...] | None = None

    def for_authors_of(self, labels: Collection[str]) -> Self:
        """Keeps only the kind of other bots' faults, whose text holds their source and output."""
        forfeits = (
            f if self.bots[f.seat] in labels else replace(f, detail="") for f in self.forfeits
        )
        return replace(self, forfeits=tuple(forfeits))

    def deal(self) -> Sequence[str]:
        """The whole deck. Like all below, it raises ArenaError if the rules are not installed."""
        return self.given_deal or deals.shuffled(self.deal_key, self.conditions.rules().deck)

    def start(self) -> State:
        conditions = self.conditions
        return conditions.rules().start(self.deal(), conditions.players, conditions.options)

    def steps(self) -> Iterator[Step]:
        state = self.start()
        for number, index in enumerate(self.moves):
            if (seat := state.seat) is None or index >= len(legal := state.legal()):
                raise ArenaError(
                    f"Move {number} of game {self.id} does not fit the installed rules of "
                    f"{self.conditions.game}; use the release that it was played with."
                )
            yield Step(seat, legal[index], state.apply(legal[index]), state)
