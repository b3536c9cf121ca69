"""`arena play`."""

import secrets
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import click

from arena.cli import options
from arena.cli.completion import complete_bot
from arena.cli.terminal import show, show_table
from arena.cli.trying import allow_remote_option, quoted
from arena.cli.values import Count, complete_game
from arena.contestant.play import play_out, seat_opponents
from arena.contestant.workbench import open_workbench
from arena.errors import ArenaError, suggest
from arena.games import deals
from arena.games.conditions import Conditions
from arena.games.contract import Rules
from arena.games.driver import Game
from arena.games.registry import find_rules, game_entry_points
from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import use_sandbox
from arena.store.database import open_store
from arena.v1 import bot_pb2

# Not "You", as a game tells its events in the third person.
_PERSON = "Human"


class _GivenUp(Exception):
    pass


@click.command()
@click.argument("bots", nargs=-1, metavar="[BOT]...", shell_complete=complete_bot)
@click.option("--game", metavar="GAME", shell_complete=complete_game, help="The game to play.")
@click.option(
    "--players",
    type=Count(2),
    metavar="N",
    help="Seats at the table, yours included.  [default: as few as will do]",
)
@click.option("--seat", type=Count(0), metavar="N", help="Your seat, from 0.  [default: any]")
@options.rule_options_option
@options.seed_option
@options.move_time_option
@options.confinement_options
@allow_remote_option
@options.results_option
def play(bots: tuple[str, ...], game: str | None, folder: Path, **flags: Any) -> None:
    """Play a game yourself, in the terminal.

    Each BOT is a name, name@version or a path, and house bots fill the other seats. You see only
    what your seat may see, and only the bots are on the clock. Nothing is recorded.
    """
    if not game:
        raise click.UsageError(f"Name the game with --game; {suggest('', game_entry_points())}")
    rules = find_rules(game)
    players = flags["players"] or max(len(bots) + 1, rules.players[0])
    conditions = Conditions.of(rules, players, flags["options"], flags["move_time"])
    seed = flags["seed"] or secrets.token_hex(8)
    seat = Random(seed).randrange(players) if flags["seat"] is None else flags["seat"]
    if len(bots) >= players:
        raise ArenaError(f"A table of {players} has no room for you all; raise --players.")
    if seat >= players:
        raise ArenaError(f"There is no seat {seat}; give one from 0 to {players - 1}.")
    played = Game(rules, players, conditions.options, deals.table_key(seed, rules.name, ()))
    with open_store(folder) as store:
        confinement = Confinement(use_sandbox(flags["sandbox"]), flags["memory"], (store.folder,))
        with (
            open_workbench(store, confinement, flags["allow_remote"]) as bench,
            seat_opponents(bench, conditions, bots) as opponents,
        ):
            person = _Person(rules, played, seat, [label for label, _ in opponents])
            seats = [other for other in range(players) if other != seat]
            seated = {other: bot for other, (_, bot) in zip(seats, opponents, strict=True)}
            person.welcome()
            try:
                play_out(played, seated, person.choose)
                person.show_ending()
            except _GivenUp:
                show("\nYou left the game.")
    show(f"\nFor the same cards again, add --seed {seed}.")


class _Person:
    def __init__(self, rules: Rules, game: Game, seat: int, opponents: Sequence[str]) -> None:
        self._rules = rules
        self._game = game
        self._seat = seat
        labels = [*opponents[:seat], _PERSON, *opponents[seat:]]
        self._names = [
            f"{label}#{number}" if labels.count(label) > 1 else label
            for number, label in enumerate(labels)
        ]
        self._forfeits_told = 0

    def welcome(self) -> None:
        show(f"{self._rules.title}: {', '.join(self._names)}", bold=True)
        show(f"You are {_PERSON}, in seat {self._seat}. Type a move or its number, or quit.")
        show(f"`arena rules {self._rules.name}` gives the rules.")

    def choose(self, turn: bot_pb2.Turn) -> int:
        self._show_news(turn)
        spellings = [str(self._rules.decode_action(action)) for action in turn.legal]
        choices = {_plain(spelling): index for index, spelling in enumerate(spellings)}
        # Where a game spells its moves as numbers, numbering them too would mislead.
        if not any(spelling.isdecimal() for spelling in spellings):
            choices |= {str(index + 1): index for index in range(len(spellings))}
            _show_in_columns([f"{n:2}) {each}" for n, each in enumerate(spellings, 1)])
        else:
            _show_in_columns(spellings)
        while (answer := _plain(_read_line("Your move: "))) not in choices:
            if answer in ("quit", "q", "exit"):
                raise _GivenUp
            show("That is no legal move; type one from the list, or quit.")
        return choices[answer]

    def show_ending(self) -> None:
        game = self._game
        ending = bot_pb2.Ending.FromString(game.ending(self._seat, game.outcome()))
        self._show_news(ending)
        scores = [[f"{score:g}"] for score in ending.scores] or [[]] * game.players
        rows = zip(ending.places, self._names, scores, strict=True)
        show_table(
            [">Place", "Player", *([">Score"] if ending.scores else [])],
            sorted([place, name, *score] for place, name, score in rows),
        )
        for forfeit in game.forfeits:  # only now, as a bot's output may show its cards
            show(f"\nWhy {self._names[forfeit.seat]} forfeited:\n{quoted(forfeit.detail)}")

    def _show_news(self, message: bot_pb2.Turn | bot_pb2.Ending) -> None:
        news = [self._rules.decode_event(event).tell(self._names) for event in message.events]
        for forfeit in self._game.forfeits[self._forfeits_told :]:
            news.append(f"{self._names[forfeit.seat]} has forfeited ({forfeit.kind}).")
            self._forfeits_told += 1
        if news:
            show("".join(f"\n  {sentence}" for sentence in news))
        show(f"\n{self._rules.decode_view(message.view).describe(self._names)}\n")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _read_line(prompt: str) -> str:
    click.echo(prompt, nl=False)
    try:
        line = sys.stdin.buffer.readline() if sys.stdin else b""
    except KeyboardInterrupt:
        click.echo()
        raise
    if not line:
        raise _GivenUp
    return line.decode(errors="replace")


def _show_in_columns(items: Sequence[str]) -> None:
    width = max(map(len, items)) + 3
    across = max(1, min(shutil.get_terminal_size().columns, 100) // width)
    for start in range(0, len(items), across):
        show("".join(item.ljust(width) for item in items[start : start + across]).rstrip())
