"""Times a bot that waits for a server: `python -m benchmarks.waiting`, in about two minutes.

A server on loopback answers after half a second, and the bot asks it at every move of 100 games of
Cobweb against `random`. A run is a whole `arena tournament --jobs 1`, start-up included. The aim is
to finish at least 12 times sooner than one game at a time. That would take a quarter of an hour,
so the sum of the waits stands for it, which it cannot beat. Four games with `games_at_once = 1`
show how near it comes.
"""

import tempfile
import threading
import time
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer

from benchmarks.runs import Run, describe_machine, run_arena

SECONDS = 0.5
asked: list[object] = []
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
        asked.append(self.client_address)
        time.sleep(SECONDS)


class Server(ThreadingTCPServer):
    request_queue_size = 128


def play(port: int, games_at_once: int | None, deals: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "asker.py")
        bot.write_text(_BOT.format(games_at_once=games_at_once, port=port))
        flags = "--game", "cobweb", "--deals", deals, "--move-time", "10s", "--seed", "x" * 20
        return run_arena("tournament", bot, "random", "--allow-network", bot, "--jobs", 1, *flags)


if __name__ == "__main__":
    print(describe_machine())
    for name, games_at_once, deals in ("16 at once", None, 50), ("one at a time", 1, 2):
        with Server(("127.0.0.1", 0), SlowAnswer) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            asked.clear()
            run = play(server.server_address[1], games_at_once, deals)
            server.shutdown()
        waits = len(asked) * SECONDS
        print(
            f"{run.games} games, {name}: {run.seconds:.1f} s for {waits:,.1f} s of waits, "
            f"{waits / run.seconds:.2f} times sooner",
            flush=True,
        )
