"""What the editor opens with: starters, a bot's latest file, the opponents, and a sample turn."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pprint import pformat
from random import Random
from textwrap import shorten
from typing import Any

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.entries.new import starter_text
from arena.errors import ArenaError
from arena.hosting.host import Host
from arena.hosting.practice import opponents
from arena.runtime.toolchains import search_path
from arena.store.bots import Version
from arena.store.database import Store
from arena.store.people import Person
from arena.store.practices import practices_of
from arena.submissions.bot_toml import read_manifest
from arena.submissions.contents import Contents, disk_file
from arena.submissions.lone_source import language_of, with_starter_manifest
from arena.text import decode_text
from arena.v1 import bot_pb2

_PROGRAMS = {"python": (), "cpp": ("g++",), "java": ("javac", "java"), "js": ("node",)}
_LARGEST_FILE = 2**19
_SAMPLE_MOVE, _MOST_MOVES, _LONGEST_LINE = 8, 200, 200


@dataclass(frozen=True)
class Sample:
    """What a Python bot is given, from a random game."""

    view: str
    moves: dict[str, str]
    """One of each type, by its spelling."""


def starters(game: str) -> dict[str, str]:
    """Gives the starter's text in each language that this machine can run."""
    return {
        language: starter_text(game, language)
        for language, programs in _PROGRAMS.items()
        if all(shutil.which(each, path=search_path()) for each in programs)
    }


def setup_of(host: Host, person: Person) -> dict[str, Any]:
    """Gathers the contest's games with their opponents, and the bot's latest file and practice."""
    with host.snapshot() as results:
        versions = results.bots.get(person.bot, [])
        elos = {
            (board.conditions.game, row.version.label): float(row.rating.spell(row.rating.value))
            for board in results.rankings
            for row in board.standings
            if board.conditions in host.practice.games.values() and not row.rating.vague
        }
    games = []
    with host.context.store() as store:
        for name, conditions in host.practice.games.items():
            found = opponents(store, host.terms, conditions)
            found.sort(key=lambda v: (not v.house, -elos.get((name, v.label), 0)))
            rows = [{"name": v.name, "elo": elos.get((name, v.label))} for v in found]
            rules = conditions.rules()
            games.append(
                {"name": name, "title": rules.title, "cards": bool(rules.deck), "opponents": rows}
            )
        return {
            "name": person.bot,
            "games": games,
            "version": versions[-1].number if versions else None,
            "latest": _latest_file(store, reversed(versions)),
            "practice": next((each.id for each in practices_of(store, person.bot)), None),
        }


def _latest_file(store: Store, versions: Iterable[Version]) -> dict[str, Any] | None:
    """Finds the first version that its one source file, handed in alone, would make again."""
    for version in versions:
        manifest, folder = version.program.manifest, store.files.folder(version.program.source)
        files = [path for path in folder.glob("*") if path.name != "bot.toml"]
        if len(files) != 1 or not files[0].is_file() or files[0].stat().st_size > _LARGEST_FILE:
            continue
        (path,) = files
        try:
            alone = with_starter_manifest(Contents({path.name: disk_file(path)}))
            if read_manifest(alone, path.name) == manifest:
                text = decode_text(path.read_bytes(), path.name, _LARGEST_FILE)
                language = language_of(path.name) or "python"
                return {"version": version.number, "language": language, "text": text}
        except ArenaError:  # it is no bot alone, or no text
            continue
    return None


def sample_of(conditions: Conditions) -> Sample:
    rules, rng = conditions.rules(), Random(1)
    game, view = Game.under(conditions, b"sample"), None
    moves: dict[type, object] = {}
    while game.seat is not None and len(game.moves) < _MOST_MOVES:
        turn = bot_pb2.Turn.FromString(game.turn())
        if view is None or len(game.moves) <= _SAMPLE_MOVE:
            view = rules.decode_view(turn.view)
        moves |= {type(move): move for move in game.legal if type(move) not in moves}
        game.play(rng.randrange(len(game.legal)))
    lines = pformat(view, width=64, compact=True).splitlines()
    return Sample(
        "\n".join([*lines[:40], "..."] if lines[40:] else lines),
        {str(move): shorten(repr(move), _LONGEST_LINE) for move in moves.values()},
    )
