"""Games between visitors and house bots, in a process of their own so that no page waits for them.

It reads a request on each line, and writes an answer on each. The games live only in its memory.
"""

import json
import os
import secrets
import sys
import time
import traceback
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, envelope_for, table_message
from arena.engine.registry import find_rules
from arena.engine.replay import Replay, Step
from arena.engine.showing import cells_of, picture_of
from arena.games.board import Board
from arena.runtime.system import lower_priority
from arena.sdk.loading import load_bot
from arena.sdk.player import Player
from arena.shipped import all_house_bots
from arena.v1 import bot_pb2
from arena.web.frames import Viewer, as_json, drawing_files, setting_of, verdict

MOST_GAMES = 200
_UNBEGUN_SECONDS, _IDLE_SECONDS = 60, 1800
"""How long a game keeps its place on a full server: before the visitor's first move, and after."""
_PERSON = "Human"  # not "You", as a game tells its events in the third person

_bot_class = cache(load_bot)


class RefusalError(Exception):
    """Takes an HTTP status, and a sentence for the visitor."""


def opponents_for(game: str) -> dict[str, Path]:
    """Lists the game's quick house bots, then `random`. A strong one would hold up other games."""
    bots = {name: bot for name, bot in all_house_bots().items() if not bot.strong}
    own = {name: bot.file for name, bot in bots.items() if game in bot.games}
    return own | {"random": bots["random"].file}


class HouseGame:
    """One visitor's game. All that it answers comes from their seat's view and events."""

    def __init__(self, conditions: Conditions, against: str, file: Path, seat: int) -> None:
        seats = range(conditions.players)
        names = [against if len(seats) == 2 else f"{against}#{other}" for other in seats]
        names[seat] = _PERSON
        self._seat = seat
        self._game = Game.under(conditions, os.urandom(16))
        self._table = table_message(conditions, table_id=0)
        self._bots = {other: Player(_bot_class(file)) for other in seats if other != seat}
        self._record = Replay(0, 0, conditions, tuple(names), (), (), (), self._game.key)
        # The referee's game keeps no events whole, so a twin follows it for the viewer.
        self._twin = self._record.start()
        self._envelope, self._shown = envelope_for(self._twin), 0
        self._viewer = Viewer(self._record, seat, "js" in drawing_files(conditions.rules()))
        self._viewer.add_start(self._twin)
        self.kept_until = time.monotonic() + _UNBEGUN_SECONDS

    def play(self, number: int, move: int) -> None:
        """Makes the visitor's move, unless it was meant for an earlier position."""
        game = self._game
        if game.seat is None or number != len(game.moves):
            raise RefusalError(409, "That move comes too late; start a new game.")
        if move not in range(len(game.legal)):
            raise RefusalError(400, "That is no legal move.")
        game.play(move)
        self.kept_until = time.monotonic() + _IDLE_SECONDS

    def answer(self) -> dict[str, Any]:
        """Lets the bots move, and gives the new frames with the visitor's choices or the result."""
        game, record = self._game, self._record
        while (seat := game.seat) not in (None, self._seat):
            self._ask(self._bots[seat or 0])
        for index in game.moves[self._shown :]:
            self._show(index)
        answer = setting_of(record, game.forfeits) | {"seat": self._seat, "number": len(game.moves)}
        if game.seat is None:
            outcome, self.kept_until = game.outcome(), 0
            failed = [f"{record.bots[each.seat]} forfeits ({each.kind})." for each in game.forfeits]
            self._viewer.add(self._twin, [*failed, verdict(replace(record, places=outcome.places))])
            answer |= {"places": outcome.places, "scores": outcome.scores}
        return answer | {"frames": self._viewer.take(), "legal": self._legal()}

    def _ask(self, bot: Player) -> None:
        turn = bot_pb2.Turn.FromString(self._game.turn())
        response = bot.answer(bot_pb2.PlayRequest(table=self._table, turns=[turn]))
        if response.problems:
            self._game.forfeit("illegal" if response.problems[0].illegal else "error", "")
        else:
            self._game.play(response.actions[0])

    def _show(self, index: int) -> None:
        seat, action = self._twin.seat, self._twin.legal()[index]
        assert seat is not None
        events = self._twin.apply(action)
        released = self._envelope.release(events) if self._envelope else events
        self._viewer.add_move(self._shown, Step(seat, action, events, released, self._twin))
        self._shown += 1

    def _legal(self) -> list[dict[str, Any]]:
        game, conditions = self._game, self._record.conditions
        rules = conditions.rules()
        board = picture_of(rules, game.state, self._seat, conditions.options)
        return [
            {
                "text": str(move),
                "cells": cells_of(rules, game.state, move, board)
                if isinstance(board, Board)
                else [],
            }
            for move in (() if game.seat is None else game.legal)
        ]


class HouseGames:
    """The games in progress, under ids that cannot be guessed."""

    def __init__(self) -> None:
        self._games: dict[str, HouseGame] = {}

    def begin(
        self, game: str, players: int, options: Mapping[str, object], against: str, seat: int | None
    ) -> dict[str, Any]:
        if len(self._games) >= MOST_GAMES:
            oldest = min(self._games, key=lambda each: self._games[each].kept_until)
            if self._games[oldest].kept_until > time.monotonic():
                raise RefusalError(429, "Too many games are being played; try again in a minute.")
            del self._games[oldest]
        opponents = opponents_for(game)
        if against not in opponents:
            raise RefusalError(400, f"Choose one of the house bots {', '.join(opponents)}.")
        seat = secrets.randbelow(players) if seat is None else seat
        if seat not in range(players):
            raise RefusalError(400, f"Choose a seat from 0 to {players - 1}.")
        conditions = Conditions.of(find_rules(game), players, options, opening_moves=0)
        game_id = secrets.token_urlsafe(16)
        self._games[game_id] = HouseGame(conditions, against, opponents[against], seat)
        return {"id": game_id} | self._games[game_id].answer()

    def play(self, game_id: str, number: int, move: int) -> dict[str, Any]:
        if game_id not in self._games:
            raise RefusalError(410, "This game is no longer kept; start a new one.")
        self._games[game_id].play(number, move)
        return self._games[game_id].answer()


def main() -> None:
    """Answers each line, `[METHOD, ARGUMENTS]`, with a status and JSON, which may be a refusal."""
    games, answers = HouseGames(), os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # for whatever a bot prints
    lower_priority()
    for line in sys.stdin:
        method, arguments = json.loads(line)
        try:
            status, answer = 200, as_json(getattr(games, method)(**arguments))
        except RefusalError as refusal:
            status, answer = refusal.args[0], as_json(refusal.args[1])
        except Exception:  # of one game's rules, which must not end the other games
            traceback.print_exc()
            status, answer = 500, as_json("This game cannot be played here.")
        print(status, answer, file=answers, flush=True)


if __name__ == "__main__":
    main()
