"""A picture of a position, which the pages draw and the terminal prints."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

Shape = Literal[
    "disc", "crowned", "cross", "ring", "block", "king", "queen", "rook", "bishop", "knight", "pawn"
]
Grid = Literal["squares", "chequered", "holes", "points", "hexagons"]
Colour = Literal["black", "white", "red", "yellow", "blue", "green"]

Cell = tuple[int, int]
"""A row from the top and a column from the left, both from 0."""


@dataclass(frozen=True)
class Piece:
    """What stands in a cell."""

    seat: int | None
    """Whose it is. Nobody's is grey."""
    shape: Shape = "disc"
    text: str = ""
    """Up to three characters to write on it."""

    def __post_init__(self) -> None:
        _require_one_of(Shape, self.shape, "A piece's shape")


@dataclass(frozen=True)
class Board:
    """A grid with a piece in some of its cells."""

    rows: Sequence[Sequence[str]]
    """From the top. Each is a string with a character for each cell, or a list of short strings."""
    pieces: Mapping[str, Piece]
    """What those stand for. Any other is an empty cell."""
    grid: Grid = "squares"
    _: KW_ONLY
    column_labels: Sequence[str] = ()
    """From the left. By default a, b, c and so on."""
    row_labels: Sequence[str] = ()
    """From the top. By default they count down to 1."""
    colours: Sequence[Colour] = get_args(Colour)
    """By seat. Each has a marking of its own, for those who cannot tell colours apart."""
    bottom: int | None = None
    """The seat that sits below the last row. The board is turned round for the other."""
    edges: tuple[int, int] | None = None
    """The seat that owns the top and bottom edges, and the one that owns the sides."""
    caption: str = ""
    """What else a player needs to know, such as the score."""

    def __post_init__(self) -> None:
        height, width = len(self.rows), len(self.rows[0]) if self.rows else 0
        if not width or any(len(row) != width for row in self.rows):
            raise ValueError("A board needs rows that are equally long, and not empty")
        if not all(
            isinstance(c, str) for row in self.rows if not isinstance(row, str) for c in row
        ):
            raise ValueError('A board\'s cells must be text, such as "X", or "." for an empty one')
        columns = self.column_labels or map(_letters, range(width))
        object.__setattr__(self, "column_labels", list(map(str, columns)))
        object.__setattr__(
            self, "row_labels", list(map(str, self.row_labels or range(height, 0, -1)))
        )
        if (len(self.column_labels), len(self.row_labels)) != (width, height):
            raise ValueError(f"This board needs {width} column labels and {height} row labels")
        _require_one_of(Grid, self.grid, "A board's grid")
        for colour in self.colours:
            _require_one_of(Colour, colour, "A colour")
        for piece in self.pieces.values():
            if piece.seat is not None and piece.seat not in range(len(self.colours)):
                raise ValueError(f"This board has no colour for seat {piece.seat}")


@dataclass(frozen=True)
class Hand:
    """What lies before one seat in a game of betting or bidding."""

    held: tuple[str | None, ...]
    """Its cards or dice, with None for each that the viewer cannot see."""
    stake: int | None
    said: str
    """Its latest bet or bid."""


@dataclass(frozen=True)
class Hands:
    """A picture of a game of betting or bidding."""

    kind: Literal["cards", "dice"]
    seats: tuple[Hand, ...]
    shared: tuple[str | None, ...] = ()
    """The cards in the middle, with None for one that is yet to come."""
    pot: int | None = None
    caption: str = ""


def _letters(number: int) -> str:
    """Names a column as spreadsheets do."""
    more, last = divmod(number, 26)
    return (_letters(more - 1) if more else "") + chr(ord("a") + last)


def _require_one_of(choices: object, value: str, what: str) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{what} is one of {', '.join(get_args(choices))}, not {value!r}")
