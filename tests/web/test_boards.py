"""Boards, ties and games against a house bot, in Chromium."""

import pytest
from playwright.sync_api import expect

from arena.store.database import open_store
from arena.web import addresses
from tests.support.command import Command
from tests.web.in_process import enter
from tests.web.staging import at_random, play_round, stage, start_knockout
from tests.web.visiting import serving

CHESS, POKER, TIE = "game-1.html", "game-3.html", "tie-4-1-1.html"


def fools_mate(rng, bot, legal):
    spellings = list(map(str, legal))
    return next(spellings.index(m) for m in ("Qh4#", "e5", "f3", "g4") if m in spellings)


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    pytest.importorskip("pyspiel")
    arena, bots = Command(tmp_path_factory.mktemp("boards")), ["amber", "birch"]
    with open_store(arena.folder / "results", write=True) as store:
        for name in bots:
            enter(store, name, f"# {name}")
        stage(store, "openspiel:chess", bots, choose=fools_mate)
        stage(store, "openspiel:kuhn_poker", bots, choose=lambda rng, bot, legal: 1)
        stage(store, "openspiel:connect_four", bots, choose=at_random)
        knockout = start_knockout(store, bots, deals=1)
        play_round(store, knockout, lambda rng, bot, legal, table: "crash" if "amber" in bot else 0)
    arena("report", "public")
    with serving(arena) as server:
        yield {"served": server.url, "from disk": f"{(arena.folder / 'public').as_uri()}/"}


def top_of(page, cell):
    return page.locator(f'[data-cell="{cell}"]').bounding_box()["y"]


def test_a_board_marks_the_move_names_the_sides_and_turns_round(page, staged):
    page.goto(staged["from disk"] + CHESS)
    expect(page.locator(".board .piece")).to_have_count(32)
    expect(page.locator(".player .facts")).to_have_text(["Black", "White"])

    page.locator("#story").get_by_text("Qh4#").click()

    expect(page.locator('[data-on="4,7"] .queen.black')).to_be_visible()
    expect(page.locator(".changed")).to_have_count(2)
    assert top_of(page, "0,0") < top_of(page, "7,0")
    page.get_by_role("button", name="Turn the board round").click()
    assert top_of(page, "0,0") > top_of(page, "7,0")
    expect(page.locator(".player .facts")).to_have_text(["White", "Black"])


def test_a_board_fits_a_phone_and_fills_the_screen(page, staged):
    page.goto(staged["served"] + CHESS)
    small = page.locator(".board").bounding_box()["height"]
    page.get_by_role("button", name="Full screen").click()
    expect(page.locator(".masthead")).to_be_hidden()
    box = page.locator(".board").bounding_box()
    assert (
        small < box["height"]
        and box["y"] + box["height"] <= page.locator(".console").bounding_box()["y"]
    )
    page.keyboard.press("f")
    expect(page.locator(".masthead")).to_be_visible()
    page.wait_for_function("() => !document.fullscreenElement")

    page.set_viewport_size({"width": 360, "height": 700})

    assert page.locator(".board").bounding_box()["width"] > 320
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#full").bounding_box()["y"] == page.locator("#play").bounding_box()["y"]


def test_a_poker_seat_sees_the_bets_but_not_the_other_card(page, staged):
    page.goto(f"{staged['served']}{POKER}#move=0&seat=1")

    expect(page.locator("#told")).to_contain_text(" bets.")
    expect(page.locator(".middle")).to_have_text("Pot 3")
    expect(page.locator(".place.seat-0 .card.back, .place.seat-1 .card.plain")).to_have_count(2)


@pytest.mark.parametrize("site", ["served", "from disk"])
def test_a_tie_is_played_through_without_its_result(page, staged, site):
    page.goto(f"{staged[site]}tournaments.html")
    page.get_by_role("link", name="Watch without the results").click()
    page.get_by_role("link", name="Play through").click()
    game, score = page.frame_locator("iframe"), page.locator("#score")

    for before, after in ("0 : 0", "0 : 1"), ("0 : 1", "0 : 2"):
        expect(game.locator("#told")).to_be_visible()
        expect(score).to_have_text(before)
        shown = page.locator("body").inner_text() + game.locator("body").inner_text()
        assert not [word for word in ("wins", "forfeits", "1st") if word in shown]
        game.get_by_role("button", name="To the end").click()
        expect(score).to_have_text(after)
        page.get_by_role("button", name="Next game").click()

    expect(page.locator("#outcome h1")).to_have_text("birch@1 wins the final")


def sit_down(page, url, game, seat):
    page.goto(url + addresses.rules(game))
    page.get_by_role("link", name="Play a house bot").click()
    expect(page.locator("#prompt")).to_contain_text("Your move")
    page.get_by_label("You are").select_option(str(seat))
    with page.expect_response("**/api/play"):
        page.get_by_role("button", name="New game").click()
    expect(page.locator("#prompt")).to_contain_text("Your move")


@pytest.mark.parametrize(
    ("game", "seat", "clicks", "told"),
    [
        ("openspiel:chess", 1, ['[data-cell="7,6"]', '[data-cell="5,5"]'], "Human plays Nf3."),
        ("openspiel:connect_four", 0, ['[data-cell="0,2"]'], "Human plays x2."),
        ("openspiel:kuhn_poker", 0, ["#moves >> text=Bet"], "Human bets."),
        ("cobweb", 0, ['[data-spot="slot-2"]'], "slot 2"),
    ],
)
def test_a_visitor_moves_by_clicking(page, staged, game, seat, clicks, told):
    sit_down(page, staged["served"], game, seat)

    for selector in clicks:
        page.locator(selector).click()

    expect(page.locator("#story li").nth(1)).to_contain_text(told)


def test_a_visitor_picks_three_cards_to_lay_face_up(page, staged):
    sit_down(page, staged["served"], "hovnival", 0)
    chosen = page.locator("#story li").nth(1)

    for _ in range(3):  # fewer may already leave only one choice
        if not chosen.count():
            page.locator(".near .pickable").first.click(position={"x": 6, "y": 12})
            expect(page.locator("#prompt")).to_contain_text("Your move")

    expect(chosen).to_contain_text("Human")
    expect(page.locator(".near .face-up .card")).to_have_count(3)
