"""Bots whose `act` is async, and what an outage of their server costs."""

import asyncio
from dataclasses import replace
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, table_message
from arena.engine.registry import find_rules, installed_games
from arena.execution import ladder
from arena.referee import faults
from arena.referee.flight import Flight
from arena.runtime.entrant import Capabilities
from arena.runtime.grants import Grant
from arena.runtime.pool import Pool
from arena.sdk import Bot, play_game
from arena.sdk.player import Player
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.tournaments import Plan, create_tournament
from arena.submissions.build import take_in
from arena.v1 import bot_pb2
from tests.support.command import Command
from tests.support.ladder import enter
from tests.support.referee import forfeits_of, games_of, kinds_of, play_match

COBWEB = Conditions.of(find_rules("cobweb"))
WAITER = """
import asyncio
from arena.sdk import Bot, Unavailable
waiting = set()

class Waiter(Bot):
    async def act(self, turn):
        waiting.add(self)
        await asyncio.sleep(0)
        turn.note(value=len(waiting))
        await asyncio.sleep(0)
        waiting.remove(self)
        {more}
        return turn.rng.choice(turn.legal)
"""


def waiter(referee, more="", grant=None):
    bot = referee.enter(Command(referee.folder).write("mine.py", WAITER.format(more=more)))
    return replace(bot, program=replace(bot.program, grant=grant))


def test_it_has_sixteen_games_from_the_first_request_and_plays_as_a_plain_bot(referee):
    result = referee.play(waiter(referee), referee.random_bot(), deals=20)
    plain = referee.play(referee.random_bot("mine"), referee.random_bot(), deals=20)

    games = games_of(result)
    assert {games[deal, seating].notes[0].value for deal in (0, 15) for seating in (0, 1)} == {16}
    assert [g.moves for g in games.values()] == [g.moves for g in games_of(plain).values()]


def test_an_opponent_is_given_no_more_games_than_it_takes(referee):
    single = referee.bot("single", top="Bot.games_at_once = 2")
    result = referee.play(waiter(referee), single, deals=5)
    assert max(note.value for game in games_of(result).values() for note in game.notes) == 2


def test_a_late_or_failing_turn_loses_only_its_own_game():
    class Moody(Bot):
        moods = iter(["fine", "late", "broken", "fine"])

        async def act(self, turn):
            if (mood := next(self.moods)) == "late":
                await asyncio.Event().wait()
            return turn.legal[{"fine": 1}[mood]]

    turns = [bot_pb2.Turn.FromString(Game.under(COBWEB, bytes([n])).turn()) for n in range(4)]
    table = table_message(replace(COBWEB, move_time=0.3), 0)
    response = Player(Moody).answer(bot_pb2.PlayRequest(table=table, turns=turns))

    assert response.actions == [1, 0, 0, 1]
    assert [(each.turn, each.late) for each in response.problems] == [(1, True), (2, False)]
    assert "KeyError: 'broken'" in response.problems[1].text


def test_play_game_takes_it_even_within_a_running_loop():
    ended = []

    class Patient(Bot):
        async def act(self, turn):
            return await asyncio.to_thread(turn.rng.choice, turn.legal)

        async def game_over(self, ending):
            ended.append(ending.seat)

    async def notebook():
        return play_game("cobweb", [Patient, "random"], seed=1)

    expected = play_game("cobweb", ["random", "random"], seed=1)
    assert play_game("cobweb", [Patient, "random"], seed=1) == asyncio.run(notebook()) == expected
    assert ended == [0, 0]


def test_unavailable_is_no_forfeit_only_for_a_bot_with_the_network(referee, monkeypatch):
    monkeypatch.setattr(faults, "PAUSES", [0])
    once = "if not vars(self): self.tried = True; raise Unavailable('busy')"

    granted = referee.play(waiter(referee, once, Grant()), referee.random_bot(), deals=2)
    shut_in = referee.play(waiter(referee, once), referee.random_bot(), deals=2)

    counts = [game.counts[game.bots.index(0)] for game in games_of(granted).values()]
    assert counts == [{"unavailable": 1}] * 4 and not forfeits_of(granted)
    assert kinds_of(shut_in, 0) == ["error"] * 4


@pytest.mark.parametrize("players", [2, 3])
def test_a_saved_game_is_restored_with_its_forfeits(referee, players):
    match, rng = referee.match(*[referee.random_bot()] * players), Random(1)
    for seating in list(range(players)) * 10:
        flight = Flight(match, (0, seating))
        while flight.game.seat is not None and rng.random() > 0.05:
            flight.note(bot_pb2.Note(text="hm", counts={"n": 1}), 0.5)
            if rng.random() < 0.05:
                flight.forfeit("error", "oh")
            else:
                flight.game.play(rng.randrange(len(flight.game.legal)))
        twin = Flight(match, flight.place)
        twin.restore(flight.save())
        assert (twin.save(), twin.game.seat) == (flight.save(), flight.game.seat)


def described(conditions, deal, moves):
    """What seat 0 is told at each of its turns, as long as the moves stay legal."""
    told = []

    class Reader(Bot):
        def act(self, turn):
            told.append(turn.rules_text + turn.describe())
            assert all(f"\n{move}" in told[-1] for move in turn.legal)
            return turn.legal[0]

    game, player = Game.under(conditions, b"key", deal), Player(Reader)
    while game.seat is not None and len(game.moves) < moves:
        if game.seat == 0:
            turns = [bot_pb2.Turn.FromString(game.turn())]
            request = bot_pb2.PlayRequest(table=table_message(conditions, 0), turns=turns)
            assert not player.answer(request).problems
        game.play(0)
    return told


@pytest.mark.parametrize("game", ["cobweb", "hovnival"])
def test_a_description_changes_with_seen_cards_and_not_with_unseen_ones(game):
    conditions = Conditions.of(installed_games()[game])
    deal = Random(1).sample(conditions.rules().deck, len(conditions.rules().deck))
    other_bottom = [*deal[:-5], *reversed(deal[-5:])]
    told = described(conditions, deal, 5)

    assert other_bottom != deal and conditions.rules().title in told[0]
    assert described(conditions, other_bottom, 5) == told != described(conditions, deal[::-1], 5)


def test_a_ladder_rests_the_bot_and_then_goes_on_with_its_games(arena, monkeypatch):
    monkeypatch.setattr(faults, "PAUSES", [])
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(ladder, "time", clock)
    down = "if turn.move_time == 1000 and len(turn.history) > 5: raise Unavailable('down')"
    path = arena.write("mine.py", WAITER.format(more=down))
    with open_store(arena.folder / "results", write=True) as store:
        program = replace(take_in(path, store.files), grant=Grant())
        field = [add_version(store, "mine", program, Capabilities())[0], enter(arena, "plain")]
        plan = Plan(
            "ladder", replace(COBWEB, move_time=1000), 1, "", False, 2**30, fresh_deals=True
        )
        with store.writing():
            run = ladder.LadderRun(store, create_tournament(store, plan), anchor_may_move=False)
        run.set_field(field)
        offer = partial(run.next_block, 1, room_aside=True, local=True)
        (first,) = offer()
        with Pool(store.files, first.confinement) as pool:
            run.record(first, stopped := play_match(first, pool))
            assert stopped.outage.bot == "mine@1" and not offer()

            clock.monotonic = lambda: ladder.SECONDS_AFTER_AN_OUTAGE
            (again,) = offer()
            assert {g.place: g for g in again.begun} == {g.place: g for g in stopped.outage.games}
            mended = replace(again, conditions=replace(COBWEB, move_time=999))
            run.record(again, result := play_match(mended, pool, None))

        games = games_of(result)
        assert all(games[g.place].moves.startswith(g.record.moves) for g in again.begun)
        assert not forfeits_of(result) and not offer()[0].begun
