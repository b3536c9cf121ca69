"""A note's way from a bot to the record of its game, and what is kept of a flood."""

from math import inf, nan

import pytest

from arena.engine.notes import CUT_NOTICE, GAME_NOTE_BYTES, MOST_COUNTS, NOTE_BYTES, Notebook
from arena.v1 import bot_pb2
from tests.support.command import SEED, round_trip
from tests.support.referee import games_of

TALKER = """
move = turn.rng.choice(turn.legal)
turn.note("chose", value=len(turn.legal))
turn.note(move)
turn.count(nodes=2)
turn.count(nodes=1)
return move
"""


def test_notes_reach_the_export_and_the_commands(arena):
    arena.write_bot("talker", TALKER)
    arena.write_bot("flooder", "turn.note('é' * 10**7); turn.note('\\ud800'); raise KeyError")
    playing = "--game", "cobweb", "--deals", 30, "--seed", SEED, "--jobs", 1
    arena("tournament", "talker.py", "flooder.py", "random", *playing)

    games, turns = arena.export("--bot", "talker"), 0
    for game in games:
        seat = game["bots"].index("talker@1")
        own = [move for move in game["moves"] if move["seat"] == seat]
        assert all(move["note"] == f"chose\n{move['action']}" for move in own)
        assert all(move["value"] >= 1 for move in own)
        assert all(len(move) == 2 for move in game["moves"] if move["seat"] != seat)
        assert not own or game["counts"][seat] == {"nodes": 3 * len(own)}
        assert round_trip(game) == game
        turns += len(own)
    (row,) = arena.json("results", "--show", "counts")
    assert (row["bot"], row["count"], row["total"]) == ("talker", "nodes", 3 * turns)
    assert f"{3 * turns:,} (" in arena("results", "--show", "counts").stdout

    flooded = arena.export("--bot", "flooder")[0]
    assert flooded["unmade_move"]["note"] == "é" * 1000 + " [cut: a move keeps 2,000 bytes]"
    assert "# éé" in arena("replay", flooded["id"]).stdout
    assert arena("output", "flooder").stdout.count(CUT_NOTICE) == 1

    arena("disqualify", "flooder")
    assert arena.json("results", "--show", "counts")[0]["per_game"] == row["per_game"]
    game = arena.export("--bot", "talker", "--opponent", "random")[0]
    seat = game["bots"].index("talker@1")
    for command in "replay", "debug":
        assert "# chose\n" in arena(command, game["id"], "--seat", seat).stdout


@pytest.mark.parametrize("alone", [True, False])
def test_a_time_is_kept_only_for_a_turn_that_was_asked_alone(referee, alone):
    bot = referee.bot("mine", "turn.note(value=0)")
    result = referee.play(bot, referee.random_bot(), deals=20, one_at_a_time=alone)

    notes = [note for game in games_of(result).values() for note in game.notes]
    assert {note.value for note in notes} == {0}
    assert all(note.seconds for note in notes) == alone


def test_a_game_keeps_only_so_much_text_of_each_seat_but_all_values():
    book = Notebook(2)
    for move in range(100):
        book.add(0, move, bot_pb2.Note(text="x" * NOTE_BYTES, value=move), None)
    book.add(1, 100, bot_pb2.Note(text="mine"), None)

    texts = [note.text for note in book.notes if note.text]
    assert "".join(texts).count("x") == GAME_NOTE_BYTES
    assert texts[-2:] == ["[cut from here on: a game keeps 64,000 bytes]", "mine"]
    assert [note.value for note in book.notes] == [*range(100), None]


def test_numbers_and_names_that_cannot_be_kept_are_left_out():
    book = Notebook(2)
    odd = {"=cmd": 1, "a b": 1, "x" * 33: 1, "nan": nan, "huge": 1e308, "fine": 1}
    book.add(0, 0, bot_pb2.Note(value=inf, counts=odd), None)
    for move in range(50):
        book.add(1, move, bot_pb2.Note(counts={f"n{move}": 1}), None)

    assert not book.notes
    assert book.counts[0] == {"fine": 1} and len(book.counts[1]) == MOST_COUNTS
