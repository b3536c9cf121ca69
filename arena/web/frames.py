"""Plays a game out for the replay viewer, once for each point of view."""

import base64
import dataclasses
import gzip
import json
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any

from arena.engine.replay import Replay, Step
from arena.games.contract import Event, State

_LONGEST_NAME = 24


def viewer_data(replay: Replay, drawn: bool) -> dict[str, Any]:
    """All that the browser is given of a game. It holds every note that the replay has."""
    return {
        "names": replay.bots,
        "options": dict(replay.conditions.options),
        "places": replay.places,
        "scores": replay.scores,
        "forfeits": [{"seat": f.seat, "move": f.move, "kind": f.kind} for f in replay.forfeits],
        "notes": [dataclasses.asdict(note) for note in replay.notes],
        "frames": _packed_frames(replay, drawn),
    }


def verdict(replay: Replay) -> str:
    names = _short_names(replay)
    winners = [name for name, place in zip(names, replay.places, strict=True) if place == 1]
    return f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share first place'}."


def _short_names(replay: Replay) -> Sequence[str]:
    """Drops the names' versions and long tails, as long as that still tells the seats apart."""
    names = [label.partition("@")[0] for label in replay.bots]
    names = [n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…" for n in names]
    return names if len(set(names)) == len(names) else replay.bots


def _packed_frames(replay: Replay, drawn: bool) -> dict[str, str]:
    """By point of view, "all" or a seat: the deal, each move and the end, as gzipped JSON.

    One frame differs little from the last, so gzip leaves a few dozen bytes of each, and the
    browser unpacks only the point of view that is asked for.
    """
    viewers = [_Viewer(replay, seat, drawn) for seat in (None, *range(len(replay.bots)))]
    state = replay.start()
    for viewer in viewers:
        viewer.add(state, ["The cards are dealt." if replay.deal() else "The game begins."])
    for number, step in enumerate(replay.steps()):
        state = step.state
        forfeits = _forfeits(replay, number)
        for viewer in viewers:
            viewer.add_move(number, step, forfeits)
    for viewer in viewers:
        viewer.add(state, [*_forfeits(replay, len(replay.moves)), verdict(replay)])
    return {"all" if each.seat is None else str(each.seat): each.packed() for each in viewers}


class _Viewer:
    """Collects what one seat knew, or with None, everything."""

    def __init__(self, replay: Replay, seat: int | None, drawn: bool) -> None:
        self.seat = seat
        self._replay = replay
        self._names = _short_names(replay)
        self._rules = replay.conditions.rules()
        self._drawn = drawn
        self._frames: list[str] = []

    def add_move(self, number: int, step: Step, forfeits: Sequence[str]) -> None:
        sentences = self._replay.tell(number, step, self.seat, self._names)
        sentences = sentences or [f"{self._names[step.seat]} moves in secret."]
        self.add(step.state, [*forfeits, *sentences], step.seen_by(self.seat), step.seat)

    def add(
        self,
        state: State,
        sentences: Sequence[str],
        events: Sequence[Event] = (),
        mover: int | None = None,
    ) -> None:
        view = self._rules.decode_view(state.encode_view(self.seat))
        frame: dict[str, Any] = {"told": " ".join(sentences), "seat": mover}
        if self._drawn:
            frame["view"] = view
            frame["events"] = [{**_plain(event), "type": type(event).__name__} for event in events]
        else:
            frame["view"] = view.describe(self._names)
        self._frames.append(_ENCODER.encode(frame))

    def packed(self) -> str:
        text = f"[{','.join(self._frames)}]"
        return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _forfeits(replay: Replay, move: int) -> list[str]:
    """Words a move's forfeits without their details, which hold a bot's output and source."""
    going_on = " The referee plays on for it at random." if move < len(replay.moves) else ""
    return [
        f"{_short_names(replay)[forfeit.seat]} forfeits ({forfeit.kind}).{going_on}"
        for forfeit in replay.forfeits
        if forfeit.move == move
    ]


def _plain(value: Any) -> Any:
    """Converts what JSON lacks, far quicker than `dataclasses.asdict`, which copies deeply."""
    kind: Any = type(value)
    if dataclasses.is_dataclass(value):
        return {name: getattr(value, name) for name in _field_names(kind)}
    if isinstance(value, Enum):
        return value.name
    return dict(value) if isinstance(value, Mapping) else list(value)


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]


_ENCODER = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False)
