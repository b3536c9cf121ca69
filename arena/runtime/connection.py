"""The gRPC calls to one bot, as bytes in and bytes out."""

import socket
import threading
import time
from collections.abc import Iterator
from queue import Empty, SimpleQueue

import grpc

from arena.http2 import CallError, Endpoint, socket_address
from arena.runtime.confinement import REPLY_BYTES
from arena.v1 import PROTOCOL_VERSION, SERVICE, bot_pb2

Reply = bytes | CallError | EOFError

_HELLO = bot_pb2.HelloRequest(protocol_version=PROTOCOL_VERSION).SerializeToString()

# No keep-alive: a server hangs up on pings that come within five minutes of each other.
_OPTIONS = [
    ("grpc.max_receive_message_length", REPLY_BYTES),
    ("grpc.enable_retries", 0),
    ("grpc.http2.bdp_probe", 0),  # a paused bot could not answer its pings
    # By default, channels to one address share a connection; a new process may get an old address.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
]
# Some servers refuse the authority that gRPC derives from a socket's path.
_UNIX_OPTIONS = [("grpc.default_authority", "localhost")]
_LOCAL_OPTIONS = [("grpc.enable_http_proxy", 0)]
_LOCAL = ("unix:", "localhost:", "127.", "[::1]:")


class Connection:
    """Calls any server, through grpcio. It never blocks, so that the caller can keep the clock."""

    def __init__(self, address: str, carriers: set[int]) -> None:
        """Opens a channel. `carriers` collects the ids of the threads that carry its messages."""
        options: list[tuple[str, int | str]] = [*_OPTIONS]
        options += _UNIX_OPTIONS if address.startswith("unix:") else []
        options += _LOCAL_OPTIONS if address.startswith(_LOCAL) else []
        self._channel = grpc.insecure_channel(address, options)
        self._carriers = carriers
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[Reply] = SimpleQueue()
        self._sent = 0

    def greet(self, patiently: bool) -> None:
        """Calls Hello. An impatient call fails as soon as the connection is refused."""
        hello: grpc.UnaryUnaryMultiCallable[bytes, bytes]
        hello = self._channel.unary_unary(f"/{SERVICE}/Hello")
        self._greeting = hello.future(_HELLO, wait_for_ready=patiently)
        self._greeting.add_done_callback(self._on_greeted)

    def open_stream(self) -> None:
        play: grpc.StreamStreamMultiCallable[bytes, bytes]
        play = self._channel.stream_stream(f"/{SERVICE}/Play", response_deserializer=self._carried)
        replies = play(self._outgoing())
        threading.Thread(target=self._read, args=[replies], daemon=True).start()

    def send(self, request: bytes) -> None:
        self._sent += 1
        self._requests.put(request)

    def receive(self, seconds: float) -> Reply | None:
        """Waits for a reply, and gives None if none came in that time."""
        try:
            return self._replies.get(timeout=seconds)
        except Empty:
            return None

    def close(self) -> None:
        self._requests.put(None)
        self._channel.close()

    def _on_greeted(self, call: "grpc.Future[bytes]") -> None:
        try:
            self._replies.put(call.result())
        except grpc.RpcError as error:
            self._replies.put(_call_error(error))
        except grpc.FutureCancelledError:
            self._replies.put(EOFError())

    def _outgoing(self) -> Iterator[bytes]:
        self._carriers.add(threading.get_native_id())
        yield from iter(self._requests.get, None)

    def _carried(self, reply: bytes) -> bytes:
        self._carriers.add(threading.get_native_id())
        return reply

    def _read(self, replies: Iterator[bytes]) -> None:
        self._carriers.add(threading.get_native_id())
        try:
            for count, reply in enumerate(replies, 1):
                self._replies.put(reply)
                if count > self._sent:  # a flood of replies must not fill our memory
                    break
            self._replies.put(EOFError())
        except grpc.RpcError as error:
            self._replies.put(_call_error(error))


def _call_error(error: grpc.RpcError) -> CallError:
    return CallError(error.code().name, error.details() or "")


class SdkConnection:
    """Calls an SDK bot that we have started. It is quicker, as it needs no thread.

    Other servers need a `Connection`, since they may hang up if an idle caller leaves a ping
    unanswered.
    """

    def __init__(self, address: str) -> None:
        self._address = address
        self._endpoint: Endpoint | None = None
        self._stream = -1

    def open_stream(self) -> None:
        self._call("Play")

    def send(self, request: bytes, last: bool = False) -> None:
        assert self._endpoint
        self._endpoint.send(self._stream, request, last)
        self._endpoint.flush()  # before the bot's clock starts

    def receive(self, seconds: float) -> Reply | None:
        """Waits for a reply, at first to Hello, and gives None if none came in that time."""
        if not (endpoint := self._endpoint or self._greet(seconds)):
            return None
        deadline = time.monotonic() + seconds
        try:
            while event := endpoint.receive(max(0, deadline - time.monotonic())):
                stream, content = event
                if stream == self._stream and not isinstance(content, dict):
                    return EOFError() if content is None else content
                if time.monotonic() > deadline + seconds:  # a flood must not stop the clock
                    break
        except CallError as error:
            return error
        return None

    def close(self) -> None:
        if self._endpoint:
            self._endpoint.close()

    def _greet(self, seconds: float) -> Endpoint | None:
        """Calls Hello, or waits if the bot does not listen yet."""
        family, place = socket_address(self._address)
        peer = socket.socket(family)
        peer.settimeout(seconds)
        try:
            peer.connect(place)
        except OSError:
            peer.close()
            time.sleep(seconds)
            return None
        self._endpoint = Endpoint(peer, client=True, longest_message=REPLY_BYTES)
        self._call("Hello")
        self.send(_HELLO, last=True)
        return self._endpoint

    def _call(self, method: str) -> None:
        assert self._endpoint
        self._stream += 2
        target = {":scheme": "http", ":authority": "localhost", ":path": f"/{SERVICE}/{method}"}
        headers = {
            ":method": "POST",
            **target,
            "content-type": "application/grpc",
            "te": "trailers",
        }
        self._endpoint.send(self._stream, headers)
