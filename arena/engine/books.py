"""Reads a book of openings: in a game's own format, or as a line of moves for each."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import PurePath

from arena.engine.conditions import Book, Conditions
from arena.engine.driver import Game
from arena.errors import ArenaError
from arena.games.contract import AdaptedRules
from arena.games.notation import BookEntry, BookError, Opening, book_lines, quote
from arena.text import listed

_OTHERS_FORMATS = {".pgn": "chess", ".epd": "chess", ".sgf": "Go"}
_DEALS_TRIED = 8
_SEPARATORS = " ,;"


def read_book(text: str, path: PurePath, conditions: Conditions) -> tuple[Book, list[Opening], int]:
    """Gives the book, its different openings, and how many more only repeated one of those."""
    rules, suffix = conditions.rules(), path.suffix.lower()
    own = rules.file_format() if isinstance(rules, AdaptedRules) else None
    if suffix in _OTHERS_FORMATS and not (own and suffix in own.SUFFIXES):
        raise ArenaError(
            f"{path} is a book of {_OTHERS_FORMATS[suffix]}, and the game is {rules.name}",
            hint="give one with a line of moves for each opening, as replays spell them.",
        )
    entries = (
        own.read_book(text, suffix, conditions.options)
        if own
        else _lines(text, replace(conditions, opening_moves=0))
    )
    different: dict[object, Opening] = {}
    total = 0
    try:
        for entry in entries:
            different.setdefault(entry.reached, entry.opening)
            total += 1
    except BookError as error:
        raise ArenaError(f"{path}, line {error.line}: {error}", hint=error.hint) from None
    if not (openings := list(different.values())):
        raise ArenaError(f"{path} holds no opening", hint="is it the right file?")
    digest = sha256(json.dumps(openings).encode()).hexdigest()[:32]
    return Book(path.name, digest, len(openings)), openings, total - len(openings)


def _lines(text: str, conditions: Conditions) -> Iterator[BookEntry]:
    """Reads moves as replays spell them. Where luck has a part, they must fit whatever it is."""
    for number, line in book_lines(text):
        for deal in range(_DEALS_TRIED):
            game = Game.under(conditions, b"book %d" % deal)
            try:
                opening = Opening("", tuple(_follow(game, " ".join(line.split()), number)))
            except BookError as error:
                if deal:
                    error.hint = "a line must fit whatever the cards or dice are."
                raise
            if not game.lucky:
                break
        yield BookEntry(opening, opening)


def _follow(game: Game, rest: str, line: int) -> Iterator[str]:
    while (rest := rest.lstrip(_SEPARATORS)) and game.seat is not None:
        spellings = [str(action) for action in game.legal]
        if (index := _longest_start(rest, spellings)) is None:
            word = re.split("[,;]", rest)[0]
            cure = f"write one of {listed(spellings)}."
            raise BookError(line, f"{quote(word)} begins with no legal move", cure)
        yield spellings[index]
        rest = rest[len(spellings[index]) :]
        game.play(index)
    if game.seat is None:
        raise BookError.of_ended_game(line)


def _longest_start(text: str, spellings: Sequence[str]) -> int | None:
    """Finds the move that a text begins with, which may hold spaces itself. Case decides a tie."""
    fitting = [
        (len(each), text.startswith(each), index)
        for index, each in enumerate(spellings)
        if text[: len(each)].lower() == each.lower()
        and text[len(each) : len(each) + 1] in _SEPARATORS
    ]
    return max(fitting)[2] if fitting else None
