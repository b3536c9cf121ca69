"""Practice through its routes, with real bots in the sandbox."""

import shutil
import signal
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import trio
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.context import Context
from arena.engine.replay_file import from_json
from arena.entries.bots import enter_house_bots
from arena.entries.new import starter_text
from arena.hosting import practice_games
from arena.hosting.host import Host
from arena.hosting.practice import opponents
from arena.referee import practice as referee
from arena.runtime.entrant import Capabilities
from arena.settings.config import Config
from arena.store import practices
from arena.store.bots import add_version, latest_versions, set_disqualified, set_reference
from arena.store.people import new_token, save_people
from arena.submissions.build import take_in
from arena.web.cache import PageCache
from arena.web.routing import application
from arena.web.server import host_routes
from arena.web.signed_in.practice import _CODEMIRROR
from tests.web.in_process import ANN, BOB, enter

BOT = """\
from arena.sdk import Bot
print("loaded")
class Mine(Bot):
    turns = 0
    def act(self, turn):
        self.turns += 1
        move = turn.legal[0]
        {}
        return move
    def game_over(self, ending):
        print("over")
"""
TELLS = BOT.format('print(self.turns, move); turn.note(f"noted {move}", self.turns)')
HUSHED = BOT.format(
    'print("hush"); turn.note("hush"); turn.count(hush=1); assert self.turns < 3, "hush"'
)


@dataclass
class Contest:
    host: Host
    client: httpx.AsyncClient
    tokens: dict

    async def ask(self, path, person=ANN, method="GET", **more):
        headers = {"Authorization": f"Bearer {self.tokens[person.id]}"}
        return await self.client.request(method, f"/{path}", headers=headers, **more)

    async def send(self, text=TELLS, name="bot.py", person=ANN, **fields):
        fields = {"against": "random", "deals": 1} | fields
        data = {key: value for key, value in fields.items() if value is not None}
        return await self.ask(
            "api/practice", person, "POST", files={"file": (name, text)}, data=data
        )

    async def play(self, *arguments, **fields):
        sent = await self.send(*arguments, **fields)
        assert sent.status_code == 202, sent.text
        row = sent.json()
        while row["status"] in ("queued", "playing"):
            row = (await self.ask(f"api/{sent.headers['Location']}?wait")).json()
        return row


@asynccontextmanager
async def hosting(folder, toml="", playing=False):
    (folder / "arena.toml").write_text(f'game = "cobweb"\n{toml}')
    config = Config.read(folder / "arena.toml")
    chosen = config.settings({"game": None, "players": None, "opening_moves": None})
    context = Context(folder / "results", config, chosen)
    with context.store(write=True) as store:
        save_people(store, [ANN, BOB])
        with store.writing():
            tokens = {each.id: new_token(store, each.id) for each in (ANN, BOB)}
        enter_house_bots(store)
        enter(store, BOB.bot, HUSHED)
        host = Host(context, store)
        app = application(host_routes(host, PageCache(serve_stale=False)), ["*"], host.terms)
        transport = httpx.ASGITransport(app)
        async with (
            httpx.AsyncClient(transport=transport, base_url="http://arena") as client,
            trio.open_nursery() as nursery,
        ):
            if playing:
                nursery.start_soon(host.practice.run)
            yield Contest(host, client, tokens)
            nursery.cancel_scope.cancel()


def own_moves(game):
    return [move for move in game["moves"] if move["seat"] == game["seat"]]


def contents(store):
    tables = "versions", "tournaments", "games", "uploads", "ratings", "hand_ins", "notes"
    rows = [list(map(tuple, store.sql(f"SELECT * FROM {table}"))) for table in tables]
    return rows, sorted(path for path in store.files.root.rglob("*") if path.name != "tmp")


async def test_a_practice_shows_the_bots_own_side_and_leaves_nothing(tmp_path, needs_sandbox):
    async with hosting(tmp_path, playing=True) as contest:
        before = contents(contest.host.store)
        first = await contest.play(against=BOB.bot, deals=2)

        assert (first["status"], first["against"], first["score"]) == ("done", "birch@1", 1)
        assert [game["seat"] for game in first["games"]] == [0, 1, 0, 1]
        for game in first["games"]:
            printed = [f"{n} {move['action']}\n" for n, move in enumerate(own_moves(game), 1)]
            printed[0] = "loaded\n" * (game["id"] == 1) + printed[0]
            printed[-1] += "over\n"
            assert [move["output"] for move in own_moves(game)] == printed
            assert all(move["note"] == f"noted {move['action']}" for move in own_moves(game))
            assert [(each["kind"], each["detail"]) for each in game["forfeits"]] == [("error", "")]
            assert from_json(game).places[game["seat"]] == 1
        page = f"practice-{first['id']}-1.html"
        replay = await contest.ask(page)
        assert "noted" in replay.text and "hush" not in replay.text + str(first)
        for path in page, f"api/practice/{first['id']}":
            assert (await contest.ask(path, BOB)).status_code == 404
        assert (await contest.send(person=BOB, again=first["id"])).status_code == 404
        assert contents(contest.host.store) == before

        edit = BOT.format("move = turn.legal[-turn.seat]")
        second = await contest.play(edit, again=first["id"], against=None, deals=None)
        for old, new in zip(first["games"], second["games"], strict=True):
            assert (new["deal"], new["places_before"]) == (old["deal"], old["places"])
            same = new["changed_at"]
            assert (same is None) == (new["seat"] == 0)
            old_moves, moves = ([move["action"] for move in each["moves"]] for each in (old, new))
            assert old_moves[:same] == moves[:same]
            assert same is None or old_moves[same] != moves[same]

        broken = await contest.play("def act(:", against="honest")
        assert broken["status"] == "refused" and "bot.py, line 1" in broken["detail"]
        other_game = await contest.play(starter_text("hovnival"))
        assert "does not play cobweb" in other_game["detail"]
        mended = await contest.play(again=broken["id"])
        assert [game["places_before"] for game in mended["games"]] == [None, None]
        unread = await contest.play("", "bot.docx")
        assert unread["detail"].startswith("bot.docx is no Python")


async def test_a_lone_source_is_built_and_its_compiler_is_quoted(tmp_path, needs_sandbox):
    if not (shutil.which("g++") and shutil.which("node")):
        pytest.skip("g++ or node is not on PATH")
    async with hosting(tmp_path, "players = 3\nopening-moves = 4", playing=True) as contest:
        refused = await contest.play("\nint main() { oops; }", "mine.cpp")
        assert refused["status"] == "refused" and "bot.cpp:2:" in refused["detail"]

        text = starter_text("cobweb", "js").replace(
            "  choose() {", '  choose() { console.error(this.legal.map((m) => m.join(" ")).join());'
        )
        games = (await contest.play(text, "mine.js"))["games"]
        assert sorted(game["seat"] for game in games) == [0, 1, 2]
        for game in games:
            assert not any("output" in move for move in game["moves"][:4])
            asked = [move for move in game["moves"][4:] if move["seat"] == game["seat"]]
            assert asked and all(m["action"] in m["output"].strip().split(",") for m in asked)


async def test_time_is_limited_and_a_forfeited_turn_keeps_its_output(
    tmp_path, needs_sandbox, monkeypatch
):
    def until_the_second_game(*arguments, play=referee._games):
        yield next(games := play(*arguments))
        signal.setitimer(signal.ITIMER_REAL, 0.05)  # the limit, brought forward
        yield from games

    text = BOT.format(
        "print('at', self.turns); turn.seat and __import__('time').sleep(99); 1 / (2 - self.turns)"
    )
    async with hosting(tmp_path) as contest:
        await contest.send(text)
        (job,) = contest.host.practice._jobs.values()
        asked = contest.host.context, job.practice, job.path, job.opponent.entrant
        monkeypatch.setattr(referee, "_games", until_the_second_game)
        with job.files:
            result = practice_games.build_and_play(*asked, replace(job.conditions, move_time=99))

    (game,) = result["games"]
    assert "1 of the 2 games ended" in result["detail"] and result["score"] == 0
    assert game["unmade_move"]["output"] == "at 2\nover\n"
    assert 'bot.py", line 8' in game["forfeits"][0]["detail"]


@pytest.mark.usefixtures("unhurried_random")
async def test_an_endless_loop_ends_a_practice_after_two_games(tmp_path, needs_sandbox):
    async with hosting(tmp_path) as contest:
        await contest.send(BOT.format("while True: pass"), deals=20)
        (job,) = contest.host.practice._jobs.values()
        asked = contest.host.context, job.practice, job.path, job.opponent.entrant
        with job.files:
            result = practice_games.build_and_play(*asked, replace(job.conditions, move_time=0.2))

    assert len(result["games"]) == 2 and "out of time twice" in result["detail"]


@pytest.mark.parametrize(
    ("fields", "status", "words"),
    [
        ({"against": None}, 400, "Name the opponent"),
        ({"against": "honnest"}, 400, "did you mean 'honest'"),
        ({"against": "counter"}, 400, "not among the opponents"),
        ({"game": "hovnival"}, 400, "no such game"),
        ({"deals": 0}, 400, "from 1 to 20"),
        ({"deals": 21}, 400, "from 1 to 20"),
        ({"deals": "2.5"}, 400, "whole number"),
        ({"again": "9" * 3000}, 400, "whole number"),
        ({"again": 7}, 404, "no practice 7"),
        ({"oponent": "random"}, 400, "'oponent'"),
        ({"text": "#" * 1100}, 413, "larger than"),
    ],
)
async def test_a_wrong_request_is_refused_and_not_counted(tmp_path, fields, status, words):
    async with hosting(tmp_path, 'upload-size = "1kB"\npractice-a-day = 1') as contest:
        refusal = await contest.send(**fields)
        assert refusal.status_code == status and words in refusal.json()["error"]
        assert (await contest.send()).status_code == 202


async def test_bots_take_turns_and_a_restart_loses_what_waits(tmp_path):
    async with hosting(tmp_path, "practice-a-day = 2") as contest:
        rows = [(await contest.send(person=each)).json() for each in (ANN, BOB)]
        assert [(row["status"], row["ahead"]) for row in rows] == [("queued", 0), ("queued", 1)]
        second = await contest.send()
        assert (second.status_code, second.headers["Retry-After"]) == (429, "5")

    async with hosting(tmp_path, "practice-a-day = 2") as contest:
        lost = (await contest.ask(f"api/practice/{rows[0]['id']}")).json()
        assert lost["status"] == "refused" and "lost" in lost["detail"]
        assert (await contest.send()).status_code == 202
        used = await contest.send()
        assert used.status_code == 429 and "try again in 24 h 0 min" in used.json()["error"]
        assert int(used.headers["Retry-After"]) > 23 * 3600


@pytest.mark.parametrize("toml", ['deadline = "2020-01-01 00:00 UTC"', "practice-a-day = 0"])
async def test_a_contest_can_be_closed_to_practice(tmp_path, toml):
    async with hosting(tmp_path, toml) as contest:
        refusal = await contest.send()
        assert refusal.status_code == 403
        assert (await contest.ask("api/editor")).json()["obstacle"] == refusal.json()["error"]


async def test_the_opponents(tmp_path):
    async with hosting(tmp_path) as contest:
        store, terms, cobweb = (
            contest.host.store,
            contest.host.terms,
            contest.host.practice.games["cobweb"],
        )
        for name in "model", "cheat":
            enter(store, name, "")
        program = latest_versions(store)["model"].program
        remote = replace(program, manifest=replace(program.manifest, script=None, address="far:1"))
        add_version(store, "far", remote, Capabilities())
        set_reference(store, "model", True)
        set_disqualified(store, "cheat", "")

        def names(against):
            found = opponents(store, replace(terms, practice_against=against), cobweb)
            return {each.name for each in found}

        assert names("house") == {"random", "honest", "bluffer", "model"}
        assert names("all") == names("house") | {BOB.bot}


async def test_only_the_last_few_are_kept_but_all_of_a_day_count(tmp_path):
    async with hosting(tmp_path) as contest:
        store, now = contest.host.store, datetime.now(UTC)
        asked = {
            "name": "ann",
            "file": "a.py",
            "game": "g",
            "against": "b@1",
            "deals": 1,
            "again": None,
        }
        for hours in 30, 7, 6, 5, 4, 3, 2, 1:
            at = practices.stamp(now - timedelta(hours=hours))
            last = practices.add_practice(
                store, now - timedelta(1), arrived_at=at, seed="s", **asked
            )
            practices.save_result(store, last.id, {"status": "done"})
        assert [each.id for each in practices.practices_of(store, "ann")] == [8, 7, 6, 5, 4]
        assert [bool(practices.result_of(store, n)) for n in (3, 4)] == [False, True]
        assert len(practices.arrivals_since(store, "ann", now - timedelta(9))) == 7


async def test_the_editor_opens_with_the_latest_bot_of_one_file(tmp_path):
    async with hosting(tmp_path) as contest:

        async def after(files):
            folder = tmp_path / str(len(list(tmp_path.iterdir())))
            folder.mkdir()
            for name, text in files.items():
                (folder / name).write_bytes(text.encode())
            store = contest.host.store
            add_version(store, ANN.bot, take_in(folder, store.files), Capabilities())
            return tuple((await contest.ask("api/editor")).json()["latest"].values())

        assert await after({"mine.py": "\ufeff# é\r\n"}) == (1, "python", "# é\n")
        assert await after({"mine.cc": "// one"}) == (2, "cpp", "// one")
        own_manifest = {"bot.js": "", "bot.toml": 'command = "node bot.js"'}
        for files in own_manifest, {"bot.py": "", "data.txt": ""}:
            assert await after(files) == (2, "cpp", "// one")
        large = "# a table of weights\n" * 10_000
        assert await after({"bot.py": large}) == (5, "python", large)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 3 * referee.OUTPUT_A_MOVE), max_size=80))
def test_a_flood_of_output_is_cut_with_a_word(lengths):
    kept = list(referee._capped(["x" * length for length in lengths]))
    counts = [text.count("x") for text in kept]
    assert max(counts, default=0) <= referee.OUTPUT_A_MOVE
    wanted = sum(min(length, referee.OUTPUT_A_MOVE) for length in lengths)
    assert sum(counts) == min(wanted, referee.OUTPUT_A_GAME)
    assert counts == lengths or "is cut" in "".join(kept)


def test_the_interval_is_wilsons():
    assert practice_games.wilson_interval(0.6, 10) == pytest.approx((0.3127, 0.8318), abs=1e-4)
    assert practice_games.wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


async def test_codemirror_comes_from_the_folder_that_the_settings_name(tmp_path, caplog):
    async with hosting(tmp_path, 'codemirror = "cm"') as contest:
        assert "apt install libjs-codemirror" in caplog.text
        assert (await contest.ask("codemirror.js")).text == ""
    for name in _CODEMIRROR:
        (tmp_path / "cm" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "cm" / name).write_text(f"/* {name} */")
    async with hosting(tmp_path, 'codemirror = "cm"') as contest:
        assert "/* mode/python/python.js */" in (await contest.ask("codemirror.js")).text
