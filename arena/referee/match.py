"""The unit of work: plain values in and out, so that it can be played anywhere."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from arena.engine.conditions import Conditions
from arena.engine.records import DealRecord, SavedGame
from arena.engine.replay import Replay
from arena.games.notation import Opening
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Entrant

_FAR_SLOWER = 2
"""Times the other bots of a session, whom a busy machine would slow as well."""


@dataclass(frozen=True)
class Match:
    """A table and a block of its deals."""

    conditions: Conditions
    entrants: tuple[Entrant, ...]
    """Sorted by label."""
    table_key: bytes
    deals: range
    confinement: Confinement
    one_at_a_time: bool = False
    fresh_deals: bool = False
    openings: Mapping[int, Opening] = field(default_factory=dict)
    """By the number of the deal, where there is a book."""
    begun: tuple[SavedGame, ...] = ()
    """Games of these deals that were interrupted, as by an outage. Their moves stand."""
    alone: bool = False
    """Whether it must have a worker to itself, as it has been handed back."""
    only_seatings: frozenset[int] = frozenset()
    """If set, a block plays only these, and the `rest` has their games in `begun`."""
    table: int = 0
    """Its sender's name for the table. The referee does not read it."""
    field: frozenset[str] | None = None
    """The labels of all who still play, where that changes. The others' processes are stopped."""
    budget: float | None = None
    """The seconds that one bot may take before it forfeits the games that a failed batch left."""
    patience: float | None = None
    """If set, it is handed back once a bot has failed, or has fallen so many seconds behind."""

    def runs_out_of_patience(self, seconds: float, of_others: float) -> bool:
        """Whether a bot that has taken so long is too far behind the slowest of the others."""
        return self.patience is not None and seconds > self.patience + _FAR_SLOWER * of_others

    def slots(self, first: int) -> list[int]:
        """Gives each bot's slot. Those that differ only in their values share no process here."""
        kin = [entrant.identity for entrant in self.entrants]
        return [first + len(kin) * kin[:bot].count(own) for bot, own in enumerate(kin)]

    @property
    def seatings_left(self) -> set[int]:
        """Gives those of which some game has not been begun."""
        begun = Counter(game.place[1] for game in self.begun if game.place[0] in self.deals)
        return {each for each in range(self.conditions.players) if begun[each] < len(self.deals)}

    @property
    def sessions(self) -> list[Sequence[int]]:
        """The seatings that the same processes may play: one each, or all with fresh deals."""
        seatings = range(self.conditions.players)
        return [seatings] if self.fresh_deals else [[seating] for seating in seatings]


Block = Sequence[Match]
"""The matches that a worker plays at once."""


@dataclass(frozen=True)
class BrokenGame:
    """A game in which the rules themselves failed."""

    replay: Replay
    story: str
    """A traceback, or why it was stopped."""
    endless: bool


@dataclass(frozen=True)
class Outage:
    """A bot with the network that has gone on saying that its server is unavailable."""

    bot: str
    cause: str
    """In the bot's own words."""
    games: tuple[SavedGame, ...] = ()
    """Those that were begun, of the deals that are not whole."""


@dataclass(frozen=True)
class MatchResult:
    deals: tuple[DealRecord, ...]
    """The first deals of the match, but for those with a broken game."""
    rest: Match | None
    """What a slow table left unplayed, so that results come often and idle workers can help."""
    retries: Mapping[str, int]
    """By label, the games that were under way when that bot's process failed in a batch."""
    output: Mapping[str, str] = field(default_factory=dict)
    """By label, the end of what the bot printed."""
    starts: int = 0
    """How many processes were started. The first match of a block counts them all."""
    seconds_starting: float = 0.0
    broken: BrokenGame | None = None
    """The first, or one that did not end."""
    outage: Outage | None = None
    """If there is one, the match has stopped, and has no `rest`."""
    held_up_by: str | None = None
    """A bot whose process has failed, or that has outlasted the match's patience."""
    fit_for_blocks: frozenset[str] = frozenset()
    """The labels of the bots that have shown that their tables can share requests."""
    room: int = 0
    """For about how many such bots the worker can keep processes. 0 if that is not known."""
    seconds: Mapping[str, float] = field(default_factory=dict)
    """By label, how long the match waited for each bot: its moves, starts and failures."""
