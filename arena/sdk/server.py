"""Serves a Bot class over gRPC."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from socket import AF_INET6, IPPROTO_IPV6, IPV6_V6ONLY, SO_REUSEADDR, SOL_SOCKET, socket
from threading import Lock, Thread
from typing import NoReturn

from google.protobuf.message import DecodeError

from arena.errors import ArenaError
from arena.http2 import CallError, Endpoint, Headers, socket_address
from arena.sdk.bot import Bot, param_messages, params_of
from arena.sdk.loading import claimed_games, games_at_once
from arena.sdk.mistakes import own_traceback
from arena.sdk.player import Player, waits
from arena.sdk.waiting import GAMES_AT_ONCE
from arena.v1 import PROTOCOL_VERSION, SERVICE, bot_pb2

_LONGEST_REQUEST = 4 << 20
_ACCEPTED = {":status": "200", "content-type": "application/grpc"}
_OK, _UNIMPLEMENTED = {"grpc-status": "0"}, {"grpc-status": "12"}


def serve(bot_class: type[Bot], address: str) -> NoReturn:
    """Listens until the process is ended.

    A caller plays on the thread that loaded the bot's file, as SQLite and signals need. Only a bot
    that a person started has several callers at once, and the others get threads.
    """
    hello = _hello(bot_class).SerializeToString()
    main_thread, for_main_thread = Lock(), SimpleQueue[_Caller]()

    def greet(caller: _Caller) -> None:
        caller.answer(until=caller.is_playing)
        if caller.is_playing() and main_thread.acquire(blocking=False):
            for_main_thread.put(caller)
        else:
            caller.answer()

    def accept(listener: socket) -> None:
        while True:
            try:
                # Not `accept`, which fails once a bot has replaced socket.socket to stay offline.
                peer = socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
                Thread(target=greet, args=[_Caller(peer, bot_class, hello)], daemon=True).start()
            except (OSError, RuntimeError):  # it may have descriptors and threads again soon
                time.sleep(0.1)

    for listener in _listeners(address):
        Thread(target=accept, args=[listener], daemon=True).start()
    while True:
        for_main_thread.get().answer()
        main_thread.release()


def _hello(bot_class: type[Bot]) -> bot_pb2.HelloResponse:
    return bot_pb2.HelloResponse(
        protocol_version=PROTOCOL_VERSION,
        games=claimed_games(bot_class),
        players=[bot_class.players] if isinstance(bot_class.players, int) else bot_class.players,
        games_at_once=games_at_once(bot_class) or (GAMES_AT_ONCE if waits(bot_class) else 0),
        concurrent=waits(bot_class),
        many_tables=True,
        params=param_messages(params_of(bot_class)),
    )


def _listeners(address: str) -> list[socket]:
    try:
        listeners = [_listen(address)]
    except (ValueError, OverflowError):
        hint = "write ARENA_ADDRESS as 127.0.0.1:50051 or unix:/path."
        raise ArenaError(f"Cannot listen at {address}", hint=hint) from None
    except OSError as error:
        hint = "stop what is using it, or set another ARENA_ADDRESS."
        raise ArenaError(f"Cannot listen at {address} ({error.strerror})", hint=hint) from None
    if address.startswith("localhost:"):
        with suppress(OSError):  # the machine may have no IPv6
            listeners.append(_listen(address.replace("localhost", "[::1]")))
    return listeners


def _listen(address: str) -> socket:
    family, place = socket_address(address)
    listener = socket(family)
    listener.settimeout(None)  # the bot may have set a default
    if isinstance(place, str) and Path(place).is_socket():
        Path(place).unlink()  # left by an earlier run
    if family == AF_INET6:
        listener.setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 0)
    if sys.platform != "win32":  # where it would let two bots share a port
        listener.setsockopt(SOL_SOCKET, SO_REUSEADDR, 1)
    listener.bind(place)
    listener.listen()
    return listener


class _Caller:
    """One connection, and its calls by stream."""

    def __init__(self, peer: socket, bot_class: type[Bot], hello: bytes) -> None:
        self._endpoint = Endpoint(peer, client=False, longest_message=_LONGEST_REQUEST)
        self._bot_class, self._hello = bot_class, hello
        self._greetings: set[int] = set()
        self._players: dict[int, Player] = {}
        self._process = os.getpid()

    def is_playing(self) -> bool:
        return bool(self._players)

    def answer(self, until: Callable[[], bool] = lambda: False) -> None:
        """Answers its calls until that holds, or it has hung up."""
        try:
            while not until():
                if event := self._endpoint.receive(None):
                    self._take(*event)
        except (CallError, DecodeError):
            self._players.clear()
            self._endpoint.close()

    def _take(self, stream: int, content: Headers | bytes | None) -> None:
        send = self._endpoint.send
        if isinstance(content, dict):
            self._begin(stream, content.get(":path"))
        elif content is None:
            self._greetings.discard(stream)
            self._players.pop(stream, None)
            send(stream, _OK, last=True)
        elif player := self._players.get(stream):
            send(stream, self._play(player, bot_pb2.PlayRequest.FromString(content)))
        elif stream in self._greetings:
            send(stream, self._hello)

    def _begin(self, stream: int, path: str | None) -> None:
        if path == f"/{SERVICE}/Hello":
            self._greetings.add(stream)
        elif path == f"/{SERVICE}/Play":
            self._players[stream] = Player(self._bot_class)
        else:
            self._endpoint.send(stream, _ACCEPTED | _UNIMPLEMENTED, last=True)
            return
        self._endpoint.send(stream, _ACCEPTED)

    def _play(self, player: Player, request: bot_pb2.PlayRequest) -> bytes:
        try:
            response = player.answer(request)
        except BaseException as error:
            _exit_for(error)
        if os.getpid() != self._process:  # a fork that has returned from `act` must not answer too
            os._exit(0)
        return response.SerializeToString()


def _exit_for(error: BaseException) -> NoReturn:
    """Ends the process after sys.exit() in `act`, on whichever thread, and without waiting."""
    print(own_traceback(error), file=sys.stderr, flush=True)
    os._exit(error.code if isinstance(error, SystemExit) and isinstance(error.code, int) else 1)
