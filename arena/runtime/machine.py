"""How many cores and how much memory this process may use."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_GROUPS = Path("/sys/fs/cgroup")
_OWN_GROUPS = Path("/proc/self/cgroup")


def cores() -> Sequence[int]:
    """Lists the cores that this process may run on."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return range(os.cpu_count() or 1)


def core_count() -> int:
    """Counts the cores that it can keep busy, which a cgroup's quota may make fewer."""
    quotas = [*_numbers("", "cpu.max"), *_numbers("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us")]
    return min([len(cores()), *(max(1, quota // period) for quota, period in quotas if quota > 0)])


def memory() -> tuple[int, int]:
    """Gives the bytes that are available, and all that there are."""
    host = psutil.virtual_memory()
    bounds = [(host.available, host.total)]
    for controller, limit, key in (
        ("", "memory.max", "anon"),
        ("memory", "memory.limit_in_bytes", "total_rss"),
    ):
        for folder in _groups(controller):
            with suppress(OSError, ValueError, KeyError):  # no limit reads "max"
                total = int((folder / limit).read_text())
                used = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))[key]
                bounds.append((total - int(used), total))
    return min(available for available, _ in bounds), min(total for _, total in bounds)


def _numbers(controller: str, *files: str) -> Iterator[list[int]]:
    """Reads the numbers of these files, in each group that has a limit there."""
    for folder in _groups(controller):
        with suppress(OSError, ValueError):
            yield [int(word) for name in files for word in (folder / name).read_text().split()]


def _groups(controller: str) -> Iterator[Path]:
    """Lists our cgroup and those above it. Version 2's has no controller's name."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controller in controllers.split(","):
                own = Path(path.lstrip("/"))
                yield from (_GROUPS / controller / each for each in (own, *own.parents))
