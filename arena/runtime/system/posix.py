"""The system interface on Linux and macOS."""

import os
import re
import secrets
import select
import selectors
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic

from arena.errors import HostError
from arena.runtime.command import Command, Exit
from arena.runtime.confinement import MB, OUTPUT_BYTES

assert sys.platform != "win32"

import fcntl
import resource
import tty

from arena.runtime import supervisor
from arena.runtime.supervisor import descendants as descendants
from arena.runtime.supervisor import total_time as total_time
from arena.runtime.system.meter import Meter as Meter

STORED_MODE = 0o555
"""Of a bot's stored files."""
LONGEST_WAIT = 86_400.0
"""The seconds for which the main thread may wait on a lock or a queue, and still notice Ctrl-C."""

_SANDBOX_PROCESSES = 2
_SECONDS_TO_DIE = 5
# Imported, as a script would be compiled anew each time; but without its package's imports.
_SUPERVISE = "import sys; sys.path += sys.argv[1:2]; import supervisor as s; s.main(*sys.argv[2:])"
_SUPERVISOR = [sys.executable, "-I", "-S", "-c", _SUPERVISE, str(Path(supervisor.__file__).parent)]
# poll takes no descriptor of its own, but on macOS it cannot watch a terminal.
_Selector = selectors.PollSelector if sys.platform == "linux" else selectors.DefaultSelector


class ProcessTree:
    """A command and all that it starts. None of that outlives `kill()`, or this process."""

    def __init__(self, command: Command, sink: int) -> None:
        """Starts it, with `sink` for the output that is recorded. Raises OSError."""
        self._command = command
        self._report = b""
        self._reported = threading.Event()
        extra = _SANDBOX_PROCESSES if command.sandboxed else 0
        limits = [command.memory, command.processes + extra, command.threads + extra, command.tmp]
        errors = command.errors or (2 if command.record_errors else 1)
        streams = command.pipes and (*command.pipes, errors)
        arguments = [" ".join(map(str, numbers)) for numbers in (streams or (), limits)]
        arguments = [str(command.scratch or ""), *arguments, *command.argv]
        self._supervisor = self._supervise(arguments, sink, streams or ())
        self.pid = self._supervisor.pid
        """The supervisor's. The command and all that it starts lie below it."""

    def _supervise(
        self, arguments: list[str], sink: int, streams: Sequence[int]
    ) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*_SUPERVISOR, *arguments],
            cwd=self._command.folder,
            env=self._command.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=sink,
            pass_fds=[descriptor for descriptor in streams if descriptor > 2],
            bufsize=0,
            start_new_session=True,  # Ctrl-C is for arena, and must not look like a crash
        )

    def watch(
        self, output: int, read_output: Callable[[], bool], on_usage: Callable[[float], None]
    ) -> None:
        """Calls `read_output` whenever there is some, until that gives False and the tree is gone.

        `on_usage` gets the tree's processor time whenever that has grown.
        """
        assert self._supervisor.stdout
        with self._supervisor.stdout as reports, _Selector() as selector:
            selector.register(output, selectors.EVENT_READ)
            selector.register(reports, selectors.EVENT_READ)
            while selector.get_map():
                for ready, _ in selector.select():
                    more = read_output() if ready.fd == output else self._read(ready.fd, on_usage)
                    if not more:
                        selector.unregister(ready.fd)

    def wait(self, seconds: float) -> bool:
        """Waits for the command to end, and tells whether it has."""
        try:
            self._supervisor.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        return self._reported.wait()

    def kill(self) -> None:
        """Ends whatever is left of the tree, and removes its scratch folder."""
        process = self._supervisor
        assert process.stdin
        process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_DIE)
        if process.returncode != 0:  # outside the sandbox, a bot can stop or kill its supervisor
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def broken_limit(self) -> str | None:
        """Tells how the command was over a limit when it ended or was killed, if it was."""
        self._reported.wait(_SECONDS_TO_DIE)  # its report ends when the supervisor does
        command = self._command
        return {
            b"limit memory": f"used more than {command.memory / MB:g} MB of memory",
            b"limit processes": f"ran more than {command.processes} processes",
            b"limit threads": f"ran more than {command.threads} threads",
            b"limit tmp": f"put more than {command.tmp / MB:g} MB into /tmp or /dev/shm",
        }.get(self._report)

    def explain(self) -> Exit:
        """Tells why the command ended, once `wait` has seen that it did."""
        if story := self.broken_limit():
            return Exit(None, story)
        if self._report.startswith(b"exit "):
            code = int(self._report[5:])
            return Exit(code, _exit_story(code))
        status = self._supervisor.returncode
        if self._command.sandboxed or status > 0:
            raise HostError(
                f"A bot's supervisor {_exit_story(status)}",
                hint="see that this machine has memory and processes to spare.",
            )
        return Exit(status, "was killed, and so was the process that guards it")

    def _read(self, reports: int, on_usage: Callable[[float], None]) -> bool:
        """Takes in the supervisor's lines, each of which it writes whole."""
        chunk = os.read(reports, OUTPUT_BYTES)
        for line in chunk.splitlines():
            if line.startswith(b"used "):
                on_usage(float(line[5:]))
            else:
                self._report = line
        if not chunk:
            self._reported.set()
        return bool(chunk)


def _exit_story(code: int) -> str:
    try:
        # The sandbox, like a shell, reports a signal as 128 plus its number.
        return f"was killed by {signal.Signals(-code if code < 0 else code - 128).name}"
    except ValueError:
        return f"exited with code {code}"


def start_apart(argv: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Starts a process of arena's own, with pipes to and from it, that Ctrl-C does not reach."""
    return subprocess.Popen(
        argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


def interrupt_main_thread() -> None:
    """Has the main thread run its handler of SIGTERM."""
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


@contextmanager
def time_limit(error: type[BaseException], seconds: float) -> Iterator[None]:
    """Raises that in the main thread after so long, wherever the block waits. Only hosts use it."""

    def interrupt(*_: object) -> None:
        raise error

    before = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def environment_for(home: Path) -> dict[str, str]:
    """Gives the variables that any program needs, with that folder for its own files."""
    return {"HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}


def with_file_limit(argv: Sequence[str], size: int) -> Sequence[str]:
    """Wraps a command so that it can write no file of more bytes."""
    return ["sh", "-c", f'ulimit -f {size // 512} && exec "$@"', "sh", *argv]


def signal_each(processes: Iterable[int], name: str) -> None:
    """Sends a signal, such as "SIGSTOP", to those of `descendants` that are still there."""
    number = signal.Signals[name]
    for pid in processes:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def keep_to_core(pid: int, core: int) -> None:
    """Pins a process to a core if it can. It is only for speed, so a refusal does no harm."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setaffinity(pid, [core])
            if os.sched_getscheduler(pid) == os.SCHED_OTHER:
                # Or each of grpcio's threads would interrupt its waker, only to wait for the GIL.
                os.sched_setscheduler(pid, os.SCHED_BATCH, os.sched_param(0))


def lower_priority(niceness: int = 10) -> None:
    """Lets this process, and those that it starts, give way to others."""
    os.setpriority(os.PRIO_PROCESS, 0, max(niceness, os.getpriority(os.PRIO_PROCESS, 0)))
    pass_on_niceness(os.getpid())


def pass_on_niceness(pid: int) -> None:
    """Gives a process's session our niceness, as Linux may share the cores out by session.

    It is only for speed, so a refusal does no harm.
    """
    if (niceness := os.getpriority(os.PRIO_PROCESS, 0)) > 0:
        with suppress(OSError):
            Path(f"/proc/{pid}/autogroup").write_text(str(niceness))


def allow_many_descriptors() -> None:
    """Raises the soft limit on open files, as each bot process takes about six."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def open_input() -> tuple[int, int]:
    """Opens a pipe: the end that a command reads, and ours for `write_pipe`. Close both."""
    theirs, ours = os.pipe()
    os.set_blocking(ours, False)
    return theirs, ours


def open_output(terminal: bool = False) -> tuple[int, int]:
    """Opens a pipe: our end for `read_pipe`, and the one that a command writes to. Close both.

    A terminal, where the system has one, passes text on unchanged and controls no process.
    """
    ours, theirs = os.openpty() if terminal else os.pipe()
    if terminal:
        tty.setraw(theirs)
    os.set_blocking(ours, False)
    return ours, theirs


def wait_for_pipe(pipe: int, seconds: float) -> None:
    """Waits at most so long until `read_pipe` has something to give."""
    _ready(pipe, seconds, writing=False)


def read_pipe(pipe: int, seconds: float) -> bytes | None:
    """Waits for some bytes. Gives None if none came in that time, and b"" at the pipe's end."""
    if seconds > 0 and not _ready(pipe, seconds, writing=False):
        return None
    try:
        return os.read(pipe, OUTPUT_BYTES)
    except BlockingIOError:
        return None
    except OSError:  # how a terminal says that its other end is closed
        return b""


def write_pipe(pipe: int, data: bytes, seconds: float) -> int:
    """Writes as much as is taken in that time, and counts it. Raises BrokenPipeError."""
    deadline, written = monotonic() + seconds, 0
    while True:
        with suppress(BlockingIOError):
            written += os.write(pipe, data[written:])
        left = deadline - monotonic()
        if written == len(data) or left <= 0 or not _ready(pipe, left, writing=True):
            return written


def _ready(pipe: int, seconds: float, *, writing: bool) -> bool:
    seconds = min(seconds, LONGEST_WAIT)
    if sys.platform == "linux":  # a selector costs as much as a small bot's answer
        (poller := select.poll()).register(pipe, select.POLLOUT if writing else select.POLLIN)
        return bool(poller.poll(seconds * 1000))
    else:  # noqa: RET505  (mypy skips only a branch)
        with _Selector() as selector:
            selector.register(pipe, selectors.EVENT_WRITE if writing else selectors.EVENT_READ)
            return bool(selector.select(seconds))


def new_address(home: Path) -> str:
    """Chooses where a bot with that folder for its own files is to listen."""
    return f"unix:{home}/arena-{secrets.token_hex(8)}.sock"


def is_listening(address: str) -> bool:
    return Path(address.removeprefix("unix:")).is_socket()


@contextmanager
def lock(path: Path, shared: bool, wait: bool) -> Iterator[None]:
    """See `locks.locked`. It must stay flock on the path itself, which earlier releases take."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        how = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, how if wait else how | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def temporary_folder() -> Path:
    """Makes a folder with a short, plain path: a socket's holds 103 bytes, and is read as a URI."""
    usual = tempfile.gettempdir()
    parent = usual if re.fullmatch(r"[\w/.-]{1,55}", usual, re.ASCII) else "/tmp"
    return Path(tempfile.mkdtemp(prefix="arena-", dir=parent))


def mirror(stored: Path, folder: Path) -> None:
    """Shows the stored files in a new folder, so that a bot's log does not land among them."""
    folder.mkdir()
    for entry in stored.iterdir():
        (folder / entry.name).symlink_to(entry.absolute())


def remove_folder(folder: Path) -> None:
    """Removes all of it that can be removed."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # A build may leave folders that are write-protected, or nested too deep for Python.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL)


def flush_disks() -> None:
    """Makes all that was written so far outlast a power cut, where the system lets a user ask."""
    os.sync()


def bytes_on_disk(status: os.stat_result) -> int:
    return status.st_blocks * 512


def as_typed(*words: str) -> str:
    """Quotes and joins words as the user's shell wants them."""
    return shlex.join(words)
