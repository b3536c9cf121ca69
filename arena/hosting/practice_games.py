"""One practice, in a worker: builds the bot, plays its games, and sums them up."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import Any

from arena.context import Context
from arena.engine.conditions import Conditions
from arena.engine.replay_file import export_row, to_json
from arena.entries.staging import open_staging
from arena.errors import ArenaError
from arena.referee.practice import PracticeGame, open_practice
from arena.runtime.confinement import BuildGuards
from arena.runtime.entrant import Entrant
from arena.runtime.system import time_limit
from arena.store.practices import Practice, result_of
from arena.text import counted

BUILD_SECONDS = PLAY_SECONDS = 30.0
_Z = 1.96

Result = dict[str, Any]
"""The fields of a `PracticeRow` that playing decides."""


class _OutOfTime(BaseException):
    """No Exception, as the referee would blame that on the rules."""


def build_and_play(
    context: Context, practice: Practice, path: Path, opponent: Entrant, conditions: Conditions
) -> Result:
    """Raises ArenaError if the bot cannot play. Call it in a process's main thread."""
    games: list[PracticeGame] = []
    with context.store() as store:
        guards = context.config.guards() or BuildGuards()
        confinement = replace(store.confinement(True, context.settings.memory), guards=guards)
        earlier = result_of(store, practice.again) if practice.again else None
        with open_staging(store, confinement) as staging:
            try:
                with time_limit(_OutOfTime, BUILD_SECONDS):
                    bot = staging.ready(f"{practice.name}@practice", staging.stage(path))
            except _OutOfTime:
                raise ArenaError(
                    f"In a practice, a build has {BUILD_SECONDS:g} s",
                    hint="shorten it, or hand the bot in, which allows more.",
                ) from None
            table = bot, opponent, conditions, confinement, practice.seed, practice.deals
            with (
                open_practice(*table) as playing,
                suppress(_OutOfTime),
                time_limit(_OutOfTime, PLAY_SECONDS),
            ):
                for game in playing:
                    games.append(game)
                    if _hangs(games):
                        break
    before = (earlier or {}).get("games", ())  # one that was refused has none
    rows = [_compared(_exported(game), before) for game in games]
    detail = _shortfall(games, practice.deals * conditions.players)
    return {"status": "done", "detail": detail, "games": rows} | _scores(games, conditions)


def _hangs(games: Sequence[PracticeGame]) -> bool:
    """Whether the bot lost the last two on time. An endless loop would keep its author waiting."""
    late = [f for g in games[-2:] for f in g.replay.forfeits if f.seat == g.seat]
    return [forfeit.kind for forfeit in late] == ["timeout"] * 2


def _shortfall(games: Sequence[PracticeGame], wanted: int) -> str | None:
    if (played := len(games)) == wanted:
        return None
    if _hangs(games):
        return "It ran out of time twice in a row, so the other games were not played."
    return (
        f"A practice's games have {PLAY_SECONDS:g} s, in which {played} of the "
        f"{counted(wanted, 'game')} ended. To see more, let the bot think less while you try it."
    )


def _exported(game: PracticeGame) -> dict[str, Any]:
    return to_json(export_row(game.replay)) | {"seat": game.seat}


def _compared(game: dict[str, Any], earlier: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Adds how the game went before, and the first move that is now another."""
    if not (before := next((each for each in earlier if each["id"] == game["id"]), None)):
        return game | {"places_before": None, "changed_at": None}
    actions = ([move["action"] for move in each["moves"]] for each in (before, game))
    changes = (n for n, (old, new) in enumerate(zip_longest(*actions)) if old != new)
    return game | {"places_before": before["places"], "changed_at": next(changes, None)}


def _scores(games: Sequence[PracticeGame], conditions: Conditions) -> Result:
    if not games:
        return {}
    if conditions.rated_by == "scores":
        return {"mean_score": fmean((game.replay.scores or ())[game.seat] for game in games)}
    score = fmean(_share_beaten(game.replay.places, game.seat) for game in games)
    low, high = wilson_interval(score, len(games))
    return {"score": score, "low": low, "high": high}


def _share_beaten(places: Sequence[int], seat: int) -> float:
    others = [place for other, place in enumerate(places) if other != seat]
    return fmean((places[seat] < place) + (places[seat] == place) / 2 for place in others)


def wilson_interval(score: float, games: int) -> tuple[float, float]:
    """Bounds the true score at 95%. Draws only make it cautious."""
    weight = _Z**2 / games
    half = sqrt(weight * score * (1 - score) + weight**2 / 4)
    low, high = ((score + weight / 2 + side) / (1 + weight) for side in (-half, half))
    return max(0.0, low), min(1.0, high)
