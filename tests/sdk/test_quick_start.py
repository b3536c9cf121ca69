import subprocess
import sys


def after_a_bots_imports(code):
    start = "from arena.quick_start import *; import_quickly('arena.sdk.__main__')\n"
    subprocess.run([sys.executable, "-c", start + code], check=True)


def test_a_bot_starts_without_what_it_never_uses_and_can_still_use_it():
    after_a_bots_imports(
        """
import grpc
from arena.sdk import waiting

unused = {"asyncio", "ssl", "grpc.aio", "google.protobuf.text_format", "importlib.metadata"}
assert not unused & sys.modules.keys(), unused & sys.modules.keys()
assert grpc.aio.Channel is sys.modules["grpc.aio"].Channel

import asyncio

assert type(asyncio) is ModuleType
assert waiting.run(asyncio.sleep(0, "done")) == "done"
"""
    )
