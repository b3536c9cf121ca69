"""`python -m arena.sdk bot.py` serves that bot at ARENA_ADDRESS."""

import faulthandler
import gc
import os
import sys
from pathlib import Path

from arena.errors import ArenaError
from arena.sdk.loading import add_import_folder, load_as_program
from arena.sdk.player import waits
from arena.sdk.server import serve


def main() -> None:
    address = os.environ.get("ARENA_ADDRESS")
    if len(sys.argv) != 2 or not address:
        sys.exit("Usage: ARENA_ADDRESS=127.0.0.1:50051 python -m arena.sdk BOT.py")
    if requirements := os.environ.get("ARENA_PACKAGES"):
        add_import_folder(Path(requirements))
    if sys.version_info >= (3, 14):
        faulthandler.enable(all_threads=False, c_stack=False)
    else:
        faulthandler.enable(all_threads=False)
    if sys.version_info < (3, 13) and (cores := os.environ.get("PYTHON_CPU_COUNT", "")).isdecimal():
        os.cpu_count = lambda: int(cores)  # as later Pythons do by themselves
    try:
        bot_class = load_as_program(sys.argv[1])
        if waits(bot_class):
            import asyncio  # noqa: F401  (or the first move would pay for it)
        gc.freeze()  # or the collector would walk all that was imported, on the bot's clock
        serve(bot_class, address)
    except ArenaError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        os._exit(130)  # a normal exit would wait for the bot's threads


if __name__ == "__main__":
    main()
