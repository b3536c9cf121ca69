import subprocess
import sys


def after_importing(module, code):
    start = f"from arena.quick_start import *; import_quickly({module!r})\n"
    subprocess.run([sys.executable, "-c", start + code], check=True)


def test_a_bot_starts_without_what_it_never_uses_and_can_still_use_it():
    after_importing(
        "arena.sdk.__main__",
        """
from arena.sdk import waiting

unused = {"asyncio", "ssl", "grpc", "google.protobuf.text_format", "importlib.metadata"}
assert not unused & sys.modules.keys(), unused & sys.modules.keys()

import asyncio

assert type(asyncio) is ModuleType
assert waiting.run(asyncio.sleep(0, "done")) == "done"
""",
    )


def test_so_does_a_worker():
    after_importing(
        "arena.execution.worker_main",
        """
assert "grpc.aio" not in sys.modules
assert sys.modules["grpc"].aio.Channel is sys.modules["grpc.aio"].Channel
""",
    )
