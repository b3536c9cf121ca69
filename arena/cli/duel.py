"""`arena duel`."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from arena.cli import options
from arena.cli.completion import complete_bot
from arena.cli.formats import Columns, Format, emit, format_options
from arena.cli.playing import hire_crew, progress_bar
from arena.cli.standings import show_faults, tell_caveats
from arena.cli.terminal import counted, show, tell
from arena.cli.values import Count
from arena.errors import ArenaError
from arena.games.conditions import Conditions
from arena.hosting.confinement import Confinement
from arena.hosting.sandbox import SandboxMode, use_sandbox
from arena.ratings.sequential import SequentialTest
from arena.store.bots import Version
from arena.store.database import Store, open_store
from arena.store.games import find_replay
from arena.store.remarks import caveats, describe
from arena.store.standings import leaderboard
from arena.store.tournaments import Settings, find_tournament
from arena.tournament import field, planning
from arena.tournament.duel import Duel, duellists, play_duel
from arena.tournament.workers import Crew

_EXIT_CODES = {"stronger": 0, "no_gain": 3, None: 4}


@dataclass(frozen=True)
class _Request:
    new: str
    old: str
    games: tuple[str, ...]
    bounds: tuple[float, float]
    error: float
    max_deals: int
    move_time: float
    options: dict[str, str]
    seed: str | None
    memory: int
    sandbox: SandboxMode
    jobs: int | None
    cluster: str | None


@click.command()
@click.argument("new", shell_complete=complete_bot)
@click.argument("old", shell_complete=complete_bot)
@options.games_option
@click.option(
    "--bounds",
    type=float,
    nargs=2,
    default=(0, 20),
    show_default=True,
    metavar="LOW HIGH",
    help="The two Elo gains to tell apart.",
)
@click.option(
    "--error", type=float, default=0.05, show_default=True, help="The chance of a false verdict."
)
@click.option(
    "--max-deals",
    type=Count(1, 100_000_000),
    metavar="N",
    default=10_000,
    show_default=True,
    help="Give up after so many deals.",
)
@options.move_time_option
@options.rule_options_option
@options.seed_option
@options.confinement_options
@options.crew_options
@options.config_option
@options.results_option
@format_options
@click.pass_context
def duel(context: click.Context, /, folder: Path, form: Format | None, **flags: Any) -> None:
    """Test whether one bot is stronger than another.

    NEW and OLD are each a name, name@version or a path. The duel stops as soon as it knows, and
    changes nobody's entry or rating. It exits with 0 if NEW is stronger, 3 if no gain was shown,
    and 4 if it is undecided.
    """
    request = _Request(**flags)
    test = SequentialTest(*request.bounds, request.error)
    wishes = planning.Wishes(request.games, 2, request.options, request.move_time)
    wishes.conditions()  # before anything is built
    with open_store(folder, write=True) as store:
        crew = hire_crew(store, request.jobs, request.cluster)
        confinement = Confinement(use_sandbox(request.sandbox), request.memory, (store.folder,))
        field.enter_house_bots(store)
        new, old = duellists(store, request.new, request.old, confinement)
        field.verify_stored([new, old], store.shelf)
        conditions = _shared_game(wishes, new, old)
        wishes.warn_of_idle_options([conditions])
        sandboxed = request.sandbox != "off" if request.cluster else confinement.sandboxed
        seed = request.seed or planning.new_seed()
        settings = Settings(
            "duel", conditions, request.max_deals, seed, sandboxed, request.memory, new.label
        )
        played = Duel(planning.plan_tournament(store, settings, [new, old]), test)
        tell(f"{new.label} against {old.label}: {describe(conditions)}.")
        _play(store, played, crew)
        board = leaderboard(store, [find_tournament(store, played.tournament)])
        if form:
            forfeits = {each.version.label: each.tally.forfeits for each in board.standings}
            emit(form, _columns(conditions, new, old, forfeits), [played])
            tell_caveats([board])
        else:
            _show_verdict(test, new.label, old.label)
            _show_lost_deals(store, played, new, request.new)
            show_faults(store, board)
            for caveat in caveats(board):
                show(caveat)
    context.exit(_EXIT_CODES[test.verdict])


def _shared_game(wishes: planning.Wishes, new: Version, old: Version) -> Conditions:
    shared = [
        conditions
        for conditions in wishes.conditions()
        if new.claims.cover(conditions.game, 2) and old.claims.cover(conditions.game, 2)
    ]
    if not shared:
        games = " or ".join(conditions.game for conditions in wishes.conditions())
        raise ArenaError(
            f"{new.label} and {old.label} do not both play {games} at a table of two; "
            "choose another opponent or --game."
        )
    if len(shared) > 1:
        games = " and ".join(conditions.game for conditions in shared)
        raise ArenaError(f"Both bots play {games}; choose one with --game.")
    return shared[0]


def _play(store: Store, played: Duel, crew: Crew) -> None:
    """The bar shows how far the evidence has come towards either verdict."""
    test = played.test

    def advance() -> None:
        evidence = min(1.0, abs(test.llr) / test.thresholds[1])
        leaning = "stronger" if test.llr > 0 else "no gain"
        update(evidence, f"{counted(test.deals, 'deal')}: {_gain(test)}, leaning to {leaning}")

    with progress_bar(1, timed=False) as update:
        play_duel(store, played, crew, advance)


def _gain(test: SequentialTest) -> str:
    gain = test.estimate()
    return f"{round(gain.elo):+} Elo (95%: {round(gain.low):+} to {round(gain.high):+})"


def _show_verdict(test: SequentialTest, new: str, old: str) -> None:
    estimate, gain = test.estimate(), f"{test.upper:g} Elo"
    if test.verdict == "stronger" and test.lower >= 0:
        verdict = f"{new} is stronger than {old}."
    elif test.verdict == "stronger":
        verdict = f"{new} passes: it is less than {-test.lower:g} Elo below {old}, if below at all."
    elif test.verdict is None:
        verdict = f"Undecided: this many deals cannot tell whether {new} gains {gain} over {old}."
        verdict += " Raise --max-deals to find out."
    elif estimate.high < 0:
        verdict = f"No gain: {new} looks weaker than {old}."
    else:
        verdict = f"No gain of {gain} was shown. That does not mean that {new} is worse than {old}."
    show(verdict, bold=True)
    show(f"Difference: {_gain(test)}, after {counted(test.deals, 'deal')} played from both seats.")


def _show_lost_deals(store: Store, played: Duel, new: Version, as_typed: str) -> None:
    if not played.lost_deals:
        return
    show(f"\nDeals that {new.label} lost from both seats:")
    for first, second in played.lost_deals:
        show(f"  games {first} and {second}")
    game = played.lost_deals[0][0]
    seat = find_replay(store, game).bots.index(new.label)
    debug = shlex.join(["arena", "debug", str(game), "--seat", str(seat), as_typed])
    show(f"Look at one with `arena replay {game}` or `{debug}`.")


def _columns(
    conditions: Conditions, new: Version, old: Version, forfeits: dict[str, int]
) -> Columns[Duel]:
    return {
        "tournament": lambda played: played.tournament,
        "game": lambda _: conditions.game,
        "new": lambda _: new.label,
        "old": lambda _: old.label,
        "verdict": lambda played: played.test.verdict or "undecided",
        "elo": lambda played: round(played.test.estimate().elo, 1),
        "low": lambda played: round(played.test.estimate().low, 1),
        "high": lambda played: round(played.test.estimate().high, 1),
        "deals": lambda played: played.test.deals,
        "games": lambda played: 2 * played.test.deals,
        "llr": lambda played: round(played.test.llr, 3),
        "new_forfeits": lambda _: forfeits[new.label],
        "old_forfeits": lambda _: forfeits[old.label],
        "lost_games": lambda played: " ".join(str(g) for deal in played.lost_deals for g in deal),
    }
