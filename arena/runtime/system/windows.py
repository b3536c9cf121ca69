"""The system interface on Windows. `posix` documents each name."""

import errno
import os
import re
import secrets
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep

import psutil

from arena.runtime.command import Command, Exit, Usage
from arena.runtime.confinement import OUTPUT_BYTES

assert sys.platform == "win32"

import _winapi
import msvcrt

import ntsecuritycon
import pywintypes
import win32api
import win32con
import win32file
import win32job
import win32pipe
import winerror

STORED_MODE = 0o777  # a read-only file could be neither replaced nor removed
LONGEST_WAIT = 0.2

_POLL_SECONDS = 0.005
_SECONDS_TO_DIE = 5.0
_SMALL_WRITE = 4096
_INHERITED = ("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "PROCESSOR_ARCHITECTURE")
_CRASHES = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
    0xC0000409: "abort() or an overrun buffer",
}


class ProcessTree:
    """It lies in a job object, which Windows ends when its last handle closes."""

    def __init__(self, command: Command, sink: int) -> None:
        self._scratch = command.scratch
        self._process: subprocess.Popen[bytes] | None = None
        self._job = _new_job()
        self.pid = 0
        source, output = command.pipes or (subprocess.DEVNULL, sink)
        errors = command.errors or (sink if command.record_errors else output)
        try:
            self._process = subprocess.Popen(
                [*_program(command), *command.argv[1:]],
                cwd=command.folder,
                env=command.environment,
                stdin=source,
                stdout=output,
                stderr=errors,
                # Suspended, or it could start another process before it is in the job.
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | win32con.CREATE_SUSPENDED,
            )
        except OSError as error:
            if error.errno not in (errno.ENOENT, errno.ENOEXEC, errno.EACCES, errno.EINVAL):
                raise
            os.write(errors, f"Cannot run {command.argv[0]}: {error.strerror}\n".encode())
            return
        self.pid = self._process.pid
        handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, self.pid)
        win32job.AssignProcessToJobObject(self._job, handle)
        psutil.Process(self.pid).resume()

    def watch(
        self, output: int, read_output: Callable[[], bool], on_usage: Callable[[float], None]
    ) -> None:
        while read_output():
            wait_for_pipe(output, 60)

    def wait(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            return self._process is None or self._process.wait(seconds) is not None
        return False

    def kill(self) -> None:
        win32job.TerminateJobObject(self._job, 1)
        deadline = monotonic() + _SECONDS_TO_DIE
        self.wait(_SECONDS_TO_DIE)
        # A folder cannot be removed while a dying process still works in it.
        while self._scratch and self._scratch.exists() and monotonic() < deadline:
            remove_folder(self._scratch)
            sleep(_POLL_SECONDS)

    def broken_limit(self) -> str | None:
        return None  # none is enforced here

    def explain(self) -> Exit:
        code = self._process.returncode if self._process else 127
        return Exit(code, f"crashed with {_CRASHES[code]}" if code in _CRASHES else _exited(code))


def _exited(code: int) -> str:
    return f"exited with code {code if code < 1 << 16 else hex(code)}"


def _new_job() -> int:
    job: int = win32job.CreateJobObject(None, "")  # type: ignore[func-returns-value,assignment]
    kind = win32job.JobObjectExtendedLimitInformation
    limits = win32job.QueryInformationJobObject(job, kind)
    limits["BasicLimitInformation"]["LimitFlags"] = (
        win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | win32job.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION  # and shows no dialog
    )
    win32job.SetInformationJobObject(job, kind, limits)
    return job


def _program(command: Command) -> list[str]:
    """Finds it as Linux would. Windows would search arena's folder and PATH, not the command's."""
    name = command.argv[0]
    if name in ("python", "python3"):  # the latter is often only a link to the Microsoft Store
        return [sys.executable]
    if name.lower().endswith(".py"):
        return [sys.executable, name]
    on_path = Path(name).name == name
    folders = command.environment["PATH"].split(os.pathsep) if on_path else [str(command.folder)]
    endings = [".exe", ".com", ".cmd", ".bat"]
    names = [name] if Path(name).suffix.lower() in endings else [name + end for end in endings]
    for path in (Path(folder, each) for folder in folders for each in names):
        if path.is_file():
            return [str(path)]
    raise FileNotFoundError(errno.ENOENT, "there is no Windows program of that name")


def start_apart(argv: Sequence[str], environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
    )


def interrupt_main_thread() -> None:
    signal.raise_signal(signal.SIGTERM)


def time_limit(error: type[BaseException], seconds: float) -> AbstractContextManager[None]:
    raise NotImplementedError("only a host needs it, and that needs Linux")


def environment_for(home: Path) -> dict[str, str]:
    own = ("HOME", "TMPDIR", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP")
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    # So that a bot reads its files as it will on Linux, and prints what arena can decode.
    return inherited | dict.fromkeys(own, str(home)) | {"PYTHONUTF8": "1", "USERNAME": "bot"}


def with_file_limit(argv: Sequence[str], size: int) -> Sequence[str]:
    return argv


class Meter:
    def __init__(self, root: int | None, carriers: Collection[int]) -> None:
        self.charged = 0.0

    def restart(self) -> None: ...

    def read(self) -> Usage:
        return Usage()

    def memory(self) -> int:
        return 0


def descendants(root: int) -> dict[int, list[int]]:
    return {}


def total_time(root: int, tree: dict[int, list[int]]) -> float:
    return 0.0


def signal_each(processes: Iterable[int], name: str) -> None: ...


def keep_to_core(pid: int, core: int) -> None: ...


def lower_priority(niceness: int = 10) -> None:
    psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)


def pass_on_niceness(pid: int) -> None: ...


def allow_many_descriptors() -> None: ...


def open_input() -> tuple[int, int]:
    theirs, ours = _winapi.CreatePipe(None, OUTPUT_BYTES)
    _winapi.SetNamedPipeHandleState(ours, win32pipe.PIPE_NOWAIT, None, None)
    return msvcrt.open_osfhandle(theirs, os.O_RDONLY), msvcrt.open_osfhandle(ours, 0)


def open_output(terminal: bool = False) -> tuple[int, int]:
    # Only a named pipe can be waited for with a timeout.
    name = rf"\\.\pipe\arena-{secrets.token_hex(16)}"
    access = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_OVERLAPPED
    ours = _winapi.CreateNamedPipe(name, access, 0, 1, 0, OUTPUT_BYTES, 0, _winapi.NULL)
    rights = _winapi.GENERIC_WRITE | ntsecuritycon.FILE_READ_ATTRIBUTES  # as Java and Node expect
    theirs = _winapi.CreateFile(name, rights, 0, _winapi.NULL, _winapi.OPEN_EXISTING, 0, 0)
    return msvcrt.open_osfhandle(ours, os.O_RDONLY), msvcrt.open_osfhandle(theirs, 0)


def read_pipe(pipe: int, seconds: float) -> bytes | None:
    if seconds > 0:
        wait_for_pipe(pipe, seconds)
    handle = msvcrt.get_osfhandle(pipe)
    try:
        if not (waiting := _winapi.PeekNamedPipe(handle)[0]):
            return None
        reading, _ = _winapi.ReadFile(handle, min(int(waiting), OUTPUT_BYTES), True)
        reading.GetOverlappedResult(True)
    except BrokenPipeError:
        return b""
    return reading.getbuffer()


def wait_for_pipe(pipe: int, seconds: float) -> None:
    """Waits with a read of no bytes, which ends when there are some. Ctrl-C ends it too."""
    with suppress(BrokenPipeError):
        reading, _ = _winapi.ReadFile(msvcrt.get_osfhandle(pipe), 0, True)
        try:
            _winapi.WaitForMultipleObjects([reading.event], False, int(min(seconds, 60) * 1000) + 1)
        finally:
            reading.cancel()
            reading.GetOverlappedResult(True)


def write_pipe(pipe: int, data: bytes, seconds: float) -> int:
    deadline, written = monotonic() + seconds, 0
    while written < len(data):
        try:  # in pieces, as a pipe that does not wait takes all of a write or none
            count, _ = _winapi.WriteFile(
                msvcrt.get_osfhandle(pipe), data[written : written + _SMALL_WRITE]
            )
        except OSError as error:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        written += count
        if not count:
            if monotonic() >= deadline:
                break
            sleep(_POLL_SECONDS)
    return written


def new_address(home: Path) -> str:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return f"127.0.0.1:{free.getsockname()[1]}"


def is_listening(address: str) -> bool:
    host, _, port = address.partition(":")
    # Windows takes two seconds to refuse a connection, even on this machine.
    with suppress(OSError), socket.create_connection((host, int(port)), timeout=0.05):
        return True
    return False


@contextmanager
def lock(path: Path, shared: bool, wait: bool) -> Iterator[None]:
    if path.is_dir():  # a folder cannot be locked itself
        (path := path / ".lock").touch()
    with path.open("rb") as file:
        handle, place = msvcrt.get_osfhandle(file.fileno()), pywintypes.OVERLAPPED()
        place.OffsetHigh = 1 << 30  # far past the end, as a lock also bars reading its bytes
        how = win32con.LOCKFILE_FAIL_IMMEDIATELY  # a wait within Windows would not notice Ctrl-C
        how |= 0 if shared else win32con.LOCKFILE_EXCLUSIVE_LOCK
        while True:
            try:
                win32file.LockFileEx(handle, how, 1, 0, place)
                break
            except pywintypes.error as error:
                if error.winerror != winerror.ERROR_LOCK_VIOLATION:
                    raise OSError(None, error.strerror, str(path), error.winerror) from error
                if not wait:
                    raise BlockingIOError(errno.EAGAIN, error.strerror, str(path)) from error
                sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            win32file.UnlockFileEx(handle, 1, 0, place)  # closing may take a while to do so


def temporary_folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="arena-"))


def mirror(stored: Path, folder: Path) -> None:
    shutil.copytree(stored, folder, copy_function=shutil.copyfile)  # a link needs privileges


def remove_folder(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for path in folder.rglob("*") if folder.is_dir() else ():
        with suppress(OSError):
            path.chmod(stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)


def flush_disks() -> None: ...  # only an administrator may flush a volume


def bytes_on_disk(status: os.stat_result) -> int:
    return status.st_size


def as_typed(*words: str) -> str:
    # Double quotes, which both cmd and PowerShell take.
    return " ".join(word if re.fullmatch(r"[\w./\\:=+-]+", word) else f'"{word}"' for word in words)
