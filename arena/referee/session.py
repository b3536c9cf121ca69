"""Plays one table's games between one process of each bot, with as many in flight as is safe."""

from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import product
from time import perf_counter, sleep

from arena.engine.records import GameRecord, SavedGame
from arena.referee.faults import FaultLog
from arena.referee.flight import Place
from arena.referee.match import Match, Outage
from arena.referee.relay import Link, Relayed, Table, go_ahead
from arena.referee.windows import Windows
from arena.runtime.pool import Processes
from arena.runtime.process import BotFailure
from arena.v1 import bot_pb2

_FEWEST_WAVES = 4
"""A slow session with a concurrent bot plays so many times its games at once before it ends."""


class Session:
    """Asks one bot at a time, so a worker and its bots together use one core.

    Bots go by their index at the table.
    """

    def __init__(
        self,
        match: Match,
        slot: int,
        pool: Processes,
        faults: FaultLog,
        windows: Windows | None = None,
    ) -> None:
        """`slot` chooses which of each entrant's processes plays."""
        self._match = match
        self._faults = faults
        self._links = [
            Link(match, bot, slot, pool, window)
            for bot, window in enumerate((windows or Windows()).of(match))
        ]
        self._bots = range(len(self._links))
        self._table = Table(match, self._links, faults)
        self._parked: deque[Relayed] = deque()
        """Games of a failed batch, which go on one at a time."""
        self._crowded: set[int] = set()
        """The bots whose process has held several games, since the last time that it held none."""
        self._concurrent: set[int] = set()
        self._paused: list[tuple[float, Relayed]] = []
        """Games whose bot's server was unavailable, each with the time to ask again."""
        self._tries: Counter[tuple[Place, int]] = Counter()
        self._started: dict[int, float] = {}
        """The seconds that each bot's first start took."""
        self._steady_since = perf_counter()
        self.handed_back = False
        """Whether it has stopped with games to go, as the match's patience ran out."""

    def play(
        self, numbers: range, seatings: Sequence[int], seconds: float | None
    ) -> dict[Place, GameRecord | None]:
        """Plays those deals. After so many seconds of steady play, it begins no new one.

        A game in which the rules fail has None for its record.
        """
        table, unopened = self._table, deque(product(numbers, seatings))
        while (unopened or table.flights) and not self._faults.stopped:
            room = self._room()
            while room > self._in_flight and (self._parked or unopened):
                self._take_up(
                    self._parked.popleft() if self._parked else table.begin(unopened.popleft())
                )
            if self._paused:
                self._end_pauses()
            for bot, link in enumerate(self._links):
                if link.waiting and not self._can_gather_more(bot, bool(unopened)):
                    go_ahead.wait()
                    began = perf_counter()
                    self._ask(bot)
                    self._faults.seconds[bot] += perf_counter() - began
            if not self._in_flight:
                self._send_endings()
            overdue = seconds is not None and perf_counter() - self._steady_since > seconds
            if self._concurrent and not self._match.budget:  # or it would rarely have a full batch
                overdue &= len(table.records) + self._in_flight >= _FEWEST_WAVES * room
            if self._match.budget and self._match.begun:  # all its deals have been begun
                overdue = False
            while overdue and not self._faults.walkovers and len(unopened) >= len(seatings):
                for _ in seatings:
                    unopened.pop()
            # Dropping begun games would let a bot escape those that it is losing.
            if self._match.budget and (self._parked or self._match.one_at_a_time):
                self._faults.hold_to(self._match.budget)
            if self._match.patience and self._is_held_up():
                self.handed_back = bool(unopened or table.flights)
                break
        return table.records

    def unfinished(self) -> list[SavedGame]:
        """Gives the games that were under way when it stopped."""
        return self._table.unfinished()

    @property
    def _in_flight(self) -> int:
        return len(self._table.flights) - len(self._parked)

    def _is_held_up(self) -> bool:
        taken = [self._faults.seconds[bot] - self._started.get(bot, 0) for bot in self._bots]
        bot, (*_, second, most) = taken.index(max(taken)), sorted(taken)
        if self._match.runs_out_of_patience(most, second):
            self._faults.held_up_by = bot
        return self._faults.held_up_by is not None

    def _can_gather_more(self, bot: int, unopened: bool) -> bool:
        """Whether a concurrent bot should wait, as other games are about to reach its turn."""
        if bot not in self._concurrent:
            return False
        due = any(self._links[other].waiting for other in set(self._bots) - self._concurrent)
        return due or (unopened and self._room() > self._in_flight)

    def _room(self) -> int:
        if self._faults.one_at_a_time or self._match.conditions.time_bank:
            return 1
        playing = [self._links[bot] for bot in self._bots if bot not in self._faults.walkovers]
        if self._concurrent:  # the others hold as many games, but get a window of them a request
            return min((link.window.most if link.process else 1 for link in playing), default=1)
        return min((link.window.size for link in playing), default=1)

    def _take_up(self, flight: Relayed | None) -> None:
        if flight:
            if self._in_flight > 1:
                self._crowded.update(self._bots)
            flight.pass_on()

    def _ask(self, bot: int) -> None:
        link = self._links[bot]
        flights, link.waiting = link.waiting, []
        if reason := self._faults.walkovers.get(bot):
            for flight in flights:
                flight.lose("walkover", reason)
            return
        try:
            self._start(bot)
        except BotFailure as failure:
            if self._match.patience:  # it gets its whole time where the match goes on
                self._faults.held_up_by = bot
                return
            self._faults.failed(bot, failure, starting=True)
            link.waiting += flights[1:]
            flights[0].lose(failure.kind, failure.detail)
            return
        if link.start().capabilities.concurrent:
            if bot not in self._concurrent:
                link.waiting = flights
                self._open_up(bot)
                return
        elif self._concurrent:
            flights, link.waiting = flights[: link.window.size], flights[link.window.size :]
        try:
            self._exchange(bot, flights)
        except BotFailure as failure:
            if not self._excuse(bot, failure) and flights[0].place in self._table.flights:
                flights[0].lose(failure.kind, failure.detail)

    def _open_up(self, bot: int) -> None:
        """Hears how many games the others take, so that this bot's first request can be full."""
        self._concurrent.add(bot)
        for other in self._bots:
            if other not in self._faults.walkovers:
                began = perf_counter()
                with suppress(BotFailure):  # it is blamed when it fails at its own turn
                    self._start(other)
                self._faults.seconds[other] += (taken := perf_counter() - began)
                self._faults.seconds[bot] -= taken

    def _start(self, bot: int) -> None:
        if not self._links[bot].process:
            began = perf_counter()
            self._links[bot].start()
            # Under a budget, restarts count as play, or they could prolong a match at will.
            if not (self._match.budget and bot in self._started):
                self._steady_since = perf_counter()
                self._started[bot] = self._steady_since - began

    def _exchange(self, bot: int, flights: list[Relayed]) -> None:
        link = self._links[bot]
        ends_a_game = bool(link.endings)
        for flight, cause in link.ask(flights).items():
            self._pause(link, flight, cause)
        if ends_a_game:
            self._faults.saw_a_game_through(bot)

    def _pause(self, link: Link, flight: Relayed, cause: str) -> None:
        """Puts off a turn for which a server was unavailable, or if that lasts, stops the match."""
        flight.note(bot_pb2.Note(counts={"unavailable": 1}), None)
        turn = flight.place, len(flight.game.moves)
        if (tries := self._tries[turn]) < len(self._faults.pauses):
            self._tries[turn] += 1
            self._paused.append((perf_counter() + self._faults.pauses[tries], flight))
        else:
            self._faults.outage = Outage(link.entrant.label, cause[:1000])

    def _end_pauses(self) -> None:
        """Hands back the paused games that are due. With nothing else to do, it waits for one."""
        if not any(link.waiting for link in self._links):
            sleep(max(0, min(due for due, _ in self._paused) - perf_counter()))
        now = perf_counter() + 0.01  # so that the turns of one request stay together
        for due, flight in self._paused:
            if due <= now:
                flight.pass_on()
        self._paused = [each for each in self._paused if each[0] > now]

    def _send_endings(self) -> None:
        """Sends the endings in a request of their own, so that a failure there loses no game."""
        for bot in self._bots:
            began = perf_counter()
            try:
                if self._links[bot].endings:
                    self._exchange(bot, [])
            except BotFailure as failure:
                self._excuse(bot, failure)
            self._faults.seconds[bot] += perf_counter() - began
        if not self._parked:
            self._crowded.clear()

    def _excuse(self, bot: int, failure: BotFailure) -> bool:
        """Drops a failed process, and returns whether batching may be to blame.

        If so, nobody loses and no move is taken back: its games go on one at a time.
        """
        self._links[bot].drop()
        flights = self._table.flights.values()
        for flight in flights:
            flight.behind.add(self._links[bot])
        if bot not in self._crowded:
            self._faults.failed(bot, failure)
            return False
        self._crowded.remove(bot)
        self._parked = deque(flights)
        self._faults.failed_in_batch(bot, len(self._parked))
        self._paused.clear()
        for link in self._links:
            link.waiting.clear()
        return True
