"""Reads the text files that people write, and words numbers for them."""

import io
import json
import re
import textwrap
import tomllib
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from arena.errors import ArenaError

LARGEST_TEXT = 64 * 1024
# Control characters but tab and newline, lone surrogates, and the marks that reorder text.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]"
)


def text_stream(file: "io.BufferedReader[Any]") -> io.TextIOWrapper:
    """Decodes UTF-8 or UTF-16, with or without a byte-order mark, and with any line ends."""
    return io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4]))


def decode_text(data: bytes, label: str, largest: int = LARGEST_TEXT) -> str:
    """Decodes a small file. `label` names it in messages."""
    if len(data) > largest:
        raise ArenaError(f"{label} is over {largest // 1024:,} kB", hint="is it the right file?")
    try:
        return text_stream(io.BufferedReader(io.BytesIO(data))).read().lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ArenaError(
            f"{label}, line {line}: this is not {error.encoding.upper()} text",
            hint="save the file as UTF-8.",
        ) from error


def parse_toml(text: str, label: str) -> dict[str, Any]:
    """Parses TOML, and names the line and the cure of a mistake."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        lines = text.rstrip().split("\n")
        number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
        cure = _cure(lines[min(number, len(lines)) - 1], reason)
        raise ArenaError(
            f"{label}, line {number}: this is not TOML ({reason})", hint=f"{cure}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise ArenaError(
            f"{label} holds a value too large to read", hint="use plain text."
        ) from error


def line_of(key: str, text: str) -> int:
    """Finds the line of a TOML text that sets that key."""
    found = re.search(rf"""^[ \t\["']*{re.escape(key)}[ \t"']*[=.\]]""", text, re.MULTILINE)
    return text.count("\n", 0, found.start() if found else 0) + 1


def invisible_character(text: str) -> str | None:
    """Names the first character that cannot be seen or told from a space, if there is one."""
    for character in filterfalse(str.isprintable, text):
        name = unicodedata.name(character, "control character").lower()
        return f"the {name} (U+{ord(character):04X})"
    return None


def safe(text: str) -> str:
    """Spells out each character that could move the cursor or disguise a line."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def quoted(text: str) -> str:
    """Sets off a bot's own words, so that they cannot pass for ours."""
    return textwrap.indent(text.rstrip(), "  | ", lambda line: True)


def counted(number: int, noun: str) -> str:
    """Words an amount, such as "1,200 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], most: int = 10) -> str:
    """Joins names, and only counts those beyond so many."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def percent(share: float | None, decimals: int = 1) -> str:
    """Rounds a share first as rows do, so that it shows the same from either."""
    return "" if share is None else f"{round(share, 4):.{decimals}%}"


def chance(probability: float | None) -> str:
    """Words a probability in percent, but never as certain."""
    text = percent(probability, 0)
    return {"100%": ">99%", "0%": "<1%"}.get(text, text)


def _cure(line: str, reason: str) -> str:
    if "overwrite" in reason:
        return "give each key once"
    if re.search("[\u2018-\u201f]", line):
        return "use straight quotes, not curly ones"
    if character := invisible_character(line.replace("\t", "")):
        return f"replace {character} with an ordinary space, or remove it"
    if "\\" in line:
        return "write paths with / instead of \\"
    return 'write key = "text" or key = ["one", "two"]'
