"""Times a bot that waits for a server: `python -m benchmarks.waiting`, in about twenty minutes.

A server on loopback answers each request after half a second, and the bot asks it at every move.
It plays the same 100 games of Cobweb against `random`, with async's default and with
`games_at_once = 1`. A run is a whole `arena tournament --jobs 1`, start-up included. The aim is
to finish at least 12 times sooner.
"""

import tempfile
import threading
import time
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer

from benchmarks.runs import Run, describe_machine, run_arena

SECONDS, DEALS = 0.5, 50
_BOT = """\
import asyncio
from arena.sdk import Bot

class Asker(Bot):
    games_at_once = {games_at_once}

    async def act(self, turn):
        reader, writer = await asyncio.open_connection("127.0.0.1", {port})
        await reader.read()
        writer.close()
        return turn.rng.choice(turn.legal)
"""


class SlowAnswer(BaseRequestHandler):
    def handle(self) -> None:
        time.sleep(SECONDS)


class Server(ThreadingTCPServer):
    request_queue_size = 128


def play(port: int, games_at_once: int | None) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "asker.py")
        bot.write_text(_BOT.format(games_at_once=games_at_once, port=port))
        flags = "--game", "cobweb", "--deals", DEALS, "--move-time", "10s", "--seed", "x" * 20
        return run_arena("tournament", bot, "random", "--allow-network", bot, "--jobs", 1, *flags)


if __name__ == "__main__":
    print(describe_machine())
    with Server(("127.0.0.1", 0), SlowAnswer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        many = play(server.server_address[1], None)
        print(f"{many.games} games, 16 at once: {many.seconds:.1f} s", flush=True)
        one = play(server.server_address[1], 1)
        print(f"{one.games} games, one at a time: {one.seconds:.1f} s")
        print(f"{one.seconds / many.seconds:.1f} times sooner")
        server.shutdown()
