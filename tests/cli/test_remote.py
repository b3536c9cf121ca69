"""A bot that somebody else runs."""

from tests.support.remote import running_by_hand


def test_a_remote_bot_needs_consent_plays_singly_and_forfeits_once_it_is_gone(arena):
    top = """
        playing = []
        Bot.__init__ = lambda self: playing.append(self)
        Bot.game_over = lambda self, ending: playing.remove(self)
    """
    script = arena.write_bot(
        "far", "assert len(playing) == 1\nreturn turn.legal[0]", ["cobweb"], top
    )
    play = "tournament", "away", "honest", "random", "--deals", 5

    with running_by_hand(script) as address:
        arena.write("away/bot.toml", f'address = "{address}"')
        assert "add --allow-remote" in arena("submit", "./away", code=1).stdout
        assert "--allow-remote" in arena.error("tournament", "./away", "random")
        arena("submit", "./away", "--allow-remote")
        assert "A remote bot can remember a deal" in arena(*play).stdout
    assert arena.json("results", "--show", "faults") == []

    arena(*play)
    faults = arena.json("results", "--show", "faults")
    assert [(row["bot"], row["kind"], row["games"]) for row in faults] == [
        ("away", "crash", 6),
        ("away", "walkover", 14),
    ]
    assert "cannot be reached" in arena("replay", faults[0]["example"]).stdout
