"""Chess in its own files: reads books in PGN and EPD, and writes games in PGN."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from sys import intern
from typing import Any

from arena.games.contract import Options, State
from arena.games.notation import BookEntry, BookError, Opening, Transcript, book_lines, quote
from arena.games.openspiel.fen import USUAL_START, read_fen
from arena.games.openspiel.game import load_game, pyspiel
from arena.games.openspiel.state import OpenSpielState
from arena.text import safe

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<result>1-0|0-1|1/2-1/2|½-½|\*)
      | (?P<skipped>[0-9]+\s*[.…]+|[.…,]+|\$[0-9]+|\{[^}]*\}|;.*|(?<![^\n])%.*|e\.p\.)
      | (?P<move>(?:[^\W\d]|0-0)[\w=+\#:-]*)
      | (?P<tag>\[\s*(?P<name>\w+)\s*"(?P<value>(?:[^"\\\n]|\\.)*|.*?)"\s*\])
      | (?P<remark>[0-9]+(?=\s)|[!?=+/±∓⩲⩱∞□\x1a-]+)
      | (?P<other>\S)
    )""",
    re.VERBOSE,
)
_FIRST_MOVE = "\n1. ", "\n1."
"""It begins a game, even if the one before has no result."""
_LIKE_PGN = re.compile(r"""^\s*(\[\s*\w+\s*"|\{)""", re.MULTILINE)
_EPD = re.compile(r"((?:[^\s;]+\s*){0,4})([0-9]+\s+[0-9]+)?(.*)")
_COUNTER = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+([0-9]+)")
_LOOSELY = str.maketrans("0", "O", "x:=+#-")
_MOST_NODES = 500_000
_UNCLOSED = {"{": "this comment has no }", "[": 'this tag is not of the form [Name "value"]'}


SUFFIXES = ".pgn", ".epd"


def read_book(text: str, suffix: str, options: Options) -> Iterator[BookEntry]:
    """Reads PGN, or else a position or some moves on each line."""
    player = _Player(options)
    if suffix == ".pgn" or _LIKE_PGN.search(text):
        yield from map(player.play, _games(text, 1))
        return
    for number, line in book_lines(text):
        if suffix in (".epd", ".fen") or line.split()[0].count("/") > 1:
            yield player.play(_Game(number, _fen_of(line), number))
        else:
            yield from map(player.play, _games(line, number))


@dataclass
class _Game:
    """One entry as it is written, with the numbers of its lines."""

    line: int
    fen: str = ""
    fen_line: int = 0
    moves: list[tuple[str, int]] = field(default_factory=list)


def _fen_of(epd: str) -> str:
    """Drops the opcodes, but for the two that hold the counters of a FEN."""
    found = _EPD.fullmatch(epd)
    assert found
    given = dict(_COUNTER.findall(found[3]))
    counters = found[2] or f"{given.get('hmvc', 0)} {given.get('fmvn', 1)}"
    return f"{found[1]} {counters}"


def _games(text: str, line: int) -> Iterator[_Game]:
    """Cuts PGN into games, each its main line."""
    game: _Game | None = None
    variations: list[int] = []
    counted, tags = 0, set[str]()
    for token in _TOKEN.finditer(text.rstrip()):
        kind = token.lastgroup or ""
        if kind in ("skipped", "remark"):
            continue
        word, start = token[kind], token.start(kind)
        line, counted = line + text.count("\n", counted, start), start
        if kind == "tag":
            if variations:
                break
            if game and (game.moves or token["name"] in tags):  # it lacks its result
                yield game
                game = None
            if not game:
                game, tags = _Game(line), set()
            tags.add(token["name"])
            if token["name"].upper() == "FEN":
                game.fen, game.fen_line = _fen_of(token["value"].strip()), line
        elif word == "(":
            variations.append(line)
        elif word == ")" and variations:
            variations.pop()
        elif kind == "other":
            raise BookError(line, _UNCLOSED.get(word, f"{quote(word)} is no part of a move"))
        elif variations:
            continue
        elif kind == "move":
            if game and game.moves and text.endswith(_FIRST_MOVE, 0, start):
                yield game
                game = None
            game = game or _Game(line)
            game.moves.append((word, line))
        elif game:
            yield game
            game = None
    if variations:
        raise BookError(variations[0], "this variation has no )")
    if game:
        yield game


class _Player:
    """Plays entries out. It finds moves itself, as OpenSpiel's parser prints its complaints."""

    def __init__(self, options: Options) -> None:
        self._game = load_game("chess", 2, tuple(sorted(options.items()))).native
        self._chess960 = bool(options["chess960"])
        self._to_move = pyspiel().chess.action_to_move
        self._actions: defaultdict[str, list[int]] = defaultdict(list)
        """What each word has meant so far, which saves spelling every legal move."""
        self._tree: dict[tuple[int | str, str], tuple[int, int, str]] = {}
        """Openings share their first moves. A node and a word give a node, action and spelling."""

    def play(self, entry: _Game) -> BookEntry:
        if self._chess960 and not entry.fen:
            raise BookError(entry.line, "an opening of Chess960 needs its position")
        try:
            fen = read_fen(entry.fen, self._chess960) if entry.fen else USUAL_START
        except ValueError as error:
            raise BookError(entry.fen_line, str(error)) from None
        state, moves = self._game.new_initial_state(fen), []
        if len(self._tree) > _MOST_NODES:
            self._tree.clear()
        node: int | str = fen
        for word, line in entry.moves:
            if not (known := self._tree.get((node, word))):
                action, spelling = self._find(state, word, line)
                known = self._tree[node, word] = len(self._tree), action, intern(spelling)
            node, action, spelling = known
            moves.append(spelling)
            state.apply_action(action)
        if state.is_terminal():
            raise BookError.of_ended_game(entry.line)
        position = "" if fen == USUAL_START and not self._chess960 else fen
        return BookEntry(Opening(position, tuple(moves)), str(state).rsplit(" ", 2)[0])

    def _find(self, state: Any, word: str, line: int) -> tuple[int, str]:
        if not (legal := state.legal_actions()):
            raise BookError.of_ended_game(line)
        for action in self._actions[word]:
            if action in legal:
                spelling = state.action_to_string(action)
                if spelling == word or word.translate(_LOOSELY) in self._plain_names(state, action):
                    return action, spelling
        loose = word.translate(_LOOSELY)
        found = [action for action in legal if loose in self._all_names(state, action)]
        if len(found) != 1:
            fault = "could be several moves" if found else "is no legal move"
            raise BookError(line, f"{quote(word)} {fault} in {state}")
        if found[0] not in self._actions[word]:
            self._actions[word].append(found[0])
        return found[0], state.action_to_string(found[0])

    def _plain_names(self, state: Any, action: int) -> tuple[str, str]:
        """Gives a move in SAN and as UCI has it, both without their signs."""
        board = state.board()
        squares = self._to_move(action, board).to_lan(self._chess960, board)
        return state.action_to_string(action).translate(_LOOSELY), squares

    def _all_names(self, state: Any, action: int) -> set[str]:
        """Adds the forms that say more or less than SAN of where a piece comes from."""
        san, squares = self._plain_names(state, action)
        if san[0] not in "KQRBN":
            return {san, squares, squares[:4] + squares[4:].upper()}
        origins = "", squares[0], squares[1], squares[:2]
        return {san, squares, *(f"{san[0]}{origin}{squares[2:]}" for origin in origins)}


_TERMINATIONS = {
    "rules": "normal",
    "resignation": "normal",
    "adjudication": "adjudication",
    "timeout": "time forfeit",
    "crash": "abandoned",
    "walkover": "abandoned",
}
_IN_A_COMMENT = str.maketrans("{}[]", "()()")
"""PGN has no escapes: a brace would end the comment, and a bracket begin a tag or a command."""


def write_game(game: Transcript, start: State, options: Options) -> str:
    """Writes PGN in its export format."""
    assert isinstance(start, OpenSpielState)
    (black, white), fen = game.places, str(start.native)
    result = "1-0" if white < black else "0-1" if black < white else "1/2-1/2"
    tags = {"Event": game.event, "Site": "?", "Date": game.date.replace("-", ".")}
    tags |= {"Round": game.round, "White": game.names[1], "Black": game.names[0], "Result": result}
    if options["chess960"]:
        tags["Variant"] = "Chess960"
    if options["chess960"] or fen != USUAL_START:
        tags |= {"SetUp": "1", "FEN": fen}
    tags |= {"GameId": str(game.id), "PlyCount": str(len(game.moves))}
    tags["Termination"] = _TERMINATIONS.get(game.ended_by, "rules infraction")
    words, first = [], 2 * int(fen.split()[-1]) + (start.seat == 0)
    for number, move in enumerate(game.moves):
        full, by_black = divmod(first + number, 2)
        if not by_black or not number or number - 1 in game.comments:
            words.append(f"{full}{'...' if by_black else '.'}")
        words += [move, *_comment(game.comments.get(number, ""))]
    words += [*_comment(game.ending), result]
    lines = textwrap.wrap(" ".join(words), 78, break_long_words=False, break_on_hyphens=False)
    lines = [f" {line}" if line[0] == "%" else line for line in lines]  # or it would be skipped
    return "\n".join([*(_tag(*each) for each in tags.items()), "", *lines, "", ""])


def _tag(name: str, value: str) -> str:
    escaped = re.sub(r'(["\\])', r"\\\1", safe(" ".join(value.split())))
    return f'[{name} "{escaped}"]'


def _comment(text: str) -> list[str]:
    return [f"{{{safe(' '.join(text.split())).translate(_IN_A_COMMENT)}}}"] if text else []
