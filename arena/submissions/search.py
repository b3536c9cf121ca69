"""Finds the bot among the files of a hand-in whose bot.toml, if it has one, does not say."""

import posixpath
import sys
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec

from arena.errors import ArenaError, call
from arena.runtime.program import Manifest
from arena.sdk.files import MANIFEST_FILE, main_script
from arena.submissions import kinds
from arena.submissions.contents import MEGABYTE, Contents, File, memory_file, require_storable
from arena.submissions.notebook import read_notebook
from arena.submissions.python_source import Source, bot_classes
from arena.submissions.requirements import standard_order
from arena.text import listed

_MOST_SEARCHED = 10 * MEGABYTE
_MOST_NOTEBOOKS = 20


def find_bot_in(contents: Contents, label: str) -> str:
    """Gives the script to run, or else the notebook, archive or `folder/` that holds the bot."""
    files, usual = contents.files, None
    with suppress(ArenaError):
        usual = main_script(files, label)
    if usual and (len(files) == 1 or bot_classes({usual: Source(files[usual])})):
        return usual
    tops = {"".join(name.partition("/")[:2]) for name in files if not kinds.is_document(name)}
    if len(tops) == 1 and (top := tops.pop()).endswith("/"):
        return top
    sources = python_sources(files)
    if usual and (usual not in sources or _may_play(usual, sources)):
        return usual
    found = _bots(files, sources) or _notebooks(files, label) or _archives(files)
    if len(found) > 1:
        raise ArenaError(
            f"{label} holds several bots ({_quoted(found)}); keep one, or name its Python file in "
            f'a {MANIFEST_FILE} with script = "...".',
            hint="An organiser can enter them all with " + call("submit", each=...) + ".",
        )
    if chosen := next(iter(found), usual):
        return chosen
    raise _no_bot(files, sources, label)


def from_notebook(
    manifest: Manifest, contents: Contents, name: str, label: str
) -> tuple[Manifest, Contents]:
    """Puts a notebook's code in its place, so that new outputs make no new version."""
    files = dict(contents.files)
    notebook = read_notebook(files.pop(name), label)
    script = f"{posixpath.splitext(name)[0]}.py"
    script = f"{name}.py" if script in files else script
    own = notebook.files(script)
    written = {path: file for path, file in own.items() if path != script}
    script = next(iter(bot_scripts(python_sources(written))), script)
    files |= own
    if not manifest.requirements and _lacks_a_module(own, files):
        manifest = replace(manifest, requirements=standard_order(notebook.packages))
        if manifest.requirements:  # so that the files say it all when they are passed on
            files["requirements.txt"] = memory_file("\n".join(manifest.requirements))
    require_storable(converted := Contents(files, contents.links), label)
    return replace(manifest, script=script), converted


def python_sources(files: Mapping[str, File]) -> dict[str, Source]:
    """Reads the Python files, or none if there is too much to search quickly."""
    python = {name: file for name, file in files.items() if kinds.is_python(name)}
    if sum(file.size for file in python.values()) > _MOST_SEARCHED:
        return {}
    return {name: Source(file) for name, file in python.items()}


def bot_scripts(sources: Mapping[str, Source]) -> list[str]:
    """Lists the files that define a Bot, without tests, mere base classes and deeper copies."""
    sources = {name: source for name, source in sources.items() if not kinds.is_tooling(name)}
    classes = bot_classes(sources)
    extended = {
        base for name in classes for bases in sources[name].bases.values() for base in bases
    }
    by_text: dict[str, str] = {}
    for name in sorted(classes, key=lambda name: (name.count("/"), name)):
        if not classes[name] <= extended or sources[name].functions & {"act", "act_many"}:
            by_text.setdefault(sources[name].text, name)
    return list(by_text.values())


def _may_play(script: str, sources: Mapping[str, Source]) -> bool:
    """Whether the script that its name chose may have a Bot class, so that it must stay chosen."""
    source, classes = sources[script], bot_classes(sources)
    if kinds.is_tooling(script):
        return not source.words.isdisjoint(name for names in classes.values() for name in names)
    others = [other for name, other in sources.items() if name != script]
    modules = {word for name in sources if name != script for word in name[:-3].split("/")}
    functions = {name for other in others for name in other.functions if name not in other.bases}
    return source.may_come_by_a_bot(modules, functions)


def _bots(files: Collection[str], sources: Mapping[str, Source]) -> list[str]:
    """Lists the folders with a bot.toml of their own, and the Python bots outside those."""
    folders = tuple(
        f"{folder}/"
        for folder, name in map(posixpath.split, files)
        if folder and name.lower() == MANIFEST_FILE and not kinds.is_tooling(f"{folder}/")
    )
    return [*folders, *(name for name in bot_scripts(sources) if not name.startswith(folders))]


def _notebooks(files: Mapping[str, File], label: str) -> list[str]:
    names = sorted(filter(kinds.is_notebook, files))
    if len(names) > _MOST_NOTEBOOKS:
        return names
    python = {name: file for name, file in files.items() if kinds.is_python(name)}
    found = []
    for name in names:
        notebook = read_notebook(files[name], label if len(files) == 1 else f"{label}/{name}")
        own = notebook.files(f"{name}.py")
        found += [name] if own.keys() & bot_classes(python_sources(python | own)) else []
    return found


def _archives(files: Collection[str]) -> list[str]:
    return sorted(name for name in files if kinds.is_archive(name) and "/" not in name)


def _lacks_a_module(code: Mapping[str, File], files: Collection[str]) -> bool:
    """Whether the code imports what neither its own files nor arena's Python have."""
    own = {word.removesuffix(".py") for name in files for word in name.split("/")}
    modules = {name for source in python_sources(code).values() for name in source.modules}
    tops = {name.partition(".")[0] for name in modules} - own - {"", *sys.modules}
    return not all(map(find_spec, tops))


def _no_bot(files: Collection[str], sources: Mapping[str, Source], label: str) -> ArenaError:
    if packed := sorted(filter(kinds.is_unread_archive, files)):
        return ArenaError(
            f"{label} holds {packed[0]!r}", hint="pack the bot as a zip or a .tar.gz."
        )
    code = [name for name in files if kinds.is_python(name) or kinds.is_notebook(name)]
    if not code:
        return ArenaError(
            f"{label} has no Python file and nothing else to "
            f"run{f', only {_quoted(files)}' if files else ''}",
            hint=f"add one, or a {MANIFEST_FILE} with a script, a command or an address.",
        )
    unsearched = any(map(kinds.is_python, code)) and not sources
    finding = "they are too large to search" if unsearched else "no Bot class was found there"
    held = f"several Python files ({_quoted(code)})" if len(code) > 1 else _quoted(code)
    return ArenaError(
        f"{label} holds {held}, but {finding}",
        hint="write `class MyBot(Bot):` in a bot.py, or name the bot's file in a "
        f'{MANIFEST_FILE} with script = "...".',
    )


def _quoted(names: Collection[str]) -> str:
    return listed([repr(name) for name in sorted(names)], 5)
