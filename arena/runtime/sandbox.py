"""Wraps a command in bubblewrap, so that it sees only what it is shown."""

import logging
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

from arena.errors import ArenaError
from arena.runtime.confinement import TMP_BYTES

log = logging.getLogger(__name__)

SandboxMode = Literal["auto", "on", "off"]

_WEAKER_WITHOUT = {
    "--size": "the size of its /tmp is only checked ten times a second",
    "--disable-userns": "it can mount a folder of its own, whose memory is not counted",
}
_SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"]
# Where containers commonly keep the organiser's own project.
_SOURCES = [Path("/usr/src"), Path("/usr/local/src")]
# What programs under /usr need in order to start. The rest of /etc may hold secrets.
_SYSTEM_SETTINGS = ["alternatives", "ld.so.cache", "localtime", "java*", "mono", "R", "php"]
_NETWORK_SETTINGS = ["resolv.conf", "hosts", "nsswitch.conf", "ssl/certs", "ssl/openssl.cnf"]
_NETWORK_SETTINGS += ["ssl/cert.pem", "pki/tls/certs", "pki/ca-trust", "ca-certificates"]


def sandboxed(
    argv: Sequence[str],
    *,
    shown: Iterable[Path] = (),
    hidden: Iterable[Path] = (),
    mounts: Sequence[str] = (),
    network: bool = False,
    tmp_bytes: int = TMP_BYTES,
) -> list[str]:
    """The command that runs `argv` inside. `mounts` are further arguments for bubblewrap."""
    settings = _SYSTEM_SETTINGS + (_NETWORK_SETTINGS if network else [])
    system = [Path(path) for path in _SYSTEM if Path(path).exists()]
    system += [path for name in settings for path in Path("/etc").glob(name) if path.exists()]
    shown = list(shown)
    visible = _outermost([*system, *shown])

    missing = missing_options()
    command = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
    command += ["--share-net"] if network else []
    command += [] if "--disable-userns" in missing else ["--disable-userns"]
    command += ["--cap-drop", "ALL", "--new-session", "--die-with-parent"]
    command += ["--uid", "1000", "--gid", "1000", "--hostname", "arena"]
    command += ["--proc", "/proc", "--dev", "/dev"]
    for folder in ("/tmp", "/dev/shm"):
        command += [*([] if "--size" in missing else ["--size", str(tmp_bytes)]), "--tmpfs", folder]
    for name in ["passwd", "group", *([] if network else ["hosts"])]:
        command += ["--ro-bind", str(Path(__file__).with_name("etc") / name), f"/etc/{name}"]
    command += _bound(visible)
    covers, resolved = [], {path: path.resolve() for path in visible}
    for secret in sorted(path.resolve() for path in [*_SOURCES, *hidden] if path.is_dir()):
        for path, real in resolved.items():
            if _is_within(secret, real):
                cover = path / secret.relative_to(real)
                needed = _outermost(each for each in shown if cover in each.parents)
                command += ["--tmpfs", str(cover), *_bound(needed)]
                covers.append(cover)
    command += [word for cover in covers for word in ("--remount-ro", str(cover))]
    return [*command, *mounts, "--remount-ro", "/dev", "--remount-ro", "/", "--", *argv]


def missing_options() -> tuple[str, ...]:
    """Lists the options that this machine's bubblewrap is too old for."""
    return _missing_options(shutil.which("bwrap") or "bwrap")


@cache
def _missing_options(program: str) -> tuple[str, ...]:
    def lacks(option: str) -> bool:
        # Without its value or a command, it only reads its options and complains.
        return (
            "Unknown option"
            in subprocess.run([program, option], capture_output=True, text=True).stderr
        )

    try:
        return tuple(filter(lacks, _WEAKER_WITHOUT))
    except OSError:
        return ()


def sandbox_problem() -> str | None:
    """Why there can be no sandbox here, with the cure. None if one starts."""
    if sys.platform != "linux":
        return "it needs Linux; run contests of strangers' code there"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed; install it, as with `sudo apt install bubblewrap`"
    trial = subprocess.run(
        sandboxed(["true"]), capture_output=True, text=True, env={"PATH": "/usr/bin:/bin"}
    )
    if trial.returncode == 0:
        return None
    if "Unknown option" in trial.stderr:
        return "this bubblewrap is too old; install version 0.4 or later"
    return (
        f"bubblewrap fails ({' '.join(trial.stderr.split())}); allow user namespaces, on Ubuntu "
        "24.04 with `echo kernel.apparmor_restrict_unprivileged_userns=0 | "
        "sudo tee /etc/sysctl.d/60-arena.conf && sudo sysctl --system`"
    )


def use_sandbox(mode: SandboxMode) -> bool:
    """Decides whether bots are sandboxed on this machine, and warns if they cannot be."""
    if mode == "off":
        return False
    problem = sandbox_problem()
    if problem and mode == "on":
        raise ArenaError(f"The sandbox was asked for, but {problem}.")
    if problem:
        log.warning("Bots run with all your rights and without the sandbox, as %s.", problem)
    elif weaker := [_WEAKER_WITHOUT[option] for option in missing_options()]:
        log.warning(
            "This bubblewrap is older than 0.8, so a bot's limits are weaker: %s.",
            ", and ".join(weaker),
        )
    return problem is None


def _bound(paths: Iterable[Path]) -> list[str]:
    return [word for path in paths for word in ("--ro-bind", str(path), str(path))]


def _outermost(paths: Iterable[Path]) -> list[Path]:
    kept: list[Path] = []
    for path in sorted(set(paths), key=lambda path: path.parts):
        if not (kept and _is_within(path, kept[-1])):
            kept.append(path)
    return kept


def _is_within(path: Path, folder: Path) -> bool:
    """`is_relative_to` for absolute paths, in a tenth of the time."""
    return path.parts[: len(folder.parts)] == folder.parts
