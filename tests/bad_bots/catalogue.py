"""The bad bots: what each must be charged with, and how it becomes a submission."""

import shutil
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent
MEMORY_MB = 200
"""The limit that the details below assume."""


@dataclass(frozen=True)
class BadBot:
    name: str
    kind: str | None
    """None if its habit costs it nothing."""
    detail: str = ""
    """A regular expression."""
    starts: bool = True

    def write(self, parent):
        """Makes its folder there, and returns it."""
        (file,) = FOLDER.glob(f"{self.name}.*")
        folder = parent / self.name
        shutil.copytree(FOLDER / "shared", folder, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(file, folder)
        if file.suffix == ".sh":
            manifest = f'command = "sh {file.name}"'
        elif "from raw import" in file.read_text():
            manifest = f'command = "python3 {file.name}"'
        else:
            manifest = f'script = "{file.name}"'
        (folder / "bot.toml").write_text(manifest)
        return folder


BAD_BOTS = {
    bot.name: bot
    for bot in [
        BadBot("never_listens", "timeout", r"(?s)did not listen .*warming up$", starts=False),
        BadBot("exits_at_start", "crash", r"(?s)exited with code 7\..*no model file$", False),
        BadBot("speaks_another_version", "illegal", "speaks version 99", starts=False),
        BadBot("crashes", "crash", r"(?s)exited with code 3\..*my last words$"),
        BadBot("segfaults", "crash", r"(?s)was killed by SIGSEGV.*segfaults.py\", line 8"),
        BadBot("hangs", "timeout", r"(?s)did not answer within \d+ ms\..*lost in thought$"),
        BadBot("answers_late", "timeout", r"did not answer within \d+ ms"),
        BadBot("ignores_sigterm", "timeout", r"did not answer within \d+ ms"),
        BadBot("raises", "error", r'(?s)raises\.py", line \d+.*ZeroDivisionError'),
        BadBot("breaks_the_stream", "error", "the handler gave up"),
        BadBot("answers_nonsense", "illegal", "'resign'"),
        BadBot("answers_twice", "illegal", "send one response to each request"),
        BadBot("answers_out_of_range", "illegal", "chose action 999"),
        BadBot("answers_too_few", "illegal", "gave 0 actions for 1 turn"),
        BadBot("answers_garbage", "illegal", "no PlayResponse"),
        BadBot("answers_hugely", "limit", "more than 4 MB"),
        BadBot("eats_memory", "limit", f"more than {MEMORY_MB} MB of memory"),
        BadBot("hoards_in_a_memfd", "limit", f"more than {MEMORY_MB} MB of memory"),
        BadBot("spawns_children", "limit", "more than 32 processes"),
        BadBot("spawns_threads", "limit", "more than 512 threads"),
        BadBot("floods_output", None),
    ]
}
