"""A Cobweb bot on the code that release 1.0 generated. It imports nothing of arena."""

import os
from concurrent.futures import ThreadPoolExecutor

import bot_pb2
import cobweb_pb2
import grpc


def choose(turn):
    """Claims the card that it drew, and otherwise lets its seed and the events decide."""
    view = cobweb_pb2.View.FromString(turn.view)
    events = [cobweb_pb2.Event.FromString(event) for event in turn.events]
    legal = [cobweb_pb2.Action.FromString(action) for action in turn.legal]
    assert view.seat == turn.seat and all(event.WhichOneof("kind") for event in events)
    for index, action in enumerate(legal):
        if action.HasField("claim") and action.claim.bug == view.drawn:
            return index
    return (turn.seed + len(events)) % len(legal)


def play(requests, context):
    for request in requests:
        assert request.table.game == "cobweb" and request.table.move_time_ms
        assert request.table.options["wild_caterpillar"].flag
        assert all(len(ending.places) == request.table.players for ending in request.endings)
        actions = [choose(turn) for turn in request.turns]
        yield bot_pb2.PlayResponse(sequence=request.sequence, actions=actions).SerializeToString()


hello = bot_pb2.HelloResponse(protocol_version=1, games=["cobweb"]).SerializeToString()
calls = {
    "Hello": grpc.unary_unary_rpc_method_handler(lambda request, context: hello),
    "Play": grpc.stream_stream_rpc_method_handler(play, bot_pb2.PlayRequest.FromString),
}
service = grpc.method_handlers_generic_handler("arena.v1.BotService", calls)
server = grpc.server(ThreadPoolExecutor(2), [service])
server.add_insecure_port(os.environ["ARENA_ADDRESS"])
server.start()
server.wait_for_termination()
