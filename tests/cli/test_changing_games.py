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
