"""Runs one command, holds it to its limits, and leaves nothing of it behind.

It is a process of its own so that it still acts when the referee is stopped or killed: its standard
input is a lifeline, and when that closes it ends the command's whole tree. Its standard output gets
a line whenever the tree's processor time has grown, and a last one on why the command ended.
It runs once per bot process, so it imports as little as it can.
"""

import os
import select
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # the same without enum, which would add a third to the start

assert sys.platform != "win32"

LINUX = sys.platform == "linux"
_PATROL_SECONDS = 0.1
# Growing takes processor time, so a tree that has used next to none is measured less often.
_IDLE_SECONDS = 0.003
_IDLE_PATROL_SECONDS = 1.0
# While no process or thread begins on the machine, none can hide, and both may be this much longer.
_CALM = 8
_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
_CHILDREN_TIMES = slice(13, 15)  # in /proc/PID/stat, counted from the field after the name
_TMP_FOLDERS = ("tmp", "dev/shm")
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def read_proc(path: str) -> bytes:
    """A file under /proc, or nothing if its process has gone."""
    try:
        file = os.open(f"/proc/{path}", os.O_RDONLY)  # a file object would double the cost
        try:
            return b"".join(iter(lambda: os.read(file, 8192), b""))
        finally:
            os.close(file)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def _list(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []


def threads_of(pid: int) -> list[int]:
    return list(map(int, _list(f"/proc/{pid}/task")))


def descendants(root: int) -> dict[int, list[int]]:
    """The processes below one, parents first, each with its threads."""
    found: dict[int, list[int]] = {}
    queue = [root]
    for pid in queue:
        if pid not in found:
            found[pid] = threads_of(pid)
            for thread in found[pid]:
                queue += map(int, read_proc(f"{pid}/task/{thread}/children").split())
    del found[root]
    return found


def _clock_of(pid: int) -> int:
    return ~pid << 3 | 2  # what clock_getcpuclockid(3) returns


def processor_time(pid: int) -> float:
    """The seconds that a process's threads have run, exactly; /proc counts only in clock ticks."""
    try:
        return time.clock_gettime(_clock_of(pid))
    except OSError:
        return 0.0


def read_stat(path: str) -> list[bytes]:
    """Reads the fields that follow the name in a process's or thread's `stat`."""
    return read_proc(f"{path}/stat").rpartition(b")")[2].split()


def reaped_time(pid: int) -> float:
    """The seconds that those of a process's children have run which it has waited for."""
    return sum(map(int, read_stat(str(pid))[_CHILDREN_TIMES])) / _TICKS_A_SECOND


def total_time(root: int, tree: dict[int, list[int]]) -> float:
    """The seconds that the processes below one have run, those that have ended included."""
    return sum(map(processor_time, tree)) + sum(map(reaped_time, [root, *tree]))


def _memory(pid: int, file: str, fields: tuple[bytes, ...]) -> int:
    lines = read_proc(f"{pid}/{file}").splitlines()
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith(fields))


def resident_memory(pid: int) -> int:
    """The bytes that a process holds, without mapped files."""
    return _memory(pid, "status", (b"RssAnon", b"RssShmem", b"VmSwap"))


def _memory_files(tree: dict[int, list[int]]) -> int:
    """The bytes in the tree's open memfds, which no process's own figures show."""
    sizes = {}
    for pid in tree:
        for path in (f"/proc/{pid}/fd/{name}" for name in _list(f"/proc/{pid}/fd")):
            try:
                if os.readlink(path).startswith("/memfd:"):
                    status = os.stat(path)
                    sizes[status.st_ino] = status.st_blocks * 512
            except OSError:
                continue
    return sum(sizes.values())


def _fullest_tmp(tree: dict[int, list[int]]) -> int:
    # Once the sandbox has started the command, its second process has the sandbox's root.
    folders = [f"/proc/{pid}/root/{name}" for pid in list(tree)[1:-1][:1] for name in _TMP_FOLDERS]
    try:
        return max([0, *((s.f_blocks - s.f_bfree) * s.f_frsize for s in map(os.statvfs, folders))])
    except OSError:
        return 0


def _broken_limit(
    tree: dict[int, list[int]], memory: int, processes: int, threads: int, tmp: int
) -> str:
    if len(tree) > processes:
        return "processes"
    if sum(map(len, tree.values())) > threads:
        return "threads"
    if tmp and _fullest_tmp(tree) > tmp:
        return "tmp"
    files = _memory_files(tree)
    resident = {pid: resident_memory(pid) for pid in tree}
    if sum(resident.values()) + files <= memory:
        return ""
    # Slower to read, but pages that forked processes share count once, and so does a mapped memfd.
    used = sum(
        _memory(pid, "smaps_rollup", (b"Pss_Anon", b"SwapPss")) or resident[pid] for pid in tree
    )
    mapped = sum(_memory(pid, "smaps_rollup", (b"Pss_Shmem",)) for pid in tree)
    return "memory" if used + max(mapped, files) > memory else ""


def _prctl(option: int, value: int) -> None:
    if LINUX:
        import ctypes

        ctypes.CDLL(None).prctl(option, value, 0, 0, 0)


def _start(command: list[str], pipes: list[int]) -> int:
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans come to us, so none escapes the count
    if pid := os.fork():
        return pid
    try:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        streams = pipes or (os.open(os.devnull, os.O_RDONLY), 2, 2)
        for standard, descriptor in enumerate(streams):
            os.dup2(descriptor, standard)
        os.execvp(command[0], command)
    except OSError as error:
        os.write(2, os.fsencode(f"Cannot run {command[0]}: {error.strerror}\n"))
    finally:
        os._exit(127)


def _newest_pid() -> bytes:
    return read_proc("loadavg").rpartition(b" ")[2]


class _Alarms:
    """Timers that send SIGALRM once a process has run, so that an idle one need not be polled."""

    def __init__(self) -> None:
        import ctypes

        self._ctypes, self._libc = ctypes, ctypes.CDLL(None)
        self._timers: list[ctypes.c_void_p] = []

    def set(self, tree: dict[int, list[int]], seconds: float) -> bool:
        """Replaces the timers, and tells whether the system has taken them all."""
        if not hasattr(self._libc, "timer_create"):  # glibc has it only since 2.34
            return False
        while self._timers:
            self._libc.timer_delete(self._timers.pop())
        once = (self._ctypes.c_long * 4)(0, 0, 0, int(seconds * 1e9))
        for pid in tree:
            timer = self._ctypes.c_void_p()
            if self._libc.timer_create(_clock_of(pid), None, self._ctypes.byref(timer)):
                return False
            self._timers.append(timer)
            if self._libc.timer_settime(timer, 0, once, None):
                return False
        return True


def _watch(child: int, wakeup: int, limits: list[int]) -> str:
    tree: dict[int, list[int]] = {}
    used = measured = reported = 0.0
    newest, asleep, last = b"", False, 0.0
    alarms = _Alarms() if LINUX else None
    while True:
        pause = _IDLE_PATROL_SECONDS if asleep else _PATROL_SECONDS
        ready, _, _ = select.select([0, wakeup], [], [], pause)
        if wakeup in ready:
            asleep = False
            os.read(wakeup, 4096)
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    return f"exit {os.waitstatus_to_exitcode(ended[1])}"
        if 0 in ready:  # a last look, as a bot may be called late between two patrols
            broken = LINUX and _broken_limit(descendants(os.getpid()), *limits)
            return f"limit {broken}" if broken else "stopped"
        if not LINUX:
            continue
        before, last = last, sum(map(processor_time, tree))
        if alarms and tree and not asleep and abs(last - before) < _IDLE_SECONDS / 4:
            asleep = alarms.set(tree, _IDLE_SECONDS)
        grown = abs(last - used) / _IDLE_SECONDS
        urgency = max(grown, (time.monotonic() - measured) / _IDLE_PATROL_SECONDS)
        if urgency > _CALM or (urgency > 1 and _newest_pid() != newest):
            known, newest, tree = tree, _newest_pid(), descendants(os.getpid())
            asleep &= tree.keys() == known.keys()
            used, measured = sum(map(processor_time, tree)), time.monotonic()
            if broken := _broken_limit(tree, *limits):
                return f"limit {broken}"
            total = round(total_time(os.getpid(), tree), 2)
            if total != reported:
                os.write(1, f"used {(reported := total)}\n".encode())


def _kill_descendants() -> None:
    while tree := descendants(os.getpid()):
        for pid in tree:
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                continue
        try:
            os.wait()
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        except ChildProcessError:
            return


def main(scratch: str, pipes: str, limits: str, *command: str) -> None:
    """Runs the command. `scratch`, a folder to remove, and `pipes`, its streams, may be empty."""
    wakeup, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    for each in signal.SIGCHLD, signal.SIGALRM:
        signal.signal(each, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        child = _start(list(command), [int(descriptor) for descriptor in pipes.split()])
        reason = _watch(child, wakeup, [int(limit) for limit in limits.split()])
        os.write(1, f"{reason}\n".encode())
    except BrokenPipeError:
        pass  # the referee has gone
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill_descendants()
        if scratch:
            import shutil

            shutil.rmtree(scratch, ignore_errors=True)
        if not LINUX:
            os.killpg(0, signal.SIGKILL)
    os._exit(0)  # the referee waits, and there is nothing to tear down
