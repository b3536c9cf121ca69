"""Links to lists of games, and what those lists hold."""

import re
from html import unescape
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.store.games import GameFilter, newest_games
from arena.web.game_list import list_games
from arena.web.public.report import write_report
from arena.web.site import Site

LINK = re.compile(r'<a([^>]*) href="(games\.html\?[^"]*)"([^>]*)>([^<]*)</a>')
PAGES_WITH_COUNTS = "index.html", "bot-*.html", "tournament-*.html"

# Runs the report's own script for each address, which is far quicker than opening each.
FILTER_EACH = """([script, addresses]) => addresses.map((address) => {
  const rows = [...document.querySelectorAll("[data-facts]")];
  const older = document.getElementById("older");
  const ids = [];
  for (let next = address; next; next = !older.hidden && older.href) {
    for (const each of [...rows, older]) each.hidden = true;
    history.replaceState(null, "", next.slice(next.indexOf("?")));
    script();
    ids.push(...rows.filter((row) => !row.hidden).map((row) => JSON.parse(row.dataset.facts).id));
  }
  return ids;
})"""


def counts_in(html):
    """Each link to a list, with the number of games that it promises, if any."""
    for before, address, after, text in LINK.findall(html):
        held = re.search(r"holds (\d+) of", before + after)
        met = re.search(r" in (\d+) games?\.", before + after)
        count = held or met or re.match(r"(\d+)", text)
        yield unescape(address), count and int(count[1])


def all_listed(site, address):
    """Gives, for each game on each page, the count that its page states."""
    while address:
        listing = list_games(site, dict(parse_qsl(urlsplit(address).query)))
        yield from (listing.count for _ in listing.games)
        address = listing.older


def pages_with_counts(folder):
    return [path for pattern in PAGES_WITH_COUNTS for path in folder.glob(pattern)]


def test_every_count_leads_to_just_that_many_games(contest, server, report):
    names = [path.name for path in pages_with_counts(report)]
    counts = {link for name in names for link in counts_in(server.read(name)) if link[1]}
    for word in "board=", "tournament=", "opponent=", "fault=any", "fault=timeout":
        assert any(word in address for address, _ in counts)
    with open_snapshot(context := context_of(Arena(contest.folder / "results"))) as results:
        site = Site(context, results)
        for address, count in counts:
            assert list(all_listed(site, address)) == [count] * count, address


def test_a_small_report_links_only_to_games_that_it_holds(page, contest, tmp_path):
    write_report(context_of(Arena(contest.folder / "results")), tmp_path, 14)
    texts = [path.read_text("utf-8") for path in pages_with_counts(tmp_path)]
    links = list({link for text in texts for link in counts_in(text)})
    assert len(links) > 30 and any("holds 0 of" in text for text in texts)
    page.goto((tmp_path / "games.html").as_uri())
    script = page.evaluate_handle(f"() => () => {{ {(tmp_path / 'games.js').read_text()} }}")
    lists = page.evaluate(FILTER_EACH, [script, [address for address, _ in links]])
    for (address, count), games in zip(links, lists, strict=True):
        assert games and len(games) == (count or len(games)), address


@pytest.mark.parametrize(("outcome", "sign"), [("win", -1), ("draw", 0), ("loss", 1)])
def test_with_an_opponent_an_outcome_compares_the_two_places(
    page, site, store, report, outcome, sign
):
    def gap(game):
        places = {
            bot.partition("@")[0]: place for bot, place in zip(game.bots, game.places, strict=True)
        }
        return max(-1, min(1, places["ada"] - places["žofka"]))

    pair = {"bot": "ada", "opponent": "žofka"}
    met = list(newest_games(store, GameFilter(**pair), None))
    if site.startswith("file"):
        met = [game for game in met if (report / f"game-{game.id}.html").exists()]
    page.goto(f"{site}games.html?{urlencode(pair | {'outcome': outcome})}")
    wanted = [f"Game {game.id}" for game in met if gap(game) == sign]
    assert wanted
    expect(page.locator(".games li:visible a")).to_have_text(wanted[:50])


def test_elsewhere_a_loss_is_still_any_place_below_first(contest):
    lost = Arena(contest.folder / "results").games(bot="ada@2", opponent="žofka", outcome="loss")
    places = [dict(zip(game.bots, game.places, strict=True)) for game in lost]
    assert any(1 < each["ada@2"] < each["žofka@1"] for each in places)
