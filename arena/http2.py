"""Carries gRPC calls over an HTTP/2 connection (RFC 9113), in the caller's own thread.

The SDK serves through it, and the referee calls SDK bots through it. With grpcio's threads, or
with h2, a request costs several times as much.
"""

import logging
import socket
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from struct import Struct
from struct import error as StructError
from time import monotonic

from hpack import Decoder, Encoder, HPACKError

logging.getLogger("hpack").setLevel(logging.WARNING)  # a bot may turn on debugging for its own log

Headers = dict[str, str]
Event = tuple[int, Headers | bytes | None]
"""A stream's number, with its headers or trailers, one of its messages, or None at its end."""

_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_DATA, _HEADERS, _, _RESET, _SETTINGS, _, _PING, _, _WINDOW_UPDATE, _CONTINUATION = range(10)
_ACK, _END_STREAM, _END_HEADERS, _PADDED, _PRIORITY = 1, 1, 4, 8, 32
_TABLE_SIZE, _INITIAL_WINDOW, _FRAME_SIZE = 1, 4, 5
_DEFAULT_WINDOW, _DEFAULT_FRAME = 65_535, 16_384
_OUR_WINDOW, _OUR_FRAME = 1 << 23, 1 << 20
_LONGEST_HEADERS = 1 << 16
_31_BITS = (1 << 31) - 1

_FRAME = Struct(">IBI")  # its length and type, its flags, its stream
_SETTING = Struct(">HI")
_MESSAGE = Struct(">BI")  # whether it is compressed, its length


class CallError(Exception):
    """A call has ended with a gRPC status other than OK. `code` is its name."""

    def __init__(self, code: str, details: str) -> None:
        super().__init__(f"{code}: {details[:500]}")
        self.code = code


def socket_address(address: str) -> tuple[socket.AddressFamily, str | tuple[str, int]]:
    """Reads `unix:path`, `unix-abstract:name` or `host:port`. Anything else raises ValueError."""
    scheme, _, path = address.partition(":")
    if scheme in ("unix", "unix-abstract") and hasattr(socket, "AF_UNIX"):
        return socket.AF_UNIX, path if scheme == "unix" else f"\0{path}"
    host, _, port = address.rpartition(":")
    return socket.AF_INET6 if ":" in host else socket.AF_INET, (host.strip("[]"), int(port))


@dataclass
class _Stream:
    credit: int = 0
    """The bytes that may still be sent, beyond the initial window."""
    unacknowledged: int = 0
    received: bytearray = field(default_factory=bytearray)


class Endpoint:
    """One end of a connection. What is sent leaves during the next `flush` or `receive`."""

    def __init__(self, peer: socket.socket, client: bool, longest_message: int) -> None:
        if peer.family in (socket.AF_INET, socket.AF_INET6):
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket, self._client, self._longest_message = peer, client, longest_message
        self._encoder, self._decoder = Encoder(), Decoder(_LONGEST_HEADERS)
        self._whole = _Stream()
        """The connection has a window of its own, as stream 0."""
        self._streams: dict[int, _Stream] = {}
        self._window, self._frame_size = _DEFAULT_WINDOW, _DEFAULT_FRAME
        self._queued: deque[tuple[int, Headers | memoryview, bool]] = deque()
        """What waits for the other end's window, each with its stream and whether it ends that."""
        self._unsent = bytearray(_PREFACE if client else b"")
        self._unread = bytearray()
        self._preface_due = not client
        self._header_block = b""
        self._header_flags = 0
        self._events: deque[Event] = deque()
        ours = _SETTING.pack(_INITIAL_WINDOW, _OUR_WINDOW) + _SETTING.pack(_FRAME_SIZE, _OUR_FRAME)
        self._write(_SETTINGS, 0, 0, ours)
        self._write(_WINDOW_UPDATE, 0, 0, (_OUR_WINDOW - _DEFAULT_WINDOW).to_bytes(4))

    def send(self, number: int, content: Headers | bytes, last: bool = False) -> None:
        """Queues headers or a message. A client's headers open the stream."""
        if isinstance(content, bytes):
            self._queued.append(
                (number, memoryview(_MESSAGE.pack(0, len(content)) + content), last)
            )
        else:
            self._queued.append((number, content, last))
            if self._client:
                self._streams[number] = _Stream()
        self._release()

    def flush(self) -> None:
        """Sends what can go without waiting. It leaves the rest, and any error, to `receive`."""
        with suppress(OSError):
            self._socket.settimeout(0)
            del self._unsent[: self._socket.send(self._unsent)]

    def receive(self, seconds: float | None) -> Event | None:
        """Gives the next event, or None if none came in that time. It may raise CallError."""
        deadline = None if seconds is None else monotonic() + seconds
        try:
            while not self._events:
                self._socket.settimeout(deadline and max(0, deadline - monotonic()))
                if self._unsent:  # first, so that a peer that never reads cannot fill our memory
                    del self._unsent[: self._socket.send(self._unsent)]
                    continue
                if not (data := self._socket.recv(1 << 16)):
                    raise CallError("UNAVAILABLE", "the connection was closed")
                self._read(data)
                if deadline and not self._events and monotonic() > deadline:
                    return None
        except (TimeoutError, BlockingIOError):
            return None
        except OSError as error:
            raise CallError("UNAVAILABLE", str(error)) from error
        except (HPACKError, StructError) as error:
            raise CallError("INTERNAL", "a frame is malformed") from error
        return self._events.popleft()

    def close(self) -> None:
        self._socket.close()

    def _write(self, kind: int, flags: int, number: int, payload: bytes | memoryview) -> None:
        self._unsent += _FRAME.pack(len(payload) << 8 | kind, flags, number)
        self._unsent += payload

    def _release(self) -> None:
        """Writes as much of the queue as the other end's windows allow."""
        while self._queued:
            number, content, last = self._queued.popleft()
            if not (stream := self._streams.get(number)):
                continue  # it has been reset
            if isinstance(content, dict):
                block = self._encoder.encode(list(content.items()))
                self._write(_HEADERS, _END_HEADERS | last, number, block)
                if last and not self._client:
                    del self._streams[number]
                continue
            windows = _DEFAULT_WINDOW + self._whole.credit, self._window + stream.credit
            size = max(0, min(len(content), self._frame_size, *windows))
            if size < len(content):
                self._queued.appendleft((number, content[size:], last))
                if not size:
                    return
            self._write(_DATA, last and size == len(content), number, content[:size])
            self._whole.credit -= size
            stream.credit -= size

    def _read(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        if self._preface_due:
            if not _PREFACE.startswith(unread[: len(_PREFACE)]):
                raise CallError("INTERNAL", "the caller does not speak HTTP/2")
            if len(unread) < len(_PREFACE):
                return
            del unread[: len(_PREFACE)]
            self._preface_due = False
        while len(unread) >= _FRAME.size:
            length_and_kind, flags, number = _FRAME.unpack_from(unread)
            if (length := length_and_kind >> 8) > _OUR_FRAME:
                raise CallError("INTERNAL", "a frame is too long")
            if len(unread) < (end := _FRAME.size + length):
                return
            payload = bytes(unread[_FRAME.size : end])
            del unread[:end]
            self._take_frame(length_and_kind & 0xFF, flags, number & _31_BITS, payload)

    def _take_frame(self, kind: int, flags: int, number: int, payload: bytes) -> None:
        """Other kinds need nothing. After GOAWAY, a call goes on until the connection closes."""
        stream = self._streams.get(number)
        if kind == _DATA:
            self._acknowledge(0, self._whole, len(payload))
            if stream:
                self._acknowledge(number, stream, len(payload))
                self._take_data(number, stream, _unpadded(payload, flags))
                if flags & _END_STREAM:
                    self._events.append((number, None))
        elif kind in (_HEADERS, _CONTINUATION):
            if kind == _HEADERS:
                self._header_block, self._header_flags = b"", flags
                payload = _unpadded(payload, flags)[5 if flags & _PRIORITY else 0 :]
            self._take_headers(number, payload, bool(flags & _END_HEADERS))
        elif kind == _WINDOW_UPDATE and (stream := stream if number else self._whole):
            stream.credit += int.from_bytes(payload[:4]) & _31_BITS
            self._release()
        elif kind == _SETTINGS and not flags & _ACK:
            self._take_settings(dict(_SETTING.iter_unpack(payload)))
        elif kind == _PING and not flags & _ACK:
            self._write(_PING, _ACK, 0, payload)
        elif kind == _RESET and stream:
            del self._streams[number]
            self._events.append((number, None))
            self._release()

    def _acknowledge(self, number: int, stream: _Stream, size: int) -> None:
        stream.unacknowledged += size
        if stream.unacknowledged > _OUR_WINDOW // 2:
            self._write(_WINDOW_UPDATE, 0, number, stream.unacknowledged.to_bytes(4))
            stream.unacknowledged = 0

    def _take_data(self, number: int, stream: _Stream, data: bytes) -> None:
        received = stream.received
        received += data
        while len(received) >= _MESSAGE.size:
            compressed, length = _MESSAGE.unpack_from(received)
            if compressed:
                raise CallError("UNIMPLEMENTED", "a message is compressed")
            if length > self._longest_message:
                raise CallError("RESOURCE_EXHAUSTED", "a message is too long")
            if len(received) < (end := _MESSAGE.size + length):
                return
            self._events.append((number, bytes(received[_MESSAGE.size : end])))
            del received[:end]

    def _take_headers(self, number: int, fragment: bytes, whole: bool) -> None:
        self._header_block += fragment
        if len(self._header_block) > _LONGEST_HEADERS:
            raise CallError("INTERNAL", "the headers are too long")
        if not whole:
            return
        block, self._header_block = self._header_block, b""
        headers = {str(name): str(value) for name, value in self._decoder.decode(block)}
        if not self._client:
            self._streams.setdefault(number, _Stream())
        self._events.append((number, headers))
        if self._header_flags & _END_STREAM:
            self._events.append((number, None))

    def _take_settings(self, settings: dict[int, int]) -> None:
        self._window = settings.get(_INITIAL_WINDOW, self._window)
        self._frame_size = max(settings.get(_FRAME_SIZE, self._frame_size), _DEFAULT_FRAME)
        if settings.get(_TABLE_SIZE, _31_BITS) < self._encoder.header_table_size:
            self._encoder.header_table_size = 0
        self._write(_SETTINGS, _ACK, 0, b"")
        self._release()


def _unpadded(payload: bytes, flags: int) -> bytes:
    return payload[1 : len(payload) - int.from_bytes(payload[:1])] if flags & _PADDED else payload
