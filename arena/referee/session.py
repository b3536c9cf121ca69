"""Plays games between one process of each bot, with as many in flight as is safe."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from time import perf_counter, sleep

from arena.engine import deals
from arena.engine.driver import RESIGN, FaultKind, table_message
from arena.engine.records import GameRecord, SavedGame
from arena.errors import HostError
from arena.games.wire import Prefixes, bytes_field
from arena.referee.flight import Flight, Place, broken_game
from arena.referee.match import BrokenGame, Match, Outage
from arena.runtime.confinement import MB, REQUEST_BYTES
from arena.runtime.entrant import Entrant
from arena.runtime.pool import Processes
from arena.runtime.process import BotFailure, BotProcess, fault_kind
from arena.v1 import bot_pb2

MOST_GAMES = 512
_SHARE_OF_LIMIT = 1 / 8
# Beyond this a larger batch saves nothing, as a message costs a fraction of a millisecond.
_LONGEST_REPLY = 0.05


class Window:
    """The games that one bot can be given at once. It opens only while its replies are quick."""

    def __init__(self, move_time: float) -> None:
        self.most = MOST_GAMES
        self._target = min(move_time * _SHARE_OF_LIMIT, _LONGEST_REPLY)
        self.reset()

    def reset(self) -> None:
        self.size = 1
        self._turns = 0
        self._seconds = 0.0

    def observe(self, turns: int, seconds: float) -> None:
        """Takes in one reply."""
        self._turns += turns
        self._seconds += seconds
        # The mean remembers the slow moves while a run of forced ones goes by.
        affordable = int(self._target * self._turns / self._seconds)
        wanted = self.size + 1 + self.size // 4 if seconds < self._target else self.size // 2
        self.size = max(1, min(wanted, affordable, self.most))


class Windows:
    """Each bot's window, kept from table to table, as a short one would end before it opened."""

    def __init__(self) -> None:
        self._windows: dict[object, Window] = {}

    def of(self, match: Match) -> list[Window]:
        # By label, as the same program may be far slower with other values of its parameters.
        keys = [(bot.program, bot.label, repr(match.conditions)) for bot in match.entrants]
        return [self._windows.setdefault(key, Window(match.conditions.move_time)) for key in keys]


STRIKES = 3
PAUSES = (0.5, 1, 2, 4, 8, 16, 30)
"""The seconds before each new try of a turn for which a bot's server was unavailable."""
_FEWEST_WAVES = 4
"""A slow session with a concurrent bot plays so many times its games at once before it ends."""


class FaultLog:
    """Bots go by their index at the table."""

    def __init__(self, one_at_a_time: bool, pauses: Sequence[float] | None = None) -> None:
        self.pauses = PAUSES if pauses is None else pauses
        self.outage: Outage | None = None
        self.one_at_a_time = one_at_a_time
        self.retries: Counter[int] = Counter()
        self.walkovers: dict[int, str] = {}
        """The bots that lose the rest of the match, each with the reason."""
        self.broken: list[BrokenGame] = []
        self.seconds: defaultdict[int, float] = defaultdict(float)
        """How long the match has waited for each bot."""
        self._strikes: Counter[int] = Counter()

    @property
    def endless(self) -> bool:
        """Whether a game had to be stopped. The others might take as long, so the match ends."""
        return any(game.endless for game in self.broken)

    @property
    def stopped(self) -> bool:
        return self.outage is not None or self.endless

    def failed(self, bot: int, failure: BotFailure, starting: bool = False) -> None:
        """Counts a failed process towards a walkover."""
        self._strikes[bot] += 1
        last = failure.summary
        if starting and failure.kind == "timeout":  # too slow a failure to wait for again
            self.walkovers[bot] = f"Not played: {last}"
        elif self._strikes[bot] >= STRIKES:
            self.walkovers[bot] = f"Not played after {STRIKES} failed processes in a row. {last}"

    def failed_in_batch(self, bot: int, games: int) -> None:
        """Notes a failure that costs nothing, and ends batching so that the next one does."""
        self.one_at_a_time = True
        self.retries[bot] += games

    def hold_to(self, budget: float) -> None:
        """Makes the bot that has taken longest forfeit the rest, if it is past the budget."""
        bot = max(self.seconds, key=self.seconds.__getitem__)
        if self.seconds[bot] > budget:
            reason = f"Not finished: the bot took over {budget:g} s of a match with a failed batch."
            self.walkovers.setdefault(bot, reason)

    def saw_a_game_through(self, bot: int) -> None:
        self._strikes[bot] = 0


_TABLE = bot_pb2.PlayRequest.TABLE_FIELD_NUMBER
_TURN = Prefixes(bot_pb2.PlayRequest.TURNS_FIELD_NUMBER)
_ENDING = bot_pb2.PlayRequest.ENDINGS_FIELD_NUMBER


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
        self._pool = pool
        self._faults = faults
        # Entrants that differ only in their values may share processes, but not within a game.
        kin = [entrant.identity for entrant in match.entrants]
        self._slots = [slot + len(kin) * kin[:bot].count(own) for bot, own in enumerate(kin)]
        self._headers: dict[int, bytes] = {}
        self._bots = range(len(match.entrants))
        self._processes: dict[int, BotProcess] = {}
        self._windows = (windows or Windows()).of(match)
        self._waiting: list[list[Flight]] = [[] for _ in self._bots]
        self._endings: list[list[bytes]] = [[] for _ in self._bots]
        self._flights: dict[Place, Flight] = {}
        self._parked: deque[Flight] = deque()
        """Games of a failed batch, which go on one at a time."""
        self._crowded: set[int] = set()
        """The bots whose process has held several games, since the last time that it held none."""
        self._concurrent: set[int] = set()
        self._begun = {game.place: game for game in match.begun}
        self._paused: list[tuple[float, Flight]] = []
        """Games whose bot's server was unavailable, each with the time to ask again."""
        self._tries: Counter[tuple[Place, int]] = Counter()
        self._records: dict[Place, GameRecord | None] = {}
        self._started: set[int] = set()
        self._steady_since = perf_counter()

    def play(
        self, numbers: range, seatings: Sequence[int], seconds: float | None
    ) -> dict[Place, GameRecord | None]:
        """Plays those deals. After so many seconds of steady play, it begins no new one.

        A game in which the rules fail has None for its record.
        """
        unopened = deque(product(numbers, seatings))
        while (unopened or self._parked or self._flights) and not self._faults.stopped:
            room = self._room()
            while room > len(self._flights) and (self._parked or unopened):
                self._take_up(self._parked.popleft() if self._parked else unopened.popleft())
            if self._paused:
                self._end_pauses()
            for bot in self._bots:
                if self._waiting[bot] and not self._can_gather_more(bot, bool(unopened)):
                    began = perf_counter()
                    self._ask(bot)
                    self._faults.seconds[bot] += perf_counter() - began
            if not self._flights:
                self._send_endings()
            overdue = seconds is not None and perf_counter() - self._steady_since > seconds
            if self._concurrent and not self._match.budget:  # or it would rarely have a full batch
                overdue &= len(self._records) + len(self._flights) >= _FEWEST_WAVES * room
            while overdue and not self._faults.walkovers and len(unopened) >= len(seatings):
                for _ in seatings:
                    unopened.pop()
            # Dropping begun games would let a bot escape those that it is losing.
            if self._parked and self._match.budget:
                self._faults.hold_to(self._match.budget)
        return self._records

    def unfinished(self) -> list[SavedGame]:
        """Gives the games that were under way when it stopped."""
        return [flight.save() for flight in (*self._flights.values(), *self._parked)]

    def _can_gather_more(self, bot: int, unopened: bool) -> bool:
        """Whether a concurrent bot should wait, as other games are about to reach its turn."""
        if bot not in self._concurrent:
            return False
        due = any(self._waiting[other] for other in self._bots if other not in self._concurrent)
        return due or (unopened and self._room() > len(self._flights))

    def _room(self) -> int:
        if self._faults.one_at_a_time or self._match.conditions.time_bank:
            return 1
        playing = [bot for bot in self._bots if bot not in self._faults.walkovers]
        if self._concurrent:  # the others hold as many games, but get a window of them a request
            limits = (self._windows[bot].most if bot in self._processes else 1 for bot in playing)
            return min(limits, default=1)
        return min((self._windows[bot].size for bot in playing), default=1)

    def _take_up(self, game: Flight | Place) -> None:
        if isinstance(game, Flight):
            flight = game
        else:
            try:
                flight = Flight(self._match, game)
                if game in self._begun:
                    flight.restore(self._begun[game])
            except Exception as error:
                self._break_off(game, error)
                return
        if self._flights:
            self._crowded.update(self._bots)
        self._flights[flight.place] = flight
        self._pass_on(flight)

    def _ask(self, bot: int) -> None:
        flights, self._waiting[bot] = self._waiting[bot], []
        if reason := self._faults.walkovers.get(bot):
            for flight in flights:
                self._forfeit(flight, "walkover", reason)
            return
        try:
            self._start(bot)
        except BotFailure as failure:
            self._faults.failed(bot, failure, starting=True)
            self._waiting[bot] += flights[1:]
            self._forfeit(flights[0], failure.kind, failure.detail)
            return
        if self._processes[bot].capabilities.concurrent:
            if bot not in self._concurrent:
                self._waiting[bot] = flights
                self._open_up(bot)
                return
        elif self._concurrent:
            size = self._windows[bot].size
            flights, self._waiting[bot] = flights[:size], flights[size:]
        try:
            flights, turns = self._turns(bot, flights)
            if flights:
                self._exchange(bot, flights, turns)
        except BotFailure as failure:
            if not self._excuse(bot, failure):
                self._forfeit(flights[0], failure.kind, failure.detail)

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
        if bot not in self._processes:
            entrant, conditions = self._match.entrants[bot], self._match.conditions
            process = self._pool.get(entrant, self._slots[bot], len(self._bots))
            params = process.capabilities.settings(entrant.values)
            table = table_message(conditions, deals.table_id(self._match.table_key), params)
            self._headers[bot] = bytes_field(_TABLE, table.SerializeToString())
            try:
                process.prepare(conditions.game, self._headers[bot])
            except BotFailure:
                self._pool.discard(entrant, self._slots[bot])
                raise
            self._processes[bot] = process
            most = process.capabilities.games_at_once or MOST_GAMES
            self._windows[bot].most = min(most, MOST_GAMES)
            # Under a budget, restarts count as play, or they could prolong a match at will.
            if not (self._match.budget and bot in self._started):
                self._started.add(bot)
                self._steady_since = perf_counter()

    def _turns(self, bot: int, flights: list[Flight]) -> tuple[list[Flight], list[bytes]]:
        """Gives those of the games whose rules can write their turn, and those turns."""
        turns = []
        for flight in flights:
            if bot in flight.behind:
                turns.append(self._catch_up(bot, flight))
                continue
            try:
                turn = flight.turn_with_bank() if flight.banks else flight.game.turn()
                turns.append(_TURN[len(turn)] + turn)
            except Exception as error:
                self._break_off(flight.place, error)
        if len(turns) < len(flights):
            flights = [flight for flight in flights if flight.place in self._flights]
        return flights, turns

    def _catch_up(self, bot: int, flight: Flight) -> bytes:
        """Shows a new process the game so far, ignoring its answers, and gives the due turn.

        A bot that may pay for each answer is only told what has happened.
        """
        pays = bot in self._concurrent or bool(self._match.entrants[bot].program.grant)
        *past, due = (_TURN[len(turn)] + turn for turn in flight.turns_from_the_start(pays))
        for turn in past:
            self._processes[bot].ask(self._headers[bot] + turn, 1, self._match.conditions.move_time)
        flight.behind.remove(bot)
        return due

    def _exchange(self, bot: int, flights: list[Flight], turns: list[bytes]) -> None:
        """Sends the bot its endings and these games' turns, and makes the moves that it answers."""
        endings, self._endings[bot] = self._endings[bot], []
        fields, skipped = endings + turns, len(endings)
        for start, stop in _requests(fields, self._match.conditions.game):
            asked = flights[max(0, start - skipped) : max(0, stop - skipped)]
            request, began = self._headers[bot] + b"".join(fields[start:stop]), perf_counter()
            response = self._processes[bot].ask(
                request,
                len(asked),
                self._match.conditions.move_time,
                asked[0].bank if asked else None,
            )
            if asked:
                seconds = perf_counter() - began
                if bot not in self._concurrent:
                    self._windows[bot].observe(len(asked), seconds)
                self._apply(asked, response, seconds / len(asked))
        if endings:
            self._faults.saw_a_game_through(bot)

    def _apply(self, flights: list[Flight], response: bot_pb2.PlayResponse, each: float) -> None:
        problems = {flights[p.turn]: p for p in response.problems if p.turn < len(flights)}
        down = {
            f: p.text for f, p in problems.items() if p.unavailable and self._mover(f).program.grant
        }
        for turn, note in {note.turn: note for note in response.notes[: len(flights)]}.items():
            if turn < len(flights):
                note = bot_pb2.Note(counts=note.counts) if flights[turn] in down else note
                flights[turn].note(note, each if len(flights) == 1 else None)
        for flight, index in zip(flights, response.actions[:], strict=True):
            game = flight.game
            seat = game.seat
            assert seat is not None
            if down and flight in down:
                self._pause(flight, down[flight])
                continue
            flight.turns[seat] += 1
            flight.seconds[seat] += each
            if flight in problems:
                problem = problems[flight]
                self._forfeit(flight, fault_kind(problem), problem.text)
            elif 0 <= index < len(game.legal) or index == RESIGN:
                try:
                    game.play(index)
                except Exception as error:
                    self._break_off(flight.place, error)
                else:
                    self._pass_on(flight)
            else:
                legal = f"its legal actions go from 0 to {len(game.legal) - 1}"
                self._forfeit(flight, "illegal", f"The bot chose action {index}, but {legal}.")

    def _mover(self, flight: Flight) -> Entrant:
        return self._match.entrants[flight.bots[flight.game.seat or 0]]

    def _pause(self, flight: Flight, cause: str) -> None:
        """Puts off a turn for which a server was unavailable, or if that lasts, stops the match."""
        flight.note(bot_pb2.Note(counts={"unavailable": 1}), None)
        turn = flight.place, len(flight.game.moves)
        if (tries := self._tries[turn]) < len(self._faults.pauses):
            self._tries[turn] += 1
            self._paused.append((perf_counter() + self._faults.pauses[tries], flight))
        else:
            self._faults.outage = Outage(self._mover(flight).label, cause[:1000])

    def _end_pauses(self) -> None:
        """Hands back the paused games that are due. With nothing else to do, it waits for one."""
        if not any(self._waiting):
            sleep(max(0, min(due for due, _ in self._paused) - perf_counter()))
        now = perf_counter() + 0.01  # so that the turns of one request stay together
        for due, flight in self._paused:
            if due <= now:
                self._pass_on(flight)
        self._paused = [each for each in self._paused if each[0] > now]

    def _forfeit(self, flight: Flight, kind: FaultKind, detail: str) -> None:
        try:
            flight.forfeit(kind, detail)
        except Exception as error:
            self._break_off(flight.place, error)
        else:
            self._pass_on(flight)

    def _pass_on(self, flight: Flight) -> None:
        seat = flight.game.seat
        if seat is None:
            self._finish(flight)
        else:
            self._waiting[flight.bots[seat]].append(flight)

    def _finish(self, flight: Flight) -> None:
        try:
            outcome = flight.game.outcome()
            for seat, bot in enumerate(flight.bots):
                if flight.turns[seat] and bot not in flight.behind:
                    ending = flight.game.ending(seat, outcome)
                    self._endings[bot].append(bytes_field(_ENDING, ending))
        except Exception as error:
            self._break_off(flight.place, error)
        else:
            del self._flights[flight.place]
            self._records[flight.place] = flight.record(outcome)

    def _break_off(self, place: Place, error: Exception) -> None:
        """Drops a game whose rules have raised. The others go on."""
        flight = self._flights.pop(place, None)
        moves = flight.game.moves if flight else ()
        self._faults.broken.append(broken_game(self._match, place, moves, error))
        self._records[place] = None

    def _send_endings(self) -> None:
        """Sends the endings in a request of their own, so that a failure there loses no game."""
        for bot in self._bots:
            began = perf_counter()
            try:
                if self._endings[bot]:
                    self._exchange(bot, [], [])
            except BotFailure as failure:
                self._excuse(bot, failure)
            self._faults.seconds[bot] += perf_counter() - began
        if not self._parked:
            self._crowded.clear()

    def _excuse(self, bot: int, failure: BotFailure) -> bool:
        """Drops a failed process, and returns whether batching may be to blame.

        If so, nobody loses and no move is taken back: its games go on one at a time.
        """
        del self._processes[bot]
        self._pool.discard(self._match.entrants[bot], self._slots[bot])
        self._endings[bot].clear()
        self._windows[bot].reset()
        for flight in (*self._flights.values(), *self._parked):
            flight.behind.add(bot)
        if bot not in self._crowded:
            self._faults.failed(bot, failure)
            return False
        self._crowded.remove(bot)
        self._parked.extendleft(reversed(self._flights.values()))
        self._faults.failed_in_batch(bot, len(self._parked))
        self._flights.clear()
        self._paused.clear()
        for waiting in self._waiting:
            waiting.clear()
        return True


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
