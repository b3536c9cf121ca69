"""A ladder's match has a time budget, and each bot is charged its own time."""

from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

import pytest

from arena.referee.flight import Flight
from arena.referee.relay import go_ahead
from arena.runtime.process import BotProcess
from tests.support.command import wait_until
from tests.support.referee import forfeits_of, games_of, play_match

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


@pytest.mark.parametrize("holdup", ["time.sleep(0.4)", "os._exit(0)"])
def test_a_match_that_is_handed_back_ends_as_it_would_have(referee, monkeypatch, holdup):
    monkeypatch.setattr("arena.referee.match._FAR_SLOWER", 0)
    act = f"turns.append(1)\nif len(turns) == 60: {holdup}"
    slow, other = referee.bot("slow", act, top="turns = []"), referee.random_bot()
    match = referee.match(slow, other, deals=40, fresh_deals=True, budget=3600, patience=0.3)

    first = play_match(match, referee.pool, seconds=None)

    assert first.held_up_by and not first.deals and 0 < len(first.rest.begun) < 80
    assert not referee.pool.holds(slow, 0) and not referee.pool.holds(other, 0)
    quick = referee.bot("slow")
    rest = replace(first.rest, entrants=(quick, other), patience=None)
    last = play_match(rest, referee.pool, seconds=0)
    whole = referee.play(quick, other, deals=40, fresh_deals=True)
    assert [game.moves for game in games_of(last).values()] == [
        game.moves for game in games_of(whole).values()
    ]


def test_a_bot_that_lags_only_a_little_at_each_turn_is_handed_back_too(referee, monkeypatch):
    monkeypatch.setattr("arena.referee.match._FAR_SLOWER", 0)
    monkeypatch.setattr("arena.referee.windows.Window.quick", True)
    bots = referee.bot("lags", "time.sleep(0.0005)"), referee.random_bot()
    match = referee.match(*bots, deals=40, fresh_deals=True, budget=3600, patience=0.3)

    result = play_match(match, referee.pool, seconds=None)

    assert result.held_up_by and result.rest.begun and not result.deals


def test_a_match_that_is_held_asks_nobody_until_it_may_go_on(referee):
    match = referee.match(referee.random_bot("a"), referee.random_bot("b"), fresh_deals=True)
    go_ahead.clear()
    with ThreadPoolExecutor() as threads:
        try:
            played = threads.submit(play_match, match, referee.pool)
            assert not wait([played], timeout=0.2).done and not referee.pool.starts
        finally:
            go_ahead.set()

    assert len(games_of(played.result())) == 2 and not forfeits_of(played.result())


def test_a_match_can_be_held_while_a_new_process_is_shown_a_game_so_far(referee, monkeypatch):
    match = referee.match(referee.random_bot("a"), referee.random_bot("b"), fresh_deals=True)
    flight = Flight(match, (0, 0))
    for _ in range(20):
        flight.game.play(0)
    ask, asked = BotProcess.ask, []

    def hold_at_first_turn(process, request, turns, *limits):
        asked.extend([process] * turns)
        if turns and len(asked) == 1:
            go_ahead.clear()
        return ask(process, request, turns, *limits)

    monkeypatch.setattr(BotProcess, "ask", hold_at_first_turn)
    with ThreadPoolExecutor() as threads:
        try:
            played = threads.submit(
                play_match, replace(match, begun=(flight.save(),)), referee.pool
            )
            wait_until(lambda: asked)
            assert not wait([played], timeout=0.2).done and len(asked) == 1
        finally:
            go_ahead.set()

    assert len(games_of(played.result())) == 2 and not forfeits_of(played.result())


def test_a_slow_start_hands_a_match_back_and_forfeits_nothing(referee, monkeypatch):
    monkeypatch.setattr("arena.referee.play._SECONDS_OF_A_USUAL_START", 0)
    bots = referee.bot("slow", top="time.sleep(0.3)"), referee.random_bot()

    first = referee.play(*bots, fresh_deals=True, budget=3600, patience=0.01)
    last = play_match(replace(first.rest, patience=None), referee.pool)

    assert first.held_up_by and not first.deals
    assert len(games_of(last)) == 2 and not forfeits_of(last)
