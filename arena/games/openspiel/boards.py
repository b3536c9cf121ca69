"""Reads the boards of OpenSpiel's games from their views, and finds the cells of their moves."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from arena.games.board import Board, Cell, Piece, Shape
from arena.games.contract import Options
from arena.games.openspiel.messages import Move

_STONES = {"X": Piece(0), "O": Piece(1)}
_CHESSMEN: dict[str, Shape] = {"k": "king", "q": "queen", "r": "rook", "b": "bishop"}
_CHESSMEN |= {"n": "knight", "p": "pawn"}
_CHESS_SET = {letter: Piece(0, shape) for letter, shape in _CHESSMEN.items()}
_CHESS_SET |= {letter.upper(): Piece(1, shape) for letter, shape in _CHESSMEN.items()}


def _chess(text: str, options: Options) -> Board:
    ranks = re.sub(r"\d", lambda gap: "." * int(gap[0]), text.split()[0]).split("/")
    return Board(ranks, _CHESS_SET, "chequered", bottom=1)


def _go(text: str, options: Options) -> Board:
    rows = re.findall(r"^ ?\d+ ([XO+]+)$", text, re.M)
    letters = "abcdefghjklmnopqrst"[: len(rows)]
    return Board(rows, _STONES, "points", column_labels=letters, caption=f"Komi {options['komi']}")


def _checkers(text: str, options: Options) -> Board:
    rows = _respelled(_labelled_rows(text), "o8+*", "wWbB")
    men = {"w": Piece(0), "W": Piece(0, "crowned"), "b": Piece(1), "B": Piece(1, "crowned")}
    return Board(rows, men, "chequered", colours=("white", "black"), bottom=0)


def _othello(text: str, options: Options) -> Board:
    rows = _respelled(re.findall(r"^\d (.*) \d$", text, re.M), "xo-", "XO.")
    black, white = (sum(row.count(disc) for row in rows) for disc in "XO")
    return Board(rows, _STONES, row_labels="12345678", caption=f"Black {black}, White {white}")


def _connect_four(text: str, options: Options) -> Board:
    rows = text.upper().split()
    return Board(
        rows,
        _STONES,
        "holes",
        column_labels=_numbers(0, len(rows[0])),
        row_labels=[""] * len(rows),
        colours=("red", "yellow"),
    )


def _tic_tac_toe(text: str, options: Options) -> Board:
    marks = {"X": Piece(0, "cross"), "O": Piece(1, "ring")}
    return Board(text.upper().split(), marks, column_labels="012", row_labels="012")


def _hex(text: str, options: Options) -> Board:
    # With string_rep=explicit, a stone's letter also tells which edge it reaches.
    rows = _respelled(text.splitlines(), "xyzopq", "XXXOOO")
    return Board(rows, _STONES, "hexagons", row_labels=_numbers(1, len(rows)), edges=(0, 1))


def _breakthrough(text: str, options: Options) -> Board:
    # A label is one character, so the tenth row is ":", in moves too.
    *lines, letters = text.rstrip("\n").split("\n")
    return Board(
        [line[1:] for line in lines],
        {"b": Piece(0, "pawn"), "w": Piece(1, "pawn")},
        "chequered",
        column_labels=letters[1:],
        row_labels=[line[0] for line in lines],
        bottom=1,
    )


def _amazons(text: str, options: Options) -> Board:
    rows = text.split()
    pieces = {"X": Piece(0, "queen"), "O": Piece(1, "queen"), "#": Piece(None, "block")}
    labels = _numbers(1, len(rows))
    return Board(
        rows,
        pieces,
        "chequered",
        column_labels=labels,
        row_labels=labels,
        colours=("white", "black"),
        bottom=0,
    )


def _lines_of_action(text: str, options: Options) -> Board:
    return Board(_respelled(re.findall(r"^\d(.*)$", text, re.M), "xo", "XO"), _STONES, "chequered")


def _clobber(text: str, options: Options) -> Board:
    rows = _respelled(_labelled_rows(text), "xo", "XO")
    return Board(rows, {"O": Piece(0), "X": Piece(1)}, "chequered", colours=("white", "black"))


def _labelled_rows(text: str) -> list[str]:
    """Cuts off the labels by their width, since a king in checkers is the digit 8."""
    *lines, letters = text.splitlines()
    return [line[-len(letters.strip()) :] for line in lines]


def _respelled(rows: Sequence[str], old: str, new: str) -> list[str]:
    table = str.maketrans(old, new, " ")
    return [row.translate(table) for row in rows]


def _numbers(first: int, count: int) -> list[str]:
    return [str(first + n) for n in range(count)]


BOARDS: dict[str, Callable[[str, Options], Board]] = {
    "amazons": _amazons,
    "breakthrough": _breakthrough,
    "checkers": _checkers,
    "chess": _chess,
    "clobber": _clobber,
    "connect_four": _connect_four,
    "go": _go,
    "hex": _hex,
    "lines_of_action": _lines_of_action,
    "othello": _othello,
    "tic_tac_toe": _tic_tac_toe,
}


def cells_of(game: str, native: Any, move: Move, board: Board) -> list[Cell] | None:
    """Finds the cells of a move whose spelling does not name them by the board's labels."""
    width = len(board.rows[0])
    if game == "chess":
        from pyspiel import chess

        step = chess.action_to_move(move.id, native.board())
        long_form = step.to_lan(native.get_game().get_parameters()["chess960"], native.board())
        return [
            (8 - int(rank), ord(file) - ord("a")) for file, rank in (long_form[:2], long_form[2:4])
        ]
    if game in ("amazons", "hex", "tic_tac_toe"):
        return [divmod(move.id, width)] if move.id < len(board.rows) * width else []
    return None
