"""Remarks on a Python bot's files, made without running any."""

import re
import sys
from collections.abc import Iterator
from importlib import metadata
from itertools import islice
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from arena.engine.registry import game_entry_points
from arena.runtime.program import Manifest
from arena.sdk.files import clash_hints
from arena.submissions.contents import disk_file
from arena.submissions.python_source import Source
from arena.submissions.search import bot_scripts, python_sources

_MOST_FILES = 200
# Every arena has these, so a contest does too.
_ALWAYS_THERE = {"arena", "google", "grpc", "numpy", *sys.stdlib_module_names}


def remarks_on(manifest: Manifest, folder: Path) -> list[str]:
    """Says what its author may not expect: an idle Bot class, a hidden helper, a stray import."""
    if not manifest.script:
        return []
    script = folder / manifest.script
    source = Source(disk_file(script))
    beside = [path for path in script.parent.glob("*.py") if path != script]
    # A script with no class at all may well have been chosen in place of a bot further down.
    paths = beside if source.bases else folder.rglob("*.py")
    others = {str(path.relative_to(folder)): disk_file(path) for path in paths if path.is_file()}
    bots = bot_scripts(python_sources(others))
    idle = [name for name in bots if Path(name).stem not in source.imports]
    hints = [*clash_hints(path.name for path in beside), *_undeclared(manifest, folder)]
    if not idle:
        return hints
    cure = f'write script = "{idle[0]}"'
    have = f"{' and '.join(idle[:3])} {'have' if idle[1:] else 'has'} a Bot class too"
    return [f"It runs {manifest.script}, but {have}; to run that, {cure} in a bot.toml.", *hints]


def _undeclared(manifest: Manifest, folder: Path) -> Iterator[str]:
    """Names the packages that it imports and finds only because they are installed beside arena."""
    files = [path for path in islice(folder.rglob("*.py"), _MOST_FILES) if path.is_file()]
    own = {part for path in files for part in path.relative_to(folder).with_suffix("").parts}
    played = [path for path in files if not re.fullmatch("setup|conftest|test_.*", path.stem)]
    imported = {
        name.partition(".")[0] for path in played for name in Source(disk_file(path)).modules
    }
    if not (foreign := imported - own - _ALWAYS_THERE):
        return
    providers = metadata.packages_distributions()  # slow, as it lists every installed file
    known = [Requirement(each).name for each in manifest.requirements if not each.startswith("-")]
    known += [game.dist.name for game in game_entry_points().values() if game.dist]
    for module in sorted(foreign & providers.keys()):
        if set(map(canonicalize_name, known)).isdisjoint(map(canonicalize_name, providers[module])):
            yield (
                f"It imports {module}, which is installed here but may not be at a contest; "
                f"list {providers[module][0]} in a requirements.txt beside it."
            )
