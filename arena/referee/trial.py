"""Lets the real referee play one bot against random moves, and watches that bot's every answer."""

from dataclasses import dataclass
from random import Random
from typing import cast

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import Fault
from arena.errors import HostError
from arena.referee.faults import FaultLog
from arena.referee.match import Match
from arena.referee.session import Session
from arena.runtime.clock import Bank
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Candidate, Capabilities, Entrant
from arena.runtime.process import BotFailure, BotProcess
from arena.runtime.program import Manifest, Program
from arena.v1 import bot_pb2

# Always the same, so that a fault shows again until it is put right, and also at submission.
_SEED = "arena check"
_FEWEST_MOVES, _MOST_MOVES = 2, 300
_OPPONENT = Entrant("the opponent", Program(Manifest(script="random.py"), "", "", None))


@dataclass(frozen=True)
class Exchange:
    """One request and its answer."""

    request: bytes
    actions: tuple[int, ...]
    seconds: float
    """As the clock charged them, so without any wait for a core."""


@dataclass(frozen=True)
class TrialGame:
    """One game of a trial."""

    conditions: Conditions
    exchanges: tuple[Exchange, ...]
    cut_short: bool
    fault: Fault | None
    unavailable: bool = False
    """Whether the bot said that it cannot reach its server."""


class _CutShort(Exception):
    """The game has gone on long enough."""


class _WatchedProcess(BotProcess):
    def begin_game(self, seconds: float) -> None:
        self.exchanges: list[Exchange] = []
        self.failure: BotFailure | None = None
        self.unavailable = False
        self._seconds_left = seconds

    def ask(
        self, request: bytes, turns: int, limit: float, bank: Bank | None = None
    ) -> bot_pb2.PlayResponse:
        moves = len(self.exchanges)
        if turns and moves >= (_MOST_MOVES if self._seconds_left > 0 else _FEWEST_MOVES):
            raise _CutShort
        try:
            response = super().ask(request, turns, limit, bank)
        except BotFailure as failure:
            self.failure = failure
            raise
        self.unavailable |= any(problem.unavailable for problem in response.problems)
        self.exchanges.append(Exchange(request, tuple(response.actions), self._meter.charged))
        self._seconds_left -= self.exchanges[-1].seconds
        return response


class _Opponent:
    """Moves as the house bot `random` would, without its process or the cost of reading a turn."""

    capabilities = Capabilities()

    def __init__(self) -> None:
        self._rngs: dict[int, Random] = {}

    def prepare(self, *_: object) -> None:
        """Does nothing, as it has nothing to load."""

    def ask(self, request: bytes, *_: object) -> bot_pb2.PlayResponse:
        return bot_pb2.PlayResponse(
            actions=map(self._choose, bot_pb2.PlayRequest.FromString(request).turns)
        )

    def _choose(self, turn: bot_pb2.Turn) -> int:
        if turn.game_id not in self._rngs:
            self._rngs[turn.game_id] = Random(turn.seed)
        return self._rngs[turn.game_id].randrange(len(turn.legal))


class Trial:
    """Gives a session the bot's one process, which serves at every seating: nothing is rated."""

    def __init__(self, bot: Candidate, confinement: Confinement) -> None:
        self.confinement = confinement
        self._bot = bot
        self._process: _WatchedProcess | None = None
        self.output = ""
        """What the bot's last process printed, once it has been stopped."""

    def start(self) -> _WatchedProcess:
        """A new process of the bot. Raises BotFailure."""
        self.close()
        self._process = _WatchedProcess(self._bot.program, self._bot.folders, self.confinement)
        self._process.greet()
        return self._process

    def close(self) -> None:
        if self._process:
            self._process.stop()
            self.output = self._process.take_output()
            self._process = None

    def play(self, conditions: Conditions, number: int, seconds: float) -> TrialGame:
        """Plays that deal, until it ends or the bot has thought for about so long."""
        try:
            process = self._process or self.start()
        except BotFailure as failure:
            self.close()
            return TrialGame(conditions, (), False, failure.fault)
        process.begin_game(seconds)
        fault, cut_short = None, False
        try:
            fault = self._referee(conditions, number)
        except _CutShort:
            cut_short = True
        if fault and not process.failure:
            fault = Fault(fault.kind, process.with_hints(fault.detail))
        if process.failure and not fault:
            fault = Fault(process.failure.kind, f"After the game: {process.failure.detail}")
        return TrialGame(
            conditions, tuple(process.exchanges), cut_short, fault, process.unavailable
        )

    def get(self, entrant: Entrant, slot: int, players: int) -> BotProcess:
        if entrant is _OPPONENT:
            return cast("BotProcess", _Opponent())
        assert self._process
        return self._process

    def discard(self, entrant: Entrant, slot: int) -> None:
        self.close()

    def _referee(self, conditions: Conditions, number: int) -> Fault | None:
        players = conditions.players
        entrants = (self._bot.entrant, *[_OPPONENT] * (players - 1))
        key = deals.table_key(_SEED, conditions.game, [str(players)])
        match = Match(conditions, entrants, key, range(number, number + 1), self.confinement)
        faults, seating = FaultLog(one_at_a_time=True, pauses=[0.5, 1]), number % players
        seat = deals.seating_order(deals.deal_key(key, number), players, seating).index(0)
        played = Session(match, 0, self, faults).play(match.deals, [seating], None)
        if faults.outage:
            return Fault("error", faults.outage.cause)
        if not (record := played[number, seating]):
            story = faults.broken[0].story
            raise HostError(f"The rules of {conditions.game} failed, so no bot is blamed.\n{story}")
        forfeits = record.forfeits
        return next((Fault(f.kind, f.detail) for f in forfeits if f.seat == seat), None)
