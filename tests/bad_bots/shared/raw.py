"""The gRPC server of the bad bots whose mistakes the SDK would not let through."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from random import Random

import grpc
from spoiling import TURN, spoils

from arena.v1 import SERVICE, bot_pb2


def serve(spoil, protocol_version=1):
    """`spoil(response, position)` gives the list of messages to send instead of a good response."""
    hello = bot_pb2.HelloResponse(protocol_version=protocol_version).SerializeToString()
    turns = Counter()

    def play(requests, _):
        for request in requests:
            response = bot_pb2.PlayResponse(sequence=request.sequence)
            for turn in request.turns:
                turns[turn.game_id] += 1
                rng = Random(turn.seed + turns[turn.game_id])
                response.actions.append(rng.randrange(len(turn.legal)))
            replies = [response]
            for position, turn in enumerate(request.turns):
                if spoils(turn.seed) and turns[turn.game_id] == TURN:
                    replies = spoil(response, position)
            for reply in replies:
                yield reply if isinstance(reply, bytes) else reply.SerializeToString()

    handlers = {
        "Hello": grpc.unary_unary_rpc_method_handler(lambda *_: hello),
        "Play": grpc.stream_stream_rpc_method_handler(play, bot_pb2.PlayRequest.FromString),
    }
    server = grpc.server(
        ThreadPoolExecutor(2), [grpc.method_handlers_generic_handler(SERVICE, handlers)]
    )
    server.add_insecure_port(os.environ["ARENA_ADDRESS"])
    server.start()
    server.wait_for_termination()
