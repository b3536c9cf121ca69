"""The starter that asks a language model, against a stand-in server: grants, keys and outages."""

import runpy

import pytest

from arena.engine.params import HiddenText, Param, read_values, spell_values, split_values
from arena.execution.workers import WorkerProcess
from arena.referee import faults
from arena.referee.play import play_block
from arena.runtime.grants import Grant
from arena.runtime.pool import Pool
from arena.shipped import starter_file
from arena.submissions.file_store import FileStore
from tests.support.command import SEED
from tests.support.model_server import first_legal_move, model_server

KEY = "sk-made-up-0123456789abcdef"
PLAYING = "--game", "cobweb", "--move-time", "1000s", "--seed", SEED
GRANT = "--allow-network", "./llm", "--env", "OPENAI_API_KEY"


@pytest.fixture
def server(arena, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    arena("new", "llm", "--llm")
    with model_server() as server:
        server.bot = f"./llm:url={server.url},model=Qwen/qwen2.5:7b"
        yield server


@pytest.mark.usefixtures("needs_sandbox")
def test_only_the_granted_bot_has_the_network_and_its_key_is_kept_nowhere(arena, server):
    def careless(body):
        return f"{body['authorization']}?" if len(body["messages"]) == 2 else first_legal_move(body)

    server.answer = careless
    source = (arena.folder / "llm/bot.py").read_text()
    arena.write("llm/bot.py", f"{source}\nprint(os.environ.get('OPENAI_API_KEY'))")
    arena.write("other.py", f"{source}\nassert 'OPENAI_API_KEY' not in os.environ")
    other = f"other.py:url={server.url}"
    arena("tournament", server.bot, other, "random", *PLAYING, *GRANT, "--deals", 2)
    arena("report", "site")

    (fault,) = arena.json("results", "--show", "faults")
    assert fault["bot"].startswith("other:url=#") and (fault["kind"], fault["games"]) == (
        "error",
        8,
    )
    assert {(b["model"], b["authorization"]) for b in server.answered} == {
        ("Qwen/qwen2.5:7b", f"Bearer {KEY}")
    }
    counts = {row["count"]: row for row in arena.json("results", "--show", "counts")}
    asked, name = len(server.answered), counts["tokens"]["bot"]
    assert [counts[n]["total"] for n in ("tokens", "invalid")] == [7 * asked, asked / 2]
    assert name.startswith("llm:model=Qwen/qwen2.5:7b,url=#")
    assert f"Bearer {'*' * len(KEY)}?" in arena("export", "--bot", name).stdout
    assert "*" * len(KEY) in arena("output", name).stdout
    pages = "".join(path.read_text() for path in (arena.folder / "site").glob("*.html"))
    assert ">network<" in pages and server.url not in pages
    files = [path for path in arena.folder.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
    game = arena.export("--bot", name)[0]
    debugged = arena("debug", game["id"], "--seat", game["bots"].index(f"{name}@1")).stdout
    assert f"\n{'*' * len(KEY)}\n" in f"\n{debugged}" and KEY not in debugged


@pytest.mark.usefixtures("needs_sandbox")
def test_a_check_tells_that_a_server_needs_the_grant(arena, server):
    flags = "--game", "cobweb", "--players", 2, "--move-time", "1000s", "--sandbox", "off"
    assert "reached only with --allow-network" in arena("check", server.bot, *flags).stdout
    inside = arena("check", server.bot, *flags[:-2], code=1).stdout
    assert "reached only with --allow-network" in " ".join(inside.split())


def test_a_granted_bot_that_has_played_only_with_other_values_joins_no_later_field(arena, server):
    playing = "tournament", server.bot, "random", *PLAYING, "--deals", 1
    assert "retired" not in arena(*playing, "--sandbox", "off").stderr

    assert "llm@2 has the network and plays here only" in arena(*playing, *GRANT).stderr
    assert "llm@2" in {row["bot"] for row in arena.json("bots") if row["retired"]}


def test_after_an_outage_a_tournament_goes_on_without_asking_again(arena, server, monkeypatch):
    async def play_here(worker, block):
        with Pool(FileStore(arena.folder / "results/bots"), block[0].confinement) as pool:
            return play_block(block, pool)

    monkeypatch.setattr(WorkerProcess, "play", play_here)
    monkeypatch.setattr(faults, "PAUSES", [0, 0])
    playing = "tournament", server.bot, "honest", *PLAYING, *GRANT, "--deals", 3
    arena(*playing)
    needed = len(server.answered)

    def failing(body):
        return 503 if len(server.answered) > needed * 1.7 else first_legal_move(body)

    server.answer = failing
    stopped = arena(*playing, code=1).stderr
    assert "stays unavailable" in stopped and "answers 503" in stopped and "--resume" in stopped
    assert KEY not in stopped
    server.answer = first_legal_move
    arena("tournament", "--resume")

    def moves(tournament):
        games = arena.export("--tournament", tournament)
        return [[(m["action"], m.get("note")) for m in game["moves"]] for game in games]

    assert len(server.answered) == 2 * needed and moves(2) == moves(1)
    assert "unavailable" in arena("results", 2, "--show", "counts").stdout


def test_a_grant_stays_with_the_version_that_was_given_it(arena, server):
    source = (arena.folder / "llm/bot.py").read_text()
    arena.write("llm/bot.py", source.replace("http://127.0.0.1:8080/v1", server.url))
    quick = "--game", "cobweb", "--players", 2, "--move-time", "1000s"

    checked = arena("check", "./llm", *quick[:2], *quick[4:], *GRANT).stdout
    assert checked.count(" takes about ") == checked.count(" in cobweb for ") == 1
    arena("submit", "./llm", *quick, *GRANT)
    arena("submit", "./llm", *quick, "--force")

    granted = {row["bot"]: row["network"] for row in arena.json("bots") if not row["house"]}
    assert granted == {"llm@1": True, "llm@2": False}
    assert "stored without" in arena.error("check", "llm@2", "--allow-network", "llm@2")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--env", "PATH"], "--env is for a bot that has the network"),
        (["--allow-network", "mine.py", "--env", KEY], "--env names a variable that is not set"),
        (["--allow-network", "other.py"], "is none of the bots that are given"),
    ],
)
def test_a_mistaken_grant_is_refused(arena, flags, message):
    arena.write_bot("mine")
    error = arena.error("check", "mine.py", *flags, code=2)
    assert message in error and KEY not in error


def test_the_pieces_of_a_key_are_masked_too(monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    masked = Grant(("KEY",)).mask(f"{KEY[5:]} and {KEY[:9]}")
    assert masked == f"{'*' * (len(KEY) - 5)} and {'*' * 9}"


def test_a_parameter_may_be_text():
    declared = {
        "model": Param("small"),
        "url": Param("", hidden=True),
        "k": Param(1, low=0, high=5),
    }
    bot, settings = split_values(r"C:\bots\llm:url=http://a:b@c:1/v1?x=1, model=Q/q:7b,k=2")
    values = read_values(settings, declared, bot)

    assert bot == r"C:\bots\llm" and isinstance(values[2][1], HiddenText)
    assert dict(values) == {"k": 2, "model": "Q/q:7b", "url": "http://a:b@c:1/v1?x=1"}
    assert spell_values("llm", values)[:-6] == "llm:k=2,model=Q/q:7b,url=#"


@pytest.mark.parametrize(
    ("answer", "move"),
    [
        ("I could accept, but I will OBJECT.", "object"),
        ("**Move**: `play 9 9` rather than accept", "play 9 9"),
        ("Move: play 9.", "play 9"),
        ("Move: bxc4", "bxc4"),
        ("Move: Bxc4", "Bxc4"),
        ("Move: accept. A good move: it is safe", "accept"),
        ("Move: play 9.5", None),
        ("Move: non-accept", None),
        ("The objective is unacceptable; play 99", None),
    ],
)
def test_the_starter_finds_the_move_in_a_wordy_answer(answer, move):
    find_move = runpy.run_path(starter_file("llm/bot.py", None))["find_move"]
    assert find_move(answer, ("accept", "object", "play 9", "play 9 9", "Bxc4", "bxc4")) == move
