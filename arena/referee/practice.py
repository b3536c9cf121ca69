"""Plays a bot against an opponent one game at a time, and keeps what it prints at each move."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, cast

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.notes import Note
from arena.engine.records import unpack_moves
from arena.engine.replay import Replay
from arena.errors import ArenaError, HostError
from arena.referee.faults import FaultLog
from arena.referee.match import Match
from arena.referee.session import Session
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate, Entrant
from arena.runtime.pool import Pool
from arena.runtime.process import BotFailure, BotProcess
from arena.v1 import bot_pb2

OUTPUT_A_MOVE, OUTPUT_A_GAME = 2_000, 50_000
"""In characters."""
_CUT = "\n[arena: The rest is cut. A move may print {:,} characters, and a game {:,}.]\n"


@dataclass(frozen=True)
class PracticeGame:
    """A game with all that the bot's author may see of it, and the bot's seat."""

    replay: Replay
    seat: int


@contextmanager
def open_practice(
    bot: Candidate,
    opponent: Entrant,
    conditions: Conditions,
    confinement: Confinement,
    seed: str,
    count: int,
) -> Iterator[Iterator[PracticeGame]]:
    """Starts the bot, and gives an iterator that plays so many fresh deals from every seat.

    The opponent takes all the other seats. The luck depends on the seed alone, so another bot
    can be given the same.
    """
    players, key = conditions.players, deals.table_key(seed, conditions.game, [], fresh=True)
    entrants = (bot.entrant, *[opponent] * (players - 1))
    match = Match(conditions, entrants, key, range(count), confinement, fresh_deals=True)
    with _ListeningPool(bot, confinement) as pool:
        _require_playable(pool, bot.entrant, conditions)
        yield _games(match, pool)


def _games(match: Match, pool: "_ListeningPool") -> Iterator[PracticeGame]:
    conditions, entrants, faults = match.conditions, match.entrants, FaultLog(one_at_a_time=True)
    places = product(match.deals, range(conditions.players))
    for number, (deal, seating) in enumerate(places, start=1):
        played = Session(match, 0, pool, faults).play(range(deal, deal + 1), [seating], None)
        if not (record := played[deal, seating]):
            story = faults.broken[0].story
            raise HostError(f"The rules of {conditions.game} failed in a practice.\n{story}")
        replay = Replay(
            id=number,
            tournament=0,
            conditions=conditions,
            bots=tuple(entrants[each].label for each in record.bots),
            places=record.places,
            moves=unpack_moves(record.moves),
            forfeits=record.forfeits,
            deal_key=record.key,
            scores=record.scores,
            seconds=record.seconds,
            table_id=deals.table_id(match.table_key),
            deal_number=deal,
            seating=seating,
            notes=record.notes,
            counts=record.counts,
            termination=record.termination,
        )
        own = replay.for_authors_of([entrants[0].label])
        yield _with_output(own, record.bots.index(0), pool.take_game())


def _require_playable(pool: Pool, bot: Entrant, conditions: Conditions) -> None:
    try:
        claims = pool.get(bot, 0, conditions.players).capabilities
    except BotFailure as failure:
        raise ArenaError(failure.detail) from failure
    if not claims.cover(conditions.game, conditions.players):
        raise ArenaError(
            f"The bot does not play {conditions.game} at a table of {conditions.players}",
            hint="choose another game, or correct the games and players that it claims.",
        )


class _ListeningPool(Pool):
    """Takes one bot's output after each of its answers. Nobody reads the others'."""

    def __init__(self, bot: Candidate, confinement: Confinement) -> None:
        super().__init__(bot.folders, confinement)
        self._label = bot.label
        self._answered: list[str] = []

    def get(self, entrant: Entrant, slot: int, players: int) -> BotProcess:
        process = super().get(entrant, slot, players)
        own = entrant.label == self._label
        return cast("BotProcess", _Listened(process, self)) if own else process

    def note_answer(self) -> None:
        self._answered.append(self._printed())

    def take_game(self) -> list[str]:
        """Gives the output at each answer since the last call, and then what came after."""
        answered, self._answered = self._answered, []
        return list(_capped([*answered, self._printed()]))

    def _printed(self) -> str:
        return self.take_output().get(self._label, "")


@dataclass(frozen=True)
class _Listened:
    """A process that tells its pool of each move."""

    process: BotProcess
    pool: _ListeningPool

    def __getattr__(self, name: str) -> Any:
        return getattr(self.process, name)

    def ask(self, request: bytes, turns: int, *clock: Any) -> bot_pb2.PlayResponse:
        response = self.process.ask(request, turns, *clock)
        if turns:
            self.pool.note_answer()
        return response


def _capped(texts: Sequence[str]) -> Iterator[str]:
    left = OUTPUT_A_GAME
    for text in texts:
        kept = text[: min(left, OUTPUT_A_MOVE)]
        cut = left and (len(kept) < len(text) or len(kept) == left)
        yield kept + (_CUT.format(OUTPUT_A_MOVE, OUTPUT_A_GAME) if cut else "")
        left -= len(kept)


def _with_output(replay: Replay, seat: int, printed: Sequence[str]) -> PracticeGame:
    """Adds the output to the notes of the seat's turns. The last gets all that came after it."""
    lost_at = [each.move for each in replay.forfeits if each.seat == seat]
    lost_at += [len(replay.moves)] if replay.resigned == seat else []
    asked = range(replay.conditions.opening_moves, min([*lost_at, len(replay.moves)]))
    turns = [n for n, step in enumerate(replay.steps()) if step.seat == seat and n in asked]
    turns += lost_at
    texts = [*printed[: len(turns) - 1], "".join(printed[len(turns) - 1 :])]
    notes = {note.move: note for note in replay.notes}
    for move, text in zip(turns, texts, strict=False):
        if text:
            notes[move] = replace(notes.get(move, Note(seat, move)), output=text)
    return PracticeGame(replace(replay, notes=tuple(notes[n] for n in sorted(notes))), seat)
