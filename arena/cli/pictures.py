"""Prints a game's picture as text."""

from collections.abc import Sequence

from arena.engine.showing import Picture, sides_of
from arena.games.board import Board, Hands
from arena.games.contract import Rules


def with_sides(rules: Rules, names: Sequence[str]) -> list[str]:
    """Adds each seat's side to its name, in a game that names them."""
    sides = sides_of(rules, len(names))
    return [f"{name} ({sides[seat]})" if sides else name for seat, name in enumerate(names)]


def as_text(
    picture: Picture, names: Sequence[str], viewer: int | None, before: Picture | None = None
) -> str:
    """Faces a board to the viewer, and brackets the cells that differ from those `before`."""
    if isinstance(picture, Hands):
        lines = _hands(picture, names)
    else:
        earlier = before if isinstance(before, Board) else picture
        lines = [*_grid(picture, earlier, viewer), "", *_legend(picture, names)]
    return "\n".join(line.rstrip() for line in [*lines, picture.caption]).rstrip()


def _grid(board: Board, before: Board, viewer: int | None) -> list[str]:
    order = -1 if None not in (viewer, board.bottom) and viewer != board.bottom else 1
    width = max(len(text) for row in (*board.rows, board.column_labels) for text in row)
    width += board.grid == "hexagons" and not width % 2  # so that a row can move by half a cell
    margin = max(map(len, board.row_labels))
    if (len(before.rows), len(before.rows[0])) != (len(board.rows), len(board.rows[0])):
        before = board
    lines, indent = [], ""
    rows = list(zip(board.row_labels, board.rows, before.rows, strict=True))[::order]
    for number, (label, row, earlier) in enumerate(rows):
        cells = []
        for now, then in list(zip(row, earlier, strict=True))[::order]:
            text = (now if now in board.pieces else ".").rjust(width)
            cells.append(f" {text} " if now == then else f"[{text}]")
        indent = " " * (number * (width + 3) // 2) if board.grid == "hexagons" else ""
        lines.append(f"{indent}{label:>{margin}} {_gap(board).join(cells)}")
    labels = _gap(board).join(f" {label:>{width}} " for label in board.column_labels[::order])
    return [*lines, f"{indent}{' ' * margin} {labels}"]


def _gap(board: Board) -> str:
    return " " if board.grid == "hexagons" else ""


def _legend(board: Board, names: Sequence[str]) -> list[str]:
    lines = []
    for seat, name in enumerate(names):
        if own := [symbol for symbol, piece in board.pieces.items() if piece.seat == seat]:
            edges = ("top and bottom", "left and right")
            joins = (
                f", {edges[board.edges.index(seat)]}" if board.edges and seat in board.edges else ""
            )
            lines.append(f"{' '.join(own)}: {name}{joins}")
    return lines


def _hands(hands: Hands, names: Sequence[str]) -> list[str]:
    width = max(map(len, names))
    lines = [
        f"{name:{width}}  {_held(hand.held)}"
        + ("" if hand.stake is None else f"  staked {hand.stake}")
        + f"  {hand.said}"
        for name, hand in zip(names, hands.seats, strict=True)
    ]
    lines += [f"Shared card: {_held(hands.shared)}"] if hands.shared else []
    return lines + ([] if hands.pot is None else [f"Pot: {hands.pot}"])


def _held(items: Sequence[str | None]) -> str:
    return " ".join(f"[{item or '?'}]" for item in items)
