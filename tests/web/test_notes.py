"""Who may read a bot's notes, and how a replay shows them."""

import re

import pytest
from playwright.sync_api import expect

from arena.engine.notes import LADDER_GAMES
from arena.store.database import open_store
from arena.store.games import GameFilter, find_replay, newest_games
from tests.support.command import Command
from tests.web.in_process import ANN, BOB, enter, small_contest
from tests.web.staging import stage_with_notes

BOTS = ANN.bot, BOB.bot
ALL_OPEN = {"open-amber", "open-birch"}


def marks_in(*texts):
    return {mark for text in texts for mark in re.findall(r"(?:secret|open)-(?:amber|birch)", text)}


def marks_under(folder):
    return marks_in(*(path.read_text("latin-1") for path in folder.rglob("*") if path.is_file()))


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    """Games 3 and 4 were played with public notes, and the later ones without."""
    folder = tmp_path_factory.mktemp("notes")
    with small_contest(folder) as hosted:
        stage_with_notes(hosted.host.store, BOTS, "open", public_notes=True)
        stage_with_notes(hosted.host.store, BOTS, "secret", count=4)
        hosted.arena = Command(folder)
        yield hosted


async def crawl(hosted, routes, person=None):
    """Reads every route that has no parameter, and every game, tournament and bot."""
    paths = {
        re.sub(r"\{.*?\}", str(each), route.path)
        for route in routes
        for each in (range(1, 7) if ":int}" in route.path else BOTS)
        if "GET" in route.methods
    }
    async with hosted.client(routes, person) as client:
        return marks_in(*[(await client.get(path)).text for path in sorted(paths)])


async def test_a_host_shows_each_their_own_notes_and_the_public_ones(hosted):
    routes = hosted.routes()
    assert await crawl(hosted, routes, ANN) == {*ALL_OPEN, "secret-amber"}
    assert await crawl(hosted, routes, BOB) == {*ALL_OPEN, "secret-birch"}
    assert await crawl(hosted, routes) == ALL_OPEN
    assert await crawl(hosted, hosted.routes("serve")) == ALL_OPEN
    async with hosted.client(routes, ANN) as client:
        assert marks_in((await client.get("game-5.html")).text) == {"secret-amber"}


def test_files_for_others_hold_no_private_note(hosted):
    arena = hosted.arena
    arena("report", "site")
    arena("feedback", "letters")

    assert marks_under(arena.folder / "site") == marks_in(arena("export").stdout) == ALL_OPEN
    assert marks_in(arena("export", "--for", "birch").stdout) == {*ALL_OPEN, "secret-birch"}
    for person in ANN, BOB:
        assert marks_under(arena.folder / "letters" / person.id) == {f"secret-{person.bot}"}


@pytest.fixture
def home(arena):
    """The store of a folder without a roster."""
    with open_store(arena.folder / "results", write=True) as store:
        for name in BOTS:
            enter(store, name, f"# {name}")
        yield store


def test_at_home_an_export_holds_all_notes_but_a_report_none(arena, home):
    stage_with_notes(home, BOTS, "secret")
    arena("report", "site")

    assert marks_in(arena("export").stdout) == {"secret-amber", "secret-birch"}
    assert marks_in(arena("export", "--for", "amber").stdout) == {"secret-amber"}
    assert not marks_under(arena.folder / "site")
    seen = arena("replay", 1, "--seat", 0).stdout
    assert marks_in(seen) == {f"secret-{find_replay(home, 1).bots[0].partition('@')[0]}"}


def test_a_ladder_keeps_the_notes_of_the_latest_games_and_all_counts(arena, home):
    ladder = stage_with_notes(home, BOTS, "secret", "ladder", count=LADDER_GAMES // 2 + 2)

    noted = [bool(game.notes) for game in newest_games(home, GameFilter(), None)]
    assert noted == [True] * LADDER_GAMES + [False] * 4
    counts = arena.json("results", ladder, "--show", "counts")
    assert [(row["total"], row["per_game"]) for row in counts] == [(2 * len(noted), 2)] * 2


def test_a_replay_shows_a_moves_note_and_its_plot_leads_to_a_move(page, arena, home):
    stage_with_notes(home, BOTS, "open", public_notes=True)
    arena("report", "site")
    notes = find_replay(home, 1).notes
    first, last = notes[0], [note for note in notes if note.seat == notes[0].seat][-1]

    page.goto(f"{(arena.folder / 'site/game-1.html').as_uri()}#move=0")
    expect(page.locator("#note-text")).to_have_text(first.text)
    expect(page.locator("#note-facts")).to_contain_text("value -3 · 250 ms")
    plot = page.locator(f".values.seat-{first.seat} svg")
    plot.click(position={"x": plot.bounding_box()["width"] - 4, "y": 20})
    expect(page.locator("#position")).to_have_text(f"Move {last.move}")
    expect(page.locator("#note-text")).to_have_text(last.text)

    ranges = "[[-40, 900, 31998, -31990], [31999], [20000, 31500]].map(ReplayNotes.range)"
    assert page.evaluate(ranges) == [[-40, 900], [31999, 31999], [20000, 31500]]

    page.locator(f"#viewpoints .seat-{1 - first.seat}").click()
    expect(plot).to_be_hidden()
    expect(page.locator("#note-text")).to_be_empty()
