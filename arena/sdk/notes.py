"""Gathers what a bot notes during one turn."""

from arena.engine.notes import COUNT_NAME, MOST_COUNTS, NOTE_BYTES
from arena.v1 import bot_pb2


def add_text(note: bot_pb2.Note, text: str) -> None:
    """Adds a line. Of a flood, it keeps just enough for the referee to see that it is too much."""
    if text:
        whole = "\n".join(filter(None, [note.text, text[: NOTE_BYTES + 1]]))
        data = whole.encode(errors="backslashreplace")[: NOTE_BYTES + 4]
        note.text = data.decode(errors="ignore")


def add_count(note: bot_pb2.Note, name: str, number: float) -> None:
    """Raises ValueError for a name that the referee would not keep."""
    if not COUNT_NAME.fullmatch(name):
        raise ValueError("a count's name is a word of at most 32 letters, digits, _ and -")
    if name in note.counts or len(note.counts) < MOST_COUNTS:
        note.counts[name] += number
