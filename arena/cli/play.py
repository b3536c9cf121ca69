"""`arena play`."""

import shutil
import sys
from collections.abc import Sequence
from typing import Any

import click

from arena.api import Arena, context_of
from arena.cli import options
from arena.cli.options import complete_bot, complete_game
from arena.cli.pictures import as_text, with_sides
from arena.cli.terminal import show, show_table
from arena.competitions.play import HumanGame, open_human_game
from arena.engine.registry import game_entry_points
from arena.engine.replay import tell_event
from arena.engine.showing import Picture, picture_of
from arena.errors import suggest
from arena.games.contract import State
from arena.runtime.system import as_typed
from arena.settings.declared import placed_in
from arena.text import quoted
from arena.v1 import bot_pb2

# Not "You", as a game tells its events in the third person.
_PERSON = "Human"


class _GivenUp(Exception):
    pass


@click.command()
@click.argument("bots", nargs=-1, metavar="[BOT]...", shell_complete=complete_bot)
@click.option("--game", metavar="GAME", shell_complete=complete_game, help="The game to play.")
@click.option(
    "--seat", type=click.IntRange(0), metavar="N", help="Your seat, from 0.  [default: any]"
)
@options.declared(
    "players",
    "option",
    *placed_in("conditions"),
    "seed",
    *options.RUNNING,
    players=("Seats at the table, yours included.", "as few as will do"),
)
@options.with_arena
def play(
    contest: Arena, game: str | None, bots: Sequence[str], seat: int | None, **flags: Any
) -> None:
    """Play a game yourself, in the terminal.

    Each BOT is a name, name@version or a path, and house bots fill the other seats. You see only
    what your seat may see, and only the bots are on the clock. Nothing is recorded.
    """
    if not game:
        raise click.UsageError(f"Name the game with --game; {suggest('', game_entry_points())}")
    with open_human_game(context_of(contest, flags), game, bots, seat) as match:
        person = _Person(match)
        person.welcome()
        try:
            match.play_out(person.choose)
            person.show_ending()
        except _GivenUp:
            show("\nYou left the game.")
    show(f"\nFor the same luck again, add --seed {as_typed(match.seed)}.")


class _Person:
    def __init__(self, match: HumanGame) -> None:
        self._rules, self._game, self._seat = match.rules, match.game, match.seat
        labels = [label for label, _ in match.opponents.values()]
        labels.insert(match.seat, _PERSON)
        self._names = [
            f"{label}#{number}" if labels.count(label) > 1 else label
            for number, label in enumerate(labels)
        ]
        self._options = match.options
        self._forfeits_told = 0
        self._left_behind: Picture | None = None
        """The picture after the person's last move."""

    def welcome(self) -> None:
        show(f"{self._rules.title}: {', '.join(with_sides(self._rules, self._names))}", bold=True)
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
        if self._picture(self._game.state):
            after = self._game.state.copy()
            after.apply(self._game.legal[choices[answer]])
            self._left_behind = self._picture(after)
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
        events = map(self._rules.decode_event, message.events)
        news = [tell_event(event, self._names, bool(self._game.forfeits)) for event in events]
        for forfeit in self._game.forfeits[self._forfeits_told :]:
            news.append(f"{self._names[forfeit.seat]} has forfeited ({forfeit.kind}).")
            self._forfeits_told += 1
        if self._game.termination == "resignation":
            news.append(f"{self._names[self._game.outcome().places.index(2)]} resigns.")
        if news:
            show("".join(f"\n  {sentence}" for sentence in news))
        if picture := self._picture(self._game.state):
            names = with_sides(self._rules, self._names)
            show(f"\n{as_text(picture, names, self._seat, self._left_behind)}\n")
        else:
            show(f"\n{self._rules.decode_view(message.view).describe(self._names)}\n")

    def _picture(self, state: State) -> Picture | None:
        return picture_of(self._rules, state, self._seat, self._options)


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
