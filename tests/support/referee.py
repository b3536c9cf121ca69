"""Plays matches in the test's own process, which is much cheaper than through the command."""

import textwrap
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.registry import find_rules
from arena.referee.match import Match
from arena.referee.play import play_block
from arena.runtime.confinement import Confinement
from arena.runtime.entrant import Entrant
from arena.runtime.pool import Pool
from arena.shipped import house_bots
from arena.submissions.build import take_in
from arena.submissions.file_store import FileStore
from tests.bad_bots.shared.spoiling import spoils
from tests.support.command import Command

AN_HOUR = 3600


class Referee:
    """A file store and a pool in one folder."""

    def __init__(self, folder, **confinement):
        self.folder = folder
        self.file_store = FileStore(folder / "results" / "bots")
        self.confinement = Confinement(**{"hidden": (folder / "results",)} | confinement)
        self.pool = Pool(self.file_store, self.confinement)

    def enter(self, path, label=None):
        return Entrant(label or Path(path).stem, take_in(path, self.file_store))

    def random_bot(self, label="random"):
        return self.enter(house_bots()["random"], label)

    def bot(self, name, act="", top=""):
        """A bot that runs `top` at import and `act` at each turn, and then moves at random."""
        act = f"{textwrap.dedent(act).strip()}\nreturn turn.rng.choice(turn.legal)"
        top = f"import os, subprocess, threading, time\n{textwrap.dedent(top)}"
        return self.enter(Command(self.folder).write_bot(name, act, top=top))

    def command(self, name, *words):
        """A bot that is only a command."""
        manifest = "command = [" + ", ".join(f"'''{word}'''" for word in words) + "]"
        return self.enter(Command(self.folder).write(f"{name}/bot.toml", manifest).parent)

    def match(self, *entrants, deals=1, move_time=AN_HOUR, game="cobweb", **changes):
        conditions = Conditions.of(find_rules(game), len(entrants), move_time=move_time)
        match = Match(conditions, entrants, b"a table's key", range(deals), self.confinement)
        return replace(match, **changes)

    def play(self, *entrants, **settings):
        return play_match(self.match(*entrants, **settings), self.pool, seconds=None)


def games_of(result):
    """By deal and seating."""
    return {(deal.number, n): game for deal in result.deals for n, game in enumerate(deal.games)}


def forfeits_of(result, bot=None):
    """By deal and seating. A bot goes by its index at the table."""
    return {
        place: forfeit
        for place, game in games_of(result).items()
        for forfeit in game.forfeits
        if bot in (None, game.bots[forfeit.seat])
    }


def kinds_of(result, bot=None):
    return [forfeit.kind for forfeit in forfeits_of(result, bot).values()]


def key_that_spoils(wanted, deal_count, players=2):
    """A table's key under which a bad bot at index 0 spoils just those (deal, seating) pairs."""

    def spoiled(table_key, deal, seating):
        key = deals.deal_key(table_key, deal)
        seat = deals.seating_order(key, players, seating).index(0)
        return spoils(deals.seat_numbers(key, seat)[1])

    games = [(deal, seating) for deal in range(deal_count) for seating in range(players)]
    keys = (str(number).encode() for number in count())
    return next(key for key in keys if all(spoiled(key, *g) == (g in wanted) for g in games))


def play_match(match, *arguments, **keywords):
    return play_block([match], *arguments, **keywords)[0]
