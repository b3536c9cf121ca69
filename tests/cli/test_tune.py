"""Real tunings. tests/formats/test_tuning.py has the method."""

import json
import logging
import subprocess
import sys

import pytest

from arena import Arena, ArenaError
from tests.docs.test_examples import blocks_of, follow
from tests.examples.plug_ins import install
from tests.support.command import SEED, Command

TUNE = "tune", "mine.py:last=0.9", "--deals", 64, "--seed", SEED, "--game=cobweb", "--fresh-deals"
STOPPED = """
import os, signal
from arena import Arena

def stop(step):
    if step.done > {deals}:
        os.kill(os.getpid(), signal.{signal})

Arena().tune(
    "mine.py:last=0.9", deals=64, seed={seed!r}, game="cobweb", fresh_deals=True,
    resume={resume}, jobs=1, progress=stop,
)
"""


def write_bot(arena, params, act):
    top = f"from arena.sdk import Param\nclass Bot(Bot): {params}"
    return arena.write_bot("mine", act, top=top)


def write_usual_bot(arena):
    params = "last = Param(0.5, low=0, high=1); idle = Param(3, low=0, high=9)"
    write_bot(arena, params, "return turn.legal[-1 if turn.rng.random() < self.last else 0]")


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    arena = Command(tmp_path_factory.mktemp("tuned"))
    arena.write("arena.toml", "deals = 7")
    write_usual_bot(arena)
    return arena, arena.json(*TUNE, "--jobs", 1)


def test_the_page(arena):
    printed = follow(blocks_of("docs/tuning.md"), arena)

    assert "The tuned values are stronger than the starting ones." in printed
    assert "in a test of 75 new deals.\nPlay them as trusting.py:honesty=" in printed


def test_it_gives_a_row_for_each_parameter_and_leaves_no_trace(undisturbed):
    arena, rows = undisturbed
    contest = Arena(arena.folder / "results")

    assert [(row["name"], row["start"]) for row in rows] == [("idle", 3), ("last", 0.9)]
    assert type(rows[0]["tuned"]) is int and rows[1]["tuned"] != 0.9
    assert len({(row["low"], row["elo"], row["high"], row["test_deals"]) for row in rows}) == 1
    assert rows[0]["low"] < rows[0]["elo"] < rows[0]["high"] and rows[0]["test_deals"] == 20
    assert contest.games() == contest.ratings() == []
    assert [row.name for row in contest.bots()] == [
        r.name for r in Arena(arena.folder / "x").bots()
    ]


def test_interruptions_and_more_workers_change_nothing(arena, undisturbed):
    def run_until(**stop):
        command = [sys.executable, "-c", STOPPED.format(seed=SEED, **stop)]
        return subprocess.run(command, cwd=arena.folder, capture_output=True, text=True).stderr

    write_usual_bot(arena)
    assert "Go on with `tune(resume=True)`" in run_until(deals=16, signal="SIGINT", resume=False)
    run_until(deals=32, signal="SIGKILL", resume=True)

    done = arena("tune", "--resume", "--jobs", 2, "--json")

    assert "64 deals, then a test of 20; 32 are played already." in done.stderr
    assert json.loads(done.stdout) == undisturbed[1]
    again = Arena(arena.folder / "results").tune(resume=True)
    assert list(map(vars, again)) == undisturbed[1]


def test_other_values_need_no_new_process_and_forfeits_are_told(arena, caplog, tmp_path):
    starts, steps = tmp_path / "starts", []
    declared = f"risk = Param(0.5, low=0, high=1); open({str(starts)!r}, 'a').write('.')"
    bot = write_bot(arena, declared, "assert self.risk < 0.6\nreturn turn.legal[0]")

    with caplog.at_level(logging.WARNING):
        (row,) = Arena(tmp_path / "results").tune(
            bot, deals=40, game="cobweb", seed=SEED, sandbox="off", jobs=1, progress=steps.append
        )

    assert (
        len(starts.read_text()) == 2 + 4
    )  # to ask it what it is, and for two seats in two seatings
    assert row.tuned < 0.5 and 0 < row.forfeits <= 80
    (warning,) = caplog.messages
    assert "mine.py:risk=0." in warning and "AssertionError" in warning
    assert [step.done for step in steps[1:]] == sorted(step.done for step in steps[1:])
    assert (steps[-1].done, steps[-1].total) == (60, 60) and "deals: risk=0." in steps[2].text


def test_against_an_opponent_it_seeks_its_own_score(arena):
    opponent = install("prisoners_dilemma", arena) / "tit_for_tat.py"
    act = "return 'defect' if turn.rng.random() < self.greed else 'cooperate'"
    write_bot(arena, "greed = Param(0.9, low=0, high=1)", act)
    flags = "--game", "prisoners_dilemma", "--deals", 60, "--seed", SEED, "--jobs", 1
    flags += "--option", "rounds=5", "--fresh-deals"

    (row,) = arena.json("tune", "mine.py", "--against", opponent, *flags)

    assert row["tuned"] < 0.7 and row["verdict"] == "stronger"
    assert row["elo"] is None and row["mean_score_low"] > 0


def test_a_larger_table(tmp_path):
    short = {"option": {"max_turns": 3}, "fresh_deals": True, "jobs": 1}
    rows = Arena(tmp_path).tune("counter", against="lowest", players=3, deals=4, **short)
    assert (rows[0].against, rows[0].test_deals, rows[0].forfeits) == ("lowest@1", 40, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({}, "Name the bot to tune"),
        ({"resume": True}, "There is no tuning to resume"),
        ({"resume": True, "deals": 9}, "keeps a tuning's settings; leave out `deals=`"),
        ({"bot": "counter", "resume": True}, "No tuning of counter@1 began with these"),
        ({"bot": "counter", "deals": 1}, "One deal is too few"),
        ({"bot": "counter", "against": "honest"}, "counter@1 and honest@1 cannot play cobweb at"),
        ({"bot": "random"}, "random@1 can play cobweb and hovnival; choose one"),
        ({"bot": "honest"}, "honest@1 has no parameters to tune"),
    ],
)
def test_mistakes_are_refused_before_any_game(tmp_path, call, message):
    with pytest.raises(ArenaError, match=message):
        Arena(tmp_path).tune(**call)


def test_a_bot_that_cannot_play_is_not_told_to_try_more_deals(arena):
    bot = write_bot(arena, "risk = Param(0.5, low=0, high=1)", "raise ValueError")
    said = arena("tune", bot, "--game", "cobweb", "--deals", 8, "--jobs", 1).stdout
    assert "many games were forfeited" in said and "--deals" not in said
