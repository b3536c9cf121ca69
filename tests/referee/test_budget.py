"""A ladder's match has a time budget, and each bot is charged its own time."""

from arena.referee.play import play_match
from tests.support.referee import forfeits_of, games_of

COUNTS_ITS_GAMES = """
    from arena.sdk import Bot
    held = []
    Bot.__init__ = lambda self: held.append(self)
    Bot.game_over = lambda self, ending: held.remove(self)
"""


def test_games_that_are_cut_short_are_forfeited_by_the_bot_that_took_the_time(referee, monkeypatch):
    monkeypatch.setattr(
        "arena.referee.session.Session._room", lambda self: 1 if self._faults.one_at_a_time else 8
    )
    exits = referee.bot(
        "exits", "if len(held) > 2: time.sleep(1); os._exit(0)", top=COUNTS_ITS_GAMES
    )
    bots = exits, referee.random_bot()
    referee.pool.get(bots[1], 0, 2)  # so that its start is no part of the match

    whole = referee.play(*bots, deals=4, fresh_deals=True)
    cut = referee.play(*bots, deals=4, fresh_deals=True, budget=1e-9)

    assert whole.retries and not forfeits_of(whole)
    assert len(games_of(cut)) == len(forfeits_of(cut, 0)) == 8 and not forfeits_of(cut, 1)
    assert cut.seconds["exits"] > cut.seconds["random"]


def test_restarts_do_not_prolong_a_match(referee):
    top = """
        from arena.sdk import Bot
        Bot.games_at_once, endings = 1, []
        Bot.game_over = lambda *_: os._exit(0) if endings else endings.append(1)
        time.sleep(0.5)
    """
    bots = referee.bot("restarts", top=top), referee.random_bot()
    match = referee.match(*bots, deals=10, fresh_deals=True, budget=30)

    assert len(play_match(match, referee.pool, seconds=0.4).deals) <= 2
