"""One game of a match while it is played."""

import traceback
from collections.abc import Sequence

from arena.engine import deals
from arena.engine.adjudication import AdjudicatedGame
from arena.engine.driver import EndlessGameError, FaultKind, Game
from arena.engine.notes import Note, Notebook
from arena.engine.records import GameRecord, SavedGame, pack_moves, unpack_moves
from arena.engine.replay import Replay
from arena.games.contract import Outcome
from arena.games.notation import NO_OPENING
from arena.games.wire import number_field
from arena.referee.match import BrokenGame, Match
from arena.runtime.clock import Bank
from arena.v1 import bot_pb2

_LONGEST_DETAIL = 4000
_BANK = bot_pb2.Turn.BANK_MS_FIELD_NUMBER

Place = tuple[int, int]
"""A deal's number and a seating."""


class Flight:
    """A game in flight. Its lists go by seat."""

    __slots__ = ("banks", "bots", "game", "notebook", "place", "seconds", "turns")

    def __init__(self, match: Match, place: Place) -> None:
        self.place = place
        key, self.bots = _dealt(match, place)
        judged = match.conditions.resign or match.conditions.draw
        begin = AdjudicatedGame.judged_by if judged else Game.under
        self.game = begin(match.conditions, key, opening=match.openings.get(place[0], NO_OPENING))
        for seat, bot in enumerate(self.bots):
            if match.entrants[bot].program.manifest.is_engine:
                self.game.seat_engine(seat)
        players = match.conditions.players
        self.turns = [0] * players
        self.seconds = [0.0] * players
        self.notebook: Notebook | None = None
        seconds = match.conditions.time_bank
        self.banks = [Bank(seconds) for _ in range(players)] if seconds else []

    def save(self) -> SavedGame:
        return SavedGame(self.place, self.record(Outcome(())), tuple(b.seconds for b in self.banks))

    def restore(self, saved: SavedGame) -> None:
        """Makes the saved moves again, without asking any bot."""
        game, record, moves = self.game, saved.record, unpack_moves(saved.record.moves)
        forfeits = {forfeit.move: forfeit for forfeit in record.forfeits}
        for note in record.notes:
            self._heed(note)
        while (forfeit := forfeits.pop(len(game.moves), None)) or len(game.moves) < len(moves):
            if forfeit:
                game.forfeit(forfeit.kind, forfeit.detail)
            else:
                game.play(moves[len(game.moves)])
        if record.termination:
            game.stop(record.termination, record.places)
        self.turns, self.seconds = list(record.turns), list(record.seconds)
        self.notebook = Notebook(game.players, record.notes, record.counts)
        self.banks = list(map(Bank, saved.banks))

    def turns_from_the_start(self, as_one: bool) -> list[bytes]:
        """Serializes the Turns of the seat to move so far, or only the due one with all events."""
        turns = self.game.turns_from_the_start()
        due = bot_pb2.Turn.FromString(turns.pop())
        due.bank_ms = int(self.bank.seconds * 1000) if self.bank else 0
        if as_one:
            earlier = [event for turn in turns for event in bot_pb2.Turn.FromString(turn).events]
            due.events[:], turns = [*earlier, *due.events], []
        return [*turns, due.SerializeToString()]

    @property
    def bank(self) -> Bank | None:
        """That of the seat to move, if there are any."""
        return self.banks[self.game.seat or 0] if self.banks else None

    def turn_with_bank(self) -> bytes:
        """The serialized Turn for the seat to move, with what is left in its bank."""
        assert self.bank
        return self.game.turn() + number_field(_BANK, int(self.bank.seconds * 1000))

    def note(self, message: bot_pb2.Note, seconds: float | None) -> None:
        """Keeps a note on the move that is about to be made."""
        assert self.game.seat is not None
        self.notebook = self.notebook or Notebook(self.game.players)
        if note := self.notebook.add(self.game.seat, len(self.game.moves), message, seconds):
            self._heed(note)

    def _heed(self, note: Note) -> None:
        if note.value is not None and isinstance(self.game, AdjudicatedGame):
            self.game.values[note.move] = note.value

    def forfeit(self, kind: FaultKind, detail: str) -> None:
        if len(detail) > _LONGEST_DETAIL:
            detail = f"{detail[: _LONGEST_DETAIL // 2]}\n[...]\n{detail[-_LONGEST_DETAIL // 2 :]}"
        self.game.forfeit(kind, detail)

    def record(self, outcome: Outcome) -> GameRecord:
        book = self.notebook
        return GameRecord(
            tuple(self.bots),
            outcome.places,
            outcome.scores,
            tuple(self.turns),
            tuple(self.seconds),
            pack_moves(self.game.moves),
            tuple(self.game.forfeits),
            self.game.key,
            self.game.lucky,
            tuple(book.notes) if book else (),
            book.counts if book and any(book.counts) else (),
            self.game.termination,
            self.game.position,
            self.game.book_moves,
        )


def broken_game(match: Match, place: Place, moves: Sequence[int], error: Exception) -> BrokenGame:
    """Keeps what it takes to find a fault of the rules again."""
    key, bots = _dealt(match, place)
    replay = Replay(
        id=0,
        tournament=0,
        conditions=match.conditions,
        bots=tuple(match.entrants[bot].label for bot in bots),
        places=(1,) * len(bots),
        moves=tuple(moves),
        forfeits=(),
        deal_key=key,
        deal_number=place[0],
        seating=place[1],
        position=match.openings.get(place[0], NO_OPENING).position,
    )
    if endless := isinstance(error, EndlessGameError):
        return BrokenGame(replay, f"It was stopped, as {error}, its `max_moves`.", endless)
    return BrokenGame(replay, "".join(traceback.format_exception(error)).rstrip(), endless)


def _dealt(match: Match, place: Place) -> tuple[bytes, list[int]]:
    """Derives a game's key, and the bot in each seat."""
    key = deals.deal_key(match.table_key, place[0])
    bots = deals.seating_order(key, match.conditions.players, place[1])
    return deals.fresh_key(key, place[1]) if match.fresh_deals else key, bots
