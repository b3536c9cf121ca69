"""Plays a block of deals at one seating, with as many games in flight as is safe."""

from collections import deque
from collections.abc import Iterable
from time import perf_counter

from arena.engine import deals
from arena.engine.driver import FaultKind, Game, table_message
from arena.engine.records import GameRecord, pack_moves
from arena.games.wire import bytes_field
from arena.referee.fault_log import FaultLog
from arena.referee.match import Match
from arena.referee.window import Window
from arena.runtime.pool import Pool
from arena.runtime.process import BotFailure, BotProcess
from arena.v1 import bot_pb2

_TABLE = bot_pb2.PlayRequest.TABLE_FIELD_NUMBER
_TURN = bot_pb2.PlayRequest.TURNS_FIELD_NUMBER
_ENDING = bot_pb2.PlayRequest.ENDINGS_FIELD_NUMBER
_LONGEST_DETAIL = 4000


class _Flight:
    """A game in flight. Its lists go by seat."""

    __slots__ = ("bots", "deal", "game", "orphaned", "seconds", "turns")

    def __init__(self, deal: int, game: Game, bots: list[int]) -> None:
        self.deal = deal
        self.game = game
        self.bots = bots
        self.turns = [0] * len(bots)
        self.seconds = [0.0] * len(bots)
        self.orphaned: set[int] = set()
        """The bots whose process failed. Their next one never knew this game."""


class Seating:
    """Plays games at one seating. It asks one bot at a time, so all together use one core."""

    def __init__(self, match: Match, number: int, pool: Pool, faults: FaultLog) -> None:
        self._match = match
        self._number = number
        self._pool = pool
        self._faults = faults
        self._rules = match.conditions.rules()
        table = table_message(match.conditions, deals.table_id(match.table_key))
        self._header = bytes_field(_TABLE, table.SerializeToString())
        self._bots = range(len(match.entrants))
        self._processes: dict[int, BotProcess] = {}
        self._windows = [Window(match.conditions.move_time) for _ in self._bots]
        self._waiting: list[list[_Flight]] = [[] for _ in self._bots]
        self._endings: list[list[bytes]] = [[] for _ in self._bots]
        self._flights: dict[int, _Flight] = {}
        self._batched = False
        """Games have been in flight together, since the last time that there were none."""
        self._again: deque[int] = deque()
        self._records: dict[int, GameRecord] = {}
        self._steady_since = perf_counter()

    def play(self, numbers: Iterable[int], seconds: float | None) -> dict[int, GameRecord]:
        """Plays those deals, by number. After so many seconds of steady play, it begins no more."""
        fresh = deque(numbers)
        while fresh or self._again or self._flights:
            room = self._room()
            while room > len(self._flights) and (self._again or fresh):
                self._open((self._again or fresh).popleft())
            for bot in self._bots:
                if self._waiting[bot]:
                    self._ask(bot)
            if not self._flights:
                self._send_endings()
            overdue = seconds is not None and perf_counter() - self._steady_since > seconds
            if overdue and not self._faults.walkovers:
                fresh.clear()
        return self._records

    def _room(self) -> int:
        if self._faults.one_at_a_time:
            return 1
        playing = [bot for bot in self._bots if bot not in self._faults.walkovers]
        return min((self._windows[bot].size for bot in playing), default=1)

    def _open(self, deal: int) -> None:
        conditions = self._match.conditions
        key = deals.deal_key(self._match.table_key, deal)
        game = Game(self._rules, conditions.players, conditions.options, key)
        order = deals.seating_order(key, conditions.players, self._number)
        self._batched = bool(self._flights)
        self._flights[deal] = flight = _Flight(deal, game, order)
        self._pass_on(flight)

    def _ask(self, bot: int) -> None:
        flights, self._waiting[bot] = self._waiting[bot], []
        if reason := self._faults.walkovers.get(bot):
            for flight in flights:
                self._forfeit(flight, "walkover", reason)
            return
        try:
            turns = [bytes_field(_TURN, flight.game.turn()) for flight in flights]
            response, seconds = self._exchange(bot, turns)
        except BotFailure as failure:
            if self._batched:
                self._start_over(bot)
            else:
                self._replace_failed(bot, failure)
                flights[0].orphaned.add(bot)
                self._forfeit(flights[0], failure.kind, failure.detail)
            return
        self._windows[bot].observe(len(flights), seconds)
        self._apply(flights, response, seconds / len(flights))

    def _exchange(self, bot: int, turns: list[bytes]) -> tuple[bot_pb2.PlayResponse, float]:
        if bot not in self._processes:
            entrant = self._match.entrants[bot]
            self._processes[bot] = self._pool.get(entrant, self._number, len(self._bots))
            self._steady_since = perf_counter()
        endings, self._endings[bot] = self._endings[bot], []
        request = b"".join([self._header, *turns, *endings])
        started = perf_counter()
        response = self._processes[bot].ask(request, len(turns), self._match.conditions.move_time)
        if endings:
            self._faults.saw_a_game_through(bot)
        return response, perf_counter() - started

    def _apply(self, flights: list[_Flight], response: bot_pb2.PlayResponse, each: float) -> None:
        problems = {flights[p.turn]: p for p in response.problems if p.turn < len(flights)}
        for flight, index in zip(flights, response.actions[:], strict=True):
            game = flight.game
            seat = game.seat
            assert seat is not None
            flight.turns[seat] += 1
            flight.seconds[seat] += each
            if flight in problems:
                problem = problems[flight]
                self._forfeit(flight, "illegal" if problem.illegal else "error", problem.text)
            elif 0 <= index < len(game.legal):
                game.play(index)
                self._pass_on(flight)
            else:
                legal = f"its legal actions go from 0 to {len(game.legal) - 1}"
                self._forfeit(flight, "illegal", f"The bot chose action {index}, but {legal}.")

    def _forfeit(self, flight: _Flight, kind: FaultKind, detail: str) -> None:
        if len(detail) > _LONGEST_DETAIL:
            detail = f"{detail[: _LONGEST_DETAIL // 2]}\n[...]\n{detail[-_LONGEST_DETAIL // 2 :]}"
        flight.game.forfeit(kind, detail)
        self._pass_on(flight)

    def _pass_on(self, flight: _Flight) -> None:
        seat = flight.game.seat
        if seat is None:
            self._finish(flight)
        else:
            self._waiting[flight.bots[seat]].append(flight)

    def _finish(self, flight: _Flight) -> None:
        game = flight.game
        outcome = game.outcome()
        for seat, bot in enumerate(flight.bots):
            if flight.turns[seat] and bot not in flight.orphaned:
                self._endings[bot].append(bytes_field(_ENDING, game.ending(seat, outcome)))
        del self._flights[flight.deal]
        self._records[flight.deal] = GameRecord(
            tuple(flight.bots),
            outcome.places,
            outcome.scores,
            tuple(flight.turns),
            tuple(flight.seconds),
            pack_moves(game.moves),
            tuple(game.forfeits),
        )

    def _send_endings(self) -> None:
        """Sends the endings in a request of their own, so that a failure there loses no game."""
        for bot in self._bots:
            if self._endings[bot]:
                try:
                    self._exchange(bot, [])
                except BotFailure as failure:
                    if self._batched:
                        self._faults.one_at_a_time = True
                        self._discard(bot)
                    else:
                        self._replace_failed(bot, failure)

    def _replace_failed(self, bot: int, failure: BotFailure) -> None:
        self._faults.failed(bot, failure, starting=bot not in self._processes)
        self._discard(bot)

    def _start_over(self, culprit: int) -> None:
        """The batch may be to blame, so nobody loses. All have seen these cards, so all must go."""
        self._faults.failed_in_batch(culprit, len(self._flights))
        self._again.extend(sorted(self._flights))
        self._flights.clear()
        for bot in self._bots:
            self._waiting[bot].clear()
            self._discard(bot)

    def _discard(self, bot: int) -> None:
        self._processes.pop(bot, None)
        self._pool.discard(self._match.entrants[bot], self._number)
        self._endings[bot].clear()
        self._windows[bot] = Window(self._match.conditions.move_time)
        self._steady_since = perf_counter()
