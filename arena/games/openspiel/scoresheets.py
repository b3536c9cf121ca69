"""Chess in the notation of UCI, and Go in that of GTP."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from arena.games.contract import Event, Options
from arena.games.notation import Scoresheet
from arena.games.openspiel.boards import BOARDS
from arena.games.openspiel.fen import USUAL_START
from arena.games.openspiel.game import pyspiel
from arena.games.openspiel.messages import Moved
from arena.games.openspiel.state import OpenSpielState


class _NativeSheet(Scoresheet):
    """Follows the game on a pyspiel.State of its own, until it is attached to another."""

    _actions: ClassVar[dict[tuple[int, str], int]]
    """The action that a seat's move has last been, which saves spelling every legal one."""

    def __init__(self, native: Any, options: Options, decode: Callable[[bytes], Event]) -> None:
        self._native = native
        self._decode = decode
        self._attached = False
        self._found = -1, ""
        """The action that was last found in this position, and its spelling."""
        self.moves = []
        self._set_up(options)

    @abstractmethod
    def _set_up(self, options: Options) -> None: ...

    @abstractmethod
    def _spell(self, action: int) -> str: ...

    def __str__(self) -> str:
        return str(self._native)

    @property
    def side(self) -> str:
        return "BW"[self._native.current_player()]

    def follow(self, events: Sequence[bytes]) -> None:
        if not self._attached:
            for event in map(self._decode, events):
                assert isinstance(event, Moved)
                self._make(event.id)

    def attach(self, state: object) -> None:
        assert isinstance(state, OpenSpielState)
        for action in state.native.history()[len(self._native.history()) :]:
            self._make(action)
        self._native, self._attached, state._before_move = state.native, True, self._write

    def _make(self, action: int) -> None:
        self._write(action)
        self._native.apply_action(action)

    def _write(self, action: int) -> None:
        (found, spelling), self._found = self._found, (-1, "")
        self.moves.append(spelling if action == found else self._spell(action))

    def find(self, move: str) -> int | None:
        # Not by OpenSpiel's parser, which prints a complaint and then reads an unset move.
        seat, legal = self._native.current_player(), self._native.legal_actions()
        action = self._actions.get((seat, move))
        if action is not None and action in legal and self._spell(action) == move:
            self._found = action, move
            return int(legal.index(action))
        spellings = list(map(self._spell, legal))
        self._actions.update(zip([(seat, each) for each in spellings], legal, strict=True))
        return spellings.index(move) if move in spellings else None


class ChessSheet(_NativeSheet):
    _actions: ClassVar = {}

    def _set_up(self, options: Options) -> None:
        self._chess960 = bool(options["chess960"])
        self._to_move = pyspiel().chess.action_to_move
        self.settings = {"UCI_Chess960": str(self._chess960).lower()}
        self.start = "startpos" if str(self) == USUAL_START else f"fen {self}"

    def find(self, move: str) -> int | None:
        return super().find(move.lower())

    def _spell(self, action: int) -> str:
        board = self._native.board()
        return str(self._to_move(action, board).to_lan(self._chess960, board))


class GoSheet(_NativeSheet):
    _actions: ClassVar = {}

    def _set_up(self, options: Options) -> None:
        self.settings = {"boardsize": str(options["board_size"]), "komi": str(options["komi"])}
        board = BOARDS["go"](str(self), options)
        self.moves = [
            f"{'B' if stone == 'X' else 'W'} {column}{len(board.rows) - number}"
            for number, row in enumerate(board.rows)
            for column, stone in zip(board.column_labels, row, strict=True)
            if stone in board.pieces
        ]

    def find(self, move: str) -> int | None:
        return super().find(f"{self.side} {move}")

    def _spell(self, action: int) -> str:
        return str(self._native.action_to_string(action)).replace("PASS", "pass")


SCORESHEETS: dict[str, type[ChessSheet | GoSheet]] = {"chess": ChessSheet, "go": GoSheet}
