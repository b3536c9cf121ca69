"""A recorded game that can be played out again."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Self

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit, Termination, begin, envelope_for
from arena.engine.notes import Counts, Note
from arena.errors import ArenaError, RulesError
from arena.games.contract import Action, AdaptedRules, Event, PlaceEvent, State
from arena.games.luck import Luck


def tell_event(event: Event, names: Sequence[str], forfeited: bool) -> str:
    """Words an event, but names no place once someone has `forfeited`: the rules do not know."""
    if forfeited and isinstance(event, PlaceEvent):
        return event._tell_without_place(names)
    return event.tell(names)


@dataclass(frozen=True)
class Step:
    """One move and what came of it."""

    seat: int
    action: Action
    events: Sequence[Event]
    released: Sequence[Event]
    """Those that the seats are told now. A sealed choice's wait for the last of its round."""
    state: State
    """After the move. It is the same object in every step, so read it before taking the next."""

    def seen_by(self, viewer: int | None) -> list[Event]:
        """Lists what a seat learns at this move, or with None all that happens."""
        if viewer is None:
            return list(self.events)
        return [seen for event in self.released if (seen := event.seen_by(viewer)) is not None]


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
    notes: tuple[Note, ...] = ()
    """In the order of the moves."""
    counts: tuple[Counts, ...] = ()
    """By seat, or empty if no seat counted anything."""
    public_notes: bool = False
    """Whether everyone may read its notes and counts."""
    termination: Termination | None = None
    position: str = ""
    """Where a book had it begin, if not at the usual start."""
    book_moves: int = 0
    """How many of its first moves came from a book."""

    @property
    def ended_by(self) -> str:
        """One of "rules", "forfeit" and the terminations."""
        forfeited = self.forfeits and len(self.bots) == 2
        return self.termination or ("forfeit" if forfeited else "rules")

    @property
    def resigned(self) -> int | None:
        """The seat that did, in place of the move after the last."""
        return self.places.index(max(self.places)) if self.termination == "resignation" else None

    def tell_termination(self, names: Sequence[str]) -> list[str]:
        """Words what ended the game early, unless that was a forfeit."""
        if self.resigned is not None:
            return [f"{names[self.resigned]} resigns."]
        if not self.termination:
            return []
        if len(set(self.places)) == 1:
            return ["It is adjudicated a draw, as both bots value it as level."]
        loser = names[self.places.index(max(self.places))]
        return [f"It is adjudicated, as both bots value it as lost for {loser}."]

    def tell_ending(self, last: State) -> list[str]:
        """Words the rule that has ended the game in that state, where no event does."""
        rules = self.conditions.rules()
        return rules.tell_ending(last) if isinstance(rules, AdaptedRules) else []

    def for_authors_of(self, labels: Collection[str]) -> Self:
        """Leaves out what is other bots' own: their notes, counts and the text of their faults."""
        forfeits = (
            f if self.bots[f.seat] in labels else replace(f, detail="") for f in self.forfeits
        )
        shown = [self.public_notes or label in labels for label in self.bots]
        counts = tuple(each if shown[seat] else {} for seat, each in enumerate(self.counts))
        return replace(
            self,
            forfeits=tuple(forfeits),
            notes=tuple(note for note in self.notes if shown[note.seat]),
            counts=counts if any(counts) else (),
        )

    def deal(self) -> Sequence[str]:
        """The whole deck. Like all below, it raises ArenaError if the rules are not installed."""
        return self.given_deal or deals.shuffled(self.deal_key, self.conditions.rules().deck)

    def start(self) -> State:
        conditions, luck = self.conditions, Luck(self.deal_key, self.deal())
        with self._blaming_the_rules("as it begins"):
            return begin(
                conditions.rules(), luck, conditions.players, conditions.options, self.position
            )

    def steps(self) -> Iterator[Step]:
        state = self.start()
        envelope = envelope_for(state)
        for number, index in enumerate(self.moves):
            with self._blaming_the_rules(f"at move {number}"):
                if (seat := state.seat) is None or index >= len(legal := state.legal()):
                    raise ArenaError(
                        f"Move {number} of game {self.id} does not fit the installed rules "
                        f"of {self.conditions.game}",
                        hint="use the release that it was played with.",
                    )
                events = state.apply(legal[index])
                released = envelope.release(events) if envelope else events
            yield Step(seat, legal[index], events, released, state)

    def tell(self, number: int, step: Step, viewer: int | None, names: Sequence[str]) -> list[str]:
        """Words a move as that seat learnt of it, or with None as it was."""
        rules, sentences = self.conditions.rules(), []
        if isinstance(rules, AdaptedRules):
            sentences = rules.tell_openly(step.state, step.events, names)
        forfeited = any(forfeit.move <= number for forfeit in self.forfeits)
        sentences = sentences or [tell_event(e, names, forfeited) for e in step.seen_by(viewer)]
        if not sentences and viewer in (None, step.seat):
            sentences = [f"{names[step.seat]} chooses {step.action}."]
        if number < self.book_moves:
            return ["This move is from the book.", *sentences]
        if number < self.book_moves + self.conditions.opening_moves:
            return ["The referee makes this move at random.", *sentences]
        return sentences

    @contextmanager
    def _blaming_the_rules(self, when: str) -> Iterator[None]:
        try:
            yield
        except ArenaError:
            raise
        except Exception as error:
            raise RulesError(f"The rules of {self.conditions.game} fail {when}.") from error
