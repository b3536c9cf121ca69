"""A plug-in that changes its rules, breaks or goes away, after games were played with it."""

from tests.support.command import SEED

PLUGIN = """
from arena.games.cobweb import Cobweb

class Game(Cobweb):
    name, title, version = "web2", "Another web", {version}
"""


def test_stored_results_outlive_their_rules(arena):
    def install(source):
        arena.write("site/another_web.py", source)

    arena.write("site/web2-1.dist-info/METADATA", "Name: another-web\nVersion: 1\n")
    entry = arena.write(
        "site/web2-1.dist-info/entry_points.txt", "[arena.games]\nweb2 = another_web:Game"
    )
    arena.environment |= {"PYTHONPATH": str(arena.folder / "site"), "PYTHONDONTWRITEBYTECODE": "1"}
    arena.write_bot("mine")
    play = "tournament", "mine.py", "random", "--game", "web2", "--deals", 2, "--seed", SEED
    for version in (1, 2):
        install(PLUGIN.format(version=version))
        arena(*play, "--jobs", 1)
    ratings = arena.json("ratings")
    assert [(row["rules_version"], row["games"], row["forfeits"]) for row in ratings] == [
        *[(2, 4, 0)] * 2,
        *[(1, 4, 0)] * 2,
    ]
    assert "version 1 of the rules of web2, but version 2 is installed" in arena.error("replay", 1)
    assert [bool(replay["moves"]) for replay in arena.export()] == [False] * 4 + [True] * 4

    install("raise RuntimeError('oops')")
    listed = arena("rules")
    assert "Warning: The game 'web2' of the package another-web does not load" in listed.stderr
    assert "hovnival" in listed.stdout

    entry.unlink()
    assert arena.json("ratings", "--game", "web2") == ratings
    assert "which is not installed" in arena("results").stdout
    assert "no longer installed" in arena.error("replay", 5)


FIXED = """
from arena.games.cobweb import Cobweb

class First(Cobweb):
    name, title, version = "web3", "A third web", 1

class Game(First):
    version, earlier = {version}, {earlier}

    def start(self, deal, players, options):
        return super().start(deal[::-1] if self.version > 1 else deal, players, options)
"""


def test_earlier_rules_keep_their_replays_but_play_no_new_game(arena):
    arena.install_games({"web3": "third_web:Game"})
    arena.write("site/third_web.py", FIXED.format(version=1, earlier="'in 1.1, its own word'"))
    arena.write_bot("mine")
    arena("tournament", "mine.py", "random", "--game", "web3", "--deals", 1, "--jobs", 1)
    arena.write("old.jsonl", arena("export", 1).stdout)
    story = arena("replay", 1).stdout.splitlines()[1:]

    arena.write("site/third_web.py", FIXED.format(version=2, earlier="(First,)"))
    for game in (1, "old.jsonl"):
        heading, *told = arena("replay", game).stdout.splitlines()
        assert heading.endswith("rules version 1") and told == story
    assert "version 2 is installed" in arena.error("tournament", "--extend", 1, "--deals", 2)
