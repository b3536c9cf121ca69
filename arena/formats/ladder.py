"""The ladder: it never ends, and gives its games to the versions whose ratings need them."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from math import ceil, cosh, inf, log2, prod
from random import Random
from statistics import median

import numpy as np

from arena.engine.records import DealRecord
from arena.formats.contract import Format, Labels, Pairing
from arena.ratings.anchoring import PROVISIONAL_GAMES, next_anchor
from arena.ratings.fit import ELO_PER_LOG_ODDS, MEAN_ELO
from arena.ratings.group import Group

_LEAST_SECONDS_A_GAME = 0.02  # quicker bots are all treated alike
_PULL_OF_FIXED = 3
_FEW_DEALS = 25
_SPREAD_OVER_LUCK = 5
"""Once a pairing's own lean is so many times its luck, in variance, others would tell more."""

NARROW = 15
"""A version rests once its gap to a typical other is known within so many Elo either way."""
LEADERS = 5

_FEWEST_GAMES, _MOST_GAMES = 1000, 10_000  # before it rests, whatever its interval
# Starting a process costs as much as hundreds of quick games, so matches soon grow.
_SMALLEST_MATCH, _LARGEST_MATCH = 50, 500
_MATCH_AT_REST = 10
_TABLES_A_BLOCK, _SECONDS_A_BLOCK = 4, 1.0
_SECONDS_OF_PRECEDENCE = 120
_GAMES_TO_PLACE = 600  # bring a version within 50 Elo either way of an anchor that has as many
_LONGEST_BACKOFF = 256  # matches
_SLOW = 10  # times the median's seconds a game
_USUAL = 2  # times the median's seconds a game
REPAYMENT = 30
"""For each second that a bot takes beyond the usual, it gives way during so many of play."""
_CREDIT, _CREDIT_FOR_STARTS = 0.25, 1.75
"""The seconds beyond the usual that it may take at once."""
_FIRST_STARTS = 3.0  # seconds a match that a provisional version is not charged for
_FIRST_LAG = 2.0  # seconds, while a version's pace is not known
_PROBATION = 8  # matches, and four times as many for each lapse


@dataclass
class Contender:
    """What a ladder knows of one version."""

    label: str
    games: int = 0
    seconds: float = 0
    """How long those games waited for it."""
    fixed: bool = False
    """Whether it stays while others come and go, and so ties the scale together."""
    remote: bool = False
    late: bool = False
    """Whether it has entered while the ladder was playing, so that someone awaits its rating."""
    elo: float = MEAN_ELO
    failures: int = 0
    """Its matches in a row that gave no game, since the rules or the worker failed."""
    back_at: int = 0
    """How many matches the ladder must have ended before it is in line again."""
    owes_until: float = -inf
    """The ladder's seconds of play until which it gives way, for having taken more than most."""
    probation: int = 0
    """How many quick matches it must play to be trusted, as it is new or has held one up."""
    lapses: int = 0
    """How often it has held up a match while it was trusted."""
    fit_for_blocks: bool = False
    """Whether it has shown that one request can carry its turns from several tables."""

    @property
    def pace(self) -> float:
        return self.seconds / max(1, self.games)

    @property
    def seconds_a_game(self) -> float:
        return max(_LEAST_SECONDS_A_GAME, self.pace)

    def distrust(self) -> None:
        self.lapses += not self.probation
        self.probation = _PROBATION * 4**self.lapses


def choose_table(
    bot: Contender,
    others: Sequence[Contender],
    tables: Mapping[Labels, int],
    seats: int,
    rng: Random,
    games_a_table: float = inf,
) -> Labels:
    """Draws opponents for so many other seats. `tables` are those that it has, with their deals.

    Opponents that it has met less are likelier, so that no one style decides its rating. Every
    table slows the fit, so their number grows only with the logarithm of its games, unless cycles
    make more than `games_a_table` of little use.
    """
    met: Counter[str] = Counter()
    for table, deals in tables.items():
        for label in table:
            met[label] += deals
    weights = {
        label: w / (_FEW_DEALS + met[label]) ** 2 for label, w in _weights(bot, others).items()
    }
    usable = list(filter({bot.label, *weights}.issuperset, tables))
    if len(usable) >= 3 + max(3 * log2(1 + bot.games / 50), bot.games / games_a_table):
        chances = [prod(weights.get(each, 1) ** (1 / seats) for each in t) for t in usable]
        return rng.choices(usable, chances)[0]
    chosen = [bot.label]
    for _ in range(seats):
        chosen += rng.choices(list(weights), list(weights.values()))
        del weights[chosen[-1]]
    return tuple(sorted(chosen))


def _weights(bot: Contender, others: Sequence[Contender]) -> dict[str, float]:
    """Weighs each opponent by what a second of games against it would tell.

    Neighbours place a new version soonest. Then it meets the whole field, as in a round robin.
    """
    focus = 4 if bot.games < PROVISIONAL_GAMES else 1
    information = [cosh((bot.elo - each.elo) / ELO_PER_LOG_ODDS / 2) ** -2 for each in others]
    most, weights = max(information), {}
    for other, told in zip(others, information, strict=True):
        nearness = _PULL_OF_FIXED * told / most if other.fixed else (told / most) ** focus
        seconds = (bot.seconds_a_game + other.seconds_a_game) * (1 + other.failures) ** 2
        weights[other.label] = nearness / seconds
    return weights


class Ladder(Format):
    """Chooses the next match from the field and its ratings, which it is told as they change."""

    def __init__(self, players: int, rng: Random) -> None:
        self.workers = 1
        """How many matches can be under way at once."""
        self.absent: Set[str] = frozenset()
        """The labels of those that are given no match for now."""
        self.room_aside = True
        """Whether a bot that holds up matches can be given a further worker."""
        self.in_blocks = False
        """Whether the next worker can take several tables at once."""
        self._players = players
        self._rng = rng
        self._field: dict[str, Contender] = {}
        self._needed: dict[str, float] = {}
        """By label, the games that would make its interval narrow."""
        self._games_a_table = inf
        self._dealt: dict[str, dict[Labels, int]] = {}
        """By label, its tables within the field, with the deals that each has been asked for."""
        self._under_way: list[Pairing] = []
        self._overdue: list[Pairing] = []
        self._ended = 0
        self._clock = 0.0
        """The seconds that all ended matches took."""

    @property
    def done(self) -> bool:
        return False

    @property
    def resting(self) -> bool:
        """Whether no version that is free needs games. It then offers short matches of leaders."""
        return not self._line(self._free())

    def set_field(self, field: Sequence[Contender], dealt: Mapping[Labels, int]) -> None:
        """Lets these play from now on. `dealt` has the deals that each table was ever asked for."""
        elos = {label.partition("@")[0]: bot.elo for label, bot in self._field.items()}
        middle = median(elos.values() or [MEAN_ELO])
        known, self._field = self._field, {}
        for bot in field:
            newcomer = replace(bot, elo=elos.get(bot.label.partition("@")[0], middle))
            newcomer.late = bool(known) and not bot.games
            newcomer.probation = int(newcomer.late)
            self._field[bot.label] = replace(known.get(bot.label, newcomer), fixed=bot.fixed)
        self._needed = {label: n for label, n in self._needed.items() if label in self._field}
        self._dealt = {label: {} for label in self._field}
        for table in filter(set(self._field).issuperset, dealt):
            for label in table:
                self._dealt[label][table] = dealt[table]

    def take_ratings(self, groups: Sequence[Group]) -> None:
        """Takes a fit of all the results so far."""
        self._needed = {}
        if not (group := self._main_group(groups)):
            return
        spread = group.spread / ELO_PER_LOG_ODDS
        enough = 4 * _SPREAD_OVER_LUCK / spread**2 if spread else inf
        self._games_a_table = max(enough, _SMALLEST_MATCH)
        rated = [rating for rating in group.ratings if rating.bot in self._field]
        _, margins = group.differences([rating.bot for rating in rated])
        typical = np.sort(margins)[:, len(rated) // 2]  # each one's median margin to the others
        for rating, margin in zip(rated, typical.tolist(), strict=True):
            bot = self._field[rating.bot]
            bot.elo = rating.value
            # More games would hardly narrow the interval of a bot that won or lost them all.
            needed = 0 if rating.bound else bot.games * (margin / NARROW) ** 2
            # Games against versions that have left say less and less about today's field.
            outdated = max(0, bot.games - self._players * sum(self._dealt[bot.label].values()))
            self._needed[bot.label] = min(max(needed, _FEWEST_GAMES), _MOST_GAMES + outdated)

    def next_anchor(self, anchor: tuple[str, float], groups: Sequence[Group]) -> tuple[str, float]:
        """Chooses the anchor. Call it with a fit around the present one, before `take_ratings`."""
        group, held = self._main_group(groups), self._field.get(anchor[0])
        if not group or (held and held.games < PROVISIONAL_GAMES):
            return anchor
        # A fit that has lost its anchor, to a disqualification, is on another scale than the last.
        on_scale = any(rating.bot == anchor[0] for rating in group.ratings)
        elos = {
            rating.bot: rating.value if on_scale else self._field[rating.bot].elo
            for rating in group.ratings
            if rating.bot in self._field and not rating.bound
            if self._field[rating.bot].games >= PROVISIONAL_GAMES
        }
        return next_anchor(anchor, elos, {label for label in elos if self._field[label].fixed})

    def next_pairings(self) -> Sequence[Pairing]:
        """Gives what one worker is to play at once."""
        if len(free := self._free()) < self._players:
            return []
        if line := self._line(free):
            block = self._block_for(line[0], free)
            return [self._deal(table, games) for table, games in block.items()]
        leaders = sorted(free, key=lambda each: -each.elo)[:LEADERS]
        return [self._deal(self._table_for(self._rng.choice(leaders), free), _MATCH_AT_REST)]

    def take_up(self, pairing: Pairing) -> bool:
        """Puts interrupted deals under way again, unless their bots are busy or have left."""
        free = {bot.label for bot in self._free()}.issuperset(pairing.table)
        if able := free and all(each.table != pairing.table for each in self._under_way):
            self._under_way.append(pairing)
        return able

    def on_probation(self, table: Labels) -> bool:
        """Whether one of these bots may well hold up a match."""
        slow = self._slow()
        return any(self._field[label].probation or label in slow for label in table)

    def usual_lag(self, table: Labels, games: int) -> float:
        """Gives the seconds by which its slowest bot may well outlast the rest in so many games."""
        if not all(self._field[label].games for label in table):
            return _FIRST_LAG
        *_, second, most = sorted(self._field[label].pace for label in table)
        return _USUAL * games * (most - second)

    def mark_overdue(self, table: Labels, first_deal: int, held_up_by: str | None = None) -> None:
        """Notes that a match is taking far longer than most, so that its bots need not wait."""
        if (pairing := self._pairing(table, first_deal)) not in self._overdue:
            self._overdue.append(pairing)
        if held_up_by in self._field:
            self._field[held_up_by].distrust()

    def allow_blocks(self, labels: Set[str]) -> None:
        for label in self._field.keys() & labels:
            self._field[label].fit_for_blocks = True

    def take_result(
        self,
        table: Labels,
        deals: Sequence[DealRecord],
        seconds: Mapping[str, float] | None = None,
        first_deal: int | None = None,
        held_up_by: str | None = None,
        seconds_starting: float = 0,
    ) -> Sequence[DealRecord]:
        """Ends a match, by default the table's oldest. `seconds` has each bot's own time."""
        credit = _CREDIT + min(seconds_starting, _CREDIT_FOR_STARTS)
        self._under_way.remove(pairing := self._pairing(table, first_deal))
        seconds, games = seconds or {}, len(deals) * self._players
        slowest = None
        if pairing in self._overdue:
            self._overdue.remove(pairing)
            slowest = max(seconds, key=seconds.__getitem__, default=None)
        self._ended += 1
        self._clock += sum(seconds.values())
        usual = _USUAL * games * self._median_seconds() if seconds else 0
        for bot in (self._field[label] for label in table if label in self._field):
            taken = seconds.get(bot.label, 0)
            free = min(seconds_starting, _FIRST_STARTS) * (bot.games < PROVISIONAL_GAMES)
            bot.games += games
            bot.seconds += taken if deals else 0
            bot.failures = 0 if deals else bot.failures + 1
            bot.back_at = self._ended + min(2**bot.failures - 1, _LONGEST_BACKOFF)
            # A bot in debt plays only when no other needs the time, so its debts do not add up.
            owed_from = min(max(bot.owes_until, self._clock - REPAYMENT * credit), self._clock)
            bot.owes_until = owed_from + REPAYMENT * max(0, taken - usual - free)
            if bot.label == held_up_by or (bot.label == slowest and self._owes(bot)):
                bot.distrust()
            elif bot.probation and not self._owes(bot):
                bot.probation -= 1
        return deals

    def _pairing(self, table: Labels, first_deal: int | None) -> Pairing:
        at_table = (each for each in self._under_way if each.table == table)
        return next(each for each in at_table if first_deal in (None, each.deals.start))

    def _median_seconds(self) -> float:
        return median([bot.pace for bot in self._field.values() if bot.games] or [0])

    def _slow(self) -> set[str]:
        paces = {bot.label: bot.seconds_a_game for bot in self._field.values() if bot.games}
        limit = _SLOW * median(paces.values() or [0])
        return {label for label, seconds in paces.items() if seconds > limit}

    def _owes(self, bot: Contender) -> bool:
        return bot.owes_until > self._clock

    def _main_group(self, groups: Sequence[Group]) -> Group | None:
        """Finds the group with most of the field, if any has some."""
        sizes = [sum(rating.bot in self._field for rating in each.ratings) for each in groups]
        return groups[sizes.index(max(sizes))] if any(sizes) else None

    def _free(self) -> list[Contender]:
        """Lists who can take a seat now.

        A bot that is slow, or has yet to show that it is not, plays one match at a time. All the
        slow ones together leave one worker to the others.
        """
        bots = self._field.values()
        tables = [each.table for each in self._under_way if each not in self._overdue]
        slow = self._slow()
        single = slow | {bot.label for bot in bots if bot.remote or bot.failures or not bot.games}
        single |= {bot.label for bot in bots if bot.probation or self._owes(bot)}
        busy = single & {label for table in tables for label in table} | self._suspects()
        if sum(not slow.isdisjoint(table) for table in tables) >= max(1, self.workers - 1):
            busy |= slow
        if not self.room_aside:
            busy |= slow | {bot.label for bot in bots if bot.probation > 1}
        return [bot for bot in bots if bot.label not in busy and bot.label not in self.absent]

    def _suspects(self) -> set[str]:
        """Guesses who is holding up each overdue match, which only its result will tell.

        After a wrong guess the real one holds up a second match, and so gives itself away.
        """
        overdue = Counter(label for each in self._overdue for label in each.table)

        def suspicion(label: str) -> tuple[float, ...]:
            if not (bot := self._field.get(label)):
                return (inf,)  # it has left, and the match is about to be ended
            return overdue[label], bot.probation, not bot.games, bot.pace

        return {max(each.table, key=suspicion) for each in self._overdue}

    def _line(self, free: Sequence[Contender]) -> list[Contender]:
        """Lines up the free versions that need games: the new ones, then the least certain.

        Games count by the time that they took, and those that owe time come last.
        """
        awaited: Counter[str] = Counter()
        for pairing in self._under_way:
            awaited.update(dict.fromkeys(pairing.table, len(pairing.deals) * self._players))
        places = {}
        for bot in (each for each in free if each.back_at <= self._ended):
            games, needed = bot.games + awaited[bot.label], self._needed.get(bot.label, _MOST_GAMES)
            seconds = games * bot.seconds_a_game
            early = seconds < _SECONDS_OF_PRECEDENCE
            if early and games < _GAMES_TO_PLACE and (bot.late or bot.fixed):
                places[bot.label] = self._owes(bot), 0, seconds
            elif early and games < PROVISIONAL_GAMES:
                places[bot.label] = self._owes(bot), 1, seconds
            elif games < needed:
                places[bot.label] = self._owes(bot), 2, seconds / needed
        return [self._field[label] for label in sorted(places, key=places.__getitem__)]

    def _block_for(self, bot: Contender, free: Sequence[Contender]) -> dict[Labels, float]:
        """Draws tables, with their games, until one is drawn that cannot join those before it."""
        block: dict[Labels, float] = {}
        while len(block) < (_TABLES_A_BLOCK if self.in_blocks else 1):
            table = self._table_for(bot, free)
            games = max(min(self._field[label].games for label in table) / 4, _SMALLEST_MATCH)
            longer = block | {table: min(games, _LARGEST_MATCH, self._games_a_table)}
            if block and (table in block or not self._is_block(longer)):
                break
            block = longer
        return block

    def _is_block(self, tables: Mapping[Labels, float]) -> bool:
        """Whether all their bots are trusted, and their games together are one short match."""
        seats = [(self._field[label], games) for table, games in tables.items() for label in table]
        return (
            all(bot.fit_for_blocks and not (bot.probation or self._owes(bot)) for bot, _ in seats)
            and sum(tables.values()) <= _LARGEST_MATCH
            and sum(bot.pace * games for bot, games in seats) <= _SECONDS_A_BLOCK
        )

    def _table_for(self, bot: Contender, free: Sequence[Contender]) -> Labels:
        others = [each for each in free if each is not bot]
        prompt = [each for each in others if not self._owes(each)]
        if len(prompt) >= self._players - 1 and not self._owes(bot):
            others = prompt
        tables = self._dealt[bot.label]
        return choose_table(bot, others, tables, self._players - 1, self._rng, self._games_a_table)

    def _deal(self, table: Labels, games: float) -> Pairing:
        start = self._dealt[table[0]].get(table, 0)
        deals = range(start, start + ceil(games / self._players))
        for label in table:
            self._dealt[label][table] = deals.stop
        self._under_way.append(Pairing(table, deals))
        return self._under_way[-1]
