"""Finds the Bot class in a Python file."""

import inspect
import json
import os
import re
import sys
import sysconfig
import traceback
from contextlib import chdir
from importlib.util import decode_source, find_spec
from itertools import count
from numbers import Integral
from pathlib import Path
from types import ModuleType

from arena.engine.params import read_values, split_values
from arena.engine.registry import find_rules
from arena.errors import ArenaError, prefixed, suggest
from arena.sdk.bot import Bot, params_of, with_values
from arena.sdk.files import MANIFEST_FILE, find_file, main_script
from arena.sdk.mistakes import own_traceback
from arena.sdk.player import acts_in_batches
from arena.shipped import house_bots

_NOTEBOOK_COMMAND = re.compile(
    r"\s*(?:\w+\s*=\s*)?(?:[!%]|pip3? install|(?:from|import) (?:google\.colab|IPython)\b)"
    r"|.*\bget_ipython\(|\s*from google import colab"
)
_ONLY_FOR_SUBMIT = {".ipynb", ".zip", ".tar", ".gz", ".tgz"}
_loads = count()
_bot_folders: set[str] = set()


def load_bot(bot: str | os.PathLike[str]) -> type[Bot]:
    """Runs a Python file, a bot's folder or the house bot of that name, and returns its class.

    While the file runs, its folder is the working folder, and it gets its own helper modules.
    `mine.py:caution=0.7` gives a class with other values of its parameters.
    """
    base, settings = split_values(os.fspath(bot))
    if settings and not os.path.lexists(bot):
        bot_class = load_bot(base)
        return with_values(bot_class, read_values(settings, params_of(bot_class), base))
    folder, path = _locate(bot)
    if path.suffix.lower() in _ONLY_FOR_SUBMIT:
        raise ArenaError(
            f"load_bot cannot run {path.name}", hint="give it the bot as a Python file or a folder."
        )
    _forget_other_bots(path.parent)
    main = sys.modules["__main__"]
    try:
        with chdir(folder):
            return _load(path, _module_name(path))
    finally:
        sys.modules["__main__"] = main


def load_as_program(bot: str) -> type[Bot]:
    """Loads a bot as the main program of this process, but skips its `if __name__ ==` block."""
    _, path = _locate(bot)
    sys.argv[:] = [bot]
    # multiprocessing runs the main program again under this name, in each process that it spawns.
    return _load(path, "__mp_main__", _enclosing_package(Path(bot)))


def _enclosing_package(script: Path) -> str | None:
    """Lets src/game/bot.py import from the folders around it, and names its package."""
    folders = script.parent.parts
    if not (folders and all(map(str.isidentifier, folders))):
        return None
    sys.path += [str(folder.absolute()) for folder in script.parents[1:]]
    return ".".join(folders)


def _locate(bot: str | os.PathLike[str]) -> tuple[Path, Path]:
    """Finds a bot's folder and the file to run."""
    path = Path(bot)
    house = {} if path.is_file() else house_bots()  # the search would slow every bot's start
    if str(bot) in house:
        path = house[str(bot)]
    if path.is_file():
        return path.absolute().parent, path.absolute()
    if not path.is_dir():
        raise ArenaError(f"'{bot}' is no file and no house bot", hint=suggest(str(bot), house))
    from arena.text import decode_text, parse_toml  # late, as no bot's process needs them

    names, settings = [child.name for child in path.iterdir()], {}
    if manifest := find_file(MANIFEST_FILE, names, str(path)):
        label = str(path / manifest)
        found = parse_toml(decode_text((path / manifest).read_bytes(), label), label)
        settings = {key.lower(): value for key, value in found.items()}
    if settings.keys() & {"command", "address"} and not any(n.endswith(".py") for n in names):
        raise ArenaError(
            f"load_bot cannot run {path}, which has a command or an address",
            hint="let it play in a duel or a tournament.",
        )
    script = str(settings.get("script") or main_script(names, str(path))).replace("\\", "/")
    return path.absolute(), _locate(path / script)[1]


def _forget_other_bots(folder: Path) -> None:
    """Lets a bot's helpers come before those of the same names that other bots have imported."""
    own = {child.name.removesuffix(".py") for child in folder.iterdir()}
    for name in [name for name in sys.modules if name.partition(".")[0] in own]:
        top, module = name.partition(".")[0], sys.modules[name]
        places = [getattr(module, "__file__", None) or "", *getattr(module, "__path__", ())]
        theirs = tuple(f"{other}{os.sep}{top}" for other in _bot_folders if other != str(folder))
        if any(place.startswith(theirs) for place in places):
            del sys.modules[name]
    if str(folder) in _bot_folders and str(folder) in sys.path:
        sys.path.remove(str(folder))


def _module_name(path: Path) -> str:
    """Gives the file's own name if that is free, so that a spawned process can import it."""
    taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    free = path.stem.isidentifier() and not taken and path.suffix == ".py"
    spec = find_spec(path.stem) if free else None
    own = free and (spec is None or spec.origin == str(path))
    return path.stem if own else f"_arena_bot_{next(_loads)}"


def _load(path: Path, name: str, package: str | None = None) -> type[Bot]:
    add_import_folder(path.parent)
    bot_class = _only_bot_class(_run(path, name, package), path.name)
    claimed_games(bot_class)
    return bot_class


def games_at_once(bot_class: type[Bot]) -> int:
    """Gives the most games that it takes at a time, or 0 for any number."""
    most: object = bot_class.games_at_once
    # Anything else is None, or something of its own that a bot for 1.0 has by that name.
    return int(most) if isinstance(most, Integral) and 0 <= int(most) < 2**32 else 0


def add_import_folder(folder: Path) -> None:
    """Puts a folder on the import path, after the standard library: a bot may be random.py."""
    if str(folder) not in sys.path:
        later = {sysconfig.get_path("purelib"), *_bot_folders}
        position = next((n for n, entry in enumerate(sys.path) if entry in later), len(sys.path))
        sys.path.insert(position, str(folder))
        _bot_folders.add(str(folder))


def claimed_games(bot_class: type[Bot]) -> list[str]:
    """The names of the games that it plays, checked. Empty means any."""
    games = [bot_class.games] if isinstance(bot_class.games, str) else bot_class.games
    try:
        return [find_rules(str(game)).name for game in games]
    except ArenaError as error:
        raise prefixed(f"In the games of the class {bot_class.__name__}: ", error) from None


def _run(path: Path, name: str, package: str | None) -> ModuleType:
    module = ModuleType(name)
    module.__file__, module.__package__ = str(path), package
    # What `python bot.py` has pickled names its classes as those of __main__.
    sys.modules[name] = sys.modules["__main__"] = module
    source = _source(path)
    try:
        exec(compile(source, path, "exec"), module.__dict__)
    except ArenaError:
        raise
    except SyntaxError as error:
        _refuse_notebook_command(error, path, source)
        where = Path(error.filename or path).name
        where += f", line {error.lineno}" if error.lineno else ""
        raise ArenaError(f"{where}: {error.msg}", hint="correct the syntax there.") from error
    except ModuleNotFoundError as error:
        _refuse_notebook_command(error, path, source)
        raise ArenaError(
            f"{_last_own_line(error, path)}: there is no module '{error.name}'",
            hint="make the bot a folder, and put that module into it or list its package under "
            "requirements in bot.toml.",
        ) from error
    except Exception as error:
        _refuse_notebook_command(error, path, source)
        raise ArenaError(
            f"{_last_own_line(error, path)}: {type(error).__name__} while the file was loaded",
            hint=f"correct that line.\n{own_traceback(error)}",
        ) from error
    return module


def _refuse_notebook_command(error: Exception, path: Path, source: str) -> None:
    """Raises if the line that failed is one that only Jupyter or Colab can run."""
    if isinstance(error, SyntaxError):
        name, number, line = error.filename, error.lineno, error.text
    else:
        last = traceback.extract_tb(error.__traceback__)[-1]
        name, number, line = last.filename, last.lineno, last.line
    if name == str(path) and number:
        line = "".join(source.split("\n")[number - 1 : number])
    if _NOTEBOOK_COMMAND.match(line or ""):
        raise ArenaError(
            f"{Path(name or path).name}, line {number}: this works only in a notebook",
            hint="remove the notebook's commands, such as !pip, %time, get_ipython() and "
            "google.colab. List any packages in a requirements.txt beside the file.",
        ) from error


def _source(path: Path) -> str:
    data = path.read_bytes()
    encoding = json.detect_encoding(data)  # Windows PowerShell saves text as UTF-16
    try:
        return decode_source(data) if "utf-8" in encoding else data.decode(encoding, "replace")
    except (SyntaxError, UnicodeDecodeError):
        raise ArenaError(f"{path.name} is not UTF-8 text", hint="save it again as UTF-8.") from None


def _last_own_line(error: Exception, path: Path) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(path.parent)]
    return f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else path.name


def _only_bot_class(module: ModuleType, file_name: str) -> type[Bot]:
    found = {
        value: None
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Bot) and value is not Bot
    }
    own = [each for each in found if each.__module__ == module.__name__] or list(found)
    # A class that another one extends is a base, and one with a private name is a helper.
    leaves = [each for each in own if not any(each in other.__mro__[1:] for other in own)]
    leaves = [each for each in leaves if not each.__name__.startswith("_")] or leaves
    if not leaves:
        raise ArenaError(
            f"{file_name} has no Bot class",
            hint="write `from arena.sdk import Bot`, then `class MyBot(Bot):` with a method "
            "`act(self, turn)`.",
        )
    if len(leaves) > 1:
        names = " and ".join(_with_line(each) for each in leaves)
        raise ArenaError(
            f"{file_name} has {len(leaves)} Bot classes, {names}",
            hint="keep one, and remove the rest or start their names with an underscore.",
        )
    if leaves[0].act is Bot.act and not acts_in_batches(leaves[0]):
        if "act_many" in vars(leaves[0]):
            raise ArenaError(
                f"{file_name}: write @classmethod on the line above "
                "`def act_many(cls, bots, turns):`."
            )
        raise ArenaError(
            f"{file_name}: the class {_with_line(leaves[0])} has no method act",
            hint="add `def act(self, turn):` and return one of turn.legal.",
        )
    return leaves[0]


def _with_line(bot_class: type[Bot]) -> str:
    try:
        return f"{bot_class.__name__} (line {inspect.getsourcelines(bot_class)[1]})"
    except (OSError, TypeError, SyntaxError):
        return bot_class.__name__
