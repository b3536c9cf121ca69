"""With fresh deals, no game tells a bot anything about another."""

from collections import Counter

import pytest

from arena import Arena, ArenaError
from tests.support.command import SEED


def test_every_game_has_its_own_cards_and_seats_stay_balanced(arena, played):
    config = arena.write("contest.toml", f'fresh-deals = true\nseed = "{SEED}"\njobs = 1')
    contest = Arena(arena.folder / "results", config=config)
    mark = arena.write_bot("marks", games=["cobweb"], top="print('started')")

    contest.tournament([mark, "honest", "random"], game="cobweb", players=3, deals=4)
    Arena(contest.folder).tournament(extend=1, deals=8, jobs=1)

    games = contest.export()
    assert len({game.deal_key for game in games}) == len({game.deal for game in games}) == 24
    seats = Counter((game.deal_number, *seat) for game in games for seat in enumerate(game.bots))
    assert len(seats) == 8 * 9 and set(seats.values()) == {1}
    assert arena("output", "marks").stdout == "started\n" * 2, "one process in each run"
    assert "chooses as recorded" in arena("debug", games[-1].id, "--seat", 0).stdout
    with pytest.raises(ArenaError, match="leave out `fresh_deals=`"):
        contest.tournament(extend=1, deals=9, fresh_deals=True)


def test_they_share_no_card_and_no_evidence_with_duplicates_of_the_same_seed(tmp_path):
    contest, widths = Arena(tmp_path), []
    for fresh in False, True:
        contest.tournament(["honest", "random"], deals=30, seed=SEED, jobs=1, fresh_deals=fresh)
        widths += [row.high - row.low for row in contest.ratings()[:1]]

    assert len({game.deal for game in contest.export()}) == 30 + 60
    assert widths[1] < 0.9 * widths[0], "both are rated together"
    assert contest.duel("bluffer", "random", seed=SEED, fresh_deals=True).verdict == "stronger"
    assert [row.fresh_deals for row in contest.results(show="tournaments")] == [False, True, True]
