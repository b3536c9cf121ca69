"""Plays many tables at once, so that one request carries a bot's turns from all of them.

A block is a short cut for quick, sound bots. When one turns out slow, fails or cannot take such
requests, its tables leave the block, with their moves standing, and `session.py` plays each alone.
So nothing is decided here about a failed process.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product
from time import perf_counter

from arena.engine.records import GameRecord, SavedGame
from arena.referee.faults import FaultLog
from arena.referee.flight import Place
from arena.referee.match import Match
from arena.referee.relay import Link, Table
from arena.referee.windows import Windows
from arena.runtime.pool import Pool
from arena.runtime.process import BotFailure

_MOST_GAMES = 16_384
"""In one session of a block."""
_LONGEST_TABLE = 256
"""In games a session. A longer one fills its requests by itself."""
_LONGEST_MOVE = 10
"""In seconds. A bot is found to be slow only when it answers, and the block waits for that."""


def first_block(matches: Iterable[Match], room: int) -> list[Match]:
    """Gives the first match, and as many of the next as can join it among so many bots."""
    block: list[Match] = []
    labels: dict[tuple[object, int], str] = {}
    tables: set[object] = set()
    games = 0
    for match in matches:
        # One label a process, or a bot could be charged with the time and output of its kin.
        seats: dict[tuple[object, int], str] = {
            (bot.identity, slot): bot.label
            for bot, slot in zip(match.entrants, match.slots(0), strict=True)
        }
        table = match.table_key, match.entrants
        games += _games_a_session(match)
        if not may_share(match):
            return block or [match]
        if block and (
            games > _MOST_GAMES
            or len(labels.keys() | seats) > room
            or table in tables
            or any(labels.get(seat, label) != label for seat, label in seats.items())
            or _setting(match) != _setting(block[0])
        ):
            break
        block.append(match)
        labels |= seats
        tables.add(table)
    return block


def may_share(match: Match) -> bool:
    """Whether it can be in a block, for all that is known before its bots have started."""
    plain = all(
        bot.program.manifest.protocol == "grpc" and not (bot.remote or bot.program.grant)
        for bot in match.entrants
    )
    prompt = match.conditions.move_time <= _LONGEST_MOVE and not match.conditions.time_bank
    short = _games_a_session(match) <= _LONGEST_TABLE
    return plain and prompt and short and not (match.alone or match.one_at_a_time)


def _games_a_session(match: Match) -> int:
    return len(match.deals) * len(match.sessions[0])


def _setting(match: Match) -> object:
    return match.conditions, match.confinement, match.fresh_deals


@dataclass
class Progress:
    """How far a match has got, over all its sessions."""

    match: Match
    faults: FaultLog
    numbers: range
    """The deals that are to be played. The first session may cut them short."""
    games: dict[Place, GameRecord | None] = field(default_factory=dict)
    unfinished: list[SavedGame] | None = None
    """The games that were under way, if it was interrupted."""


class BlockSession:
    """Plays the same seatings of all of a block's tables, with one process of each bot."""

    def __init__(self, block: Sequence[Progress], slot: int, pool: Pool, windows: Windows) -> None:
        self._pool = pool
        self._first = block[0].match
        self._seconds: defaultdict[Link, float] = defaultdict(float)
        self._links: dict[object, Link] = {}
        self._tables: dict[Table, Progress] = {}
        self._unopened: dict[Table, deque[Place]] = {}
        self._table_fields: dict[Table, list[bytes]] = {}
        for progress in block:
            match, links = progress.match, []
            for bot, window in enumerate(windows.of(match)):
                link = Link(match, bot, slot, pool, window)
                links.append(self._links.setdefault((link.entrant.identity, link.slot), link))
            self._tables[Table(match, links, progress.faults)] = progress

    def play(self, seatings: Sequence[int], seconds: float | None) -> None:
        """Plays, and notes each match's progress. After so many seconds, it begins no new deal."""
        self._start_bots()
        for table, progress in self._tables.items():
            places = product(progress.numbers, seatings)
            self._unopened[table] = deque(at for at in places if at not in progress.games)
            self._table_fields[table] = [
                link.table_field(table.match, bot) for bot, link in enumerate(table.links)
            ]
        began, links = perf_counter(), self._links.values()
        while self._unopened or any(link.waiting or link.endings for link in links):
            self._open_games()
            for link in links:
                if link.waiting or (link.endings and not link.games):
                    self._ask(link)
            if any(table.faults.broken and table.faults.endless for table in self._tables):
                self._hand_back(self._tables)
            if seconds is not None and perf_counter() - began > seconds:
                for unopened in self._unopened.values():
                    for _ in range(len(unopened) - len(unopened) % len(seatings)):
                        unopened.pop()
        for table, progress in self._tables.items():
            progress.games |= table.records
            if not table.match.only_seatings:
                progress.numbers = progress.numbers[: len(table.records) // len(seatings)]

    def _start_bots(self) -> None:
        """Starts those that can play in a block, and hands back the tables of the others."""
        # Those that are running come first, or the pool might stop them to make room for the rest.
        for link in sorted(self._links.values(), key=lambda link: not self._is_running(link)):
            try:
                if self._is_slow(link) or not link.start().capabilities.many_tables:
                    self._hand_back(self._tables_of(link))
            except BotFailure:
                link.window.observe_failure()
                self._blame(link)
        for link in self._links.values():
            if not self._is_running(link):  # the pool has found less room than it had expected
                self._hand_back(self._tables_of(link))

    def _is_running(self, link: Link) -> bool:
        return self._pool.holds(link.entrant, link.slot)

    def _open_games(self) -> None:
        for table, unopened in list(self._unopened.items()):
            while unopened and all(link.games < link.window.size for link in table.links):
                if flight := table.begin(unopened.popleft()):
                    for seat, bot in enumerate(flight.bots):
                        flight.game.add_to_next_turn(seat, self._table_fields[table][bot])
                    flight.pass_on()
            if not unopened:
                del self._unopened[table]

    def _ask(self, link: Link) -> None:
        flights, link.waiting, began = link.waiting, [], perf_counter()
        try:
            link.ask(flights)
        except BotFailure:
            link.drop()
            for table in self._tables_of(link):
                if table.flights:
                    table.faults.retries[table.links.index(link)] += len(table.flights)
            self._blame(link)
        else:
            self._seconds[link] += perf_counter() - began
            if self._is_slow(link):
                self._blame(link)

    def _is_slow(self, link: Link) -> bool:
        """Under a match's patience, a bot is slow once it has fallen that far behind."""
        if self._first.patience is None:
            return not link.window.quick
        others = max((s for each, s in self._seconds.items() if each is not link), default=0)
        return self._first.runs_out_of_patience(self._seconds[link], others)

    def _blame(self, link: Link) -> None:
        """Hands back the tables that a bot has held up."""
        for table in (tables := self._tables_of(link)):
            table.faults.held_up_by = table.links.index(link)
        self._hand_back(tables)

    def _tables_of(self, link: Link) -> list[Table]:
        return [table for table in self._tables if link in table.links]

    def _hand_back(self, tables: Iterable[Table]) -> None:
        for table in list(tables):
            progress = self._tables.pop(table)
            progress.games |= table.records
            progress.unfinished = table.unfinished()
            self._unopened.pop(table, None)
            for flight in list(table.flights.values()):
                flight.leave()
            for link in table.links:
                link.waiting = [flight for flight in link.waiting if flight.table is not table]
