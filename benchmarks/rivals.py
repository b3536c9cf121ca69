"""What arena is compared with. `python -m benchmarks.rivals NAME` prints one's counts as JSON.

Each sets up two bots that choose at random, and yields a function that plays one game and returns
its number of decisions. Unlike arena's figures, these leave start-up out.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from pathlib import Path

OneGame = Callable[[], int]
SECONDS = 5

_UNARY_BOT = """
import random, sys, grpc
from concurrent.futures import ThreadPoolExecutor
from arena.v1.bot_pb2 import PlayResponse
from arena.v1.bot_pb2 import Turn

def act(turn, context):
    return PlayResponse(actions=[random.randrange(len(turn.legal))]).SerializeToString()

calls = {"Act": grpc.unary_unary_rpc_method_handler(act, Turn.FromString)}
server = grpc.server(ThreadPoolExecutor(1), [grpc.method_handlers_generic_handler("Bot", calls)])
server.add_insecure_port(sys.argv[1])
server.start()
print("ready", flush=True)
server.wait_for_termination()
"""
_HEX_BOT = """
import itertools, random
CELLS = ["%s%d" % cell for cell in itertools.product("abcdefghijk", range(1, 12))]
while (command := input().split()) != ["quit"]:
    if command[0] in ("clear_board", "boardsize"):
        empty = random.sample(CELLS, len(CELLS))
    if command[0] == "play":
        empty.remove(command[-1])
    print("=", empty.pop() if command[0] == "genmove" else "", end="\\n\\n", flush=True)
print("= \\n", flush=True)
"""
_CONNECT_BOT = """
import json, random
from http.server import BaseHTTPRequestHandler, HTTPServer

class Mover(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        top_row = request["state"]["observation"]["board"][:7]
        column = random.choice([number for number, mark in enumerate(top_row) if not mark])
        body = b'{"action": %d}' % column
        self.send_response_only(200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)

server = HTTPServer(("127.0.0.1", 0), Mover)
print(server.server_port, flush=True)
server.serve_forever()
"""
_MAZE_BOT = """
TEAM_NAME = "coin"

def move(bot, memory):
    return bot.random.choice(bot.legal_positions)
"""


@contextmanager
def _serving(source: str, *arguments: str) -> Iterator[str]:
    """Runs a bot, and yields the first line that it prints."""
    command = [sys.executable, "-c", source, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            assert bot.stdout
            yield bot.stdout.readline().strip()
        finally:
            bot.kill()


def unary() -> Iterator[OneGame]:
    """Hovnivál: a unary gRPC call a move, through trio.to_thread"""
    import grpc
    import trio

    from arena.engine.conditions import Conditions
    from arena.engine.driver import Game
    from arena.engine.registry import find_rules
    from arena.v1.bot_pb2 import PlayResponse

    rules = find_rules("hovnival")
    options = Conditions.of(rules).options
    addresses = [f"unix:{Path.cwd()}/{seat}.sock" for seat in (0, 1)]

    async def play() -> int:
        game = Game(rules, 2, options, os.urandom(16))
        while game.seat is not None:
            reply = await trio.to_thread.run_sync(calls[game.seat], game.turn())
            game.play(PlayResponse.FromString(reply).actions[0])
        return len(game.moves)

    with _serving(_UNARY_BOT, addresses[0]), _serving(_UNARY_BOT, addresses[1]):
        calls: list[grpc.UnaryUnaryMultiCallable[bytes, bytes]]
        calls = [grpc.insecure_channel(address).unary_unary("/Bot/Act") for address in addresses]
        yield lambda: trio.run(play)


def open_spiel_pipes() -> Iterator[OneGame]:
    """OpenSpiel, Hex: bots in subprocesses, pipes, no clock, C++ rules"""
    import numpy
    import pyspiel
    from open_spiel.python.algorithms.evaluate_bots import evaluate_bots
    from open_spiel.python.bots.gtp import GTPBot

    hex_game, rng = pyspiel.load_game("hex", {"board_size": 11}), numpy.random.RandomState()
    seats = [GTPBot(hex_game, [sys.executable, "-c", _HEX_BOT]) for _ in (0, 1)]

    def play() -> int:
        evaluate_bots(board := hex_game.new_initial_state(), seats, rng)
        return int(board.move_number())

    yield play
    for seat in seats:
        seat.close()


def open_spiel_inside() -> Iterator[OneGame]:
    """OpenSpiel, Crazy Eights: bots in the referee's process, C++ rules"""
    import pyspiel

    eights = pyspiel.load_game("crazy_eights(players=2)")

    def play() -> int:
        table, decisions = eights.new_initial_state(), 0
        while choices := table.legal_actions():
            if table.is_player_node():
                table.observation_tensor()
                decisions += 1
            table.apply_action(random.choice(choices))
        return decisions

    yield play


def rlcard_inside() -> Iterator[OneGame]:
    """RLCard, Uno: bots in the referee's process"""
    import rlcard
    from rlcard.agents import RandomAgent

    uno = rlcard.make("uno")
    uno.set_agents([RandomAgent(uno.num_actions) for _ in range(uno.num_players)])

    def play() -> int:
        before = uno.timestep
        uno.run()
        return int(uno.timestep - before)

    yield play


def pelita_zeromq() -> Iterator[OneGame]:
    """Pelita, its maze: bots in subprocesses that start for each game, ZeroMQ"""
    from pelita import game, maze_generator

    Path("coin.py").write_text(_MAZE_BOT)
    settings = {"layout_dict": maze_generator.generate_maze(), "print_result": False}
    # Long games spread the bots' start over many moves. A round moves all four pieces.
    yield lambda: 4 * game.run_game(["coin.py"] * 2, max_rounds=3000, **settings)["round"]


def kaggle_http() -> Iterator[OneGame]:
    """Kaggle Environments, Connect X: bots over HTTP"""
    from kaggle_environments import make

    board = make("connectx")
    with _serving(_CONNECT_BOT) as port:

        def play() -> int:
            board.reset()
            return len(board.run([f"http://127.0.0.1:{port}"] * 2)[1:])

        yield play


RIVALS = {
    rival.__name__: rival
    for rival in (
        *(unary, open_spiel_pipes, pelita_zeromq, kaggle_http),
        *(open_spiel_inside, rlcard_inside),
    )
}


def measure(name: str) -> dict[str, float]:
    with contextmanager(RIVALS[name])() as play:
        started, games, decisions = time.perf_counter(), 0, 0
        while (seconds := time.perf_counter() - started) < SECONDS:
            decisions += play()
            games += 1
    return {"seconds": seconds, "games": games, "decisions": decisions}


if __name__ == "__main__":
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stdout(sys.stderr):
        counts = measure(sys.argv[1])
    print(json.dumps(counts))
