"""Finds the files that ship with arena or with a game but are not Python modules."""

import logging
import sys
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

log = logging.getLogger(__name__)

PACKAGE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class HouseBot:
    file: Path
    games: tuple[str, ...]
    """The one game that it plays, or none for any."""

    @property
    def strong(self) -> bool:
        """The strong ones are slow, so default fields leave them out."""
        return self.file.parent.name == "strong"


def shipped(folder: Literal["bots", "proto"]) -> Path:
    """Finds the folder, which lies inside the package in a wheel, and beside it in a checkout."""
    inside = PACKAGE / folder
    return inside if inside.is_dir() else PACKAGE.parent / folder


@cache
def game_bot_folders() -> dict[str, Path]:
    """By game, the folder that its package names in the entry point `arena.game_bots`."""
    from importlib.metadata import entry_points  # late, as most bots never need it

    folders = {}
    for entry in sorted(entry_points(group="arena.game_bots"), key=lambda entry: entry.name):
        package, *parts = entry.value.split(".")
        spec = find_spec(package)  # of the top package only, which imports nothing
        tops = (spec.submodule_search_locations if spec else None) or ()
        if found := [Path(top, *parts) for top in tops if Path(top, *parts).is_dir()]:
            folders[entry.name] = found[0]
        else:
            log.warning(
                "The game '%s' has no bots of its own, as its entry point names %s, which is no "
                "folder of an installed package.",
                entry.name,
                entry.value,
            )
    return folders


def all_house_bots() -> dict[str, HouseBot]:
    """By name. One of a game's package whose name is taken is called GAME-NAME."""
    own = shipped("bots")
    bots = {file.stem: HouseBot(file, ()) for file in own.glob("*.py")}
    folders = {path.name: path for path in sorted(own.iterdir()) if path.name != "starters"}
    for game, folder in [*folders.items(), *game_bot_folders().items()]:
        for file in sorted([*folder.glob("[!_.]*.py"), *folder.glob("strong/[!_.]*.py")]):
            name = file.stem.casefold()
            bots[f"{game.casefold()}-{name}" if name in bots else name] = HouseBot(file, (game,))
    return dict(sorted(bots.items(), key=lambda each: _order(each[1])))


def _order(bot: HouseBot) -> tuple[bool, Path]:
    """Puts arena's own first, so that a package changes no order among them."""
    return not bot.file.is_relative_to(shipped("bots")), bot.file


def house_bots(*, strong: bool = True) -> dict[str, Path]:
    """The house bots' files by name."""
    return {name: bot.file for name, bot in all_house_bots().items() if strong or not bot.strong}


def starter_file(name: str, game: str | None) -> Path:
    """Finds a starter's file, such as `cpp/bot.cpp`: the game's own, or else arena's."""
    folder = game_bot_folders().get(game or "")
    if folder and (own := folder / "starters" / name).is_file():
        return own
    return shipped("bots") / "starters" / name


def game_folder(rules: object) -> Path:
    """Finds the folder of the module that defines a game's Rules class."""
    return Path(sys.modules[type(rules).__module__].__file__ or "").parent


def game_file(rules: object, name: str) -> str | None:
    """The text of a file beside a game's Rules class, such as rules.md, if there is one."""
    path = game_folder(rules) / name
    return path.read_text("utf-8") if path.is_file() else None
