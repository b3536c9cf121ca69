"""Settlings and knockouts on the pages, and bots that have no rival."""

import re

import pytest
from playwright.sync_api import expect

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.engine.conditions import Conditions
from arena.standings import columns
from arena.store.database import open_store
from arena.store.tournaments import set_void
from arena.web.public import pages
from arena.web.public.report import write_report
from arena.web.public.ties import ties_page
from arena.web.site import Site
from tests.web.in_process import enter
from tests.web.staging import play_round, stage, start_knockout
from tests.web.visiting import links_in

FIELD = ["ada", "bo", "cy", "di", "ed"]


def later_names_win(rng, bot, legal, table):
    return "illegal" if bot == min(table) else 0


def earlier_names_win(rng, bot, legal, table):
    return "illegal" if bot == max(table) else 0


@pytest.fixture
def store(arena):
    arena.write("arena.toml", 'title = "Spring cup"')
    with open_store(arena.folder / "results", write=True) as store:
        for name in FIELD:
            enter(store, name, f"# {name}")
        stage(store, "cobweb", FIELD[:3], count=2)
        yield store


@pytest.fixture
def contest(arena, store):
    return Arena(arena.folder / "results", config=arena.folder / "arena.toml")


def rendered(contest, make, *arguments):
    with open_snapshot(context := context_of(contest)) as results:
        return make(Site(context, results), *arguments)


def words(contest, make, *arguments):
    return " ".join(re.sub("<[^>]*>", "", rendered(contest, make, *arguments)).split())


def knockout(store, rounds=3):
    tournament = start_knockout(store, FIELD, deals=6)
    for _ in range(rounds):
        play_round(store, tournament, later_names_win)
    return tournament


def test_a_knockout_under_way_leads_with_its_whole_bracket(contest, store):
    assert 'class="leader"' in rendered(contest, pages.overview, "index.html")
    tournament = knockout(store, rounds=1)

    for text in (
        words(contest, pages.overview, "index.html"),
        words(contest, pages.tournament, tournament),
    ):
        assert "12 of 48 games" in text and "Yet to play" not in text and "The winner" not in text
        bracket = text[text.index("Quarter-final") : text.index("Semi-final")]
        assert all(f"{name}@1" in bracket for name in FIELD) and bracket.count("bye") == 3
    assert 'class="leader"' not in rendered(contest, pages.overview, "index.html")


def test_the_bracket_to_watch_is_the_same_whoever_wins(contest, store):
    texts = set()
    for choose in later_names_win, earlier_names_win:
        tournament = start_knockout(store, FIELD, deals=2)
        for _ in range(3):
            play_round(store, tournament, choose)
        texts.add(words(contest, ties_page, tournament).partition("The knockout")[2])
        assert "Play through" not in words(contest, pages.tournament, tournament)

    (text,) = texts
    assert text.count("Play through") == 4 and all(f"{name}@1" in text for name in FIELD)


def test_a_report_announces_the_winner_and_holds_the_games_on_a_phone(contest, store, page):
    tournament, folder = knockout(store), contest.folder.with_name("site")
    write_report(context_of(contest), folder, 0)
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((folder / "index.html").as_uri())

    expect(page).to_have_title("Leaderboard · Spring cup")
    expect(page.locator(".proclamation")).to_have_text("The winner of Spring cup ed@1")
    expect(page.locator(".bracket section", has_text=re.compile(r"^\s*Final"))).to_be_in_viewport(
        ratio=1
    )
    expect(page.locator(".lede")).to_contain_text("is not its result")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator(".tie a.count[href]:not([title])")).to_have_count(4)
    assert len(list(folder.glob("game-*.html"))) == len(contest.games(tournament=tournament)) == 48


def test_a_void_knockout_and_a_disqualified_champion_win_nothing(arena, contest, store):
    tournament = knockout(store)
    assert "ed@1 wins the knockout" in words(contest, pages.tournament, tournament)

    contest.disqualify("ed")
    for text in (
        words(contest, pages.tournament, tournament),
        words(contest, pages.overview, "index.html"),
        arena("results", tournament).stdout,
    ):
        assert "ed@1 won the final but is disqualified" in text and "The winner" not in text
    assert 'class="leader"' not in rendered(contest, pages.tournament, tournament)

    contest.disqualify("ed", undo=True)
    with store.writing():
        set_void(store, tournament, True)
    text = words(contest, pages.tournament, tournament)
    assert "void, so it has no winner" in text and "wins" not in text and "champion" not in text
    assert "Knockout" not in words(contest, pages.overview, "index.html")


def test_a_settling_leads_until_a_later_tournament_and_counts_as_having_played(contest, store):
    settling = stage(store, "cobweb", FIELD[3:], count=30, choose=_di_fails_late)
    with store.writing():
        store.sql("UPDATE tournaments SET kind = 'settling', settle = 1 WHERE id = ?", settling)

    assert "The winner of Spring cup ed@1" in words(contest, pages.overview, "index.html")
    assert "Not yet played" not in (bots := words(contest, pages.overview, "bots.html"))
    assert f"di@1 2nd Settling, tournament {settling}" in bots
    assert f"tournament-{settling}.html" in links_in(rendered(contest, pages.bot, "di"))
    assert write_report(context_of(contest), contest.folder.with_name("site"), 0).replays == 2

    stage(store, "cobweb", FIELD[3:])
    assert "The winner" not in words(contest, pages.overview, "index.html")


def _di_fails_late(rng, bot, legal):
    return "illegal" if bot == "di@1" and rng.random() < 0.3 else rng.randrange(len(legal))


def test_a_bot_alone_in_its_group_gets_no_medal_and_no_chance(arena, contest, store):
    stage(store, "cobweb", FIELD[3:], count=2)
    enter(store, "di", "# a second version, which meets only those above")
    stage(store, "cobweb", ["ada", "di"], count=2)

    (row,) = [each for each in contest.ratings() if each.bot == "ed"]
    assert (row.rank, row.group, row.chance_first) == (1, 2, None)
    assert ">99%" not in arena("ratings").stdout.partition("ed@1")[2]
    assert rendered(contest, pages.overview, "index.html").count('class="leader"') == 1


def test_a_list_of_games_looks_for_their_rules_once(contest, monkeypatch):
    asked = []
    monkeypatch.setattr(Conditions, "playable", property(asked.append))
    assert words(contest, pages.games, {}).count("result only") == 12
    assert len(asked) == 1


def test_a_new_column_reaches_the_terminal_and_the_pages(arena, contest, monkeypatch):
    turns = columns.Column("Moves", "The moves that it made.", lambda row: row.tally.turns)
    monkeypatch.setattr(columns, "_TALLIES", [*columns._TALLIES, turns])
    with open_snapshot(context_of(contest)) as results:
        made = str(results.rankings[0].standings[0].tally.turns)

    heading, first = arena("ratings").stdout.splitlines()[1:3]
    assert first[: heading.index("Moves") + len("Moves")].endswith(made)
    html = rendered(contest, pages.overview, "index.html")
    assert f'data-heading="Moves">{made}<' in html and "<dd>The moves that it made.</dd>" in html
