"""The rulebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from arena import games
from arena.games import Action, Event, Luck, Options, Outcome, Piece, Rules, State, View

COLUMNS, ROWS, DISCS = 7, 6, "XO"


@dataclass(frozen=True)
class Drop(Action):
    column: int

    def __str__(self) -> str:
        return f"drop {self.column}"


@dataclass(frozen=True)
class Dropped(Event):
    seat: int
    column: int

    def tell(self, names: Sequence[str]) -> str:
        return f"{names[self.seat]} drops an {DISCS[self.seat]} into column {self.column}."


@dataclass(frozen=True)
class Board(View):
    columns: tuple[str, ...]
    """Each column's discs, from the bottom up."""

    def describe(self, names: Sequence[str]) -> str:
        rows = [" ".join(c.ljust(ROWS, ".")[row] for c in self.columns) for row in range(ROWS)]
        numbers = " ".join(map(str, range(COLUMNS)))
        return "\n".join([f"X is {names[0]}, O is {names[1]}.", *reversed(rows), numbers])

    def wins(self, seat: int, column: int) -> bool:
        """Whether that seat's disc, dropped into the column, would make four in a line."""
        row = len(self.columns[column])
        for right, up in (1, 0), (0, 1), (1, 1), (1, -1):
            line = [self.disc(column + n * right, row + n * up) for n in range(-3, 4)]
            line[3] = DISCS[seat]
            if DISCS[seat] * 4 in "".join(line):
                return True
        return False

    def disc(self, column: int, row: int) -> str:
        filled = 0 <= column < COLUMNS and 0 <= row < len(self.columns[column])
        return self.columns[column][row] if filled else "."


class Position(State):
    def __init__(self, board: Board) -> None:
        self.board = board
        self.seat = sum(map(len, board.columns)) % 2
        self.places = (1, 1)

    def legal(self) -> tuple[Action, ...]:
        return tuple(Drop(n) for n, discs in enumerate(self.board.columns) if len(discs) < ROWS)

    def apply(self, action: Action) -> list[Event]:
        assert isinstance(action, Drop) and self.seat is not None
        seat, columns = self.seat, list(self.board.columns)
        if won := self.board.wins(seat, action.column):
            self.places = (1, 2) if seat == 0 else (2, 1)
        columns[action.column] += DISCS[seat]
        self.board = Board(tuple(columns))
        self.seat = None if won or not self.legal() else 1 - seat
        return [Dropped(seat, action.column)]

    def encode_view(self, seat: int | None) -> bytes:
        return self.board.encode()

    def outcome(self) -> Outcome:
        return Outcome(self.places)


class ConnectFour(Rules):
    name = "connect_four"
    title = "Connect Four"
    version = 1
    players = range(2, 3)
    opening_moves = 4  # or two bots without randomness would play the same two games for ever
    seat_names = ("Red", "Yellow")

    def begin(self, luck: Luck, players: int, options: Options) -> State:
        return Position(Board(("",) * COLUMNS))

    def draw_board(self, view: View, options: Options) -> games.Board:
        assert isinstance(view, Board)
        rows = [[view.disc(column, row) for column in range(COLUMNS)] for row in range(ROWS)]
        return games.Board(
            rows[::-1],
            {"X": Piece(seat=0), "O": Piece(seat=1)},
            grid="holes",
            column_labels="0123456",
            row_labels=[""] * ROWS,
            colours=("red", "yellow"),
        )

    def sample_state(
        self, view: View, events: Sequence[Event], options: Options, rng: Random
    ) -> State:
        assert isinstance(view, Board)
        return Position(view)
