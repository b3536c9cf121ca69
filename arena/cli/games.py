"""The commands that read games: `arena games`, `replay`, `output` and `export`."""

import json
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import click

from arena.api import Arena, GameRow, context_of
from arena.cli import options
from arena.cli.options import complete_name, setting
from arena.cli.pictures import as_text, with_sides
from arena.cli.terminal import Form, emit, show, show_table, tell
from arena.competitions.games import GameFilter, stream_export, stream_files, stream_games
from arena.competitions.snapshot import open_snapshot
from arena.engine.replay import Replay
from arena.engine.replay_file import to_json
from arena.engine.showing import Picture, picture_of
from arena.entries.lookup import load_replay
from arena.errors import ArenaError, UsageError
from arena.games.contract import State
from arena.standings.notices import describe

_ROWS_OF_A_TABLE = 30
_MARGIN = " " * 6


@click.command()
@options.filters
@setting(
    *("--limit", "N", "At most so many; 0 for all.", f"{_ROWS_OF_A_TABLE}, but all as JSON or CSV"),
    type=click.IntRange(0),
)
@options.with_arena
@options.form
def games(contest: Arena, limit: int | None, form: Form | None, **filters: Any) -> None:
    """Find games.

    The newest come first. Bots and places go by seat.
    """
    if form:
        emit(form, GameRow, stream_games(context_of(contest), GameFilter(**filters), limit))
        return
    limit = _ROWS_OF_A_TABLE if limit is None else limit
    if not (found := contest.games(**filters, limit=limit and limit + 1)):
        tell("No game fits.")
        return
    headings = [">ID", ">Tournament", "Game", "Bots", "Places", ">Moves", "Ended by", "Faults"]
    show_table(headings, map(_game_cells, found[: limit or None]))
    if 0 < limit < len(found):
        tell("There are more; raise --limit, or give 0 for all.")


def _game_cells(row: GameRow) -> list[object]:
    by_seat = " ".join(row.bots), " ".join(map(str, row.places))
    return [
        row.id,
        row.tournament,
        row.game,
        *by_seat,
        row.moves,
        row.ended_by,
        ", ".join(row.faults),
    ]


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
            f"Game {played.id} has no seat {seat}",
            hint=f"give one from 0 to {len(played.bots) - 1}.",
        )


def _show_story(played: Replay, seat: int | None) -> None:
    state = played.start()
    if seat is not None:
        show(f"As {played.bots[seat]} saw it from seat {seat}.")
    before = _show_view(played, state, seat)
    show()
    notes = {note.move: note.lines() for note in played.notes if seat in (None, note.seat)}
    for number, step in enumerate(played.steps()):
        _show_forfeits(played, number, seat)
        _show_move(number, [*played.tell(number, step, seat, played.bots), *notes.get(number, ())])
        state = step.state
        if number == len(played.moves) - 2:
            before = picture_of(played.conditions.rules(), state, seat, played.conditions.options)
    _show_forfeits(played, len(played.moves), seat)
    _show_move(
        len(played.moves), [*played.tell_ending(state), *played.tell_termination(played.bots)]
    )
    for line in notes.get(len(played.moves), ()):
        show(f"{_MARGIN}{line}")
    _show_view(played, state, seat, before)


def _show_view(
    played: Replay, state: State, seat: int | None, before: Picture | None = None
) -> Picture | None:
    """Prints the game's picture and returns it, or else prints its text."""
    rules = played.conditions.rules()
    names = with_sides(rules, played.bots)
    show()
    if picture := picture_of(rules, state, seat, played.conditions.options):
        show(as_text(picture, names, seat, before))
    else:
        show(rules.decode_view(state.encode_view(seat)).describe(names))
    return picture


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
    if not played.id:  # only a broken game has none
        show("It has no result, as its rules failed here or it reached their max_moves.")
        return
    scores = [[f"{score:g}"] for score in played.scores or ()] or [[]] * len(played.bots)
    show_table(
        [">Place", "Bot", ">Seat", *([">Score"] if played.scores else [])],
        sorted([played.places[n], bot, n, *scores[n]] for n, bot in enumerate(played.bots)),
    )


@click.command()
@click.argument("bot", shell_complete=complete_name)
@setting(
    "--tournament",
    "ID",
    "The tournament or duel.",
    "the latest in which it printed",
    type=click.IntRange(1),
)
@options.with_arena
def output(contest: Arena, bot: str, tournament: int | None) -> None:
    """Show what a bot printed in a tournament.

    BOT is a name or name@version. Only the end of its output is kept, from all its processes
    together. To see what it prints in one game, use `arena debug`.
    """
    if tournament:
        contest.results(tournament, show="tournaments")  # refuses a wrong id
    with open_snapshot(context_of(contest)) as snapshot:
        kept = snapshot.output(bot)
    ids = sorted({printed_in for printed_in, _, _ in kept})
    chosen = tournament or max(ids, default=None)
    if chosen not in ids:
        tell(
            f"{bot} has printed nothing in {f'tournament {chosen}' if chosen else 'a tournament'}."
        )
    for printed_in, label, text in kept:
        if printed_in == chosen:
            tell(f"{label} in tournament {chosen}:")
            show(text.removesuffix("\n"))
    if others := [str(each) for each in ids if each != chosen][-12:]:
        tell(f"There is more with --tournament {', '.join(others)}.")


@click.command()
@click.argument("ids", nargs=-1, type=int, metavar="[ID]...")
@options.filters
@click.option(
    "--for",
    "for_",
    metavar="BOT",
    shell_complete=complete_name,
    help="To hand to this bot's author: only its games, without others' notes and faults' text.",
)
@click.option("--pgn", is_flag=True, help="Write the games of chess, in PGN.")
@click.option("--sgf", is_flag=True, help="Write the games of Go, in SGF.")
@options.with_arena
def export(
    contest: Arena, ids: tuple[int, ...], for_: str | None, pgn: bool, sgf: bool, **filters: Any
) -> None:
    """Write replays as JSON Lines, PGN or SGF.

    It writes the games with those ids, or else all that fit the filters, to standard output.
    `arena replay` and `arena debug` read JSON Lines.
    """
    wanted = context_of(contest), ids, GameFilter(**filters), for_
    if pgn and sgf:
        raise UsageError("--pgn and --sgf are different formats", hint="choose one.")
    if pgn or sgf:
        for text in stream_files(*wanted, "pgn" if pgn else "sgf"):
            sys.stdout.buffer.write(text.encode())  # UTF-8, whatever the terminal's encoding
    else:
        for row in stream_export(*wanted):
            sys.stdout.write(json.dumps(to_json(row)) + "\n")
