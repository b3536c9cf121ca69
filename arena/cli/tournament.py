"""`arena tournament`: a new one, a resumed one or an extended one."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.completion import complete_bot
from arena.cli.formats import Format, format_options
from arena.cli.playing import hire_crew, progress_bar
from arena.cli.standings import show_results
from arena.cli.terminal import counted, tell
from arena.cli.values import Count
from arena.errors import ArenaError, HostError
from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import SandboxMode, use_sandbox
from arena.referee.match import MatchResult
from arena.store import tournaments
from arena.store.database import Store, open_store
from arena.store.remarks import describe
from arena.store.running import status_of
from arena.store.standings import leaderboard
from arena.store.tournaments import Settings, Tournament
from arena.tournament import field, planning
from arena.tournament.round_robin import play_tournaments
from arena.tournament.workers import Crew

_FIXED_ONCE_BEGUN = ("games", "players", "move_time", "options", "seed", "memory", "gauntlet")


@dataclass(frozen=True)
class _Request:
    bots: tuple[str, ...]
    games: tuple[str, ...]
    players: int
    deals: int
    move_time: float
    options: dict[str, str]
    seed: str | None
    no_house: bool
    gauntlet: str | None
    resume: bool
    extend: int | None
    memory: int
    sandbox: SandboxMode
    jobs: int | None
    cluster: str | None


@click.command()
@click.argument("bots", nargs=-1, metavar="[BOT]...", shell_complete=complete_bot)
@options.games_option
@click.option(
    "--players", type=Count(2), metavar="N", default=2, show_default=True, help="Seats at a table."
)
@click.option(
    "--deals",
    type=Count(1, 100_000_000),
    metavar="N",
    default=200,
    show_default=True,
    help="Deals at each table. Each is played once from every seat.",
)
@options.move_time_option
@options.rule_options_option
@options.seed_option
@click.option("--no-house", is_flag=True, help="Leave the house bots out of the default field.")
@click.option(
    "--gauntlet",
    metavar="BOT",
    shell_complete=complete_bot,
    help="Play only the tables that include this bot.",
)
@click.option("--resume", is_flag=True, help="Finish the tournaments that were interrupted.")
@click.option(
    "--extend",
    type=Count(1),
    metavar="ID",
    help="Add the BOTs to a finished tournament, or raise its total of --deals.",
)
@options.confinement_options
@options.crew_options
@options.config_option
@options.results_option
@format_options
@click.pass_context
def tournament(context: click.Context, /, folder: Path, form: Format | None, **flags: Any) -> None:
    """Play a round robin and rate the bots.

    A BOT is a name, name@version or a path, which is then entered as a bot. With none, the field
    is the latest version of every submitted bot, and the quick house bots. Each --game, of which
    there may be several, gets a tournament of its own.
    """
    request = _Request(**flags)
    _refuse_contradictions(context, request)
    with open_store(folder, write=True) as store:
        crew = hire_crew(store, request.jobs, request.cluster)
        if request.resume:
            ids = _resume(store, request)
        elif request.extend:
            deals = request.deals if options.given(context, "deals") else None
            ids = _extend(store, request, request.extend, deals)
        else:
            ids = _begin(store, request)
        _play(store, ids, crew, _resume_command(folder, request))
        played = [tournaments.find_tournament(store, each) for each in ids]
        show_results(store, [leaderboard(store, [each]) for each in played], form, in_full=False)


def _refuse_contradictions(context: click.Context, request: _Request) -> None:
    fixed: tuple[str, ...] = ()
    if request.resume:
        fixed = (*_FIXED_ONCE_BEGUN, "no_house", "bots", "deals", "extend")
    elif request.extend:
        fixed = (*_FIXED_ONCE_BEGUN, "no_house")
    for each in context.command.params:
        if each.name in fixed and options.given(context, each.name) and context.params[each.name]:
            flag = "a BOT" if each.name == "bots" else each.opts[0]
            raise click.UsageError(
                f"{'--resume' if request.resume else '--extend'} keeps a tournament's settings; "
                f"leave out {flag}."
            )


def _begin(store: Store, request: _Request) -> list[int]:
    wishes = planning.Wishes(request.games, request.players, request.options, request.move_time)
    wishes.conditions()  # a mistyped flag should enter no bot
    confinement = Confinement(use_sandbox(request.sandbox), request.memory, (store.folder,))
    field.enter_house_bots(store)
    named = [*request.bots, *filter(None, [request.gauntlet])]
    versions = field.enter_field(store, named, confinement)
    focus = versions[-1] if request.gauntlet else None
    if not request.bots:
        default = field.default_field(store, house=not request.no_house)
        versions += [each for each in default if not focus or each.name != focus.name]
    fields = planning.fields_by_game(wishes, versions, focus)
    playing = {version.label: version for _, able in fields for version in able}
    field.verify_stored(playing.values(), store.shelf)
    for label in sorted({v.label for v in versions if request.bots} - playing.keys()):
        tell(f"Warning: {label} is left out, as no table of its games and sizes is played.")
    for earlier in _unfinished(store):
        tell(
            f"Tournament {earlier.id} is unfinished; finish it with `arena tournament --resume`, "
            f"or drop it with `arena void {earlier.id}`."
        )
    seed = request.seed or planning.new_seed()
    sandboxed = request.sandbox != "off" if request.cluster else confinement.sandboxed
    kind: tournaments.Kind = "gauntlet" if focus else "round_robin"
    rest = request.deals, seed, sandboxed, request.memory, focus.label if focus else None
    with store.writing():
        return [
            planning.plan_tournament(store, Settings(kind, conditions, *rest), able)
            for conditions, able in fields
        ]


def _resume(store: Store, request: _Request) -> list[int]:
    unfinished = _unfinished(store)
    if not unfinished:
        tell("There is no unfinished tournament to resume.")
    for each in unfinished:
        _keep_sandbox_setting(each, request)
    return [each.id for each in unfinished]


def _extend(store: Store, request: _Request, tournament_id: int, deals: int | None) -> list[int]:
    extended = tournaments.find_tournament(store, tournament_id)
    planning.check_extensible(extended)
    _keep_sandbox_setting(extended, request)
    late = []
    if request.bots:
        confinement = Confinement(
            use_sandbox(request.sandbox), extended.settings.memory, (store.folder,)
        )
        field.enter_house_bots(store)
        late = field.enter_field(store, request.bots, confinement)
    field.verify_stored([*late, *tournaments.entrants_of(store, tournament_id)], store.shelf)
    planning.plan_extension(store, extended, late, deals)
    return [tournament_id]


def _keep_sandbox_setting(begun: Tournament, request: _Request) -> None:
    sandboxed = begun.settings.sandboxed
    if request.sandbox == ("off" if sandboxed else "on"):
        raise ArenaError(
            f"Tournament {begun.id} began {'with' if sandboxed else 'without'} the sandbox and "
            f"must go on so; leave out --sandbox, or drop it with `arena void {begun.id}`."
        )
    if not sandboxed and request.sandbox == "auto":
        tell(f"Warning: Tournament {begun.id} began without the sandbox, and goes on without it.")
    if sandboxed and not request.cluster:
        use_sandbox("on")


def _unfinished(store: Store) -> list[Tournament]:
    rated = [each for each in tournaments.all_tournaments(store) if each.rated]
    return [each for each in rated if status_of(store, each) == "unfinished"]


def _play(store: Store, ids: Sequence[int], crew: Crew, resume_command: str) -> None:
    total = done = 0
    for each in (tournaments.find_tournament(store, tournament_id) for tournament_id in ids):
        total += (games := each.games_planned - each.games_played)
        bots = counted(len(tournaments.entrants_of(store, each.id)), "bot")
        tables = counted(each.tables, "table")
        tell(
            f"Tournament {each.id}: {describe(each.conditions)}. {counted(games, 'game')} to play, "
            f"between {bots} at {tables if each.all_tables else f'a balanced choice of {tables}'}."
        )

    def advance(result: MatchResult) -> None:
        nonlocal done
        done += sum(len(deal.games) for deal in result.deals)
        update(done, f"{done:,} of {total:,} games")

    try:
        with progress_bar(total, timed=True) as update:
            play_tournaments(store, ids, crew, advance)
    except (KeyboardInterrupt, HostError):
        tell(f"Stopped, with {counted(done, 'game')} saved. Go on with `{resume_command}`.")
        raise


def _resume_command(folder: Path, request: _Request) -> str:
    words = ["arena", "tournament", "--resume"]
    words += [] if folder == Path("results") else ["--results", str(folder)]
    words += ["--cluster", request.cluster] if request.cluster else []
    return shlex.join(words)
