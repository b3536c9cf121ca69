"""`arena play`."""

import re

PLAY = "play", "--game", "cobweb", "--seed", 1, "--seat", 0


def test_a_person_plays_to_the_end_and_sees_only_their_own_cards(arena):
    screen = arena(*PLAY, "honest", "random", input="fold\nPlace 2  LEFT\n" + "1\n" * 60).stdout

    assert "That is no legal move" in screen
    assert "Human puts the spider beside slot 2, looking left." in screen
    assert set(re.findall(r"(?:honest|random) draws a (\w+)", screen)) == {"card"}
    assert "card" not in re.findall(r"Human draws a (\w+)", screen)
    assert len(re.findall(r"\w+ scores -?\d+ with", screen)) == 3
    assert not (arena.folder / "results").exists()


def test_a_person_may_leave_and_a_bot_must_play_the_game(arena):
    assert "You left the game." in arena(*PLAY, "random", input="quit\n").stdout
    assert "lowest does not play cobweb" in arena.error(*PLAY, "lowest")
