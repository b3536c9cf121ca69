"""Writes the pages as files. It replaces and deletes only what an earlier report wrote."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from arena.competitions.games import GameFilter
from arena.competitions.snapshot import Snapshot, open_snapshot
from arena.context import Context
from arena.engine.replay import Replay
from arena.entries.kit import KIT_FILE
from arena.errors import ArenaError
from arena.web.public.pages import assets, report_pages
from arena.web.site import Site

_LEDGER = ".arena-report"
"""Lists the files that are the report's own."""
_OWN_NAME = re.compile(r"[a-z0-9_.-]+\.(html|css|js|svg|zip)")


@dataclass(frozen=True)
class Report:
    front_page: Path
    replays: int
    games: int
    """All that are stored."""


def write_report(context: Context, folder: Path, most_replays: int) -> Report:
    _check_place(context.folder, folder)
    with open_snapshot(context) as results:
        site = Site(context, results, [*results.sample(most_replays), *_finals(context, results)])
        files, pages = assets(), dict(report_pages(site))
        earlier, wanted = _earlier_files(folder), {*files, *pages, KIT_FILE}
        for name in sorted(wanted - earlier):
            if os.path.lexists(folder / name):
                raise ArenaError(
                    f"{folder / name} is not from an earlier report",
                    hint="move it away, or choose another folder.",
                )
        folder.mkdir(parents=True, exist_ok=True)
        # First, so that an interrupted report can be redone.
        _write_ledger(folder, earlier | wanted)
        _write(folder / KIT_FILE, site.kit())
        for name, text in files.items():
            _write(folder / name, text)
        for name, render in pages.items():
            _write(folder / name, render())
    for name in earlier - wanted:
        (folder / name).unlink(missing_ok=True)
    _write_ledger(folder, wanted)
    games = sum(each.games_played for each in results.tournaments)
    return Report(folder / "index.html", len(site.held), games)


def _finals(context: Context, results: Snapshot) -> Iterator[Replay]:
    """Finds what the front page's final links to: a knockout whole, or a deal of each bot."""
    for board in Site(context, results).finals:
        if not board.conditions.playable:
            continue
        wanted = GameFilter(tournament=board.tournaments[0].id)
        if board.bracket:
            yield from results.games(wanted, board.tournaments[0].games_played, None)[1]
            continue
        for row in board.standings:
            for game in results.games(replace(wanted, bot=row.version.label), 1, None)[1]:
                yield from results.seatings(game.id)


def _check_place(results: Path, folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file", hint="give a folder for the report.")
    if results.resolve().is_relative_to(folder.resolve()):
        raise ArenaError(
            f"Publishing {folder} would publish the results folder, with its seeds and the "
            "bots' source",
            hint=f"give the report a folder of its own, such as {folder / 'site'}.",
        )


def _earlier_files(folder: Path) -> set[str]:
    try:
        names = (folder / _LEDGER).read_text("ascii", "replace").split()
    except FileNotFoundError:
        return set()
    return set(filter(_OWN_NAME.fullmatch, names))


def _write_ledger(folder: Path, names: Iterable[str]) -> None:
    _write(folder / _LEDGER, "".join(f"{name}\n" for name in sorted(names)))


def _write(path: Path, content: str | bytes) -> None:
    """Replaces a file so that a reader sees the old file or the new, never half of one."""
    draft = path.with_name(f"{_LEDGER}-{os.getpid()}")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
