"""`arena serve`, over HTTP."""

import base64
import gzip
import json
import re
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

import arena as package
from arena.engine.registry import installed_games
from tests.support.command import SEED
from tests.web.contest import SECRETS
from tests.web.visiting import games_listed, links_in, serving


def with_frames_unpacked(html):
    data = re.search(r'<script id="game"[^>]*>(.*?)</script>', html)
    packed = json.loads(data[1])["frames"].values() if data else ()
    return "".join([html, *(gzip.decompress(base64.b64decode(each)).decode() for each in packed)])


def test_no_page_or_file_gives_a_secret_away(contest, store, server, report):
    details = store.sql("SELECT game_id, detail FROM forfeits WHERE kind = 'error'").fetchall()
    assert SECRETS["detail"] in details[0]["detail"]
    assert SECRETS["output"] in store.sql("SELECT text FROM outputs").fetchone()[0]
    keys = store.sql("SELECT key FROM tables UNION SELECT deal_key FROM games WHERE id <= 16")
    spellings = [s for (k,) in keys for s in (k.hex(), base64.b64encode(k).decode(), repr(k)[2:-1])]
    paths = map(str, (contest.folder, sys.prefix, Path(package.__file__).parent))
    secret = re.compile("|".join(map(re.escape, [SEED, *SECRETS.values(), *paths])))

    files = {p.name: p.read_text("utf-8") for p in report.iterdir() if p.suffix != ".zip"}
    # The really played games stand for the rest, which are served just as they were written.
    served = [name for name in files if not re.match(r"\.|game-(\d{3}|[2-9]\d)", name)]
    served += ["revision", "games.html?fault=any", "games.html?bot=nobody", "game-99999.html"]
    texts = [*files.items(), *((name, server.request(name)[1]) for name in served)]
    assert {f"game-{game}.html" for game, _ in details} <= set(served)
    for name, text in texts:
        assert not [each for each in spellings if each in text], name
        assert not secret.search(with_frames_unpacked(text)), name


def test_the_rules_and_how_to_enter(server):
    assert {"rules-cobweb.html", "rules-plain.html"} <= links_in(server.read("rules.html"))
    assert "<h2>A hunt</h2>" in server.read("rules-cobweb.html")
    assert "wild_caterpillar" in server.read("rules-plain.html")
    assert "arena check bot.py" in server.read("enter.html")


def test_pages_lead_through_every_game_once(server, store):
    address, seen = "games.html", []
    while address:
        html = server.read(address)
        seen += games_listed(html)
        address = next((link for link in links_in(html) if "before=" in link), None)
    assert seen == [game for (game,) in store.sql("SELECT id FROM games ORDER BY id DESC")]


def test_the_fault_filter_finds_just_the_forfeits(server, store):
    query = "SELECT game_id FROM forfeits WHERE kind = 'timeout' ORDER BY game_id DESC"
    timeouts = [game for (game,) in store.sql(query)]
    assert games_listed(server.read("games.html?fault=timeout")) == timeouts
    assert (
        games_listed(server.read(f"games.html?fault=timeout&before={timeouts[1]}")) == timeouts[2:]
    )


@pytest.mark.parametrize(
    ("address", "status", "words"),
    [
        ("game-99999.html", 404, "There is no game 99999"),
        (f"game-{'9' * 30}.html", 404, "There is no game 9999"),
        (f"game-{'9' * 5000}.html", 404, "no such page"),
        ("games.html?tournament=0", 404, "There is no tournament 0"),
        ("tournament-99.html", 404, "There is no tournament 99"),
        ("bot-nobody.html", 404, "no such page"),
        ("rules-chess.html", 404, "no such page"),
        ("arena.db", 404, "no such page"),
        ("../results/arena.db", 404, 'href="../../page.css"'),
        ("games.html?before=soon", 400, "give before a whole number"),
        ("games.html?tournament=99", 404, "There is no tournament 99"),
        ("games.html?board=99", 400, "There is no leaderboard 99"),
        ("games.html?players=two", 400, "give players a whole number"),
        ("games.html?bot=adda", 400, "ada"),
        ("games.html?bot=%3Cb%3E%00", 400, "&lt;b&gt;"),
        ("games.html?outcome=win", 400, "choose a bot too"),
        ("games.html?bot=ada&outcome=won", 400, "There is no outcome"),
        ("games.html?fault=sulk", 400, "There is no fault"),
        ("games.html?oponent=ada", 400, "opponent"),
        ("games.html?utm_source=chat&bot=", 200, "<b>Game "),
    ],
)
def test_a_wrong_address_gets_a_page_that_explains(server, address, status, words):
    answer, html = server.request(address)
    assert answer == status and words in html and "Leaderboard" in html


def test_it_only_reads(server, store):
    before = store.sql("PRAGMA data_version").fetchone()[0]
    for method in "POST", "PUT", "DELETE":
        assert server.request("tournament-1.html", method)[0] == 405
    for address in "", "tournament-1.html", "bot-ada.html", "games.html", "game-1.html":
        server.read(address)
    assert store.sql("PRAGMA data_version").fetchone()[0] == before


def test_it_listens_on_this_machine_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]
    assert server.request("", Host="localhost:8000")[0] == 200
    assert server.request("", Host="elsewhere.example")[0] == 400


def test_a_busy_port_is_explained(arena, server):
    assert "is in use" in arena.error("serve", "--port", urlsplit(server.url).port)


def test_results_outlive_their_plug_in_and_a_broken_store_names_no_path(arena, contest):
    database = arena.write("results/arena.db", "")
    database.write_bytes((contest.folder / "results/arena.db").read_bytes())
    with serving(arena, "--host", "localhost") as server:
        assert server.url.startswith("http://localhost:")
        assert "which is not installed" in server.read("")
        game = games_listed(server.read("games.html?game=plain"))[0]
        assert "no longer installed" in server.read(f"game-{game}.html")
        database.write_text("no database" * 100)
        status, html = server.request("")
    assert status == 500 and str(arena.folder) not in html


def test_only_a_games_own_folder_names_it():
    files = [
        path for path in Path(package.__file__).with_name("web").rglob("*.*") if path.is_file()
    ]
    assert any(path.suffix == ".js" for path in files)
    for path in files:
        text = path.read_bytes().lower()
        assert not [game for game in installed_games() if game.encode() in text], path
