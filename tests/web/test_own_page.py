"""What a contestant's own page says. test_host.py has the same page on a real host."""

import pytest

from arena import Arena
from arena.store.people import cookie_for
from tests.web.in_process import ANN, configure, small_contest
from tests.web.staging import stage


@pytest.fixture
def hosted(tmp_path):
    with small_contest(tmp_path) as hosted:
        yield hosted


async def read(hosted, address="/me.html"):
    async with hosted.client(hosted.routes(), ANN) as client:
        return (await client.get(address)).text


async def test_each_distinct_error_has_its_count(hosted):
    store = hosted.host.store
    stage(store, "cobweb", ["amber", "birch"], count=3, choose=lambda *_: "error")
    frame = 'Traceback (most recent call last):\n  File "bot.py", line {}, in act\n    pass\n{}'
    errors = [(3, "KeyError: 'a'"), (3, "KeyError: 'b'"), (3, "KeyError: 'c'"), (9, "KeyError: 1")]
    errors += [(3, "ZeroDivisionError: division by zero")]
    own = "SELECT game_id FROM forfeits JOIN versions ON id = version_id WHERE name = 'amber'"
    with store.writing():
        for (game,), error in zip(store.sql(own).fetchall(), errors, strict=True):
            detail = frame.format(*error)
            store.sql("UPDATE forfeits SET detail = ? WHERE game_id = ?", detail, game)

    html = await read(hosted)

    assert html.count(" in 3 games</summary>") == 1 and html.count(" in 1 game</summary>") == 2
    assert "ZeroDivisionError" in html and "line 9" in html and html.count("KeyError") == 2


async def test_a_disqualified_contestant_is_told_only_what_is_true(hosted):
    Arena(hosted.host.context.folder).disqualify("amber", reason="a private reason")

    html = await read(hosted)

    assert "<h2>Disqualified</h2>" in html
    assert not [
        each for each in ("games yet", "left in 24 hours", "private reason") if each in html
    ]


async def test_after_the_deadline_it_speaks_of_the_past_in_one_named_zone(hosted):
    configure(hosted, 'deadline = "2020-01-31 23:59 Europe/Prague"')

    html = await read(hosted)

    assert "Uploads closed at 2020-01-31 23:59 Europe/Prague" in html
    assert "Times are in Europe/Prague" in html
    assert not [each for each in ("UTC", "CET", "CEST", "left in 24 hours") if each in html]
    assert "The deadline was" in await read(hosted, "/")


def test_the_pages_change_when_the_deadline_passes(hosted):
    revisions = set()
    for year in 2020, 2999:
        configure(hosted, f'deadline = "{year}-01-31 23:59 UTC"')
        revisions.add(hosted.host.fits.revision)
    assert len(revisions) == 2


async def test_a_refusal_has_its_code_as_code(hosted):
    with hosted.host.store.writing():
        remark = "Name it `<b>.py`."
        hosted.host.store.sql("UPDATE uploads SET status = 'refused', remark = ?", remark)

    assert "Name it <code>&lt;b&gt;.py</code>." in await read(hosted)


async def test_enter_names_the_languages_and_the_contests_game(hosted):
    configure(hosted, 'game = "Hovnival"')

    enter, rules = await read(hosted, "/enter.html"), await read(hosted, "/rules.html")

    assert "C++, Java or JavaScript" in enter and "the rules of Hovnivál" in enter
    assert rules.index("Hovnivál") < rules.index("this contest") < rules.index("On The Cobweb")


@pytest.mark.parametrize("cookies", ["arena={own}; arena={other}", "arena={other}; arena={own}"])
async def test_the_cookie_of_another_contest_on_the_host_is_passed_over(hosted, cookies):
    sent = cookies.format(own=cookie_for(hosted.tokens[ANN.id]), other=cookie_for("another"))
    async with hosted.client(hosted.routes()) as client:
        assert (await client.get("/api/me", headers={"Cookie": sent})).json()["id"] == ANN.id
