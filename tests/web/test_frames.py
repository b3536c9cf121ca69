"""The story that a replay tells."""

import base64
import gzip
import json
import re

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.engine.registry import find_rules
from arena.engine.replay import Replay
from arena.web.frames import viewer_data


@pytest.mark.parametrize("max_turns", [40, 5000])
def test_a_game_that_went_on_after_a_forfeit_tells_only_its_true_places(max_turns):
    rules, key = find_rules("hovnival"), bytes(16)
    conditions = Conditions.of(rules, 3, {"max_turns": max_turns})
    game, bots = Game(rules, 3, conditions.options, key), ("ada@1", "bo@1", "cy@1")
    out = bots[game.seat].removesuffix("@1")
    game.forfeit("timeout", "")
    while game.seat is not None:
        game.play(0)
    played = Replay(1, 1, conditions, bots, game.outcome().places, game.moves, game.forfeits, key)

    packed = viewer_data(played, drawn=False)["frames"]["all"]
    told = [frame["told"] for frame in json.loads(gzip.decompress(base64.b64decode(packed)))]

    assert told[1].startswith(f"{out} forfeits (timeout). It will be placed last.")
    assert told[-1].startswith(f"The forfeit puts {out} last, so the places are: 1. ")
    assert f"3. {out}." in told[-1]
    assert "is left holding cards" in told[-2]
    assert not re.search(r"(first|second|third) place|Hovnivál", " ".join(told[:-1]))
