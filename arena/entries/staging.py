"""Makes a bot ready to run without entering it, so that trying one out leaves nothing behind."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.engine.params import Param, read_values, spell_values
from arena.entries.lookup import find_bot, grant_for, split_bot
from arena.errors import ArenaError, keyword
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate
from arena.runtime.grants import NO_GRANTS, Grants
from arena.runtime.pool import Pool
from arena.runtime.process import BotFailure
from arena.runtime.program import Program
from arena.shipped import house_bots
from arena.store.bots import Version, verify_stored
from arena.store.database import Store
from arena.submissions.build import build, default_name
from arena.submissions.file_store import Overlay
from arena.submissions.intake import open_submission


def declared_params(bot: Candidate, confinement: Confinement) -> Mapping[str, Param[Any]]:
    """Starts the bot to hear them."""
    with Pool(bot.folders, confinement) as pool:
        try:
            return pool.get(bot.entrant, slot=0, players=1).capabilities.params
        except BotFailure as failure:
            raise ArenaError(
                f"{bot.label} does not start, so its parameters are unknown. {failure.detail}"
            ) from failure


def with_settings(bot: Candidate, settings: str, confinement: Confinement) -> Candidate:
    """Gives the bot values such as "caution=0.7,depth=3", and raises if one is wrong."""
    if bot.values:
        raise ArenaError(
            f"{bot.label} has its values already", hint="give them all after one colon."
        )
    values = read_values(settings, declared_params(bot, confinement), bot.label)
    return replace(bot, label=spell_values(bot.label, values), values=values)


@dataclass(frozen=True)
class Staging:
    """A temporary file store in front of the results folder's."""

    store: Store
    confinement: Confinement
    allow_remote: bool
    files: Overlay

    def find(self, bot: str | os.PathLike[str], grants: Grants = NO_GRANTS) -> Candidate:
        """Readies a name, name@version or a path, with any values of its parameters."""
        base, settings = split_bot(self.store, bot)
        if settings:
            return with_settings(self.find(base, grants), settings, self.confinement)
        found = find_bot(self.store, bot)
        grant = grant_for(bot, found, grants)
        if isinstance(found, Path):
            program = self.stage(found)
            built = self.ready(program.manifest.name or default_name(found), program)
            return replace(built, program=replace(built.program, grant=grant))
        if found.house and "@" not in str(bot) and found.name in house_bots():
            return self.house_bot(found.name)
        return self.stored(found)

    def stored(self, version: Version) -> Candidate:
        verify_stored(self.store, [version])
        return Candidate(version.label, version.program, self.store.files, version.values)

    def house_bot(self, name: str) -> Candidate:
        """Readies a house bot as it ships, so that it needs no results folder."""
        return self.ready(name, self.stage(house_bots()[name]))

    def stage(self, path: Path) -> Program:
        """Copies the files. Nothing runs."""
        with open_submission(path, self.store.files.root) as (manifest, contents):
            if manifest.address and self.confinement.guards:
                raise ArenaError(
                    f"{path} is a remote bot, and this contest takes none",
                    hint="hand in the bot's own files, with no address in bot.toml.",
                )
            if manifest.address and not self.allow_remote:
                raise ArenaError(
                    f"{path} is a remote bot, and the referee would connect to {manifest.address}",
                    hint="if you trust that address, add " + keyword("allow_remote", True) + ".",
                )
            source = self.files.put(contents)
        return Program(manifest, source, files=source, packages=None)

    def ready(self, label: str, staged: Program) -> Candidate:
        """Builds a bot if need be. Without guards it is then kept, to be built only once."""
        if self.confinement.guards or not (staged.manifest.build or staged.manifest.requirements):
            return Candidate(label, build(staged, self.files, self.confinement), self.files)
        return Candidate(label, self.keep(staged), self.store.files)

    def keep(self, staged: Program) -> Program:
        """Puts a bot into the results folder, built. That also repairs a damaged copy there."""
        if self.confinement.guards:  # a build that fails must leave nothing there
            build(staged, self.files, self.confinement)
        self.files.keep(staged.source)
        return build(staged, self.store.files, self.confinement)


@contextmanager
def open_staging(
    store: Store, confinement: Confinement, allow_remote: bool = False
) -> Iterator[Staging]:
    """Makes one, but no results folder. Within one, even `kill -9` leaves nothing for long."""
    stack = ExitStack()
    if os.access(store.files.root, os.W_OK):
        folder = stack.enter_context(store.files.scratch())
    else:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")))
    try:
        yield Staging(store, confinement, allow_remote, Overlay(folder, store.files))
    finally:
        stack.close()  # not `with`: the store would take a caller's OSError for its own
