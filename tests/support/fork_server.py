"""Forks supervisors and their SDK bots from a process that has imported the SDK already.

Such a bot starts in a fifth of the time. It is a real process behind gRPC, under a real supervisor
with its limits, but it cannot be in the sandbox.
"""

import ctypes
import gc
import os
import pickle
import signal
import socket
import sys
import traceback
from contextlib import suppress

import arena.games.cobweb
import arena.games.hovnival  # noqa: F401
from arena.runtime import supervisor
from arena.sdk.__main__ import main as serve_bot

# A Python that was built for old kernels, as conda-forge's is, has no os.pidfd_open.
_libc, _PIDFD_OPEN = ctypes.CDLL(None), 434


def main():
    """Takes orders on its standard input, a socket, until that closes."""
    orders = socket.socket(fileno=0)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    gc.freeze()
    while True:
        order, streams, _, _ = socket.recv_fds(orders, 1 << 17, 3)
        if not order:
            return
        if not (pid := os.fork()):
            orders.detach()
            _supervise(streams, *pickle.loads(order))
        for stream in streams:
            os.close(stream)
        pidfd = _libc.syscall(_PIDFD_OPEN, pid, 0)
        socket.send_fds(orders, [str(pid).encode()], [pidfd])
        os.close(pidfd)


def _supervise(streams, arguments, folder, environment):
    try:
        os.setsid()
        for standard, stream in enumerate(streams):
            os.dup2(stream, standard)
            os.close(stream)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        execvp = os.execvp

        def become_bot(_, command):
            os.execvp = execvp
            _run_bot(command[-1])

        os.execvp = become_bot
        supervisor.main(*arguments)
    finally:
        os._exit(1)


def _run_bot(script):
    """Does in this process what a new Python would."""
    signal.set_wakeup_fd(-1)
    os.closerange(3, 64)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    with suppress(KeyError):
        sys.path[:0] = os.environ["PYTHONPATH"].split(os.pathsep)
    sys.argv[1:] = [script]
    try:
        serve_bot()
    except SystemExit as ending:
        if isinstance(ending.code, int | None):
            os._exit(ending.code or 0)
        print(ending.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


if __name__ == "__main__":
    main()
