"""`submit --to` against a stand-in for a host, which notes who called it."""

import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import quote

import pytest

from arena.entries.kit import rules_in
from arena.settings.config import Config

TOKEN = "0123456789abcdef"
UPLOAD = {"id": 1, "name": "ann", "arrived_at": "now", "status": "new", "version": 1}


@pytest.fixture
def contest(arena, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.calls.append((self.path, self.headers["Authorization"], body))
            self.send_response(200)
            self.end_headers()
            answer = UPLOAD | {"upload_size": 10**6, "rules": server.rules}
            self.wfile.write(json.dumps(answer).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    arena.write_bot("bot")
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(arena.folder / "settings"))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.rules = [], {}
        server.url = f"http://127.0.0.1:{server.server_port}/cup/"
        server.link = f"{server.url}me.html#token={TOKEN}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "mailed",
    [
        lambda link: f" <{link}>.\n",
        lambda link: f"\u201c{link}\u200b\u201d",
        lambda link: f"{link[:-5]}\r\n {link[-5:]}",
        lambda link: link.replace("#token=", "\\#token\\="),
        lambda link: link.replace("#token=", "%23token%3D"),
        lambda link: link.replace("#", "?utm_source=mail#"),
        lambda link: f"http://filter.invalid/?url={quote(link, safe='')}&data=05",
    ],
)
def test_a_link_is_taken_as_it_was_mailed(arena, contest, mailed):
    arena("submit", "bot.py", "--to", mailed(contest.link))

    assert contest.calls[0][:2] == ("/cup/api/me", f"Bearer {TOKEN}")


def test_the_link_is_remembered_for_this_folder_and_this_contest_alone(arena, contest):
    assert "remembers no link" in arena.error("submit", "bot.py", "--to", code=2)
    arena("submit", "bot.py", "--to", contest.link)

    arena("submit", ".", "--to")
    arena("submit", "bot.py", "--to", contest.url)

    assert {token for _, token, _ in contest.calls} == {f"Bearer {TOKEN}"}
    assert len(contest.calls) == 6 and not any(b"arena-link" in call[2] for call in contest.calls)
    (kept,) = (arena.folder / "settings/arena").iterdir()
    assert kept.stat().st_mode & 0o077 == 0
    assert "needs your token" in arena.error("submit", "bot.py", "--to", f"{contest.url}x", code=2)
    arena.folder = arena.write_bot("elsewhere/bot").parent
    assert "remembers no link" in arena.error("submit", "bot.py", "--to", code=2)


@pytest.mark.parametrize(
    ("own", "version", "differs"),
    [
        ('game = "Cobweb"\nmove-time = "0.25s"\ntitle = "Mine"', 0, None),
        ('game = "cobweb"', 0, "move-time"),
        ('game = "cobweb"\nmove-time = "250ms"', 1, "the version of cobweb"),
    ],
)
def test_a_kit_that_is_older_than_the_rules_says_so(arena, contest, own, version, differs):
    theirs = arena.write("theirs.toml", 'game = "cobweb"\nmove-time = "250ms"')
    contest.rules = rules_in(Config.read(theirs))
    contest.rules["the version of cobweb"] += version
    arena.write("arena.toml", own)

    told = arena("submit", "bot.py", "--to", contest.link).stderr

    assert f"in {differs}. Unpack {contest.url}kit.zip" in told if differs else "kit" not in told


def test_a_token_for_this_machine_goes_through_no_proxy(arena, contest, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        proxy.setblocking(False)

        arena("submit", "bot.py", "--to", contest.link)

        with pytest.raises(BlockingIOError):
            proxy.accept()


@pytest.mark.parametrize(
    ("variable", "value", "cure"),
    [
        ("ALL_PROXY", "socks5://127.0.0.1:{port}", "socksio"),
        ("HTTPS_PROXY", "socks4://127.0.0.1:{port}", "HTTPS_PROXY"),
        ("NO_PROXY", "[::1],fe80::/10", "NO_PROXY"),
        ("SSL_CERT_FILE", "absent.pem", "SSL_CERT_FILE"),
    ],
)
def test_odd_network_settings_get_a_message(arena, contest, monkeypatch, variable, value, cure):
    monkeypatch.setattr("arena.hosting.sending._LOCAL", ())
    monkeypatch.setenv(variable, value.format(port=contest.server_port))

    assert cure in arena.error("submit", "bot.py", "--to", contest.link)
    assert not contest.calls


@pytest.mark.parametrize("port", ["80a", "99999", "0"])
def test_a_port_that_is_none_is_refused(arena, port):
    link = f"https://contest.invalid:{port}/me.html#token={TOKEN}"

    assert "not a web address" in arena.error("submit", "bot.py", "--to", link, code=2)


def test_a_local_submit_in_a_kit_says_that_nothing_was_handed_in(arena):
    arena.write("arena.toml", 'url = "https://example.org/cup/"')

    told = arena("submit", arena.write("bot.py", ""), code=1).stderr

    assert "not handed in" in told and "bot.py --to LINK`" in told
