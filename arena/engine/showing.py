"""What people are shown of a game: its picture, the names of its sides and its rules page.

A game that was written before `draw_board` and `seat_names` may use those names for something
else. So whatever does not have their form counts as absent.
"""

import inspect
import logging
import re
from collections.abc import Sequence
from functools import cache

from arena.engine.registry import overrides
from arena.games.board import Board, Cell, Hands
from arena.games.contract import Action, AdaptedRules, Options, Rules, State, View
from arena.shipped import game_file

log = logging.getLogger(__name__)

Picture = Board | Hands


def picture_of(rules: Rules, state: State, seat: int | None, options: Options) -> Picture | None:
    """Draws what a seat sees, or with None everything. A drawing that fails gets a warning."""
    if isinstance(rules, AdaptedRules) and (hands := rules.draw_hands(state, seat)):
        return hands
    if not overrides(rules, Rules, "draw_board"):
        return None
    try:
        return board_of(rules, rules.decode_view(state.encode_view(seat)), options)
    except Exception as error:
        _warn_once(f"{rules.name} is shown as text, as its draw_board raised {error!r}.")
        return None


def board_of(rules: Rules, view: View, options: Options) -> Board | None:
    """Calls `draw_board`. Its error is raised only if its parameters are the contract's."""
    try:
        board = rules.draw_board(view, options)
    except Exception:
        if callable(method := rules.draw_board) and _parameters(method) == ["view", "options"]:
            raise
        return None
    return board if isinstance(board, Board) else None


def _parameters(method: object) -> list[str]:
    assert callable(method)
    return [name.lstrip("_") for name in inspect.signature(method).parameters]


@cache
def _warn_once(warning: str) -> None:
    log.warning("%s", warning)


def sides_of(rules: Rules, players: int) -> tuple[str, ...]:
    """Names each seat's side, or none if the game does not name them all."""
    names: object = rules.seat_names
    if not isinstance(names, tuple | list) or not all(isinstance(name, str) for name in names):
        return ()
    return tuple(names[:players]) if len(names) >= players else ()


def rules_text(rules: Rules) -> str | None:
    """Gives a game's rules page in Markdown, if it has one."""
    return rules.write_page() if isinstance(rules, AdaptedRules) else game_file(rules, "rules.md")


def cells_of(rules: Rules, state: State, action: Action, board: Board) -> list[Cell]:
    """Finds the cells to click for a legal move: one, or from and to. Other moves have none.

    Its spelling names them by the board's labels, as in "e2-e4", or a column of holes by its own.
    """
    if (
        isinstance(rules, AdaptedRules)
        and (own := rules.find_cells(state, action, board)) is not None
    ):
        return own
    rows, columns = list(board.row_labels), list(board.column_labels)
    if board.grid == "holes":
        named = [columns.index(w) for w in re.findall(r"\d+|[^\W\d]+", str(action)) if w in columns]
        free = [
            n for n, row in enumerate(board.rows) if named and row[named[-1]] not in board.pieces
        ]
        return [(free[-1], named[-1])] if free else []
    found = re.findall(f"({_any_of(columns)})({_any_of(rows)})", str(action))
    return (
        [(rows.index(row), columns.index(column)) for column, row in found]
        if found[2:] == []
        else []
    )


def _any_of(labels: Sequence[str]) -> str:
    return "|".join(map(re.escape, sorted(labels, key=len, reverse=True)))
