"""Runs a web application until a signal ends it."""

import errno
import ipaddress
import logging
import signal
import socket
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import trio
from hypercorn.config import Config
from hypercorn.trio import serve

from arena.errors import ArenaError, keyword

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_BACKLOG = 1024


class Listener:
    """An open port."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        private = ipaddress.ip_address(address).is_loopback
        self.names: Sequence[str] = [*_LOCAL_NAMES, host.lower()] if private else ["*"]
        """What visitors may call it."""

    def serve(
        self,
        app: Any,
        announce: Callable[[str], None],
        beside: Callable[[], Awaitable[None]] = trio.sleep_forever,
    ) -> None:
        """Serves until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
        config = Config()
        config.bind = [f"fd://{self._socket.detach()}"]
        config.backlog = _BACKLOG
        config.graceful_timeout = 0
        config.errorlog = logging.getLogger("hypercorn")

        async def until_signal() -> int:
            with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
                stop = trio.Event()
                async with trio.open_nursery() as others:
                    others.start_soon(beside)
                    async with trio.open_nursery() as server:
                        await server.start(partial(serve, app, config, shutdown_trigger=stop.wait))
                        announce(self.url)
                        received = await anext(signals)
                        stop.set()
                    others.cancel_scope.cancel()
            return received

        if trio.run(until_signal) == signal.SIGINT:
            raise KeyboardInterrupt


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            problem = f"Port {port} is in use"
            hint = "stop what uses it, or choose another with " + keyword("port") + "."
        elif code == errno.EACCES:
            problem = f"Port {port} needs privileges"
            hint = "choose one above 1023 with " + keyword("port") + "."
        else:
            problem = f"'{host}' is no address of this machine"
            hint = "give " + keyword("host") + " one, or leave it out."
        raise ArenaError(problem, hint=hint) from error
