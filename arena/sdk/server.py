"""Serves a Bot class over gRPC."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import SimpleQueue
from threading import Lock
from typing import Any

import grpc

from arena.errors import ArenaError
from arena.sdk.bot import Bot, param_messages, params_of
from arena.sdk.loading import claimed_games, games_at_once
from arena.sdk.mistakes import own_traceback
from arena.sdk.player import Player, waits
from arena.sdk.waiting import GAMES_AT_ONCE
from arena.v1 import PROTOCOL_VERSION, SERVICE, bot_pb2

# A bot that a person started may be called by every seating of every worker at once.
_MOST_STREAMS = 512


class _MainThreadFirst(ThreadPoolExecutor):
    """Runs a stream on the thread that loaded the bot's file, as SQLite and signals need.

    Only a bot that a person started has several streams at once, and the others get threads.
    """

    def __init__(self) -> None:
        super().__init__(_MOST_STREAMS)
        self._busy = Lock()
        self._calls: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        if not self._busy.acquire(blocking=False):
            return super().submit(function, *args, **kwargs)
        self._calls.put((future := Future[Any](), partial(function, *args, **kwargs)))
        return future

    def lend_this_thread(self) -> None:
        for future, call in iter(self._calls.get, None):
            future.set_result(call())
            self._busy.release()


def serve(bot_class: type[Bot], address: str) -> None:
    """Listens until the process is ended."""
    games = claimed_games(bot_class)
    sizes = [bot_class.players] if isinstance(bot_class.players, int) else bot_class.players
    hello = bot_pb2.HelloResponse(
        protocol_version=PROTOCOL_VERSION,
        games=games,
        players=sizes,
        games_at_once=games_at_once(bot_class) or (GAMES_AT_ONCE if waits(bot_class) else 0),
        concurrent=waits(bot_class),
        many_tables=True,
        params=param_messages(params_of(bot_class)),
    )

    def play(requests: Iterator[bot_pb2.PlayRequest], _: Any) -> Iterator[bot_pb2.PlayResponse]:
        answer = Player(bot_class).answer
        for request in requests:
            try:
                response = answer(request)
            except BaseException as error:
                _exit_for(error)
            yield response

    play.experimental_thread_pool = streams = _MainThreadFirst()  # type: ignore[attr-defined]
    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "Hello": grpc.unary_unary_rpc_method_handler(lambda *_: hello.SerializeToString()),
        "Play": grpc.stream_stream_rpc_method_handler(
            play, bot_pb2.PlayRequest.FromString, bot_pb2.PlayResponse.SerializeToString
        ),
    }
    server = grpc.server(
        ThreadPoolExecutor(1),
        handlers=[grpc.method_handlers_generic_handler(SERVICE, handlers)],
        # By default a second server would share a busy port, and get half of the calls.
        options=[("grpc.so_reuseport", 0), ("grpc.http2.bdp_probe", 0)],
    )
    try:
        server.add_insecure_port(address)
    except RuntimeError:
        raise ArenaError(
            f"Cannot listen at {address}",
            hint="stop what is using it, or set another ARENA_ADDRESS.",
        ) from None
    server.start()
    streams.lend_this_thread()


def _exit_for(error: BaseException) -> None:
    """Ends the process after sys.exit() in `act`, without waiting for gRPC's threads."""
    print(own_traceback(error), file=sys.stderr, flush=True)
    os._exit(error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else 1)
