"""--settle, --top and --knockout between real bots."""

import shutil
from dataclasses import replace

import psutil
import pytest

from arena import Arena, ArenaError
from arena.standings.notices import caveats
from tests.execution.test_crashes import games_stored
from tests.support.command import SEED, Command, still_running, wait_until

QUICKLY = "--game", "cobweb", "--seed", SEED, "--fresh-deals"


@pytest.fixture
def rated(arena, played):
    """A copy of the results in which the house bots have ratings."""
    shutil.copytree(played.folder / "results", arena.folder / "results")
    return Arena(arena.folder / "results")


def games_of(contest, tournament):
    return [(g.bots, g.deal_key, g.moves) for g in contest.export(tournament=tournament)]


@pytest.mark.parametrize("flags", [["--settle", 1], ["--knockout", "--deals", 150]], ids=str)
def test_it_resumes_after_a_kill_to_the_games_of_an_unbroken_run(arena, rated, flags):
    before = rated.ratings()
    run = arena.start("tournament", *flags, *QUICKLY, "--jobs", 1)
    wait_until(lambda: games_stored(arena) > 240)
    tree = psutil.Process(run.pid).children(recursive=True)
    run.kill()
    run.communicate()
    wait_until(lambda: not still_running(tree))
    assert rated.results(3, show="tournaments")[0].status == "unfinished"

    shown = arena("tournament", "--resume", "--jobs", 1).stdout
    rows = arena.json("tournament", *flags, *QUICKLY, "--jobs", 2)

    assert games_of(rated, 3) == games_of(rated, 4)
    assert rated.ratings() == before, "results chose these games"
    assert rows == arena.json("results", "--game", "cobweb")
    if "--settle" in flags:
        assert "Settled. Surely in the top 1: bluffer@1." in shown
        assert [(row["side"], row["rank_low"]) for row in rows[:2]] == [("in", 1), ("out", 2)]
        assert rated.results(3, show="tournaments")[0].verdict == "settled"
    else:
        assert "(1) bluffer@1 " in shown and "bye" in shown and "bluffer@1 wins" in shown
        ranks = [(row["bot"], row["rank"], row["round"]) for row in rows]
        assert ranks == [("bluffer", 1, 3), ("honest", 2, 2), ("random", 3, 1)]


def test_top_takes_the_best_submitted_bots(arena, rated):
    bots = [arena.write_bot("resigns", "return 'resign'")]
    for name in "honest", "bluffer":
        top = f"from arena.sdk import load_bot\nbot = load_bot('{name}')()"
        bots.append(arena.write_bot(f"my-{name}", "return bot.act(turn)", top=top))
    settings = {"game": "cobweb", "deals": 3, "fresh_deals": True, "jobs": 1}
    rated.tournament([*bots, "random"], **settings)

    assert {row.bot for row in rated.tournament(top=2, **settings)} == {"my-honest", "my-bluffer"}
    with pytest.raises(ArenaError, match="needs 2 submitted bots with ratings"):
        rated.tournament(top=2, game="cobweb", move_time="2s")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"settle": 3}, "All 3 bots that play cobweb would be in the top 3"),
        ({"settle": 1, "knockout": True}, "different formats"),
        ({"knockout": True, "players": 3}, "tables of two"),
        ({"top": 2}, "needs two submitted bots, as it leaves the house bots out"),
        ({"top": 2, "bots": ["honest"]}, "name no bots with it"),
        ({"resume": True, "settle": 1, "game": None}, "leave out `settle=`"),
    ],
)
def test_a_mistake_is_refused_before_any_game(tmp_path, settings, words):
    with pytest.raises(ArenaError, match=words):
        Arena(tmp_path).tournament(**{"game": "cobweb"} | settings)
    assert not Arena(tmp_path).results(show="tournaments")


@pytest.fixture
def entered(tmp_path):
    """Four bots, of which a and b play alike, c fails often and d nearly always."""
    contest = Arena(tmp_path / "results")
    for name, share in {"a": 0, "b": 0, "c": 0.06, "d": 0.9}.items():
        act = f"return None if turn.rng.random() < {share} else turn.rng.choice(turn.legal)"
        Command(tmp_path).write_bot(name, act, top=f"# {name}")
    return contest, [tmp_path / f"{name}.py" for name in "abcd"]


def test_an_undecided_settling_goes_on_seeds_a_final_and_outlives_a_disqualification(
    entered, caplog
):
    (contest, bots), how = entered, {"game": "cobweb", "fresh_deals": True, "jobs": 1}
    contest.tournament(bots, settle=1, deals=10, seed=SEED, **how)

    def summary():
        (row,) = contest.results(1, show="tournaments")
        return row.verdict, row.deals

    assert summary() == ("undecided", 10)
    with pytest.raises(ArenaError, match="whole rounds; give `deals=` a total of 15"):
        contest.tournament(extend=1, deals=11)
    rows = contest.tournament(extend=1, jobs=1)
    assert summary() == ("undecided", 20) and rows[0].games > 60
    upset = replace(rows.boards[0], standings=rows.boards[0].standings[::-1])
    assert any("unequal mixes of opponents" in each for each in caveats(upset))

    caplog.set_level("INFO", "arena")
    final = contest.tournament(top=2, knockout=True, deals=1, **how)
    assert {row.bot for row in final} == {"a", "b"}
    assert "The top 2 go by the standings of tournament 1." in caplog.messages

    contest.disqualify("b")
    contest.disqualify("d")
    assert summary()[0] == "undecided"
    contest.tournament(extend=1, deals=100, jobs=1)
    assert summary()[0] == "settled" and contest.results(1)[0].side == "in"
    with pytest.raises(ArenaError, match="has its verdict"):
        contest.tournament(extend=1)


def test_a_contest_is_warned_that_a_house_bot_may_take_its_prize(tmp_path, caplog):
    contest = Arena(tmp_path / "results")
    contest.tournament(game="cobweb", knockout=True, deals=1, jobs=1)
    assert "may win" not in caplog.text

    contest.roster(Command(tmp_path).write("people.csv", "id,name\n1,Ann\n"))
    contest.tournament(game="cobweb", settle=1, deals=1, jobs=1)
    assert "one of them may win" in caplog.text


def test_without_deals_a_short_settling_gets_a_whole_round(entered):
    contest, bots = entered
    contest.tournament(bots[:2], game="cobweb", settle=1, deals=2, seed=SEED, jobs=1)

    rows = contest.tournament(extend=1, jobs=1)

    assert [row.games for row in rows] == [20, 20], "twice as many would be less than a round"


def test_a_knockout_needs_two_who_can_win_it(entered):
    contest, (a, b, *_) = entered
    contest.submit(b, reference=True, game="cobweb", players=2)
    with pytest.raises(ArenaError, match="needs two bots that are no reference bots"):
        contest.tournament([a, "b"], game="cobweb", knockout=True)
    assert not contest.results(show="tournaments")


@pytest.mark.parametrize("setting", ["opening_moves", "time_bank"])
def test_even_a_zero_cannot_change_a_resumed_run(tmp_path, setting):
    with pytest.raises(ArenaError, match=f"leave out `{setting}=`"):
        Arena(tmp_path).tournament(resume=True, **{setting: 0})


def test_an_interrupted_run_counts_the_games_that_were_saved_before_it(entered):
    contest, bots = entered
    contest.tournament(bots[:2], game="cobweb", deals=2, jobs=1)

    def interrupt(step):
        if step.total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        contest.tournament(extend=1, deals=4, jobs=1, progress=interrupt)
    assert "with 4 games saved" in stop.value.__notes__[0]
