"""Resigning is a loss and no fault, and the results say so."""

import json

import pytest

from arena.sdk import Bot, play_game

LINES = "while read -r word rest; do case $word in hello) echo ready;; go) echo resign;; esac; done"


@pytest.fixture(params=["sdk", "lines"])
def quitter(arena, request):
    if request.param == "sdk":
        return arena.write_bot("quitter", "return turn.resign()")
    manifest = f'protocol = "lines"\ncommand = {json.dumps(["sh", "-c", LINES])}'
    return arena.write("quitter/bot.toml", manifest).parent


def test_a_resignation_is_a_loss_that_every_record_tells_of(arena, quitter):
    arena("tournament", quitter, "random", "--game=cobweb", "--deals=1")

    for game in arena.json("games"):
        places = dict(zip(game["bots"].split(), game["places"].split(), strict=True))
        assert places == {"quitter@1": "2", "random@1": "1"}
        assert (game["ended_by"], game["faults"]) == ("resignation", "")
    exported = arena.write("game.jsonl", arena("export", 1).stdout)
    assert "quitter@1 resigns." in arena("replay", exported).stdout
    seat = json.loads(exported.read_text())["bots"].index("quitter@1")
    assert "as recorded in every turn (1)" in arena("debug", 1, "--seat", seat).stdout


def test_nobody_resigns_at_a_table_of_three(arena, quitter):
    (row,) = json.loads(
        arena("check", quitter, "--game=hovnival", "--players=3", "--json", code=1).stdout
    )
    assert row["fault"] == "illegal" and "only a game for two" in row["detail"]


def test_a_resignation_ends_a_game_in_one_process():
    class Quitter(Bot):
        def act(self, turn):
            return turn.resign()

    played = play_game("cobweb", [Quitter, Quitter], seed=1)
    ((seat, action),) = played.moves
    assert (str(action), played.places[seat], played.scores) == ("resign", 2, None)
