"""Carries turns from the games in flight to bots' processes, and their moves back."""

from collections.abc import Iterator, Sequence
from threading import Event
from time import perf_counter

from arena.engine import deals
from arena.engine.driver import RESIGN, FaultKind, table_message
from arena.engine.records import GameRecord, SavedGame
from arena.errors import HostError
from arena.games.wire import Prefixes, bytes_field
from arena.referee.faults import FaultLog
from arena.referee.flight import Flight, Place, broken_game
from arena.referee.match import Match
from arena.referee.windows import MOST_GAMES, Window
from arena.runtime.confinement import MB, REQUEST_BYTES
from arena.runtime.pool import Processes
from arena.runtime.process import BotFailure, BotProcess, fault_kind
from arena.v1 import bot_pb2

_TABLE = bot_pb2.PlayRequest.TABLE_FIELD_NUMBER
_TURN = Prefixes(bot_pb2.PlayRequest.TURNS_FIELD_NUMBER)
_ENDING = bot_pb2.PlayRequest.ENDINGS_FIELD_NUMBER

go_ahead = Event()
"""While it is cleared, no `Session` asks a bot. That costs no bot any of its time."""
go_ahead.set()


class Table:
    """A match's games in one session, and the links to its bots."""

    def __init__(self, match: Match, links: Sequence["Link"], faults: FaultLog) -> None:
        self.match = match
        self.links = links
        self.faults = faults
        self.flights: dict[Place, Relayed] = {}
        self.records: dict[Place, GameRecord | None] = {}
        """A game in which the rules have failed has None."""
        self._begun = {game.place: game for game in match.begun}

    def begin(self, place: Place) -> "Relayed | None":
        """Deals a game, or restores one that was begun. If the rules fail, it gives None."""
        try:
            flight = Relayed(self, place)
            if place in self._begun:
                flight.restore(self._begun[place])
                flight.behind.update(self.links)
        except Exception as error:
            self.note_broken(place, (), error)
            return None
        self.flights[place] = flight
        for link in self.links:
            link.games += 1
        return flight

    def unfinished(self) -> list[SavedGame]:
        return [flight.save() for flight in self.flights.values()]

    def note_broken(self, place: Place, moves: Sequence[int], error: Exception) -> None:
        self.faults.broken.append(broken_game(self.match, place, moves, error))
        self.records[place] = None


class Relayed(Flight):
    """A game that goes from link to link until it ends. If its rules raise, only it is dropped."""

    __slots__ = ("behind", "links", "table")

    def __init__(self, table: Table, place: Place) -> None:
        super().__init__(table.match, place)
        self.table = table
        self.links = [table.links[bot] for bot in self.bots]
        """By seat."""
        self.behind: set[Link] = set()
        """Those whose present process has not been shown this game."""

    def pass_on(self) -> None:
        """Hands it to the seat to move, or records it if it is over."""
        seat = self.game.seat
        if seat is None:
            self._finish()
        else:
            self.links[seat].waiting.append(self)

    def lose(self, kind: FaultKind, detail: str) -> None:
        """Makes the seat to move forfeit, and passes it on."""
        try:
            self.forfeit(kind, detail)
        except Exception as error:
            self.break_off(error)
        else:
            self.pass_on()

    def break_off(self, error: Exception) -> None:
        self.leave()
        self.table.note_broken(self.place, self.game.moves, error)

    def leave(self) -> None:
        """Takes it off its table."""
        del self.table.flights[self.place]
        for link in self.links:
            link.games -= 1

    def _finish(self) -> None:
        try:
            outcome = self.game.outcome()
            for seat, link in enumerate(self.links):
                if self.turns[seat] and link not in self.behind:
                    link.endings.append(bytes_field(_ENDING, self.game.ending(seat, outcome)))
        except Exception as error:
            self.break_off(error)
        else:
            self.leave()
            self.table.records[self.place] = self.record(outcome)


class Link:
    """One of a match's bots, in one slot. Whatever reaches its process may raise BotFailure."""

    def __init__(self, match: Match, bot: int, slot: int, pool: Processes, window: Window) -> None:
        self.entrant = match.entrants[bot]
        self.slot = match.slots(slot)[bot]
        self.window = window
        self.process: BotProcess | None = None
        self.games = 0
        """How many are in flight at its tables."""
        self.waiting: list[Relayed] = []
        self.endings: list[bytes] = []
        self._match, self._bot = match, bot
        self._is_engine = self.entrant.program.manifest.is_engine
        self._pool = pool
        self._header = b""

    def start(self) -> BotProcess:
        """Gives its process, which it takes from the pool if it has none."""
        if not self.process:
            conditions = self._match.conditions
            self.process = self._pool.get(self.entrant, self.slot, conditions.players)
            self._header = bytes_field(_TABLE, self._table(self._match, self._bot))
            try:
                self.process.prepare(conditions.game, self._header)
            except BotFailure:
                self.drop()
                raise
            most = self.process.capabilities.games_at_once or MOST_GAMES
            self.window.most = min(most, MOST_GAMES)
        return self.process

    def drop(self) -> None:
        """Discards a process that has failed."""
        self.process = None
        self._pool.discard(self.entrant, self.slot)
        self.endings.clear()
        self.window.observe_failure()

    def table_field(self, match: Match, bot: int) -> bytes:
        """Encodes what the first Turn of a game says of its table, to a bot that takes many."""
        return bytes_field(bot_pb2.Turn.TABLE_FIELD_NUMBER, self._table(match, bot))

    def ask(self, flights: list[Relayed]) -> dict[Relayed, str]:
        """Sends its endings and these games' turns, and makes the moves.

        It gives the games for which the bot's server was unavailable, each with the cause.
        """
        process, conditions = self.start(), self._match.conditions
        flights, turns = self._turns(flights)
        if not turns and not self.endings:
            return {}
        endings, self.endings = self.endings, []
        fields, skipped = endings + turns, len(endings)
        unavailable: dict[Relayed, str] = {}
        for start, stop in _requests(fields, conditions.game):
            asked = flights[max(0, start - skipped) : max(0, stop - skipped)]
            request, began = self._header + b"".join(fields[start:stop]), perf_counter()
            bank = asked[0].bank if asked else None
            if asked and self._is_engine:  # which has one game at a time
                process.lend(asked[0].game.scoresheet)
            response = process.ask(request, len(asked), conditions.move_time, bank)
            if asked:
                seconds = perf_counter() - began
                if not process.capabilities.concurrent:
                    self.window.observe(len(asked), seconds)
                unavailable |= self._apply(asked, response, seconds / len(asked))
        return unavailable

    def _table(self, match: Match, bot: int) -> bytes:
        params = self.start().capabilities.settings(match.entrants[bot].values)
        table = table_message(match.conditions, deals.table_id(match.table_key), params)
        return table.SerializeToString()

    def _turns(self, flights: list[Relayed]) -> tuple[list[Relayed], list[bytes]]:
        """Gives those of the games whose rules can write their turn, and those turns."""
        turns, broken = [], []
        for flight in flights:
            if self in flight.behind:
                turns.append(self._catch_up(flight))
                continue
            try:
                turn = flight.turn_with_bank() if flight.banks else flight.game.turn()
                turns.append(_TURN[len(turn)] + turn)
            except Exception as error:
                flight.break_off(error)
                broken.append(flight)
        return [each for each in flights if each not in broken] if broken else flights, turns

    def _catch_up(self, flight: Relayed) -> bytes:
        """Shows a new process the game so far, ignoring its answers, and gives the due turn.

        A bot that may pay for each answer is only told what has happened.
        """
        process = self.start()
        pays = process.capabilities.concurrent or bool(self.entrant.program.grant)
        turns = flight.turns_from_the_start(pays)
        if process.capabilities.many_tables:  # it may remember the game from a block
            turns[0] += self.table_field(self._match, self._bot)
        *past, due = (_TURN[len(turn)] + turn for turn in turns)
        conditions = self._match.conditions
        for turn in past:  # any of which may have drawn on its bank
            began = perf_counter()
            go_ahead.wait()
            flight.table.faults.seconds[self._bot] -= perf_counter() - began  # not its own time
            process.ask(self._header + turn, 1, conditions.move_time + conditions.time_bank)
        flight.behind.remove(self)
        return due

    def _apply(
        self, flights: list[Relayed], response: bot_pb2.PlayResponse, each: float
    ) -> dict[Relayed, str]:
        problems, down = {}, {}
        if response.problems:
            problems = {flights[p.turn]: p for p in response.problems if p.turn < len(flights)}
            granted = self.entrant.program.grant
            down = {f: p.text for f, p in problems.items() if p.unavailable and granted}
        if response.notes:
            for turn, note in {note.turn: note for note in response.notes[: len(flights)]}.items():
                if turn < len(flights):
                    note = bot_pb2.Note(counts=note.counts) if flights[turn] in down else note
                    flights[turn].note(note, each if len(flights) == 1 else None)
        for flight, index in zip(flights, response.actions[:], strict=True):
            if down and flight in down:
                continue
            game = flight.game
            seat = game.seat
            assert seat is not None
            flight.turns[seat] += 1
            flight.seconds[seat] += each
            if problems and flight in problems:
                problem = problems[flight]
                flight.lose(fault_kind(problem), problem.text)
            elif 0 <= index < len(game.legal) or index == RESIGN:
                try:
                    game.play(index)
                except Exception as error:
                    flight.break_off(error)
                else:
                    flight.pass_on()
            else:
                legal = f"its legal actions go from 0 to {len(game.legal) - 1}"
                flight.lose("illegal", f"The bot chose action {index}, but {legal}.")
        return down


def _requests(fields: Sequence[bytes], game: str) -> Iterator[tuple[int, int]]:
    """Cuts turns and endings into runs that a gRPC server takes without being told to."""
    start = size = 0
    if sum(map(len, fields)) > REQUEST_BYTES:
        for position, field in enumerate(fields):
            if len(field) > REQUEST_BYTES:
                raise HostError(
                    f"One turn of {game} takes {len(field) / MB:.1f} MB, and a request "
                    f"holds only {REQUEST_BYTES / MB:g} MB",
                    hint="make its views smaller.",
                )
            if (size := size + len(field)) > REQUEST_BYTES:
                yield start, position
                start, size = position, len(field)
    yield start, len(fields)
