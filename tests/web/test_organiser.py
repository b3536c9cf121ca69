"""The organiser's pages. test_access.py tests who may see them."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from arena import Arena
from arena.errors import UsageError
from arena.store.database import open_store
from arena.store.people import Person, save_people
from arena.web.plots import histogram
from tests.web.in_process import ANN, BOB, ORGANISER, enter, small_contest
from tests.web.visiting import links_in

MARKUP = "<script>alert(1)</script>"


@pytest.fixture
def hosted(tmp_path):
    with small_contest(tmp_path) as hosted:
        yield hosted


async def test_every_row_leads_to_a_page_and_to_files_and_all_stays_text(hosted):
    with open_store(hosted.host.context.folder, write=True) as store:
        save_people(store, [Person("../a?b#c", MARKUP, None, "cedar")])
        enter(store, "cedar", f"# {MARKUP}")
    waiting, seen = ["organiser.html"], {}

    async with hosted.client(hosted.routes(), ORGANISER) as client:
        while waiting:
            address = waiting.pop()
            seen[address] = answer = await client.get(address)
            assert answer.status_code == 200, address
            waiting += {k for k in links_in(answer.text) if k.startswith("organiser")} - {*seen}

    files = [answer for address, answer in seen.items() if address.endswith(".txt")]
    assert {each.text for each in files} == {"# hush-source", "# another", f"# {MARKUP}"}
    for each in files:
        assert each.headers["Content-Type"].startswith("text/plain")
        assert each.headers["X-Content-Type-Options"] == "nosniff"
    assert not [a for a, answer in seen.items() if MARKUP in answer.text and answer not in files]
    assert "amber@1 was staged" in seen[f"organiser-person-{ANN.id}.html"].text
    assert re.findall(r'<tr id="(\w+)"', seen["organiser.html"].text) == ["queued", "playing"]


async def test_a_renewed_or_removed_link_stops_working(hosted):
    contest, routes = Arena(hosted.host.context.folder), hosted.routes()
    assert contest.invite(organiser=True) == []
    with pytest.raises(UsageError, match="takes no id"):
        contest.invite(organiser=True, renew=ANN.id)

    async with hosted.client(routes, ORGANISER) as client, hosted.client(routes, BOB) as bob:
        await client.post("/organiser-session")
        del client.headers["Authorization"]
        assert (await client.get("/organiser-revision")).status_code == 200

        (row,) = contest.invite(organiser=True, renew=True)
        contest.roster(remove=BOB.id)

        assert (await client.get("/organiser-revision")).status_code == 401
        assert (await bob.get("/api/me")).status_code == 401
        client.headers["Authorization"] = f"Bearer {row.token}"
        assert BOB.name not in (page := (await client.get("/organiser.html")).text)
        assert ANN.name in page and row.link.endswith(f"/organiser.html#token={row.token}")


@pytest.mark.parametrize(("hours", "unit"), [(5, "hour"), (24 * 20, "day"), (24 * 400, "week")])
def test_the_plot_counts_each_hand_in_once(hours, unit):
    first = datetime(2030, 3, 1, 23, 59, tzinfo=UTC)
    times = [(first + timedelta(hours=hours * n / 10), n < 3) for n in range(11)]

    plot = histogram(times, UTC)

    assert plot.unit == unit and plot.bars[0].label.startswith("2030-03-01")
    assert (sum(b.count for b in plot.bars), sum(b.refused for b in plot.bars)) == (11, 3)
