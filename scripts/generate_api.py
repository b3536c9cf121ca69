"""Writes docs/api.txt from the code. The tests hold it to each release's own copy."""

import dataclasses
import inspect
import json
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import chdir, closing
from importlib import import_module
from pathlib import Path
from typing import Any

import click
from click.testing import CliRunner
from google.protobuf.descriptor import Descriptor, EnumDescriptor

from arena.cli import SUMMARIES, arena
from arena.context import Context
from arena.engine.registry import game_entry_points
from arena.hosting.host import Host
from arena.hosting.invite import OWN_PAGE
from arena.hosting.practice import PracticeRow
from arena.hosting.uploads import UploadRow
from arena.settings import config
from arena.shipped import shipped
from arena.store.database import open_store
from arena.submissions import bot_toml
from arena.web import addresses, game_list
from arena.web.cache import PageCache
from arena.web.public import pages
from arena.web.server import host_routes

PAGE = Path(__file__).parent.parent / "docs" / "api.txt"
MODULES = ["arena", "arena.api", "arena.sdk", "arena.testing", "arena.games"]
MODULES += ["arena.games.openspiel", "arena.rl"]
LISTINGS = [
    "check random --game cobweb --players 2",
    "submit missing.py",
    "duel honest random --max-deals 1 --jobs 1",
    *("bots", "games", "rules", "ratings", "results"),
    *(f"results --show {part}" for part in ("crosstable", "seats", "faults", "tournaments")),
]


def surface() -> str:
    built_in = [e.module for e in game_entry_points().values() if e.module.startswith("arena.")]
    sections = {
        "Python": (line for module in [*MODULES, *built_in] for line in _names(module)),
        "Protocol": _messages(),
        "Commands": map(_command, SUMMARIES),
        "Keys": _keys(),
        "Pages": _pages(),
        "A host's routes": _routes(),
    }
    return "\n".join("\n".join([f"# {title}", *lines, ""]) for title, lines in sections.items())


def _names(module_name: str) -> Iterator[str]:
    module = import_module(module_name)
    for name in module.__all__:
        value, path = getattr(module, name), f"{module_name}.{name}"
        if path == "arena.api.Arena":
            yield path  # as arena.Arena
        elif inspect.isclass(value) and not issubclass(value, Exception):
            yield f"{path}: {' '.join(_members(value))}"
        else:
            yield path + _parameters(value)


def _members(kind: Any) -> list[str]:
    """Fields come first and in order, since they may be given by position."""
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    declared = {name for base in kind.__mro__ for name in inspect.get_annotations(base)}
    others = sorted(name for name in {*dir(kind), *declared} - {*fields} if name[0] != "_")
    others = ["__init__", *others] if kind.__name__ == "Arena" else others
    return fields + [name + _parameters(getattr(kind, name, None)) for name in others]


def _parameters(value: Any) -> str:
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return ""
    parameters = [
        each.replace(annotation=each.empty, default=_stable(each.default))
        for each in inspect.signature(value).parameters.values()
        if each.name != "self"
    ]
    return str(inspect.Signature(parameters))


def _stable(default: object) -> object:
    """Hides a function's address."""
    return ... if inspect.isfunction(default) else default


def _messages() -> Iterator[str]:
    for path in sorted(shipped("proto").rglob("*.proto")):
        parts = path.relative_to(shipped("proto")).with_suffix("").parts
        file = import_module(f"{'.'.join(parts)}_pb2").DESCRIPTOR
        for service in file.services_by_name.values():
            yield f"{service.full_name}: {' '.join(method.name for method in service.methods)}"
        yield from _numbered([*file.message_types_by_name.values()])
        yield from _numbered([*file.enum_types_by_name.values()])


def _numbered(kinds: Iterable[Descriptor | EnumDescriptor]) -> Iterator[str]:
    for kind in kinds:
        members = kind.fields if isinstance(kind, Descriptor) else kind.values
        yield " ".join([f"{kind.full_name}:", *(f"{m.name}={m.number}" for m in members)])
        if isinstance(kind, Descriptor):
            yield from _numbered([*kind.nested_types, *kind.enum_types])


def _command(name: str) -> str:
    command = arena.get_command(click.Context(arena), name)
    assert command
    flags = sorted(flag for each in command.params for flag in each.opts if flag[0] == "-")
    return f"arena {name}: {' '.join(flags)}"


def _keys() -> Iterator[str]:
    yield f"bot.toml: {' '.join(bot_toml.KEYS)}"
    yield f"--config: {' '.join(config.KEYS)}"
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for listing in LISTINGS:
            header = _run(f"{listing} --csv").splitlines()[0]
            title = listing if "--show" in listing else listing.split()[0]
            yield f"arena {title} --json: {header.replace(',', ' ')}"
        yield f"arena export: {' '.join(json.loads(_run('export 1')))}"
        with closing(sqlite3.connect("results/arena.db")) as db:
            for table in ("ratings", "results"):
                columns = db.execute(f"SELECT * FROM {table}").description
                yield f"arena.db, {table}: {' '.join(column[0] for column in columns)}"


def _pages() -> Iterator[str]:
    yield from pages.OVERVIEWS
    yield f"{addresses.games()}: {' '.join(game_list.PARAMETERS)}"
    yield from (addresses.bot("name"), addresses.rules("game"), addresses.tournament(1))
    yield addresses.replay(1, move=0)


def _routes() -> Iterator[str]:
    yield OWN_PAGE
    with tempfile.TemporaryDirectory() as folder, open_store(Path(folder), write=True) as store:
        routes = host_routes(Host(Context(Path(folder)), store), PageCache(serve_stale=True))
    methods: dict[str, set[str]] = {}
    for route in routes:
        # The editor's own routes may change with its page.
        if route.path.startswith("/api/") and not route.path.startswith("/api/editor"):
            methods.setdefault(route.path_format, set()).update(route.methods or ())
    yield from (f"{path}: {' '.join(sorted(each))}" for path, each in methods.items())
    yield f"an upload: {' '.join(field.name for field in dataclasses.fields(UploadRow))}"
    yield f"a practice: {' '.join(field.name for field in dataclasses.fields(PracticeRow))}"


def _run(arguments: str) -> str:
    return CliRunner().invoke(arena, f"{arguments} --results results").stdout


if __name__ == "__main__":
    PAGE.write_text(surface(), "utf-8")
