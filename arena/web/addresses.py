"""The names of the pages. They lie side by side, so one relative link works served and on disk."""

import hashlib
import re
import unicodedata
from urllib.parse import urlencode


def slug(name: str) -> str:
    """A name that is safe in a URL and on any file system, and differs for different names."""
    if re.fullmatch(r"[a-z0-9_-]+", name):
        return name
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    readable = "-".join(re.findall(r"[a-z0-9]+", letters))[:40]
    return f"{readable}.{hashlib.sha256(name.encode()).hexdigest()[:16]}"


def bot(name: str) -> str:
    return f"bot-{slug(name)}.html"


def tournament(tournament_id: int) -> str:
    return f"tournament-{tournament_id}.html"


def replay(game_id: int, move: int | None = None) -> str:
    return f"game-{game_id}.html" + ("" if move is None else f"#move={move}")


def ties(tournament_id: int) -> str:
    return f"ties-{tournament_id}.html"


def tie(tournament_id: int, stage: int, number: int) -> str:
    return f"tie-{tournament_id}-{stage}-{number}.html"


def play(game: str) -> str:
    return f"play-{slug(game)}.html"


def games(**wanted: object) -> str:
    query = urlencode({key: value for key, value in wanted.items() if value is not None})
    return f"games.html?{query}" if query else "games.html"


def rules(game: str) -> str:
    return f"rules-{slug(game)}.html"


def drawing(game: str, suffix: str) -> str:
    return f"draw-{slug(game)}.{suffix}"
