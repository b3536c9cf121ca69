"""`arena replay`."""

import textwrap
from collections.abc import Sequence

import click

from arena.api import Arena
from arena.api.lookup import load_replay
from arena.cli import options
from arena.cli.terminal import show, show_table
from arena.engine.replay import Replay
from arena.errors import ArenaError
from arena.games.contract import State
from arena.standings.notices import describe

_MARGIN = " " * 6


@click.command()
@click.argument("game")
@click.option("--seat", type=click.IntRange(0), metavar="N", help="Tell only what this seat knew.")
@options.with_arena
def replay(contest: Arena, game: str, seat: int | None) -> None:
    """Tell the story of one game.

    GAME is an id from `arena games`, an exported file, or FILE:ID if that holds several games.
    """
    played = load_replay(contest.folder, game)
    check_seat(played, seat)
    heading = f"Game {played.id} of tournament {played.tournament}: {describe(played.conditions)}"
    show(heading, bold=True)
    try:
        _show_story(played, seat)
    finally:  # the result stands even where the moves can no longer be played out
        show()
        _show_result(played)


def check_seat(played: Replay, seat: int | None) -> None:
    if seat is not None and seat >= len(played.bots):
        raise ArenaError(
            f"Game {played.id} has no seat {seat}; give one from 0 to {len(played.bots) - 1}."
        )


def _show_story(played: Replay, seat: int | None) -> None:
    state = played.start()
    if seat is not None:
        show(f"As {played.bots[seat]} saw it from seat {seat}.")
    _show_view(played, state, seat)
    show()
    for number, step in enumerate(played.steps()):
        _show_forfeits(played, number, seat)
        _show_move(number, played.tell(number, step, seat, played.bots))
        state = step.state
    _show_forfeits(played, len(played.moves), seat)
    _show_view(played, state, seat)


def _show_view(played: Replay, state: State, seat: int | None) -> None:
    show()
    show(played.conditions.rules().decode_view(state.encode_view(seat)).describe(played.bots))


def _show_move(number: int, lines: Sequence[str]) -> None:
    for position, line in enumerate(lines):
        show(f"{_MARGIN if position else f'{number:4}  '}{line}")


def _show_forfeits(played: Replay, move: int, seat: int | None) -> None:
    for forfeit in played.forfeits:
        if forfeit.move == move:
            going_on = " The referee plays on for it at random." if len(played.bots) > 2 else ""
            _show_move(move, [f"{played.bots[forfeit.seat]} forfeits ({forfeit.kind}).{going_on}"])
            if forfeit.detail and seat in (None, forfeit.seat):  # a bot's output may show its cards
                show(textwrap.indent(forfeit.detail, f"{_MARGIN}| ", lambda line: True))


def _show_result(played: Replay) -> None:
    scores = [[f"{score:g}"] for score in played.scores or ()] or [[]] * len(played.bots)
    show_table(
        [">Place", "Bot", ">Seat", *([">Score"] if played.scores else [])],
        sorted([played.places[n], bot, n, *scores[n]] for n, bot in enumerate(played.bots)),
    )
