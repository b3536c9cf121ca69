"""Serves a Bot class over gRPC."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any

import grpc

from arena.engine.registry import installed_games
from arena.errors import ArenaError
from arena.sdk.bot import Bot
from arena.sdk.loading import claimed_games
from arena.sdk.mistakes import own_traceback
from arena.sdk.player import Player
from arena.v1 import PROTOCOL_VERSION, SERVICE, bot_pb2

# A bot that a person started may be called by every seating of every worker at once.
_MOST_STREAMS = 512


def serve(bot_class: type[Bot], address: str) -> None:
    """Listens until the process is ended. The bot runs on this thread, which loaded its file."""
    games = claimed_games(bot_class)
    if not games:
        installed_games()  # now, while it is off the clock
    sizes = [bot_class.players] if isinstance(bot_class.players, int) else bot_class.players
    hello = bot_pb2.HelloResponse(protocol_version=PROTOCOL_VERSION, games=games, players=sizes)

    jobs: SimpleQueue[tuple[Player, bot_pb2.PlayRequest, SimpleQueue[bot_pb2.PlayResponse]]]
    jobs = SimpleQueue()

    def play(requests: Iterator[bot_pb2.PlayRequest], _: Any) -> Iterator[bot_pb2.PlayResponse]:
        player = Player(bot_class)
        responses: SimpleQueue[bot_pb2.PlayResponse] = SimpleQueue()
        for request in requests:
            jobs.put((player, request, responses))
            yield responses.get()

    handlers: dict[str, grpc.RpcMethodHandler[Any, Any]] = {
        "Hello": grpc.unary_unary_rpc_method_handler(lambda *_: hello.SerializeToString()),
        "Play": grpc.stream_stream_rpc_method_handler(
            play, bot_pb2.PlayRequest.FromString, bot_pb2.PlayResponse.SerializeToString
        ),
    }
    server = grpc.server(
        ThreadPoolExecutor(_MOST_STREAMS),
        handlers=[grpc.method_handlers_generic_handler(SERVICE, handlers)],
        # By default a second server would share a busy port, and get half of the calls.
        options=[("grpc.so_reuseport", 0), ("grpc.http2.bdp_probe", 0)],
    )
    try:
        server.add_insecure_port(address)
    except RuntimeError:
        raise ArenaError(
            f"Cannot listen at {address}; stop what is using it, or set another ARENA_ADDRESS."
        ) from None
    server.start()
    while True:
        player, request, responses = jobs.get()
        try:
            responses.put(player.answer(request))
        except BaseException as error:
            _exit_for(error)


def _exit_for(error: BaseException) -> None:
    """Ends the process after sys.exit() in `act`, without waiting for gRPC's threads."""
    print(own_traceback(error), file=sys.stderr, flush=True)
    os._exit(error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else 1)
