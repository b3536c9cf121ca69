"""`arena debug`."""

import json
import os
import shutil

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
    shutil.copytree(played.folder / "results", arena.folder / "results")
    gone, pipe = os.pipe()
    os.close(gone)
    with os.fdopen(pipe, "w") as stdout, arena.start("debug", 1, "--seat", 0, stdout=stdout) as run:
        assert "Error" not in run.stderr.read()
