"""`python -m arena.sdk bot.py` serves that bot at ARENA_ADDRESS."""

import gc
import os
import sys
from pathlib import Path

from arena.errors import ArenaError
from arena.sdk.loading import add_import_folder, load_bot
from arena.sdk.server import serve


def main() -> None:
    address = os.environ.get("ARENA_ADDRESS")
    if len(sys.argv) != 2 or not address:
        sys.exit("Usage: ARENA_ADDRESS=127.0.0.1:50051 python -m arena.sdk BOT.py")
    if requirements := os.environ.get("ARENA_PACKAGES"):
        add_import_folder(Path(requirements))
    try:
        bot_class = load_bot(sys.argv[1])
        gc.freeze()  # or the collector would walk all that was imported, on the bot's clock
        serve(bot_class, address)
    except ArenaError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        os._exit(130)  # a normal exit would wait for the streams' threads


main()
