"""arena's own end of a gRPC connection, against grpcio, against h2, and against nonsense."""

import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from queue import SimpleQueue
from random import Random

import grpc
import pytest
from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import DataReceived, PingAckReceived, StreamEnded, TrailersReceived
from h2.settings import SettingCodes

from arena.engine.conditions import Conditions
from arena.engine.driver import table_message
from arena.engine.registry import find_rules
from arena.games.wire import bytes_field
from arena.http2 import CallError, Endpoint, socket_address
from arena.runtime.connection import SdkConnection
from arena.shipped import house_bots
from arena.v1 import SERVICE, bot_pb2
from tests.support.command import wait_until
from tests.support.remote import running_by_hand

MB = 1 << 20
CALL = {":method": "POST", ":scheme": "http", ":authority": "localhost", ":path": "/echo"}


def frame(kind, flags, stream, payload):
    return struct.pack(">IBI", len(payload) << 8 | kind, flags, stream) + payload


def framed(message):
    return len(message).to_bytes(5) + message


@pytest.fixture
def pair():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        yield ours, theirs


@pytest.fixture
def client(pair):
    """With a call open on stream 1, and the socket that its server would have."""
    endpoint = Endpoint(pair[0], client=True, longest_message=100)
    endpoint.send(1, CALL)
    return endpoint, pair[1]


@pytest.fixture(scope="module")
def channel():
    """grpcio's, to an SDK bot."""
    with (
        running_by_hand(house_bots()["random"]) as address,
        grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel,
    ):
        yield channel


def play_on(channel):
    """Opens a stream, and gives it with a function that asks it and returns the sequence."""
    requests = SimpleQueue()
    call = channel.stream_stream(f"/{SERVICE}/Play")(iter(requests.get, None), timeout=60)
    table = table_message(Conditions.of(find_rules("cobweb")), table_id=0)

    def ask(sequence, padding=0):
        request = bot_pb2.PlayRequest(sequence=sequence, table=table).SerializeToString()
        requests.put(request + bytes_field(15, bytes(padding)))
        return bot_pb2.PlayResponse.FromString(next(call)).sequence

    return call, ask, requests


def test_grpcio_calls_the_sdk_on_several_streams_of_one_connection(channel):
    hello = channel.unary_unary(f"/{SERVICE}/Hello")(b"", timeout=60)
    (first, ask_first, requests), (second, ask_second, others) = play_on(channel), play_on(channel)

    assert bot_pb2.HelloResponse.FromString(hello).many_tables
    assert [ask(n) for n in (1, 2) for ask in (ask_first, ask_second)] == [1, 1, 2, 2]
    second.cancel()
    others.put(None)
    assert [ask_first(n, padding=3 * MB) for n in range(3, 10)] == list(range(3, 10))
    requests.put(None)
    assert first.code() == grpc.StatusCode.OK


def test_the_sdk_refuses_an_unknown_method_and_serves_on(channel):
    with pytest.raises(grpc.RpcError) as refusal:
        channel.unary_unary(f"/{SERVICE}/Goodbye")(b"now", timeout=60)

    assert refusal.value.code() == grpc.StatusCode.UNIMPLEMENTED
    assert channel.unary_unary(f"/{SERVICE}/Hello")(b"", timeout=60)


def test_the_referee_calls_a_grpcio_server():
    def echo(requests, _):
        yield from iter(requests.__next__, b"stop")

    calls = {
        "Hello": grpc.unary_unary_rpc_method_handler(lambda request, _: request),
        "Play": grpc.stream_stream_rpc_method_handler(echo),
    }
    handler = grpc.method_handlers_generic_handler(SERVICE, calls)
    server = grpc.server(ThreadPoolExecutor(2), [handler])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with closing(SdkConnection(f"127.0.0.1:{port}")) as connection:
        assert bot_pb2.HelloRequest.FromString(connection.receive(60)).protocol_version == 1
        connection.open_stream()
        for size in 0, 1, 70_000, *[3 * MB] * 6:
            connection.send(message := Random(size).randbytes(size))
            assert connection.receive(60) == message
        assert connection.receive(0.01) is None
        connection.send(b"stop")
        assert isinstance(connection.receive(60), EOFError)
    server.stop(None)


@pytest.mark.parametrize("seed", range(20))
def test_an_echo_satisfies_h2_whatever_its_windows_padding_and_pieces(pair, seed):
    rng, (ours, theirs) = Random(seed), pair
    server, strict = Endpoint(ours, False, MB), H2Connection(H2Configuration())
    strict.initiate_connection()
    window = rng.choice([500, 20_000, MB])
    strict.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: window, 1: rng.choice([0, 4096])})
    length, weight = rng.choice([(1, None), (1, 7), (15_000, None)])
    headers = CALL | {"long": rng.randbytes(length).hex()}
    strict.send_headers(1, headers.items(), priority_weight=weight)
    strict.ping(b"12345678")
    sent = b"".join(framed(rng.randbytes(rng.choice([0, 3, 30_000]))) for _ in range(8))
    unsent, echoed, heard, seen = sent, b"", [], set()
    theirs.setblocking(False)

    def deliver():
        data = strict.data_to_send()
        while True:
            data = data[theirs.send(data[: rng.choice([1, 10, 5000])]) :]
            while event := server.receive(0):
                if isinstance(content := event[1], dict):
                    heard.append(content)
                    content = {":status": "200"}
                last = content is None
                server.send(1, {"grpc-status": "0"} if last else content, last)
            if not data:
                return server.receive(0)

    for _ in range(10_000):
        if size := min(len(unsent), rng.randint(1, 9000), strict.local_flow_control_window(1) // 2):
            padding = rng.choice([None, 0, 9])
            strict.send_data(1, unsent[:size], end_stream=size == len(unsent), pad_length=padding)
            unsent = unsent[size:]
        deliver()
        with suppress(BlockingIOError):
            for event in strict.receive_data(theirs.recv(MB)):
                seen.add(type(event))
                if isinstance(event, DataReceived):
                    echoed += event.data
                    strict.acknowledge_received_data(event.flow_controlled_length, 1)
        if StreamEnded in seen:
            break

    assert (heard, echoed) == ([headers], sent)
    assert {PingAckReceived, TrailersReceived, StreamEnded} <= seen


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (frame(0, 0, 1, (101).to_bytes(5)), "RESOURCE_EXHAUSTED"),
        (frame(0, 0, 1, b"\1\0\0\0\0"), "compressed"),
        (b"Traceback (most recent call last)", "a frame is too long"),
        (frame(4, 0, 0, b"odd"), "malformed"),
        (frame(1, 4, 1, b"\xff\xff\xff"), "malformed"),
        (frame(1, 4, 1, b"\xff" * 5000 + b"\x01"), "malformed"),
        (frame(1, 0, 1, b"") + frame(9, 0, 1, bytes(40_000)) * 2, "headers are too long"),
    ],
    ids=["long", "compressed", "text", "settings", "headers", "number", "endless"],
)
def test_a_server_that_breaks_the_protocol_ends_the_call(client, data, error):
    endpoint, server = client
    server.sendall(data)

    with pytest.raises(CallError, match=error):
        endpoint.receive(60)


@pytest.mark.parametrize("seed", range(100))
def test_random_frames_give_events_or_an_error_and_nothing_else(client, seed):
    rng, (endpoint, server) = Random(seed), client
    endpoint.send(1, bytes(70_000))
    for _ in range(20):
        payload = bytes(
            rng.choice([0, 0, 1, 4, 130, 255]) for _ in range(rng.choice([0, 4, 6, 12]))
        )
        server.sendall(frame(rng.randrange(11), rng.randrange(64), rng.randrange(3), payload))
    server.shutdown(socket.SHUT_WR)
    server.setblocking(False)

    with pytest.raises(CallError):
        for _ in range(1000):
            endpoint.receive(0)
            with suppress(BlockingIOError):
                server.recv(MB)


def test_a_server_that_pings_and_never_reads_cannot_fill_the_memory(client):
    endpoint, server = client
    server.setblocking(False)
    pings = unsent = frame(6, 0, 0, bytes(8)) * 3000

    with pytest.raises(BlockingIOError):
        for _ in range(200):
            unsent = unsent[server.send(unsent) :] or pings
            assert endpoint.receive(0) is None


def test_a_bot_that_makes_its_socket_before_it_listens_is_waited_for(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.socket(socket.AF_UNIX) as server, closing(SdkConnection(f"unix:{path}")) as caller:
        server.bind(path)
        assert caller.receive(0.01) is None
        server.listen()
        assert caller.receive(0.01) is None
        server.accept()[0].close()

        assert wait_until(lambda: caller.receive(0.01)).code == "UNAVAILABLE"


@pytest.mark.parametrize(
    ("address", "family", "place"),
    [
        ("localhost:50051", socket.AF_INET, ("localhost", 50051)),
        ("[::]:1", socket.AF_INET6, ("::", 1)),
        ("unix:/tmp/a:b", socket.AF_UNIX, "/tmp/a:b"),
        ("unix-abstract:bot", socket.AF_UNIX, "\0bot"),
    ],
)
def test_addresses(address, family, place):
    assert socket_address(address) == (family, place)
