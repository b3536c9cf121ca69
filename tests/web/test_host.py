"""`arena host` behind nginx under a sub-path, as docs/hosting.md sets it up."""

import csv
import json
import re
import socket
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from arena import Arena
from arena.api import context_of
from arena.errors import ArenaError
from arena.hosting.host import open_host
from tests.docs.test_examples import follow
from tests.support.command import Command, wait_until
from tests.web.hosting import (
    DOCS_URL,
    Contestant,
    block,
    free_port,
    hosting,
    needs,
    nginx,
    token_in,
    unit_for,
)

MARKUP = "<img src=x onerror=alert(1)>"
FAILS_LATER = f"""
global moves
print("ann's output {MARKUP}")
if (moves := moves + 1) == 300:
    raise ValueError("ann's secret {MARKUP}")
return turn.rng.choice(turn.legal)
"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory, needs_sandbox):
    arena = Command(tmp_path_factory.mktemp("cup"))
    port, host_port = free_port(), free_port()
    url = f"https://127.0.0.1:{port}/cup/"
    arena.write("arena.toml", block("# arena.toml").replace(DOCS_URL, url).replace("10MB", "1MB"))
    arena.write("people.csv", block("# people.csv").partition("\n")[2])
    follow([("sh", block("arena roster"))], arena)
    links = [row["link"] for row in csv.DictReader((arena.folder / "links.csv").open())]
    with hosting(arena, host_port), nginx(arena.folder / "nginx", port, host_port) as certificate:
        ann, bob, cyril = (Contestant(url, token_in(link), certificate) for link in links)
        yield SimpleNamespace(**locals(), stranger=Contestant(url, "", certificate))
    written = [path for path in arena.folder.rglob("*") if path.is_file()]
    assert b" /cup/" in (arena.folder / "nginx/access.log").read_bytes()
    for token in map(token_in, links):
        assert [each.name for each in written if token.encode() in each.read_bytes()] == [
            "links.csv"
        ]


@pytest.fixture
def phone(tab):
    """A browser of its own, which takes the test's certificate."""
    size = {"width": 360, "height": 700}
    with tab.context.browser.new_context(ignore_https_errors=True, viewport=size) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "dialog", lambda box: box.accept() if box.type == "confirm" else problems.append(box)
        )
        yield page
        assert not problems


def upload(page, path):
    page.get_by_label("Your bot").set_input_files(path)
    page.get_by_role("button", name="Upload").click()
    return page.locator(".uploads li", has_text=path.name).first


def test_a_contestant_in_a_browser(cup, phone):
    arena = cup.arena
    phone.goto(cup.links[0])
    expect(phone.get_by_role("heading", name="amber-fox")).to_be_visible()
    assert phone.url == f"{cup.url}me.html"
    (cookie,) = phone.context.cookies()
    assert cookie["httpOnly"] and cookie["secure"] and cookie["path"] == "/cup"
    assert cup.ann.token not in cookie["value"]

    first = upload(phone, arena.write_bot("first", FAILS_LATER, top="moves = 0"))
    expect(first).to_contain_text("accepted")
    broken = upload(phone, arena.write_bot("broken", "return 1 / 0"))
    expect(broken).to_contain_text("amber-fox@1 still plays")
    expect(broken.locator("pre")).to_contain_text("ZeroDivisionError")
    expect(phone.get_by_role("img", name=re.compile(r"From \d+ to \d+ Elo"))).to_be_visible()
    expect(phone.get_by_text(f"ValueError: ann's secret {MARKUP}").first).to_be_visible()
    expect(phone.locator("section > pre.words")).to_contain_text(f"ann's output {MARKUP}")
    lost = phone.locator("td", has_text=re.compile(r"Game \d+")).first.inner_text().split()[1]
    (game,) = Arena(arena.folder / "results").export(int(lost))
    assert game.places[list(game.bots).index("amber-fox@1")] == 2
    assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    with phone.expect_download() as download:
        phone.locator("details").get_by_role("link", name="Download").first.click()
    download.value.save_as(game := arena.folder / download.value.suggested_filename)
    assert "amber-fox@1" in arena("debug", game, "first.py", "--sandbox", "off", code=None).stdout

    expect(upload(phone, arena.write_bot("second"))).to_contain_text("is version 2")
    phone.get_by_role("button", name="Go back to version 1").click()
    expect(phone.locator(".versions tbody th").first).to_contain_text("3 as 1")

    number = json.loads(game.read_text())["id"]
    public = ["", "bots.html", "bot-amber-fox.html", "tournament-1.html", f"game-{number}.html"]
    for address in [*public, "games.html?fault=any", "enter.html", "me.html", "api/ratings"]:
        response = cup.stranger.ask(address)
        assert response.status_code == 200
        assert not re.search("ann&#39;s|ann's|Ann Example|ann@|first.py", response.text), address
    assert cup.cyril.ask(f"api/games/{number}").status_code == 404
    assert cup.cyril.ask("api/submissions/1").status_code == 404

    phone.get_by_role("button", name="Sign out").click()
    expect(phone.get_by_text("Open the personal link")).to_be_visible()
    phone.goto(cup.links[0])
    expect(phone.get_by_role("heading", name="amber-fox")).to_be_visible()

    phone.goto(cup.url)
    games = phone.locator(".remark a.count").first
    expect(games).not_to_have_text(games.inner_text())

    phone.goto(f"{cup.url}me.html")
    lost, rated = phone.locator(".losses table"), phone.locator(".versions tbody tr").first
    expect(phone.get_by_role("heading", name="Games that version 3 lost")).to_be_visible()
    before = lost.inner_text()
    for _ in range(2):
        expect(rated).not_to_have_text(rated.text_content(), timeout=300_000)  # the ladder is nice
    assert lost.inner_text() == before
    phone.get_by_role("button", name="Show the newest").click()
    expect(lost).not_to_have_text(before, use_inner_text=True)

    Arena(arena.folder / "results").invite(renew="s1")
    expect(phone.locator("#signed-out")).to_be_visible()
    phone.goto(f"{cup.url}me.html")
    expect(phone.get_by_text("Open the personal link")).to_be_visible()
    phone.goto(cup.links[0])
    expect(phone.get_by_role("alert")).to_contain_text("wrong or was replaced")


def test_practice_from_a_terminal(cup):
    needs("curl")
    cyril = Command(cup.arena.folder / "cyril")
    cyril.write_bot("mine")
    exports = (
        f"export ARENA_TOKEN={cup.cyril.token} CURL_CA_BUNDLE={cup.certificate} no_proxy='*'\n"
    )
    printed = follow([("sh", exports + block("curl").replace(DOCS_URL, cup.url))], cyril)
    assert printed.count('"against":"random@1"') == 2

    wait_until(lambda: cup.cyril.ask("api/practice/1").json()["status"] in ("done", "refused"), 120)
    assert len(cup.cyril.ask("api/practice/1").json()["games"]) == 10


def test_uploads_from_a_terminal(cup):
    needs("curl")
    trust = dict.fromkeys(["SSL_CERT_FILE", "CURL_CA_BUNDLE"], str(cup.certificate))
    environment = trust | {"ARENA_TOKEN": cup.bob.token, "no_proxy": "127.0.0.1"}
    bob = Command(cup.arena.folder / "bob", environment)
    bob.write_bot("mine")
    bob.write_bot("broken/bot", top="import helper")
    bob.write("broken/helper.py", "raise KeyError('from the helper')")
    script = block("arena submit").replace(DOCS_URL, cup.url)
    exports = "".join(f"export {name}={value}\n" for name, value in environment.items())

    printed = follow([("sh", exports + script)], bob)
    (row,) = bob.json("submit", "broken", "--to", cup.url, code=1)

    bob.write("remote/bot.toml", 'address = "127.0.0.1:1"')
    with pytest.MonkeyPatch.context() as patch:
        for variable, value in trust.items():
            patch.setenv(variable, value)
        (remote,) = Arena(bob.folder / "results").submit(bob.folder / "remote", to=cup.links[1])

    name = cup.bob.ask("api/me").json()["name"]
    assert printed.startswith(f"new        {name}@1 (mine.py)") and '"queued"' in printed
    assert (row["path"], row["status"]) == ("broken", "refused")
    assert "from the helper" in row["detail"] and str(cup.arena.folder) not in json.dumps(row)
    assert "remote bot" in remote.remark and "allow" not in remote.remark
    statuses = [each["status"] for each in cup.bob.ask("api/submissions").json()]
    assert statuses == ["refused", "refused", "unchanged", "new"]
    assert not (bob.folder / "results").exists()


def test_refusals_name_their_cause_and_queue_nothing(cup):
    def post(who, **request):
        response = who.ask("api/submissions", "POST", **request)
        return response.status_code, response.json()["error"]

    cyril, form = cup.cyril, {"Content-Type": "multipart/form-data; boundary=b"}
    head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\n'
    for request in (
        {"files": {"file": ("a.py", bytes(2**20 + 1))}},
        {"files": {"file": ("a.py", bytes(2**23))}},
        {"content": iter([head, *[bytes(2**16)] * 128]), "headers": form},
    ):
        status, error = post(cyril, **request)
        assert status == 413 and "1 MB" in error
    wrong = replace(cyril, token=cyril.token[::-1])
    assert post(wrong, files={"file": ("a.py", bytes(2**23))})[0] == 401
    assert post(cup.stranger, params={"token": "x"})[0] == 401
    for request in (
        {},
        {"data": {"file": "bot.py"}},
        {"data": {"version": "7"}},
        {"files": {"file": ("..", b"")}},
        {"content": b"nonsense", "headers": form},
    ):
        assert post(cyril, **request)[0] == 400
    assert cyril.ask("api/submissions").json() == []


def test_a_refusal_does_not_wait_for_the_upload(cup):
    for token, status in (("wrong", b"401"), (cup.cyril.token, b"413")):
        with socket.create_connection(("127.0.0.1", cup.host_port), timeout=30) as connection:
            headers = f"Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Length: {2**40}"
            connection.sendall(f"POST /api/submissions HTTP/1.1\r\n{headers}\r\n\r\n".encode())
            assert connection.recv(100).split()[1] == status


def test_another_site_cannot_use_the_cookie(cup):
    cookie = {"Cookie": cup.cyril.ask("session", "POST").headers["Set-Cookie"].partition(";")[0]}

    def go_back(**headers):
        request = {"data": {"version": "7"}, "headers": cookie | headers}
        return cup.stranger.ask("api/submissions", "POST", **request).status_code

    assert go_back(**{"X-Arena": "1"}) == 400  # it got as far as looking for the version
    assert go_back(Origin="https://evil.example") == 403
    assert go_back(**{"X-Arena": "1", "Sec-Fetch-Site": "same-site"}) == 403
    preflight = cup.stranger.ask(
        "api/submissions", "OPTIONS", headers={"Origin": "https://a.example"}
    )
    assert not any(name.startswith("access-control") for name in preflight.headers)
    assert replace(cup.cyril, token=cookie["Cookie"][6:]).ask("api/me").status_code == 401


def test_disqualifying_works_while_it_runs(cup):
    contest, name = Arena(cup.arena.folder / "results"), cup.cyril.ask("api/me").json()["name"]
    contest.disqualify(name, reason="a private reason")
    response = cup.cyril.send(cup.arena.write_bot("cyril"))
    contest.disqualify(name, undo=True)

    assert response.status_code == 403 and "private" not in response.text
    assert cup.cyril.ask("api/me").json()["obstacle"] is None


def test_it_refuses_to_start_twice_or_without_a_sandbox(cup):
    contest = Arena(cup.arena.folder / "results")
    with pytest.raises(ArenaError, match="being hosted already"), open_host(context_of(contest)):
        pass
    with (
        pytest.raises(ArenaError, match="only in the sandbox"),
        open_host(context_of(contest, {"sandbox": "off"})),
    ):
        pass
    bare = replace(cup.arena, environment={"PATH": ""})
    assert "bubblewrap is not installed" in bare.error("host", "--port", 0)


def test_systemd_accepts_the_unit(arena):
    unit = arena.write("arena.service", unit_for(arena.folder))
    done = subprocess.run(
        [needs("systemd-analyze"), "verify", unit], capture_output=True, text=True
    )
    assert done.returncode == 0 and "arena.service" not in done.stderr
