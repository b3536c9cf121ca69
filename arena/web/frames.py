"""Plays a game out for the replay viewer, once for each point of view."""

import base64
import dataclasses
import gzip
import json
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cache
from typing import Any

from arena.engine.driver import Forfeit
from arena.engine.replay import Replay, Step
from arena.engine.showing import picture_of, sides_of
from arena.games.board import Board
from arena.games.contract import AdaptedRules, Event, Rules, State
from arena.shipped import game_file

_LONGEST_NAME = 24


def drawing_files(rules: Rules) -> list[str]:
    """Lists the suffixes of the game's own draw.js and draw.css, if it has them."""
    return [suffix for suffix in ("js", "css") if game_file(rules, f"draw.{suffix}")]


def viewer_data(replay: Replay, drawn: bool) -> dict[str, Any]:
    """All that the browser is given of a game. It holds every note that the replay has."""
    return setting_of(replay, replay.forfeits) | {
        "places": replay.places,
        "scores": replay.scores,
        "notes": [dataclasses.asdict(note) for note in replay.notes],
        "frames": _packed_frames(replay, drawn),
    }


def setting_of(replay: Replay, forfeits: Sequence[Forfeit]) -> dict[str, Any]:
    """What the table shows beside any frame."""
    return {
        "names": replay.bots,
        "sides": sides_of(replay.conditions.rules(), len(replay.bots)),
        "options": dict(replay.conditions.options),
        "forfeits": [{"seat": f.seat, "move": f.move, "kind": f.kind} for f in forfeits],
    }


def verdict(replay: Replay) -> str:
    names = _short_names(replay)
    winners = [name for name, place in zip(names, replay.places, strict=True) if place == 1]
    result = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share first place'}."
    return " ".join([*replay.tell_termination(names), result])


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
    viewers = [Viewer(replay, seat, drawn) for seat in (None, *range(len(replay.bots)))]
    state = replay.start()
    for viewer in viewers:
        viewer.add_start(state)
    for number, step in enumerate(replay.steps()):
        state = step.state
        for viewer in viewers:
            viewer.add_move(number, step)
    ending = [*replay.tell_ending(state), *_forfeits(replay, len(replay.moves))]
    for viewer in viewers:
        viewer.add(state, [*ending, *_penalty(replay), verdict(replay)])
    return {"all" if each.seat is None else str(each.seat): _pack(each.take()) for each in viewers}


def _pack(frames: object) -> str:
    return base64.b64encode(gzip.compress(as_json(frames).encode(), 6, mtime=0)).decode()


class Viewer:
    """Collects what one seat knew, or with None, everything."""

    def __init__(self, replay: Replay, seat: int | None, drawn: bool) -> None:
        """If `drawn`, the frames are for the game's own draw.js."""
        self.seat = seat
        self._replay = replay
        self._names = _short_names(replay)
        self._rules = replay.conditions.rules()
        self._drawn = drawn
        self._frames: list[dict[str, Any]] = []

    def add_start(self, state: State) -> None:
        self.add(state, ["The cards are dealt." if self._replay.deal() else "The game begins."])

    def add_move(self, number: int, step: Step) -> None:
        sentences = self._replay.tell(number, step, self.seat, self._names)
        # An adapted game sends no event even for a move that the view shows to all.
        manner = "" if isinstance(self._rules, AdaptedRules) else " in secret"
        told = sentences or [f"{self._names[step.seat]} moves{manner}."]
        forfeits = _forfeits(self._replay, number)
        self.add(step.state, [*forfeits, *told], step.seen_by(self.seat), step.seat)
        # For a short list of moves. A sentence that spells the move shows that it is no secret.
        if sentences and sentences[-1].endswith(f" {step.action}."):
            self._frames[-1]["move"] = str(step.action)

    def add(
        self,
        state: State,
        sentences: Sequence[str],
        events: Sequence[Event] = (),
        mover: int | None = None,
    ) -> None:
        rules, options = self._rules, self._replay.conditions.options
        frame: dict[str, Any] = {"told": " ".join(sentences), "seat": mover}
        if self._drawn:
            frame["view"] = rules.decode_view(state.encode_view(self.seat))
            frame["events"] = [{**_plain(event), "type": type(event).__name__} for event in events]
        elif picture := picture_of(rules, state, self.seat, options):
            frame["board" if isinstance(picture, Board) else "hands"] = picture
        else:
            frame["view"] = rules.decode_view(state.encode_view(self.seat)).describe(self._names)
        self._frames.append(frame)

    def take(self) -> list[dict[str, Any]]:
        """Gives the frames that were added since it was last asked."""
        frames, self._frames = self._frames, []
        return frames


def _forfeits(replay: Replay, move: int) -> list[str]:
    """Words a move's forfeits without their details, which hold a bot's output and source."""
    going_on = (
        " It will be placed last. The referee plays on for it at random."
        if move < len(replay.moves)
        else ""
    )
    return [
        f"{_short_names(replay)[forfeit.seat]} forfeits ({forfeit.kind}).{going_on}"
        for forfeit in replay.forfeits
        if forfeit.move == move
    ]


def _penalty(replay: Replay) -> list[str]:
    """Gives the true places of a game that went on, as its rules know of no forfeit."""
    names = _short_names(replay)
    if not (out := [names[f.seat] for f in replay.forfeits if f.move < len(replay.moves)]):
        return []
    order = ", ".join(f"{n}. {name}" for n, name in sorted(zip(replay.places, names, strict=True)))
    return [f"The forfeit puts {' and '.join(out)} last, so the places are: {order}."]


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


as_json = json.JSONEncoder(default=_plain, separators=(",", ":"), check_circular=False).encode
