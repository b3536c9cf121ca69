"""Makes a bot ready to run without entering it, so that trying one out leaves nothing behind."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, suggest
from arena.hosting.confinement import Confinement
from arena.hosting.entrant import Entrant
from arena.hosting.submission.build import build, default_name
from arena.hosting.submission.contents import Contents, disk_file
from arena.hosting.submission.intake import open_submission
from arena.hosting.submission.listing import Listing
from arena.hosting.submission.program import Program
from arena.hosting.submission.shelf import Shelf
from arena.shipped import house_bots
from arena.store.bots import Version, latest_versions
from arena.store.database import NotFoundError, Store
from arena.tournament import field


@dataclass(frozen=True)
class Candidate:
    """A bot that can be started, and the shelf that holds its files."""

    label: str
    program: Program
    shelf: Shelf

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.label, self.program)


@dataclass(frozen=True)
class Workbench:
    """A temporary shelf in front of the store's."""

    store: Store
    confinement: Confinement
    allow_remote: bool
    staging: Shelf

    def find(self, bot: str) -> Candidate:
        """From a name, name@version or a path."""
        if file := self._house_file(bot):
            return self.house_bot(file.stem)
        try:
            found = field.version_or_path(self.store, bot)
        except NotFoundError:
            if "@" in bot:
                raise
            known = {*house_bots(), *latest_versions(self.store)}
            known |= {path.name for path in Path().glob("*.py")}
            raise NotFoundError(f"There is no bot '{bot}'; {suggest(bot, known)}") from None
        if isinstance(found, Path):
            program = self.stage(found)
            return self.ready(program.manifest.name or default_name(found), program)
        return self.stored(found)

    def stored(self, version: Version) -> Candidate:
        field.verify_stored([version], self.store.shelf)
        return Candidate(version.label, version.program, self.store.shelf)

    def house_bot(self, name: str) -> Candidate:
        """As it ships, so that it needs no results folder."""
        return self.ready(name, self.stage(house_bots()[name]))

    def stage(self, path: Path) -> Program:
        """Copies the files. Nothing runs."""
        with open_submission(path, self.store.shelf.root) as (manifest, contents):
            if manifest.address and not self.allow_remote:
                raise ArenaError(
                    f"{path} is a remote bot, and the referee would connect to "
                    f"{manifest.address}; if you trust that address, add --allow-remote."
                )
            source = self.staging.put(contents)
        return Program(manifest, source, files=source, packages=None)

    def ready(self, label: str, staged: Program) -> Candidate:
        """What takes a build goes on the store's shelf after all, so that it is built only once."""
        if not (staged.manifest.build or staged.manifest.requirements):
            return Candidate(label, staged, self.staging)
        return Candidate(label, self.keep(staged), self.store.shelf)

    def keep(self, staged: Program) -> Program:
        """Puts it on the store's shelf, built. That also repairs a damaged copy there."""
        listing = Listing.decode(self.staging.listing(staged.source))
        files = {name: disk_file(self.staging.blob_path(b)) for name, b in listing.files.items()}
        self.store.shelf.put(Contents(files, listing.links))
        return build(staged, self.store.shelf, self.confinement)

    def _house_file(self, bot: str) -> Path | None:
        name = bot.casefold()
        stored = latest_versions(self.store).get(name)
        return None if stored and not stored.house else house_bots().get(name)


@contextmanager
def open_workbench(
    store: Store, confinement: Confinement, allow_remote: bool = False
) -> Iterator[Workbench]:
    """It creates no results folder. Within one, even `kill -9` leaves nothing for long."""
    stack = ExitStack()
    if os.access(store.shelf.root, os.W_OK):
        folder = stack.enter_context(store.shelf.scratch())
    else:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")))
    try:
        yield Workbench(store, confinement, allow_remote, Shelf(folder))
    finally:
        stack.close()  # not `with`: the shelf would take a caller's OSError for its own
