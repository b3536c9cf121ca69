"""`arena report`."""

import re

import pytest

from arena import Arena
from arena.api import context_of
from arena.errors import ArenaError
from arena.store.games import find_replay, same_deal, sample_games
from arena.store.tournaments import all_tournaments
from arena.web.public.report import write_report
from tests.web.visiting import links_in


@pytest.fixture
def results(contest):
    return context_of(Arena(contest.folder / "results"))


def replays_in(folder):
    return {int(path.stem.removeprefix("game-")) for path in folder.glob("game-*.html")}


def dead_links(folder):
    links = {link for path in folder.glob("*.html") for link in links_in(path.read_text("utf-8"))}
    return [link for link in links if not (folder / link.partition("?")[0]).is_file()]


def test_every_link_leads_to_a_file_beside_it(report):
    assert not dead_links(report)
    for path in report.glob("*.html"):
        assert "default-src &#39;none&#39;" in path.read_text("utf-8")
    assert not [path for path in report.glob("*.css") if re.search("url|@import", path.read_text())]


def test_it_says_which_replays_it_holds(report, store):
    (games,) = store.sql("SELECT count(*) FROM games").fetchone()
    held = len(replays_in(report))
    assert held < games
    assert f"holds {held} of {games} games" in (report / "games.html").read_text("utf-8")


@pytest.mark.parametrize("most", [0, 1, 9, 60])
def test_the_choice_is_bounded_and_of_whole_deals_with_faults_first(store, most):
    chosen = sample_games(store, most)
    assert most - 5 < len(chosen) <= most
    assert {other for game in chosen for other in same_deal(store, game)} == set(chosen)
    if most >= 9:
        forfeits = store.sql("SELECT game_id, kind FROM forfeits").fetchall()
        assert {kind for game, kind in forfeits if game in chosen} == {"error", "timeout"}


def test_a_large_tournament_crowds_out_no_other(store):
    held = {find_replay(store, game).tournament for game in sample_games(store, 55)}
    assert held == {tournament.id for tournament in all_tournaments(store) if not tournament.void}


def test_a_new_report_replaces_only_the_old_ones_files(contest, tmp_path):
    (tmp_path / "notes.html").write_text("mine")
    contest("report", tmp_path, "--replays", 4)
    assert len(replays_in(tmp_path)) == 4
    contest("report", tmp_path, "--replays", 2)
    assert len(replays_in(tmp_path)) == 2 and not dead_links(tmp_path)
    assert (tmp_path / "notes.html").read_text() == "mine"


def test_it_refuses_a_folder_where_it_would_do_harm(results, contest, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    refusals = {
        tmp_path: "is not from an earlier report",
        tmp_path / "index.html": "is a file",
        contest.folder: "would publish the results folder",
    }
    for folder, words in refusals.items():
        with pytest.raises(ArenaError, match=words):
            write_report(results, folder, 0)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_it_needs_no_installed_game(arena):
    (arena.folder / "arena.toml").write_text('game = "gone"')
    arena("report", "site")
    assert not dead_links(arena.folder / "site")
    assert "No game 'gone' is installed" in arena("kit", "kit", code=1).stderr


def test_a_report_of_nothing_says_what_to_run(arena):
    assert "run `arena tournament`" in arena("report", "site").stderr
    assert "arena tournament" in (arena.folder / "site/index.html").read_text("utf-8")
    assert not (arena.folder / "results").exists()
