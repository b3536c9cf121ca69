"""A bot that knows only proto/. It imports nothing of arena, and reads the wire format itself."""

import os
from concurrent.futures import ThreadPoolExecutor

import grpc


def read_varint(data, at):
    value = shift = 0
    while True:
        value |= (data[at] & 127) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 128:
            return value, at


def fields(data):
    """A message's values by field number."""
    found, at = {}, 0
    while at < len(data):
        tag, at = read_varint(data, at)
        if tag & 7 == 0:
            value, at = read_varint(data, at)
        else:
            size, at = (8, at) if tag & 7 == 1 else read_varint(data, at)
            value, at = data[at : at + size], at + size
        found.setdefault(tag >> 3, []).append(value)
    return found


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def play(requests, context):
    in_flight = set()
    for request in map(fields, requests):
        response = b"\x08" + varint(request[1][0])
        for turn in map(fields, request.get(3, [])):
            in_flight.add(turn[1][0])
            assert all(map(fields, [*turn[4], *turn.get(5, [])]))
            response += b"\x10" + varint(0)
        for ending in map(fields, request.get(4, [])):
            in_flight.remove(ending[1][0])
            print("decoded a whole game")
        yield response


calls = {
    "Hello": grpc.unary_unary_rpc_method_handler(lambda request, context: b"\x08\x01"),
    "Play": grpc.stream_stream_rpc_method_handler(play),
}
service = grpc.method_handlers_generic_handler("arena.v1.BotService", calls)
server = grpc.server(ThreadPoolExecutor(2), [service])
server.add_insecure_port(os.environ["ARENA_ADDRESS"])
server.start()
server.wait_for_termination()
