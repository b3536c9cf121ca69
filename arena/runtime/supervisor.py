"""Runs one command, holds it to its limits, and leaves nothing of it behind.

It is a process of its own so that it still acts when the referee is stopped or killed: its standard
input is a lifeline, and when that closes it ends the command's whole tree. Its standard output gets
one line on why the command ended. It runs once per bot process, so it imports as little as it can.
"""

import os
import select
import signal
import sys
import time

LINUX = sys.platform == "linux"
_PATROL_SECONDS = 0.1
# Growing takes processor time, so a tree that has used next to none is measured less often.
_IDLE_SECONDS = 0.003
_IDLE_PATROL_SECONDS = 1.0
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def read_proc(path: str) -> bytes:
    """A file under /proc, or nothing if its process has gone."""
    try:
        with open(f"/proc/{path}", "rb", buffering=0) as file:
            return file.read()
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return b""


def threads_of(pid: int) -> list[int]:
    try:
        return [int(name) for name in os.listdir(f"/proc/{pid}/task")]
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return []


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


def processor_time(pid: int) -> float:
    """The seconds that a process's threads have run, exactly; /proc counts only in clock ticks."""
    try:
        return time.clock_gettime(~pid << 3 | 2)  # what clock_getcpuclockid(3) returns
    except OSError:
        return 0.0


def _memory(pid: int, file: str, fields: tuple[bytes, ...]) -> int:
    lines = read_proc(f"{pid}/{file}").splitlines()
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith(fields))


def _broken_limit(tree: dict[int, list[int]], memory: int, processes: int, threads: int) -> str:
    if len(tree) > processes:
        return "processes"
    if sum(map(len, tree.values())) > threads:
        return "threads"
    resident = {pid: _memory(pid, "status", (b"RssAnon", b"RssShmem", b"VmSwap")) for pid in tree}
    if sum(resident.values()) <= memory:
        return ""
    # Slower to read, but pages that forked processes share count once.
    fields = (b"Pss_Anon", b"Pss_Shmem", b"SwapPss")
    used = sum(_memory(pid, "smaps_rollup", fields) or resident[pid] for pid in tree)
    return "memory" if used > memory else ""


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
        source, sink = pipes or (os.open(os.devnull, os.O_RDONLY), 2)
        for descriptor, standard in (source, 0), (sink, 1), (sink, 2):
            os.dup2(descriptor, standard)
        os.execvp(command[0], command)
    except OSError as error:
        os.write(2, os.fsencode(f"Cannot run {command[0]}: {error.strerror}\n"))
    finally:
        os._exit(127)


def _watch(child: int, wakeup: int, limits: list[int]) -> str:
    tree: dict[int, list[int]] = {}
    used = due = 0.0
    while True:
        ready, _, _ = select.select([0, wakeup], [], [], _PATROL_SECONDS)
        if wakeup in ready:
            os.read(wakeup, 4096)
            while (ended := os.waitpid(-1, os.WNOHANG))[0]:
                if ended[0] == child:
                    return f"exit {os.waitstatus_to_exitcode(ended[1])}"
        if 0 in ready:
            return "stopped"
        if LINUX and (
            time.monotonic() > due or abs(sum(map(processor_time, tree)) - used) > _IDLE_SECONDS
        ):
            tree = descendants(os.getpid())
            used, due = sum(map(processor_time, tree)), time.monotonic() + _IDLE_PATROL_SECONDS
            if broken := _broken_limit(tree, *limits):
                return f"limit {broken}"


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


def main(
    scratch: str, pipes: str, memory: str, processes: str, threads: str, *command: str
) -> None:
    """Runs the command. `scratch`, a folder to remove, and `pipes`, for its I/O, may be empty."""
    wakeup, notify = os.pipe()
    os.set_blocking(notify, False)
    signal.set_wakeup_fd(notify, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        child = _start(list(command), [int(descriptor) for descriptor in pipes.split()])
        reason = _watch(child, wakeup, [int(memory), int(processes), int(threads)])
        os.write(1, reason.encode())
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


if __name__ == "__main__":
    main(*sys.argv[1:])
