"""Hands out contestants' own files: to a plagiarism checker, or one by one to the organiser."""

import logging
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from arena.context import Context
from arena.course.feedback import folder_name
from arena.course.rows import SourceRow
from arena.entries.new import FOLDER_STARTERS, starter_text
from arena.errors import ArenaError, HostError, NotFoundError, call, writing_to
from arena.settings.declared import PathLike
from arena.store.bots import Version, all_versions, latest_versions
from arena.store.database import Store
from arena.store.people import all_people, has_roster
from arena.submissions.listing import Listing

log = logging.getLogger(__name__)

BASE = "+starters"
"""The folder of base code. No bot's name can start so."""
_WRITTEN = ".arena-source"
"""Lists the folders that the last run wrote, which are all that the next may remove."""
_COMPILED = (".o", ".obj", ".a", ".so", ".dll", ".exe", ".class", ".pyc")


def source(context: Context, folder: PathLike) -> list[SourceRow]:
    """Writes a folder for each contestant's bot with its latest files as they were handed in."""
    top, rows = Path(folder), []
    # A bot's folder could take the name of one of the store's, and the next run would remove it.
    if top.resolve().is_relative_to(context.folder.resolve()):
        raise ArenaError(f"{top} is in the results folder", hint="choose a folder elsewhere.")
    with context.store() as store, store.reading():
        latest = latest_versions(store)
        owners = [(each.id, each.name, each.bot) for each in all_people(store)]
        own = [v.name for v in latest.values() if not (v.house or v.reference or v.values)]
        entries = owners if has_roster(store) else [(None, None, bot) for bot in own]
        versions = {bot: latest[bot] for *_, bot in entries if bot in latest}
        if not versions:
            raise ArenaError(
                "No contestant has a bot yet",
                hint="see who is missing with " + call("status") + ".",
            )
        with writing_to(top):
            _clear(top, [BASE, *map(folder_name, versions)])
            _write_starters(top / BASE, context.config.get("game") or [None])
            written = {bot for bot in versions if _copy(store, versions[bot], top)}
    for id_, name, bot in (each for each in entries if each[2] in written):
        rows.append(SourceRow(id_, name, bot, latest[bot].number, str(top / folder_name(bot))))
    return rows


def files_of(context: Context, bot: str) -> list[tuple[Version, list[str]]]:
    """Lists the paths in each of a bot's versions, the newest first."""
    with context.store() as store:
        versions = [each for each in all_versions(store) if each.name == bot and each.number]
        return [(each, list(_files(store, each))) for each in reversed(versions)]


def stored_file(context: Context, version_id: int, number: int) -> Path:
    """Finds a file by its place, from 1, among those that `files_of` lists."""
    with context.store() as store:
        for version in (each for each in all_versions(store) if each.id == version_id):
            if 0 < number <= len(files := list(_files(store, version).values())):
                return files[number - 1]
    raise NotFoundError("There is no such file", hint="check the address.")


def _files(store: Store, version: Version) -> Mapping[str, Path]:
    """Gives what was handed in, before any build, by path. Links are left out."""
    listing = Listing.decode(store.files.listing(version.program.source))
    return {name: store.files.blob_path(blob) for name, blob in sorted(listing.files.items())}


def _copy(store: Store, version: Version, top: Path) -> bool:
    try:
        store.files.verify(version.program.source)
    except HostError:
        raise
    except ArenaError as error:
        log.warning("%s is left out: %s", version.label, error)
        return False
    for name, blob in _files(store, version).items():
        if not name.lower().endswith(_COMPILED):
            (path := top / folder_name(version.name) / name).parent.mkdir(
                parents=True, exist_ok=True
            )
            shutil.copyfile(blob, path)
    return True


def _write_starters(folder: Path, games: Sequence[str | None]) -> None:
    folder.mkdir()
    names = {"python": "bot.py"} | {lang: files[1] for lang, files in FOLDER_STARTERS.items()}
    for number, game in enumerate(games, 1):
        for lang in names.keys() - {"other"}:
            name = names[lang] if number == 1 else f"{number}-{names[lang]}"
            (folder / name).write_text(starter_text(game, lang), "utf-8")


def _clear(top: Path, folders: Sequence[str]) -> None:
    """Removes what an earlier run wrote, and notes what this one will."""
    top.mkdir(parents=True, exist_ok=True)
    note = top / _WRITTEN
    earlier = set(note.read_text("utf-8").splitlines()) if note.exists() else set()
    there = {path.name for path in top.iterdir()}
    if in_the_way := sorted(there & set(folders) - earlier):
        raise ArenaError(f"{top / in_the_way[0]} exists already", hint="choose another folder.")
    for name in there & earlier:
        shutil.rmtree(top / name)
    note.write_text("\n".join(folders), "utf-8")
