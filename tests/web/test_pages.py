"""What the pages say, in Chromium."""

import re
import signal
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.standings.leaderboard import leaderboard, rated_pools
from arena.store.games import GameFilter, newest_games
from arena.store.tournaments import find_tournament
from arena.text import chance
from arena.web import addresses
from arena.web.plots import Axis
from arena.web.public import pages
from arena.web.site import Site
from tests.web.contest import HOSTILE, HOSTILE_AUTHOR
from tests.web.visiting import games_listed, serving


def whole(elo):
    """As the rows' figure would be rounded."""
    return f"{round(elo, 1):.0f}"


def usual_cobweb(store, **options):
    return leaderboard(store, rated_pools(store)[0], **options)


def rows_of(table):
    read = "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim()))"
    return table.locator("tbody tr").evaluate_all(read)


def test_the_leaderboard_plots_each_game_and_table_size(page, server, store):
    page.goto(server.url)
    headings = page.locator("h2").all_text_contents()
    for players in 2, 3, 4:
        assert f"On The Cobweb {players} players, 1 s a move" in headings
    table, standings = (
        page.locator(".standings").first,
        usual_cobweb(store, latest_only=True).standings,
    )
    for cells, row in zip(rows_of(table), standings, strict=True):
        rating = row.rating
        assert cells[1].startswith(row.version.label)
        if rating.vague:
            assert cells[2:5] == ["", "", "Too few games"]
        else:
            assert cells[2] == whole(rating.value)
            assert cells[4] == f"{whole(rating.low)} to {whole(rating.high)}"
        assert cells[-4] == str(row.tally.forfeits)
        assert cells[-2:] == [chance(row.ranks.chance_first), chance(row.stronger_than_next)]
    assert any(row.tally.forfeits for row in standings)

    ticks = table.locator("thead text")
    (elo_0, x_0), (elo_1, x_1) = (
        (int(tick.text_content()), (box := tick.bounding_box())["x"] + box["width"] / 2)
        for tick in (ticks.first, ticks.last)
    )
    plotted = [row for row in standings if not row.rating.vague]
    for bar, row in zip(table.locator(".interval").all(), plotted, strict=True):
        box = bar.bounding_box()
        middle = (row.rating.low + row.rating.high) / 2
        expected = x_0 + (middle - elo_0) / (elo_1 - elo_0) * (x_1 - x_0)
        assert box["x"] + box["width"] / 2 == pytest.approx(expected, abs=2)


def test_one_tap_explains_each_column(page, site):
    page.goto(f"{site}index.html")
    panel = page.locator("section").first
    panel.get_by_text("What the columns mean").click()
    headings = panel.locator("thead [class^=is-]").all_text_contents()
    expect(panel.locator("dt:visible")).to_have_text(["Rank", *headings])
    assert {"95% interval", "Forfeits", "Ranks", "First"} < set(headings)
    expect(panel.locator("dl")).to_contain_text(re.compile("tie-break.*placed last", re.DOTALL))


def test_rules_show_the_images_in_their_games_folder_and_no_others(page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{site}rules-sketched.html")
    expect(page.locator("main img")).to_have_js_property("naturalWidth", 900)
    expect(page.locator("main p:not(.try-it)").first).to_have_text("far out gone")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_tournament_and_its_heat_map(page, server, contest, store):
    league = contest.staged["league"]
    page.goto(f"{server.url}tournament-{league}.html")
    expect(page.locator(".progress")).to_have_text("120 games")
    expect(page.locator("section > dl")).to_contain_text("6, each at 2 seatings")
    expect(page.locator(".standings tbody tr")).to_have_count(5)
    cells = page.locator(".crosstable td:has(a)").evaluate_all(
        "cells => cells.map(c => [Number(c.innerText), getComputedStyle(c).backgroundColor])"
    )
    assert len(cells) == 20 and min(cells)[1] != max(cells)[1]

    cell = page.get_by_title(re.compile("^ada@1 scored .* against kite@1"))
    games = list(newest_games(store, GameFilter(None, league, "ada", "kite"), None))
    won = sum(game.places[game.bots.index("ada@1")] == 1 for game in games)
    expect(cell).to_have_text(f"{100 * won / len(games):.0f}")
    cell.click()
    expect(page.get_by_label("Opponent")).to_have_value("kite@1")
    listed = page.locator(".games li:visible").all_text_contents()
    assert len(listed) >= 10 and all("ada@1" in row and "kite@1" in row for row in listed)


def test_a_large_field_has_a_heat_map_of_its_best(contest, monkeypatch):
    monkeypatch.setattr(pages, "MOST_IN_CROSSTABLE", 3)

    with open_snapshot(context_of(Arena(contest.folder / "results"))) as results:
        html = pages.tournament(
            Site(context_of(Arena(contest.folder / "results")), results), contest.staged["league"]
        )

    assert len(re.findall(r'title="[^"]* scored [^"]* against ', html)) == 3 * 2
    assert "These are the best 3 of 5 bots." in html


def test_a_bot_across_its_versions(page, server, store):
    page.goto(f"{server.url}bots.html")
    page.get_by_role("link", name="ada@2").click()
    panel = page.locator("section").first
    own = {row.version.label: row for row in usual_cobweb(store).standings}
    versions, opponents, seats = (rows_of(panel.locator("table").nth(n)) for n in range(3))
    assert [row[:2] for row in versions] == [
        [label, "" if own[label].rating.vague else whole(own[label].rating.value)]
        for label in ("ada@2", "ada@1")
    ]
    tally = own["ada@2"].tally
    expected = usual_cobweb(store).expected("ada@2", "žofka@1")
    expected = "\N{EN DASH}" if expected is None else f"{expected:.1%}"
    assert opponents == [["žofka@1", f"{tally.score:.1%}", expected, "", "6"]]
    assert seats[0] == ["ada@2", *(f"{score:.1%}" for score in tally.seat_scores), "2 ms"]

    page.goto(f"{server.url}bot-kite.html")
    faults = rows_of(page.locator("table", has_text="timeout"))
    assert [row[:3] for row in faults] == [["kite@1", "timeout", str(own["kite@1"].tally.forfeits)]]


def test_a_new_version_shows_what_the_last_one_played(page, server):
    page.goto(f"{server.url}bots.html")
    ranks = page.locator(".bots li", has_text="kite@2").locator(".chips")
    expect(ranks.locator(".chip").first).to_have_text(re.compile("On The Cobweb as version 1"))
    expect(page.locator(".bots li", has_text="ada@2").locator(".chip").first).to_be_visible()
    assert "Version 2 has not yet played here" in server.read("bot-kite.html")


def test_a_rating_from_too_few_games_has_no_figures(page, server, contest, store):
    board = leaderboard(store, [find_tournament(store, contest.staged["fresh"])])
    assert all(row.rating.vague for row in board.standings)
    page.goto(f"{server.url}tournament-{contest.staged['fresh']}.html")
    expect(page.locator(".standings td.is-interval")).to_have_text(["Too few games"] * 2)
    expect(page.locator(".standings :is(td.is-rating:not(:empty), .interval, text)")).to_have_count(
        0
    )
    sure = usual_cobweb(store).standings
    assert Axis.around([*sure, *board.standings]) == Axis.around(sure)
    page.goto(f"{server.url}bot-ada.html")
    figures = page.locator("section", has_text="2 s a move").locator(".figures")
    expect(figures).to_contain_text("Too few games")


def test_a_stopped_tournament_says_how_to_finish_or_drop_it(page, site, contest):
    stopped = contest.staged["stopped"]
    for address in "index.html", addresses.tournament(stopped):
        page.goto(site + address)
        notice = page.locator(".stopped")
        expect(notice).to_contain_text(f"Tournament {stopped} stopped after 3 of 12 games.")
        commands = ["arena tournament --resume", f"arena void {stopped}"]
        expect(notice.locator("code")).to_have_text(commands)
    retries = "žofka@1 failed with several games under way, so a game went on in a new process 3"
    expect(page.locator("main")).to_contain_text(f"{retries} times.")


def test_fresh_deals_are_not_said_to_repeat(server, contest, first_game):
    for name, fresh in ("fresh", True), ("rematch", False):
        settings = server.read(addresses.tournament(contest.staged[name]))
        assert ("every game has its own luck" in settings) == fresh
        assert ("each at 2 seatings" in settings) != fresh
        assert ("same start" in server.read(addresses.replay(first_game(name).id))) != fresh


def test_a_phone_shows_intervals_as_numbers_and_names_whole(page, server, contest, store):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(server.url)
    ratings = [row.rating for row in usual_cobweb(store, latest_only=True).standings]
    expect(page.locator(".standings").first.locator("td.is-interval:visible")).to_have_text(
        ["Too few games" if r.vague else f"{whole(r.low)} to {whole(r.high)}" for r in ratings]
    )
    expect(page.locator(".standings .tag", has_text="house").first).to_be_visible()
    page.goto(server.url + addresses.tournament(contest.staged["hovnival for 5"]))
    names = page.get_by_role("region", name="Score by seat").locator("bdi")
    lines = names.evaluate_all("names => names.map(n => n.getClientRects().length)")
    assert sorted(lines)[:3] == [1] * 3  # the other two are wider than the phone
    cut_off = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert not page.locator("html, .scroll:not(:has(.crosstable))").evaluate_all(cut_off)


def test_the_filters_and_their_pages(page, site, server, store, report):
    def fitting(**wanted):
        ids = [game.id for game in newest_games(store, GameFilter(**wanted), None)]
        held = [each for each in ids if (report / addresses.replay(each)).exists()]
        return [f"Game {each}" for each in (held if site.startswith("file") else ids)]

    listed = page.locator(".games li:visible a")
    page.goto(f"{site}games.html")
    expect(page.get_by_label("outcome")).to_be_disabled()
    expect(listed).to_have_text(fitting()[:50])
    page.get_by_role("link", name="Older").click()
    expect(listed).to_have_text(fitting()[50:100])

    page.locator("[name=bot]").select_option(HOSTILE)
    page.get_by_label("outcome").select_option("win")
    page.get_by_role("button", name="Filter").click()
    expect(listed).to_have_text(won := fitting(bot=HOSTILE, outcome="win"))
    expect(page.locator("#found")).to_have_text(f"{len(won)} games")
    page.go_back()
    expect(page.locator("#found")).to_have_text(f"{len(fitting())} games")
    expect(page.locator("[name=bot]")).to_have_value("")
    expect(page.get_by_label("outcome")).to_be_disabled()

    for wanted in (
        {"bot": "ada@2", "opponent": "žofka", "game": "cobweb"},
        {"bot": "ada", "outcome": "draw"},
        {"bot": "kite", "fault": "any", "outcome": "loss"},
        {"fault": "error"},
        {"players": 3},
    ):
        address = f"games.html?{urlencode(wanted)}"
        assert fitting(**wanted)
        if site == server.url:
            assert [f"Game {n}" for n in games_listed(server.read(address))] == fitting(**wanted)
        else:
            page.goto(site + address)
            expect(listed).to_have_text(fitting(**wanted))
    page.goto(f"{site}games.html?bot=ada&fault=timeout")
    expect(page.locator("#none")).to_be_visible()


def test_names_stay_text_and_every_page_fits_a_phone(page, server, contest, first_game):
    page.set_viewport_size({"width": 360, "height": 740})
    pages = {
        "index.html": HOSTILE,
        "bots.html": HOSTILE_AUTHOR,
        addresses.bot(HOSTILE): HOSTILE_AUTHOR,
        addresses.tournament(contest.staged["league"]): HOSTILE,
        "games.html": HOSTILE,
        addresses.replay(first_game("cobweb for 4").id, 999): HOSTILE,
        "rules-hovnival.html": "Hovnivál",
    }
    for address, text in pages.items():
        page.goto(server.url + address)
        expect(page.locator("#table" if "game-" in address else "main")).to_contain_text(text)
        assert not page.locator("main :is(img, script:not(#game))").count(), address
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_a_page_follows_a_tournament_from_an_empty_folder(page, arena):
    with serving(arena) as server:
        page.goto(server.url)
        page.evaluate("window.neverReloaded = true")
        expect(page.locator(".empty pre")).to_have_text("arena tournament")
        for address in "tournaments.html", "bots.html", "games.html":
            assert "arena tournament" in server.read(address)
        assert not list(arena.folder.iterdir())

        # It never moves from seat 1, so the tournament stays running with a deal unfinished.
        arena.write_bot(
            "stalls", "time.sleep(3600 * turn.seat); return turn.legal[0]", top="import time"
        )
        field = "bluffer", "honest", "stalls.py", "--game", "cobweb"
        with arena.start(
            "tournament", *field, "--deals", 2, "--jobs", 1, "--move-time", "3600s"
        ) as run:
            try:
                expect(page.locator(".now .played")).to_have_text("4 of 12 games")
                expect(page.locator(".standings tbody tr")).to_have_count(2)
                assert games_listed(server.read("games.html")) == [4, 3, 2, 1]
                assert server.request("game-5.html")[0] == 404
            finally:
                run.send_signal(signal.SIGINT)
                run.communicate()
        expect(page.locator(".now")).to_have_count(0)
        assert page.evaluate("window.neverReloaded") and not page.problems
    expect(page.locator("#offline")).to_be_visible()
    page.goto("about:blank")
    page.problems[:] = [each for each in page.problems if "ERR_CONNECTION" not in each]
