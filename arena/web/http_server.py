"""Runs a web application on a port, until a signal ends it."""

import errno
import ipaddress
import logging
import signal
import socket
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.errors import ArenaError, keyword

log = logging.getLogger(__name__)

_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_BACKLOG = 1024
_DRAIN_SECONDS = 5


class HttpServer:
    """An open port, and the server that answers on it."""

    def __init__(self, host: str, port: int) -> None:
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        private = ipaddress.ip_address(address).is_loopback
        self.names: Sequence[str] = [*_LOCAL_NAMES, host.lower()] if private else ["*"]
        """The host names that it answers to."""

    def run(
        self, app: ASGIApp, announce: Callable[[str], None], *tasks: Callable[[], Awaitable[None]]
    ) -> None:
        """Serves, and runs the tasks, until SIGTERM or Ctrl-C. The latter is raised."""
        config = Config()
        config.errorlog = logging.getLogger("hypercorn")
        drained: Any = DrainRequestMiddleware(app)
        speak_http = partial(TCPServer, ASGIWrapper(drained), config, WorkerContext(None), {})

        async def until_signal() -> int:
            listener = trio.SocketListener(trio.socket.from_stdlib_socket(self._socket))
            with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
                async with trio.open_nursery() as nursery:
                    for task in tasks:
                        nursery.start_soon(task)
                    handler = partial(_serve_connection, speak_http)
                    await nursery.start(trio.serve_listeners, handler, [listener])
                    announce(self.url)
                    received = await anext(signals)
                    nursery.cancel_scope.cancel()
            return received

        if trio.run(until_signal) == signal.SIGINT:
            raise KeyboardInterrupt


async def _serve_connection(
    speak_http: Callable[[Any], TCPServer], stream: trio.SocketStream
) -> None:
    """Serves one client. Hypercorn's own `serve` would let its errors end the whole server."""

    async def close_when_cancelled() -> None:
        try:
            await trio.sleep_forever()
        finally:  # nothing else interrupts Hypercorn's write to a client that does not read
            stream.socket.close()

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(close_when_cancelled)
            await speak_http(stream).run()
            nursery.cancel_scope.cancel()
    except* Exception:  # of the protocol: an error in a route is answered and logged before this
        log.debug("A connection failed.", exc_info=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=_BACKLOG)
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


class DrainRequestMiddleware:
    """Discards the rest of a request that was answered before all of it had arrived.

    A connection that is closed with input unread is reset, so a refused upload would show as a
    network error. And Hypercorn never finishes a request whose unread input has filled its queue.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = {name for name, _ in scope.get("headers", ())}
        unread = not headers.isdisjoint({b"content-length", b"transfer-encoding"})

        async def read() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def discard() -> None:
            while unread:
                await read()

        async def write(message: Message) -> None:
            if not unread or message["type"] != "http.response.body" or message.get("more_body"):
                return await send(message)
            await send({**message, "more_body": True})
            with trio.move_on_after(_DRAIN_SECONDS):
                await discard()
            async with trio.open_nursery() as nursery:
                nursery.start_soon(discard)
                await send({"type": "http.response.body"})
                nursery.cancel_scope.cancel()
            return None

        await self._app(scope, read, write)
