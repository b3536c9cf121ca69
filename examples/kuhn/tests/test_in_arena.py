"""The installed game in the real `arena` command, with bots in sandboxed processes."""

import json
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

EQUILIBRIUM = Path(__file__).parents[1] / "kuhn_poker" / "bots" / "equilibrium.py"
SEED = "a seed that is long enough to be safe"


def arena(folder, *arguments, typed=""):
    command = [sys.executable, "-m", "arena", *map(str, arguments), "--results", "results"]
    done = subprocess.run(command, cwd=folder, input=typed, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tournament(folder, opponent, deals):
    settings = ["--game", "kuhn", "--deals", deals, "--seed", SEED, "--sandbox", "on"]
    arena(folder, "tournament", EQUILIBRIUM, opponent, *settings)


def export(folder):
    return [json.loads(line) for line in arena(folder, "export").splitlines()]


def test_the_first_seat_loses_an_eighteenth_of_a_chip(tmp_path):
    tournament(tmp_path, shutil.copy(EQUILIBRIUM, tmp_path / "twin.py"), deals=12_000)
    # Twins play a deal alike at both seatings, so the second is no new sample.
    chips = [game["scores"][0] for game in export(tmp_path) if game["seating"] == 0]
    mean, margin = statistics.mean(chips), 2.5 * statistics.stdev(chips) / len(chips) ** 0.5
    assert mean - margin < -1 / 18 < mean + margin < 0


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder in which the bot has met the house bot `random`."""
    folder = tmp_path_factory.mktemp("played")
    tournament(folder, "random", deals=20)
    return folder


def test_both_bots_are_rated(played):
    rows = json.loads(arena(played, "ratings", "--json"))
    assert {(row["game"], row["bot"], row["games"], row["forfeits"]) for row in rows} == {
        ("kuhn", "equilibrium", 40, 0),
        ("kuhn", "random", 40, 0),
    }


def test_a_replay_hides_from_a_seat_what_it_did_not_see(played):
    game = next(game for game in export(played) if game["moves"][-1]["action"] == "fold")
    secret = f"with the {game['deal'][1]}"
    assert secret in arena(played, "replay", game["id"])
    assert secret in arena(played, "replay", game["id"], "--seat", 1)
    assert secret not in arena(played, "replay", game["id"], "--seat", 0)


def test_debug_reproduces_a_game(played):
    assert "chooses as recorded" in arena(played, "debug", 1, "--seat", 0, "--sandbox", "on")


def test_a_person_can_play(played):
    screen = arena(played, "play", "equilibrium", "--game", "kuhn", "--seat", 0, typed="bet\n")
    assert "Human bets with the" in screen
    assert "Place" in screen


def test_check_passes_the_bot(played):
    assert "equilibrium can play" in arena(played, "check", EQUILIBRIUM, "--sandbox", "on")


def test_the_report_has_the_ratings_the_rules_and_the_replays(played):
    arena(played, "report", "site")
    for page, words in [
        ("index.html", "equilibrium"),
        ("rules-kuhn.html", "the higher card wins"),
        ("game-1.html", "Kuhn poker"),
    ]:
        assert words in (played / "site" / page).read_text("utf-8")
