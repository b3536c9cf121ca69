"""Starts a Python bot as a person would, at a TCP port."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil

from tests.support.command import wait_until


def serve(script, address):
    command = [sys.executable, "-P", "-m", "arena.sdk", script]
    environment = os.environ | {"ARENA_ADDRESS": address}
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)


@contextmanager
def running_by_hand(script):
    """Yields its address, once it listens."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    with serve(script, address) as server:
        try:
            wait_until(lambda: psutil.Process(server.pid).net_connections("tcp"))
            yield address
        finally:
            server.kill()
