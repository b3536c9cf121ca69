"""No request gives a 500 or a traceback, and no client can stop a server or keep it from ending."""

import random
import re
import socket
from collections import Counter
from contextlib import suppress
from urllib.parse import quote, urlsplit

from arena.web.game_list import PARAMETERS
from tests.web.in_process import ANN, configure, small_contest
from tests.web.visiting import serving

ODD = [
    *("", "0", "1", "2", "-1", "1.5", "1e9", "٣", "²", str(2**63), "9" * 30, "9" * 5000),
    *("amber", "AMBER", "amber@1", "amber@", "@", "amber@0", f"amber@{'9' * 5000}", "amber:k=1"),
    *("birch", "cobweb", "openspiel:", "any", "win", "error", "..", "/", "%", "\0", "\n", "<b>"),
    *("'", '"', "`", "ž", "\ud800", "a" * 900, "[]", "{}", "null", '{"a": ' * 2000),
]
FIELDS = [*PARAMETERS, "file", "version", "against", "deals", "again", "move", "seat"]
HEADERS = ["Authorization", "Cookie", "Content-Type", "Accept-Encoding", "Origin", "X-Arena"]
PREFIXES = ["", "Bearer ", "arena=", "multipart/form-data; boundary=", "text/plain; charset="]
FORM = (
    b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\npass\r\n--b--\r\n'
)


def odd(rng):
    return rng.choice(ODD).encode(errors="surrogatepass")


def garbled(rng, data):
    at = rng.randrange(len(data))
    return data[:at] + rng.choice([odd(rng), rng.randbytes(3)]) + data[at + rng.randrange(9) :]


def odd_request(rng, route):
    def fields():
        return "&".join(
            f"{name}={quote(odd(rng))}" for name in rng.sample(FIELDS, rng.randrange(3))
        )

    path = re.sub(r"\{.*?\}", lambda _: quote(odd(rng)), route.path)
    method = rng.choice([*sorted(route.methods) * 4, "POST", "PUT", "OPTIONS"])
    kind, body = rng.choice(
        [
            ("multipart/form-data; boundary=b", garbled(rng, FORM)),
            ("multipart/form-data; boundary=b", FORM.replace(b"a.py", odd(rng))),
            ("application/x-www-form-urlencoded", fields().encode()),
            ("application/json", odd(rng)),
        ]
    )
    headers = {"Content-Type": kind}
    if rng.random() < 0.2:
        headers[rng.choice(HEADERS)] = rng.choice(PREFIXES).encode() + odd(rng)
    return {"method": method, "url": f"{path}?{fields()}", "headers": headers, "content": body}


async def test_no_request_to_any_route_is_a_fault_of_the_server(tmp_path, caplog):
    rng, statuses = random.Random(1), set()
    with small_contest(tmp_path) as hosted:
        routes = hosted.routes()
        busy = [each for each in routes if "{" in each.path or "GET" not in each.methods]
        busy += [each for each in routes if each.path == "/games.html"] * 6
        for person in ANN, None:
            async with hosted.client(routes, person) as client:
                for route in routes + busy * 15:
                    answer = await client.request(**(request := odd_request(rng, route)))
                    assert answer.status_code < 500, request
                    statuses.add(answer.status_code)
    assert statuses >= {200, 400, 401, 404, 405}
    assert not [each for each in caplog.records if each.name.startswith("arena")]


async def test_an_odd_upload_is_refused_or_else_kept_and_shown(tmp_path, caplog):
    rng, statuses = random.Random(1), Counter()
    forms = [FORM.replace(b"a.py", each.encode(errors="surrogatepass")) for each in ODD]
    forms += [garbled(rng, FORM) for _ in range(40)]
    with small_contest(tmp_path) as hosted:
        configure(hosted, "uploads-a-day = 1000")
        async with hosted.client(hosted.routes(), ANN) as client:
            for form in forms:
                headers = {"Content-Type": "multipart/form-data; boundary=b"}
                answer = await client.post("/api/submissions", content=form, headers=headers)
                statuses[answer.status_code] += 1
                if answer.status_code == 202:
                    kept = await client.get(f"/api/{answer.headers['Location']}")
                    assert kept.json() == answer.json(), form
            assert (await client.get("/me.html")).status_code == 200
    assert statuses.keys() == {202, 400} and min(statuses.values()) >= 10
    assert len(list(tmp_path.glob("results/uploads/*/*"))) == 1 + statuses[202]
    assert not [each for each in caplog.records if each.name.startswith("arena")]


def connect(server):
    address = urlsplit(server.url)
    return socket.create_connection((address.hostname, address.port), timeout=30)


def test_no_client_stops_a_server_or_keeps_it_from_ending(arena):
    start, rng = b"GET /revision HTTP/1.1\r\nHost: localhost\r\n", random.Random(1)
    requests = [
        start + b"Upgrade: h2c\r\nHTTP2-Settings: x\r\n\r\n",
        start + b"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
        start + b"Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n0\r\n\r\n",
        start + b"Content-Length: 3\r\nExpect: 100-continue\r\n\r\nabc",
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0",
        b"OPTIONS * HTTP/1.0\r\n\r\n",
    ]
    log = arena.folder / "log"
    with log.open("w") as errors, serving(arena, stderr=errors) as server:
        for request in requests + [garbled(rng, each) for each in requests * 30]:
            with connect(server) as client, suppress(ConnectionError):
                client.sendall(request)
                client.shutdown(socket.SHUT_WR)
                client.recv(1)
        assert server.request("")[0] == 200

        with connect(server) as client:
            client.settimeout(0.5)
            with suppress(TimeoutError):  # until the server, unable to write, reads no more
                while True:
                    client.sendall(start.replace(b"revision", b"results.css") + b"\r\n")
            server.process.terminate()
            assert server.process.wait(30) == 0
    assert "Traceback" not in log.read_text()
