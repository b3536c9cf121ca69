"""`arena debug`."""

import json
import shutil
import subprocess

ACCEPTS = {"seat": 0, "action": "accept"}
TELLS_ALL = "print(turn.seat, turn.table_id, turn.rng.random(), turn.view, turn.events, turn.legal)"


def test_a_bot_is_shown_exactly_what_it_saw(arena):
    arena.write_bot("open", f"{TELLS_ALL}\nreturn turn.rng.choice(turn.legal)", ["cobweb"])
    arena("tournament", "open.py", "random", "--deals", 1, "--jobs", 1)

    shown = []
    for game, seat in (1, 0), (2, 1):
        lines = arena("debug", game, "--seat", seat).stdout.splitlines()
        assert lines[-1].startswith("It chooses as recorded in every turn")
        shown += [line for line in lines if "View(" in line]

    assert sorted(shown) == sorted(arena("output", "open").stdout.splitlines())


def test_an_exported_game_is_debugged_without_the_database(arena, played):
    replay = played.export("--game", "cobweb", "--bot", "honest", "--opponent", "random")[0]
    arena.write("game.jsonl", json.dumps(replay))
    objects = "if 'object' in map(str, turn.legal): return 'object'"
    stops = "if not turn.history: breakpoint()"
    act = f"{objects}\n{stops}\nreturn honest.act(turn)"
    top = "from arena.sdk import load_bot\nhonest = load_bot('honest')()"
    arena.write_bot("doubter", act, top=top)
    first = next(n for n, move in enumerate(replay["moves"]) if move == ACCEPTS)

    typed = "p 6 * 7\ncontinue\n"
    story = arena("debug", "game.jsonl", "--seat", 0, "doubter.py", input=typed).stdout

    assert "(Pdb) 42" in story
    assert f"Move {first}: it now chooses 'object'; in the game it was 'accept'." in story
    assert story.endswith(f"first at move {first}.\n")
    assert not (arena.folder / "results").exists()


def test_a_reader_that_leaves_is_not_taken_for_a_full_disk(arena, played):
    """The bot runs from a temporary folder of the results, whose trouble is also an OSError."""
    shutil.copytree(played.folder / "results", arena.folder / "results")
    arena.write_bot("waits", "input()\nreturn turn.legal[-1]")

    with arena.start("debug", 1, "--seat", 0, "waits.py", stdin=subprocess.PIPE) as run:
        assert run.stdout.readline().startswith("Game 1")
        assert list((arena.folder / "results/bots/tmp").iterdir())
        run.stdout.close()
        run.stdin.write("\n" * 99)
        run.stdin.close()
        assert (run.stderr.read(), run.wait()) == ("", 1)
