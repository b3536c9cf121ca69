"""A bot with other values of its parameters, wherever a bot is taken."""

import pytest

from arena import Arena
from arena.competitions.ratings import MEAN_ELO
from arena.errors import ArenaError
from arena.sdk import load_bot, play_game
from tests.support.command import SEED

PICKER = """
    from arena.sdk import Bot, Param

    class Picker(Bot):
        games = ["cobweb"]
        pick = Param(0, low=0, high=9)
        spare = Param(0.5, low=0, high=1)

        def __init__(self):
            self.index = self.pick

        def act(self, turn):
            return turn.legal[self.index % len(turn.legal)]
"""


@pytest.fixture
def contest(arena, monkeypatch):
    arena.write("picker.py", PICKER)
    monkeypatch.chdir(arena.folder)
    return Arena("results")


def first_moves(contest, tournament):
    games = contest.export(tournament=tournament)
    return {(game.bots[0], game.moves[0].action.split()[1]) for game in games}


def test_each_set_of_values_is_an_entrant_of_its_own(contest):
    field = ["picker.py", "picker.py:pick=1", "picker.py:spare=0.5,pick=2"]
    rows = contest.tournament(field, deals=2, seed=SEED, jobs=1)
    assert sorted(row.bot for row in rows) == ["picker", "picker:pick=1", "picker:pick=2"]
    assert first_moves(contest, 1) == {
        ("picker@1", "0"),
        ("picker:pick=1@1", "1"),
        ("picker:pick=2@1", "2"),
    }
    assert len(contest.games(bot="picker:pick=1")) == 8
    assert [row.bot for row in contest.check("picker:pick=1@1", players=2)] == ["picker:pick=1@1"]
    with pytest.raises(ArenaError, match="picker"):  # a later field has only the bot itself
        contest.tournament(no_house=True, deals=1)


def test_values_follow_the_latest_version(contest, arena):
    contest.tournament(["picker.py", "picker.py:pick=1"], deals=1, jobs=1)
    arena.write("picker.py", PICKER + "    # changed")
    contest.submit("picker.py", players=2)
    rows = contest.tournament(["picker:pick=1", "picker@1:pick=2"], deals=1, jobs=1)
    assert {(row.bot, row.version) for row in rows} == {("picker:pick=1", 2), ("picker:pick=2", 1)}


def test_a_duel_of_identical_bots_says_so_and_enters_nothing(contest, caplog):
    contest.duel("picker.py:pick=1", "picker.py:pick=1.0", max_deals=2, jobs=1)
    assert "are identical" in caplog.text
    assert {move for _, move in first_moves(contest, 1)} == {"1"}
    assert all(row.house for row in contest.bots())


def test_a_wrong_value_is_refused_before_any_game(contest):
    with pytest.raises(ArenaError, match="whole number from 0 to 9"):
        contest.duel("picker.py:pick=10", "random")
    with pytest.raises(ArenaError, match="no parameter 'pick'; it declares none"):
        contest.tournament(["random:pick=1", "honest"])
    assert not contest.results(show="tournaments")


def test_a_path_that_exists_wins(contest, arena):
    arena.write("picker.py:pick=1/bot.py", PICKER.replace("Param(0,", "Param(2,"))
    assert load_bot("picker.py:pick=1").pick == 2
    contest.duel("picker.py:pick=1", "random", max_deals=1, jobs=1)
    assert {move for bot, move in first_moves(contest, 1) if "picker" in bot} == {"2"}


def test_load_bot_takes_values(contest):
    tuned = load_bot("picker.py:pick=2")
    assert (tuned.pick, tuned().spare, type(tuned.pick)) == (2, 0.5, int)
    assert play_game("cobweb", ["picker.py:pick=2", "random"]).moves[0][1].slot == 2
    with pytest.raises(ArenaError, match="no parameter 'pik'"):
        load_bot("picker.py:pik=2")


def test_results_are_found_and_anchored_however_the_values_are_typed(contest):
    contest.tournament(["picker.py", "picker.py:spare=0.25,pick=1"], deals=12, seed=SEED, jobs=1)
    for typed in "picker:spare=.25,pick=1.0", "Picker@1:pick=1,spare=0.25":
        assert len(contest.games(bot=typed)) == len(contest.games())
        assert contest.ratings(anchor=typed) == contest.ratings(anchor=f"{typed}={MEAN_ELO}")
    rows = contest.ratings(anchor="picker:pick=1,spare=0.25=700")
    assert {row.bot: row.elo for row in rows}["picker:pick=1,spare=0.25"] == 700
    with pytest.raises(ArenaError, match=r"choose from picker@1, picker:pick=1,spare=0\.25@1"):
        contest.games(bot="picker:pick=2")


def test_a_name_that_holds_a_colon_is_anchored_as_any_other(contest, arena):
    arena.write("team:a.py", PICKER)
    contest.tournament(["team:a.py", "random"], deals=12, seed=SEED, jobs=1)
    assert {row.bot: row.elo for row in contest.ratings(anchor="team:a=700")}["team:a"] == 700


def test_a_bot_is_disqualified_with_all_its_values(contest):
    contest.tournament(["picker.py:pick=1", "random", "honest"], deals=1, jobs=1)
    contest.disqualify("picker")
    assert [row.bot for row in contest.bots() if row.disqualified] == [
        "picker@1",
        "picker:pick=1@1",
    ]
    assert {row.games for row in contest.ratings() if not row.disqualified} == {2}
