"""The replay viewer, in Chromium."""

import pytest
from playwright.sync_api import expect

from arena.games.cobweb import events as cobweb
from arena.store.database import open_store
from arena.store.games import same_deal
from tests.support.ladder import enter
from tests.web.staging import stage
from tests.web.visiting import games_listed

# Steps through the whole game inside the page, which is far quicker than a call for each move.
READ_EACH_MOVE = """(read) => {
  const readings = [];
  for (let move = 0; move < Number(scrubber.max); move++) {
    document.getElementById("forward").click();
    readings.push(read());
  }
  return readings;
}"""


def watch(page, site, game, fragment=""):
    page.goto(f"{site}game-{game.id}.html{fragment}")
    expect(page.locator("#told")).not_to_be_empty()


def read_each_move(page, expression):
    """`expression` may call `texts(selector)`."""
    texts = "(css) => [...document.querySelectorAll(css)].map((e) => e.textContent.trim())"
    return page.evaluate(f"const texts = {texts}; ({READ_EACH_MOVE})(() => ({expression}))")


@pytest.mark.parametrize(
    ("title", "drawing"),
    [("On The Cobweb", ".web .bug svg"), ("Hovnivál", ".face-up .card svg")],
)
def test_from_the_leaderboard_to_the_end_of_a_replay(page, site, title, drawing):
    page.goto(f"{site}index.html")
    board = page.locator("section", has=page.get_by_role("heading", name=f"{title} 2 players"))
    board.filter(has_text="random").get_by_role("link", name="tournament").first.click()
    page.locator(".crosstable td a").first.click()
    page.locator(".games a:visible").first.click()
    expect(page.locator("#told")).to_have_text("The cards are dealt.")
    expect(page.locator(f"#table {drawing}").first).to_be_visible()
    told = read_each_move(page, "told.textContent")
    assert len(told) > 10 and all(sentence.endswith(".") for sentence in told)
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator("#position")).to_have_text("End")
    expect(page.locator("#told")).to_contain_text("wins." if title != "Hovnivál" else "share first")


def test_it_steps_scrubs_and_plays_by_mouse_and_keyboard(page, server, first_game):
    game = first_game("rematch")
    page.emulate_media(reduced_motion="no-preference")
    watch(page, server.url, game)
    position, last = page.locator("#position"), f"Move {len(game.moves) - 1}"
    keys = {"ArrowRight": "Move 0", "End": "End", "ArrowLeft": last, "Home": "Start"}
    for key, label in keys.items():
        page.keyboard.press(key)
        expect(position).to_have_text(label)
    for button, label in ("To the end", "End"), ("Step back", last), ("To the start", "Start"):
        page.get_by_role("button", name=button).click()
        expect(position).to_have_text(label)
    page.locator("#story li").nth(3).click()
    expect(position).to_have_text("Move 2")
    page.locator("#scrubber").click()
    assert abs(int(position.text_content().split()[1]) - len(game.moves) / 2) < 2

    page.keyboard.press("Space")
    page.get_by_role("button", name="Pause").click()
    page.get_by_label("Speed").select_option("16")
    page.locator("#scrubber").fill(str(len(game.moves) - 6))
    page.get_by_role("button", name="Play").click()
    expect(position).to_have_text("End")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator(".finish.first")).to_have_text(f"1st, score {max(game.scores):g}")


def test_a_seat_sees_only_what_it_knew_and_a_link_keeps_that(page, server, first_game):
    game = first_game("rematch")
    drawn = game.deal()[3]
    watch(page, server.url, game, "#move=0")
    expect(page.locator(".drawn .card")).to_have_text(drawn)
    expect(page.locator(".deck .card")).to_have_text(game.deal()[4])

    page.get_by_title("What seat 1 knew").click()
    expect(page.locator("#told")).to_contain_text("draws a card.")
    expect(page.locator(".drawn .back, .deck .back")).to_have_count(2)
    expect(page).to_have_url(f"{server.url}game-{game.id}.html#move=0&seat=1")
    page.reload()
    expect(page.locator("#told")).to_contain_text("draws a card.")

    for _ in range(2):
        page.keyboard.press("v")
    expect(page.locator(".drawn .card")).to_have_text(drawn)
    expect(page.locator(".deck .back")).to_be_visible()

    watch(page, server.url, game, "#move=99999&seat=constructor")
    expect(page.locator("#position")).to_have_text("End")


def test_it_leads_to_the_same_deal_at_the_other_seating(page, server, store, first_game):
    game = first_game("rematch")
    watch(page, server.url, game)
    web, names = (page.locator(each).all_text_contents() for each in (".web .card", ".name"))
    page.locator(".seatings a").click()
    expect(page.locator("h1")).to_have_text(f"Game {same_deal(store, game.id)[1]}")
    expect(page.locator(".web .card")).to_have_text(web)
    expect(page.locator(".name")).to_have_text(names[::-1])


@pytest.mark.parametrize("name", ["rematch", "cobweb for 3", "cobweb for 4"])
def test_cobweb_shows_the_spider_and_each_claim_objection_and_bluff(page, server, first_game, name):
    game = first_game(name)
    watch(page, server.url, game)
    readings = read_each_move(
        page,
        f"""{{
          says: [...Array({len(game.bots)}).keys()].map((s) => texts(`.seat-${{s}} .bubble`)[0]),
          spider: ["left", "right"].flatMap((way) => texts(`.slot:has(.spider.${{way}}) .caption`)
            .map((slot) => `${{slot}} ${{way}}`)),
          stamp: texts(".stamp"), headline: texts(".headline")[0], web: texts(".web .card"),
        }}""",
    )
    verdicts = set()
    for step, seen in zip(game.steps(), readings, strict=True):
        state, says = step.state, seen["says"][step.seat]
        assert seen["web"] == list(state.web)
        for event in step.events:
            match event:
                case cobweb.Placed(_, slot, facing):
                    assert seen["spider"] == [f"slot {slot} {facing}"]
                    assert not any(seen["says"])
                case cobweb.Claimed(_, bug):
                    assert says == f"A {bug}!"
                    bluff = bug not in (state.drawn, state.web[state.slot])
                    assert (seen["stamp"] == ["bluff"]) == bluff
                case cobweb.Answered(_, objects):
                    assert says == ("I object!" if objects else "I accept")
                case cobweb.Showed(_, _, bluff):
                    assert seen["headline"].startswith("Bluff called" if bluff else "No bluff")
                    verdicts.add(bluff)
    assert True in verdicts


@pytest.mark.parametrize("name", ["hoard", "hovnival for 3", "hovnival for 4", "hovnival for 5"])
def test_hovnival_shows_the_pile_the_stock_and_three_rows(page, server, first_game, name):
    game = first_game(name)
    page.set_viewport_size({"width": 360, "height": 740})
    watch(page, server.url, game)
    readings = read_each_move(
        page,
        f"""{{
          rows: [...Array({len(game.bots)}).keys()].map((seat) => ["hand", "face-up", "face-down"]
            .map((row) => texts(`.seat-${{seat}} .${{row}} .card:not(.gap)`))),
          pile: texts(".pile:not(.cleared) .index"), stock: texts(".stock .caption")[0],
          spills: [...document.querySelectorAll(".card")]
            .some((card) => card.getBoundingClientRect().right > innerWidth),
        }}""",
    )

    def ranks(cards):
        faces = [card.partition("\N{MULTIPLICATION SIGN}") for card in cards]
        number = {"J": 11, "Q": 12, "K": 13, "A": 14}
        return bytes(
            int(number.get(r, r)) for r, _, copies in faces for _ in range(int(copies or 1))
        )

    longest = 0
    for step, seen in zip(game.steps(), readings, strict=True):
        state = step.state
        rows = list(zip(state.hands, state.face_up, state.face_down, strict=True))
        assert [tuple(map(ranks, seat)) for seat in seen["rows"]] == rows
        assert ranks(seen["pile"]) == state.pile[-5:]
        assert seen["stock"] == f"stock: {len(state.stock)}"
        assert not seen["spills"]
        longest = max(longest, *map(len, state.hands))
    assert longest >= 30 or name != "hoard"


@pytest.mark.parametrize(
    ("name", "width", "height"),
    [("hovnival for 5", 390, 720), ("cobweb for 4", 1280, 800), ("hovnival for 4", 720, 390)],
)
def test_the_controls_cover_no_seat_that_matters(page, server, first_game, name, width, height):
    page.set_viewport_size({"width": width, "height": height})
    seats = ".place" if height > 700 else ".place.moved"
    covered = f"""[...document.querySelectorAll("{seats}")]
      .map((seat) => [seat, told.parentNode].map((each) => each.getBoundingClientRect()))
      .some(([seat, controls]) => seat.top < -1 || seat.bottom > controls.top + 1)"""
    watch(page, server.url, first_game(name))
    assert not page.evaluate(covered)
    assert not any(read_each_move(page, covered))


def test_a_phone_shows_every_caption_whole_and_the_controls_stay_put(page, server, first_game):
    page.set_viewport_size({"width": 360, "height": 740})
    watch(page, server.url, first_game("cobweb for 4"))
    reading = "[told.scrollHeight - told.clientHeight, told.clientHeight, scrubber.offsetTop]"
    hidden, heights, controls = map(set, zip(*read_each_move(page, reading), strict=True))
    assert hidden == {0} and len(heights) > 1 and len(controls) == 1
    ada = page.locator(".place .name", has_text="ada")
    assert ada.evaluate("name => name.scrollWidth == name.clientWidth")


def test_after_a_forfeit_no_other_seat_is_drawn_as_the_loser(page, arena):
    for name in (bots := ["ada", "bo", "cy"]):
        enter(arena, name)
    with open_store(arena.folder / "results", write=True) as store:
        stage(store, "hovnival", bots, players=3)
        with store.writing():
            store.sql("INSERT INTO forfeits VALUES (1, 0, 1, 1, 0, 'timeout', '')")
    arena("report", "public")
    page.goto(f"{(arena.folder / 'public/game-1.html').as_uri()}#move=9999")
    expect(page.locator(".bubble.loser")).to_have_count(1)
    expect(page.locator(".bubble.loser")).to_be_hidden()


def test_a_game_of_five_thousand_turns(page, server, first_game):
    watch(page, server.url, first_game("endless"), "#move=4990")
    expect(page.locator("#story [aria-current]")).to_have_attribute("data-move", "4990")
    assert page.locator("#story li").count() < 400
    page.keyboard.press("End")
    expect(page.locator("#told")).to_contain_text("share first place.")
    page.keyboard.press("Home")
    expect(page.locator("#story [aria-current]")).to_have_text("The cards are dealt.")


def test_a_fault_leads_to_the_move_that_failed(page, server, contest):
    page.goto(f"{server.url}tournament-{contest.staged['league']}.html")
    page.locator("tr", has_text="timeout").get_by_role("link", name="game").click()
    expect(page.locator("#told")).to_have_text("The cards are dealt.")
    expect(page.locator(".forfeit")).to_have_count(0)
    page.locator(".caveat a").click()
    expect(page.locator("#told")).to_contain_text("kite forfeits (timeout).")
    expect(page.locator(".place", has_text="kite").locator(".forfeit")).to_have_text("timeout")


def test_a_game_without_a_drawing_is_shown_as_text(page, server):
    page.goto(f"{server.url}game-{games_listed(server.read('games.html?game=plain'))[0]}.html")
    expect(page.locator("#table pre")).to_contain_text("Deck: 13 left")
    views = read_each_move(page, "texts('#table pre')[0]")
    assert "drew a" in views[0] and "Deck: 0 left" in views[-1]


def test_the_manuals_drawing_works_in_a_plug_in(page, server):
    page.goto(f"{server.url}game-{games_listed(server.read('games.html?game=sketched'))[0]}.html")
    expect(page.locator(".centre .card")).to_have_count(3)
    page.keyboard.press("End")
    expect(page.locator(".place .card").first).to_be_visible()
