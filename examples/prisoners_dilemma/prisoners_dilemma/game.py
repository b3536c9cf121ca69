"""The rulebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from arena.games import Action, Event, Luck, Option, Options, Outcome, Rules, State, View

WORDS = ("cooperate", "defect")
POINTS = {
    ("cooperate", "cooperate"): (3, 3),
    ("cooperate", "defect"): (0, 5),
    ("defect", "cooperate"): (5, 0),
    ("defect", "defect"): (1, 1),
}


@dataclass(frozen=True)
class Choice(Action):
    word: str

    def __str__(self) -> str:
        return self.word


@dataclass(frozen=True)
class Chose(Event):
    seat: int
    word: str

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} {self.word}s."


@dataclass(frozen=True)
class Record(View):
    scores: tuple[int, int]
    last: tuple[str, str] | None
    rounds_left: int
    seat_0_has_chosen: bool

    def describe(self, names: Sequence[str]) -> str:
        last = [f", and chose to {word}" for word in self.last] if self.last else ["", ""]
        seats = [f"{names[seat]} has {self.scores[seat]}{last[seat]}." for seat in (0, 1)]
        return "\n".join([*seats, f"Rounds left: {self.rounds_left}"])


class Rounds(State):
    def __init__(self, record: Record, waiting: str | None = None) -> None:
        self.scores, self.last, self.rounds_left = record.scores, record.last, record.rounds_left
        self.waiting = waiting
        self.seat = 1 if waiting else 0

    def legal(self) -> tuple[Action, ...]:
        return tuple(map(Choice, WORDS))

    def apply(self, action: Action) -> list[Event]:
        if self.waiting is None:
            self.waiting, self.seat = str(action), 1
            return [Chose(0, str(action))]  # arena holds it back while the choice is sealed
        self.last, self.waiting = (self.waiting, str(action)), None
        first, second = POINTS[self.last]
        self.scores = (self.scores[0] + first, self.scores[1] + second)
        self.rounds_left -= 1
        self.seat = 0 if self.rounds_left else None
        return [Chose(1, str(action))]

    def sealed(self) -> bool:
        return self.waiting is not None

    def encode_view(self, seat: int | None) -> bytes:
        return Record(self.scores, self.last, self.rounds_left, self.sealed()).encode()

    def outcome(self) -> Outcome:
        first, second = self.scores
        return Outcome((1 + (second > first), 1 + (first > second)), self.scores)


class PrisonersDilemma(Rules):
    name = "prisoners_dilemma"
    title = "The prisoner's dilemma"
    version = 1
    players = range(2, 3)
    options = {"rounds": Option(50, "How many rounds a game has.", minimum=1)}
    rated_by = "scores"

    def begin(self, luck: Luck, players: int, options: Options) -> State:
        return Rounds(Record((0, 0), None, int(options["rounds"]), seat_0_has_chosen=False))

    def forfeit_scores(self, state: State, seat: int) -> Sequence[float]:
        """Scores the rounds that are left as if that seat cooperated and the other defected."""
        assert isinstance(state, Rounds)
        return [state.scores[n] + (0 if n == seat else 5 * state.rounds_left) for n in (0, 1)]

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        assert isinstance(view, Record)
        return Rounds(view, rng.choice(WORDS) if view.seat_0_has_chosen else None)
