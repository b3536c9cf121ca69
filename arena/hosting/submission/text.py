"""Reads a small text file as editors and shells really save it."""

import codecs

from arena.errors import ArenaError
from arena.hosting.submission.contents import File

LARGEST_TEXT = 64 * 1024


def read_text(file: File, label: str) -> str:
    """UTF-8 or UTF-16, with any line ends. An older encoding could only be guessed at."""
    if file.size > LARGEST_TEXT:
        raise ArenaError(f"{label} is over {LARGEST_TEXT // 1024} kB; is it the right file?")
    data = b"".join(file.chunks())
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ArenaError(
            f"{label}, line {line}: this is not {encoding.upper()} text; save the file as UTF-8."
        ) from error
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    # With no byte-order mark, the zero byte of an ASCII first character tells.
    if data.startswith(codecs.BOM_UTF16_LE) or data[1:2] == b"\0":
        return "utf-16-le"
    if data.startswith((codecs.BOM_UTF16_BE, b"\0")):
        return "utf-16-be"
    return "utf-8"
