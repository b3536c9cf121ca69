"""Adds a book of openings and the rules of adjudication to the conditions of a run."""

import io
import json
import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from arena import __version__
from arena.engine.books import read_book
from arena.engine.conditions import Book, Conditions
from arena.engine.driver import can_resign
from arena.errors import ArenaError, UsageError, keyword
from arena.settings.declared import Settings
from arena.store.books import add_book, find_book
from arena.store.database import Store
from arena.text import counted, text_stream

log = logging.getLogger(__name__)

LARGEST_BOOK = 200 * 2**20
_PACKED = b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9"
_SGF_CHARSET = re.compile(rb"CA\[(shift.?jis|sjis|gb|big5)", re.IGNORECASE)
_TWO_BYTE_CODECS = {b"s": "cp932", b"g": "gb18030", b"b": "cp950"}
"""By a charset's first letter. A character's second byte may look like SGF's escape or bracket."""


def check_book(settings: Settings) -> None:
    """Raises if the file is missing or too large, which needs neither bots nor a game."""
    if not (path := settings.openings):
        return
    if not path.is_file():
        raise ArenaError(f"There is no file {path}", hint="check " + keyword("openings") + ".")
    if path.stat().st_size > LARGEST_BOOK:
        raise ArenaError(f"{path} is over {LARGEST_BOOK >> 20} MB", hint="take a part of it.")


def with_book_and_adjudication(
    store: Store, settings: Settings, games: Sequence[Conditions]
) -> list[Conditions]:
    """Completes the conditions of each game that is to be played, and stores the book."""
    for name in (name for name in ("resign", "draw") if getattr(settings, name)):
        for each in games:
            if not can_resign(each.rules(), each.players):
                raise UsageError(
                    keyword(name) + " is for a game of two that is rated by places, and not for "
                    f"{each.game} at a table of {each.players}",
                    hint="leave it out.",
                )
    games = [replace(each, resign=settings.resign, draw=settings.draw) for each in games]
    if not settings.openings:
        return games
    if len(games) > 1:
        raise UsageError(
            f"A book is for one game, and the bots play {' and '.join(c.game for c in games)}",
            hint="choose one with " + keyword("game") + ".",
        )
    book = _stored_book(store, settings.openings, games[0])
    return [replace(games[0], openings=book, opening_moves=settings.opening_moves or 0)]


def _stored_book(store: Store, path: Path, conditions: Conditions) -> Book:
    """Reads the file, unless these very bytes were read for this game before."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ArenaError(f"{path} cannot be read ({error.strerror}).") from error
    game = conditions.game, conditions.rules_version, conditions.players, dict(conditions.options)
    source = sha256(json.dumps([__version__, *game, path.suffix]).encode() + data).digest()
    if book := find_book(store, path.name, source):
        return book
    if len(data) > 2**20:
        log.info("Reading %s. The next run will find it stored.", path)
    book, openings, repeats = read_book(_decode(data, path), path, conditions)
    if repeats:
        left_out = counted(repeats, "opening")
        log.info("Left out of %s: %s that it has already.", path, left_out)
    add_book(store, book, source, openings)
    return book


def _decode(data: bytes, path: Path) -> str:
    stream = text_stream(io.BufferedReader(io.BytesIO(data)))
    stream.reconfigure(errors="replace")  # names and comments come in any encoding, but no move
    if data.startswith(_PACKED) or "\0" in (text := stream.read()):
        raise ArenaError(
            f"{path} is not text",
            hint="unpack it, or give a book in PGN, EPD, SGF or lines of moves.",
        )
    if "\ufffd" in text and (charset := _SGF_CHARSET.search(data)):
        codec = _TWO_BYTE_CODECS[charset[1][:1].lower()]
        text = io.TextIOWrapper(io.BytesIO(data), codec, "replace").read()
    return text.replace("\ufeff", "")  # of each file that was joined into this one


def warn_if_short(conditions: Conditions, deals: int) -> None:
    """Says before any game that each table will come to the end of the book."""
    if conditions.openings and deals > (conditions.different_starts or deals):
        log.warning(
            "%s has only %s, so each table goes through it more than once. "
            "A game that is repeated move for move narrows no interval.",
            conditions.openings.name,
            counted(conditions.openings.size, "opening"),
        )
