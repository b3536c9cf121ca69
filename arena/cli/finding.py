"""How commands name games: by filter, by id, or in an exported file."""

import codecs
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from arena.cli import options
from arena.cli.completion import complete_name
from arena.cli.values import Count, game_name
from arena.errors import ArenaError
from arena.games.driver import FaultKind
from arena.games.replay import Replay
from arena.store.database import Store, open_store
from arena.store.games import GameFilter, GameOutcome, find_replay
from arena.store.tournaments import all_tournaments

filter_options = options.together(
    options.game_filter_option,
    click.option("--tournament", type=Count(1), metavar="ID", help="Only this tournament."),
    click.option(
        "--bot",
        metavar="BOT",
        shell_complete=complete_name,
        help="Only games of this name, or name@version.",
    ),
    click.option(
        "--opponent",
        metavar="BOT",
        shell_complete=complete_name,
        help="Only games against this one.",
    ),
    click.option(
        "--outcome",
        type=click.Choice(get_args(GameOutcome), case_sensitive=False),
        help="How it went for --bot. Any place below first is a loss.",
    ),
    click.option(
        "--fault",
        type=click.Choice(["any", *get_args(FaultKind)], case_sensitive=False),
        is_flag=False,
        flag_value="any",
        help="Only games with such a forfeit, by --bot if that is given.",
    ),
)


def game_filter(store: Store, game: str | None, **flags: Any) -> GameFilter:
    """From the values of `filter_options`."""
    if flags["outcome"] and not flags["bot"]:
        raise click.UsageError("An outcome is some bot's; add --bot.")
    stored = {each.conditions.game for each in all_tournaments(store)}
    return GameFilter(game=game and game_name(game, stored), **flags)


def load_replay(reference: str, folder: Path) -> Replay:
    """A game's id, an exported file of one game, or FILE:ID for one of a larger file."""
    if reference.isdecimal():
        with open_store(folder) as store:
            return find_replay(store, int(reference[:30]))
    name, colon, number = reference.rpartition(":")
    if os.path.lexists(reference) or not (colon and number.isdecimal()):
        return _only_game(Path(reference))
    for fields in _exported(Path(name)):
        if isinstance(fields, dict) and str(fields.get("id")) == number:
            return Replay.from_json(fields)
    raise ArenaError(f"{name} holds no game {number}; check the id.")


def _only_game(path: Path) -> Replay:
    games = _exported(path)
    first, second = next(games, None), next(games, None)
    if first is None:
        raise ArenaError(f"{path} holds no game; write one with `arena export ID`.")
    replay = Replay.from_json(first)
    if second is not None:
        raise ArenaError(f"{path} holds several games; choose one, as in {path}:{replay.id}.")
    return replay


def _exported(path: Path) -> Iterator[Any]:
    """JSON Lines, also as PowerShell saves them, or one object spread over many lines."""
    try:
        with path.open("rb") as file:
            wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with path.open(encoding="utf-16" if wide else "utf-8-sig") as lines:
            for line in filter(str.strip, lines):
                yield json.loads(line + lines.read() if line.strip() == "{" else line)
    except OSError as error:
        raise ArenaError(
            f"{path} cannot be read ({error.strerror}); give a game's id or an exported file."
        ) from error
    except (ValueError, RecursionError) as error:
        raise ArenaError(
            f"{path} is not JSON Lines ({error}); write it again with `arena export`."
        ) from error
