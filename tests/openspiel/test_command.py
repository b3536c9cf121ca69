"""OpenSpiel's games through the real command, in the sandbox."""

import shutil
from pathlib import Path
from statistics import fmean, stdev

import pytest

from tests.support.command import SEED, round_trip

EXAMPLES = Path(__file__).parents[2] / "examples" / "openspiel"
FLAGS = "--seed", SEED, "--sandbox", "on", "--jobs", 1, "--move-time", "10s"

pytestmark = pytest.mark.usefixtures("needs_sandbox")


def test_leduc_is_played_replayed_debugged_and_reported(arena):
    arena.write_bot("a", "return turn.legal[-1]")
    game = "--game", "openspiel:leduc_poker"

    arena("tournament", "a.py", "random", *game, "--deals", 5, *FLAGS)

    games = arena.export()
    assert len(games) == 10 and not any(each["forfeits"] for each in games)
    assert [round_trip(each) for each in games] == games
    assert "a@1 raises." in arena("replay", 1).stdout
    arena("debug", 1, "--seat", games[0]["bots"].index("a@1"))
    arena("report", "pages")
    assert any("Leduc" in page.read_text() for page in (arena.folder / "pages").rglob("*.html"))
    assert "Shared card: " in arena("play", "a.py", *game, input="Call\n" * 8).stdout


def test_options_and_players_reach_a_simultaneous_game(arena):
    arena.write_bot("a")
    arena.write_bot("b", "return turn.legal[0]")
    game = "--game", "openspiel:goofspiel", "--players", 3, "--option", "num_cards=4"

    arena("tournament", "a.py", "b.py", "random", *game, "--deals", 2, *FLAGS)

    # OpenSpiel plays the last card for everyone.
    assert [(len(each["moves"]), each["forfeits"]) for each in arena.export()] == [(9, [])] * 6


def test_an_unchanged_mcts_bot_beats_random(arena):
    game = "--game", "openspiel:connect_four"

    arena("tournament", EXAMPLES / "mcts.py", "random", *game, "--deals", 5, *FLAGS)

    games = arena.export()
    assert not any(each["forfeits"] for each in games)
    assert sum(each["scores"][each["bots"].index("mcts@1")] == 1 for each in games) >= 9


def test_cfr_loses_an_eighteenth_from_kuhns_first_seat(arena):
    for name in ("one", "other"):
        shutil.copy(EXAMPLES / "kuhn_cfr.py", arena.folder / f"{name}.py")
    game = "--game", "openspiel:kuhn_poker", "--fresh-deals"  # so that the games are independent

    arena("tournament", "one.py", "other.py", *game, "--deals", 10_000, *FLAGS)

    scores = [each["scores"][0] for each in arena.export()]
    mean, margin = fmean(scores), 1.96 * stdev(scores) / len(scores) ** 0.5
    print(f"{mean:.4f} ± {margin:.4f} in {len(scores)} games")
    assert abs(mean + 1 / 18) < margin < 1 / 50


def test_two_games_played_over_and_over_give_no_verdict(arena):
    for name, order in {"new": "615", "old": "403"}.items():
        act = f"return max(turn.legal, key=lambda move: '{order}'.find(str(move.id)))"
        arena.write_bot(name, act, games=["openspiel:tic_tac_toe"])
    shown = arena("duel", "new.py", "old.py", "--jobs", 1, code=4).stdout
    assert "Undecided" in shown and "Elo" not in shown and "opening-moves" in shown
    shown = arena("results", 1).stdout
    assert "measure no strength" in shown and "99%" not in shown and "clean sweep" not in shown
    rows = arena.json("results", 1)
    assert {row[key] for row in rows for key in ("chance_first", "stronger_than_next")} == {None}

    settled = arena("tournament", "new.py", "old.py", "--settle", 1, "--deals", 30, "--jobs", 1)
    assert "Undecided for the top 1 as the same few games" in settled.stdout
    assert "99%" not in settled.stdout
