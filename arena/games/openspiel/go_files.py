"""Go in its own files: reads books and writes games in SGF."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from sgfmill import boards, sgf, sgf_grammar

from arena.games.contract import Options, State
from arena.games.notation import BookEntry, BookError, Opening, Transcript, book_lines, quote
from arena.games.openspiel.boards import BOARDS
from arena.games.openspiel.game import load_game
from arena.games.openspiel.state import OpenSpielState
from arena.text import safe

Point = tuple[int, int]
"""A row and a column, from the lower left."""
Placing = tuple[str, Point | None]
"""A colour, "b" or "w", or "" for whichever is to move; and a point, or None for a pass."""

SUFFIXES = (".sgf",)
_COLUMNS = "abcdefghjklmnopqrst"
_MOVE = re.compile(r"(?:([bw])\s+)?(pass|[a-hj-t][1-9][0-9]?)(?![^\s,;])|[^\s,;]+")
_GAME = re.compile(rb"\(\s*;")


def read_book(text: str, suffix: str, options: Options) -> Iterator[BookEntry]:
    """Reads a collection of games in SGF, each its main line, or else some moves on each line."""
    size = int(options["board_size"])
    game = load_game("go", 2, tuple(sorted(options.items()))).native
    if suffix == ".sgf" or _GAME.search(text[:1000].encode()):
        start = game.new_initial_state()
        entries = _games(text.encode(), size, _stones(start, options), start.current_player())
    else:
        entries = ((number, _typed(line, number)) for number, line in book_lines(text))
    for number, moves in entries:
        opening = Opening("", tuple(_played(game.new_initial_state(), size, moves, number)))
        yield BookEntry(opening, opening)


def _typed(line: str, number: int) -> list[Placing]:
    moves = []
    for found in _MOVE.finditer(line.lower()):
        if not found[2]:
            raise BookError(number, f"{quote(found[0])} is no move, such as d4 or pass")
        moves.append((found[1] or "", _point(found[2])))
    return moves


def _point(vertex: str) -> Point | None:
    return None if vertex.lower() == "pass" else (int(vertex[1:]) - 1, _COLUMNS.index(vertex[0]))


def _games(
    data: bytes, size: int, handicap: set[Point], first: int
) -> Iterator[tuple[int, list[Placing]]]:
    """Gives each game's first line and its moves."""
    line, counted, end = 1, 0, 0
    while found := _GAME.search(data, end):
        line, counted = line + data.count(b"\n", counted, found.start()), found.start()
        _, end = sgf_grammar.tokenise(data, counted)
        try:
            tree = sgf_grammar.parse_sgf_game(data[counted:end])
            record = sgf.Sgf_game.from_coarse_game_tree(tree, override_encoding="UTF-8")
            if (own := record.get_size()) != size:
                raise BookError(
                    line,
                    f"this game's board is {own} wide, but the option board_size is {size}",
                    "set that option, or remove the game.",
                )
            moves = _main_line(record, handicap, first, line)
        except ValueError as error:
            cause = str(error) or "a point is off the board or misspelled"
            raise BookError(line, f"this game is not SGF ({cause})") from None
        yield line, moves


def _main_line(record: Any, handicap: set[Point], first: int, line: int) -> list[Placing]:
    black, white, moves, player = set[Point](), set[Point](), list[Placing](), None
    for node in record.main_sequence_iter():
        if node.has_setup_stones():
            if moves:
                raise BookError(line, "this game sets up stones after its first move")
            more_black, more_white, emptied = node.get_setup_stones()
            black = black - more_white - emptied | more_black
            white = white - more_black - emptied | more_white
        if node.has_property("PL") and not moves:
            player = node.get("PL")
        if (move := node.get_move())[0]:
            moves.append(move)
    player = moves[0][0] if moves else player or ("w" if black and not white else "bw"[first])
    stones = {"b": sorted(black - handicap), "w": sorted(white)}
    return [*_set_up(stones, "bw"[first], player), *moves]


def _set_up(stones: dict[str, list[Point]], first: str, player: str) -> list[Placing]:
    """Places stones by turns, as OpenSpiel takes no position. The side with fewer passes first."""
    second, extra = "bw".replace(first, ""), player != first
    rounds = max(len(stones[first]) - extra, len(stones[second]))
    turns = [first, second] * rounds + [first] * extra
    points = {
        colour: chain([None] * (turns.count(colour) - len(own)), own)
        for colour, own in stones.items()
    }
    return [(colour, next(points[colour])) for colour in turns]


def _played(state: Any, size: int, moves: Sequence[Placing], line: int) -> Iterator[str]:
    for colour, point in moves:
        if colour and colour != "bw"[state.current_player() % 2] and not state.is_terminal():
            yield state.action_to_string(size * size)  # as when handicap stones are given as moves
            state.apply_action(size * size)
        if state.is_terminal():
            break
        action = point[0] * size + point[1] if point else size * size
        if point and (max(point) >= size or action not in state.legal_actions()):
            raise BookError(line, f"{_COLUMNS[point[1]]}{point[0] + 1} is no legal move there")
        yield state.action_to_string(action)
        state.apply_action(action)
    if state.is_terminal():
        raise BookError.of_ended_game(line)


def _stones(state: Any, options: Options) -> set[Point]:
    """Finds Black's stones, which before the first move are the handicap."""
    rows = BOARDS["go"](str(state), options).rows[::-1]
    return {(y, x) for y, row in enumerate(rows) for x, stone in enumerate(row) if stone == "X"}


_MARGINS = {"resignation": "R", "adjudication": "", "timeout": "T"}


def write_game(game: Transcript, start: State, options: Options) -> str:
    """Writes one game of a collection."""
    assert isinstance(start, OpenSpielState)
    size, komi = int(options["board_size"]), float(options["komi"])
    record, board = sgf.Sgf_game(size), boards.Board(size)
    root, last = record.get_root(), record.get_root()
    if handicap := _stones(start.native, options):
        root.set("HA", len(handicap))
        root.set_setup_stones(handicap, ())
        board.apply_setup(handicap, (), ())
    for number, move in enumerate(game.moves):
        colour, point = move[0].lower(), _point(move[2:])
        last = record.extend_main_sequence()
        last.set_move(colour, point)
        if point:
            board.play(*point, colour)
        if number in game.comments:
            last.set("C", safe(game.comments[number]))
    if game.ending:
        last.add_comment_text(safe(game.ending))
    (black, white), lead = game.places, board.area_score() - komi - len(handicap)
    margin = f"{abs(lead):g}" if game.ended_by == "rules" else _MARGINS.get(game.ended_by, "F")
    result = "0" if black == white else f"{'B' if black < white else 'W'}+{margin}"
    facts = {"EV": game.event, "RO": game.round, "GN": str(game.id), "DT": game.date}
    facts |= {"PB": game.names[0], "PW": game.names[1], "RU": "Tromp-Taylor", "RE": result}
    for name, text in facts.items():
        root.set(name, safe(text))
    root.set("KM", komi)
    return str(record.serialise().decode())
