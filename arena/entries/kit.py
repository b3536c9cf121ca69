"""The kit: all that a contestant needs to play at home, under the contest's rules."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import msgspec

from arena.context import Context
from arena.engine.registry import find_rules, game_entry_points, installed_games
from arena.entries.new import starter_text
from arena.entries.wheels import ANY_SYSTEM, ARENA, wheels_of, zipped
from arena.errors import ArenaError
from arena.settings.config import CONTEST_FILE, Config
from arena.settings.declared import DECLARED
from arena.shipped import starter_file
from arena.store.tournaments import all_tournaments

log = logging.getLogger(__name__)

KIT_FILE = "kit.zip"
STARTER = "bot.py"
COMMANDS = {
    "Windows": (
        "py -m venv .venv",
        r".venv\Scripts\pip install -r requirements.txt",
        rf".venv\Scripts\arena check {STARTER}",
    ),
    "macOS or Linux": (
        "python3 -m venv .venv",
        ".venv/bin/pip install -r requirements.txt",
        f".venv/bin/arena check {STARTER}",
    ),
}
"""They activate nothing, as PowerShell by default refuses the script that would."""

_WHEELS = "wheels"


def _files(context: Context, hosted: bool) -> dict[str, bytes]:
    """Makes the kit's files, by path. Those of a host are for any game that it would play."""
    games = _games(context, hosted)
    only = games[0] if len(games) == 1 else None
    if only:  # which the settings may not name
        context = context.with_settings(game=games, given={*context.settings.given, "game"})
    families = {game.partition(":")[0] for game in games if ":" in game}
    entries = [game_entry_points()[game] for game in games if ":" not in game]
    entries += [each for each in entry_points(group="arena.game_families") if each.name in families]
    entries += [each for each in entry_points(group="arena.game_bots") if each.name in games]
    wheels = wheels_of(entry.dist for entry in entries if entry.dist)
    for wheel in wheels:
        if not wheel.filename.endswith(f"{ANY_SYSTEM}.whl"):
            log.warning("The kit works only on systems like this one, for %s.", wheel.filename)
    # By path, as a bare name could fetch a stranger's package from an index.
    extras = {ARENA: "[openspiel]"} if "openspiel" in families else {}
    requirements = [f"./{_WHEELS}/{w.filename}{extras.get(w.package, '')}\n" for w in wheels]
    texts = {
        "README.md": _readme(context.terms.title, only),
        "requirements.txt": "".join(requirements),
        CONTEST_FILE: public_settings(context, hosted),
        STARTER: starter_text(only),
    }
    files = {name: text.encode() for name, text in texts.items()}
    return files | {f"{_WHEELS}/{wheel.filename}": wheel.content for wheel in wheels}


def public_settings(context: Context, hosted: bool) -> str:
    """Writes the contest's arena.toml as contestants may see it, with what flags have set."""
    return context.config.with_given(context.settings).public_text(hosted)


def kit_zip(context: Context, hosted: bool) -> bytes:
    return zipped(_files(context, hosted))


def write_kit(context: Context, folder: Path) -> list[Path]:
    """Writes the kit into an empty folder, or over an earlier kit. Returns its files."""
    context.settings.check_games()
    files = _files(context, hosted=bool(context.terms.url))
    earlier = list(folder.glob(f"{_WHEELS}/*+kit*.whl"))
    if folder.exists() and not earlier and (not folder.is_dir() or any(folder.iterdir())):
        raise ArenaError(
            f"{folder} is neither empty nor a kit, and all of it would be handed out",
            hint="give the kit a folder of its own.",
        )
    if earlier and (folder / STARTER).exists():  # someone may have worked on it
        del files[STARTER]
    for wheel in earlier:
        wheel.unlink()
    (folder / _WHEELS).mkdir(parents=True, exist_ok=True)
    for name in sorted(files, reverse=True):  # a wheel first, which marks the folder as a kit
        (folder / name).write_bytes(files[name])
    return [folder / name for name in files]


def rules_in(config: Config) -> dict[str, Any]:
    """Gives, as JSON, the settings and versions that decide how a game goes."""
    names = [name for name, each in DECLARED.items() if each.public and (each.fixed or each.place)]
    settings = config.settings(dict.fromkeys(names))
    rules = {name.replace("_", "-"): getattr(settings, name) for name in names}
    rules["game"] = sorted(map(str.casefold, settings.game))
    for game in rules["game"]:
        with suppress(ArenaError):  # a contestant can hand in without having the game
            rules[f"the version of {game}"] = find_rules(game).version
    return dict(msgspec.json.decode(msgspec.json.encode(rules)))


def outdated(config: Config, contest: Mapping[str, Any]) -> list[str]:
    """Names what differs between a kit's rules and a contest's, which `rules_in` gave."""
    if not config.entries:
        return []
    return [name for name, value in rules_in(config).items() if contest.get(name, value) != value]


def _games(context: Context, hosted: bool) -> list[str]:
    """Lists the games that are named, or else played, or else all, but only installed ones."""
    names: Sequence[str] = context.settings.game or context.config.get("game") or ()
    if not (names or hosted):
        with context.store() as store:
            names = sorted({each.conditions.game for each in all_tournaments(store)})
    found = []
    for name in names or installed_games():
        with suppress(ArenaError):  # a report still shows the results of a game that is gone
            found.append(find_rules(name).name)
    return list(dict.fromkeys(found))


def _readme(title: str | None, game: str | None) -> str:
    blocks = ["\n".join([f"On {on}:\n\n```", *lines, "```\n"]) for on, lines in COMMANDS.items()]
    template = starter_file("kit/README.md", None).read_text("utf-8")
    return template.format(
        title=title or "Your kit",
        commands="\n".join(blocks),
        starter=STARTER,
        game=f" {game}" if game else "",
    )
