"""What works in `python bot.py` works in a tournament, and in `play_game`."""

import subprocess
import sys

import pytest

from arena.sdk import load_bot, play_game
from tests.support.command import Command
from tests.support.referee import forfeits_of, kinds_of

EVERYDAY = """
import argparse, asyncio, getpass, multiprocessing, os, pickle, pwd, signal, socket, sqlite3
from pathlib import Path

import helper
from arena.sdk import Bot

BOOK = sqlite3.connect(":memory:")
ARGUMENTS = argparse.ArgumentParser().parse_args()


class Model:
    best = 0


def weigh(index):
    return index * helper.WEIGHT % 5


if __name__ == "__main__":
    Path("model.pickle").write_bytes(pickle.dumps(Model()))
if not os.environ.get("EVERYDAY"):  # not in its pools
    assert isinstance(pickle.loads(Path("model.pickle").read_bytes()), Model)
    os.environ["EVERYDAY"] = "loaded"


class Everyday(Bot):
    tried = False

    def act(self, turn):
        if not Everyday.tried:
            Everyday.tried = True
            assert getpass.getuser() and pwd.getpwuid(os.getuid()).pw_name
            assert socket.gethostbyname("localhost") == "127.0.0.1"
            signal.signal(signal.SIGALRM, signal.SIG_IGN)
            asyncio.run(asyncio.sleep(0))
            for method in multiprocessing.get_all_start_methods():
                with multiprocessing.get_context(method).Pool(1) as pool:
                    assert pool.map_async(weigh, [1, 2]).get(60) == [2, 4]
        return turn.legal[BOOK.execute("SELECT ?", [Model.best]).fetchone()[0]]
"""


@pytest.fixture
def everyday(arena):
    folder = arena.write("everyday/bot.py", EVERYDAY).parent
    arena.write("everyday/helper.py", "WEIGHT = 7")
    subprocess.run([sys.executable, "bot.py"], cwd=folder, check=True)
    return folder


def test_everyday_python_plays_a_tournament(everyday, make_referee, sandboxed):
    referee = make_referee(sandboxed=sandboxed)
    result = referee.play(referee.enter(everyday), referee.random_bot(), fresh_deals=True)
    assert not kinds_of(result), forfeits_of(result)


def test_everyday_python_plays_in_a_script(everyday, arena):
    script = """
        from arena.sdk import play_game

        if __name__ == "__main__":
            print(len(play_game("cobweb", ["everyday", "honest"]).places))
    """
    command = [sys.executable, arena.write("train.py", script)]
    assert subprocess.check_output(command, cwd=arena.folder, timeout=120) == b"2\n"


def test_two_versions_keep_their_own_helpers_and_data(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "only to have the path restored")
    files = Command(tmp_path)
    for version in 1, 2:
        top = "import weights\nfrom parts import deep\nDATA = open('data').read()"
        files.write_bot(f"v{version}/src/mine", top=top)
        files.write(f"v{version}/bot.toml", 'script = "src/mine.py"')
        for name in "src/weights.py", "src/parts/deep.py":
            files.write(f"v{version}/{name}", f"N = {version}")
        files.write(f"v{version}/data", str(version))

    loaded = [load_bot(tmp_path / f"v{version}").act.__globals__ for version in (1, 2, 1)]

    found = [(each["weights"].N, each["deep"].N, int(each["DATA"])) for each in loaded]
    assert found == [(1, 1, 1), (2, 2, 2), (1, 1, 1)]


def test_house_bots_play_by_name():
    names = ["honest", "random"]
    assert play_game("cobweb", names, seed=1) == play_game(
        "cobweb", [*map(load_bot, names)], seed=1
    )


def test_any_text_of_an_exception_costs_only_its_game(referee):
    act = "if turn.seat: raise ValueError('\\ud800' + 'x' * 5_000_000)"

    result = referee.play(referee.bot("odd", act), referee.random_bot(), fresh_deals=True)

    assert (kinds_of(result), result.starts) == (["error"], 2)
    assert r"ValueError: \ud800xxx" in next(iter(forfeits_of(result).values())).detail
