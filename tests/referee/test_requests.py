"""What a request holds: many turns or one game, the values of parameters, and a time bank."""

from dataclasses import replace

import pytest

from arena.referee.flight import Flight
from arena.referee.windows import Windows
from tests.support.command import Command
from tests.support.referee import forfeits_of, games_of, kinds_of, play_match


def enter(referee, source):
    source = f"    import os, time\n    from arena.sdk import Bot, Param\n{source}"
    return referee.enter(Command(referee.folder).write("mine.py", source))


def moves_of(result):
    return {place: game.moves for place, game in games_of(result).items()}


BATCHED = """
    class Mine(Bot):
        @classmethod
        def act_many(cls, bots, turns):
            print(len(turns))
            assert len(set(map(id, bots))) == len(turns)
            {}
            return [turn.rng.choice(turn.legal) for turn in turns]
"""


def test_act_many_gets_many_turns_and_plays_as_act_would(referee):
    other = referee.random_bot("other")
    result = referee.play(enter(referee, BATCHED.format("")), other, deals=30)
    assert max(map(int, result.output["mine"].split()[1:])) >= 10
    assert moves_of(result) == moves_of(referee.play(referee.random_bot("mine"), other, deals=30))


def test_an_error_in_act_many_costs_only_the_game_at_fault(referee):
    fault = "assert not (turn.view.deck_size == 3 and turn.view.drawn == 'fly')"
    other = referee.random_bot("other")
    together = referee.play(
        enter(referee, BATCHED.format(f"for turn in turns: {fault}")), other, deals=40
    )
    singly = referee.play(referee.bot("singly", fault), other, deals=40)
    assert 0 < len(forfeits_of(together)) < 80
    assert forfeits_of(together).keys() == forfeits_of(singly).keys()


@pytest.mark.parametrize("most", [1, 3])
def test_a_process_holds_no_more_games_than_it_asks_for(referee, most):
    learner = f"""
    class Mine(Bot):
        games_at_once = {most}
        held = set()

        def act(self, turn):
            self.held.add(self)
            print(len(self.held))
            return turn.legal[0]

        def game_over(self, ending):
            self.held.remove(self)
    """
    result = referee.play(enter(referee, learner), referee.random_bot(), deals=12)
    assert max(map(int, result.output["mine"].split())) == most


def test_other_values_need_no_new_process_but_never_share_a_game(referee):
    source = """
    class Mine(Bot):
        mark = Param(0, low=0, high=9)

        def act(self, turn):
            print(self.mark, SELF)
            return turn.legal[0]

    SELF = os.urandom(8).hex()
    """
    bot, seen = enter(referee, source), {}
    for marks in (1, 2), (3, 4):
        result = referee.play(*(replace(bot, label=f"m{n}", values=(("mark", n),)) for n in marks))
        for n in marks:
            lines = [line.split() for line in result.output[f"m{n}"].splitlines()]
            assert {mark for mark, _ in lines} == {str(n)}
            seen[n] = {process for _, process in lines}
    assert result.starts == 0
    assert len(seen[1] | seen[2]) == len(seen[3] | seen[4]) == 4


def with_bank(referee, bot, seconds):
    match = referee.match(bot, referee.random_bot(), move_time=0.1, fresh_deals=True)
    match = replace(match, conditions=replace(match.conditions, time_bank=seconds))
    return play_match(match, referee.pool, None)


THINKER = """
    import arena.sdk.bot
    arena.sdk.bot.perf_counter = lambda: 0.0  # so that `time_left` tells the bank, on any machine

    class Mine(Bot):
        moves = 0

        def act(self, turn):
            self.moves += 1
            print(self.moves, turn.time_left(), turn.move_time)
            until = time.process_time() + 0.3 * (self.moves <= {})
            while time.process_time() < until:
                pass
            return turn.legal[0]
"""


def test_time_over_the_limit_is_drawn_from_the_bank_of_that_game(referee):
    result = with_bank(referee, enter(referee, THINKER.format(1)), 60)
    assert not forfeits_of(result)
    lines = [list(map(float, line.split())) for line in result.output["mine"].splitlines()]
    left = {move: [seconds for n, seconds, _ in lines if n == move] for move in (1, 2)}
    assert len(left[1]) == 2
    assert all(59.95 < seconds <= 60.1 for seconds in left[1])
    assert all(50 < seconds <= 59.91 for seconds in left[2])
    assert {move_time for *_, move_time in lines} == {0.1}
    assert [move for move, *_ in lines[:3]] == [1, 2, 3]  # one game at a time


def test_a_past_turn_may_draw_on_the_bank_again_when_a_game_is_taken_up(referee):
    match = referee.match(enter(referee, THINKER.format(1)), referee.random_bot(), move_time=0.1)
    match = replace(match, conditions=replace(match.conditions, time_bank=60))
    flight = Flight(match, (0, 0))
    for _ in range(8):
        flight.game.play(0)

    assert not forfeits_of(play_match(replace(match, begun=(flight.save(),)), referee.pool, None))


@pytest.mark.usefixtures("unhurried_random")
def test_an_empty_bank_is_a_timeout(referee):
    result = with_bank(referee, enter(referee, THINKER.format(99)), 0.3)
    assert kinds_of(result) == ["timeout"] * 2
    assert all("left in its time bank" in each.detail for each in forfeits_of(result).values())
    assert all(game.turns[game.bots.index(0)] <= 1 for game in games_of(result).values())


def test_a_later_table_begins_with_the_window_that_an_earlier_one_opened(referee):
    mine, windows = enter(referee, BATCHED.format("")), Windows()
    match = referee.match(mine, referee.random_bot(), deals=20, fresh_deals=True)
    first, second = (
        play_match(replace(match, table_key=key), referee.pool, None, windows)
        for key in (b"1", b"2")
    )
    assert int(first.output["mine"].split()[0]) == 1 < int(second.output["mine"].split()[0])


def test_a_window_that_opened_for_some_values_is_not_used_for_others(referee):
    mine, windows = enter(referee, BATCHED.format("")), Windows()
    for depth in 1, 9:
        variant = replace(mine, label=f"mine:depth={depth}", values=(("depth", depth),))
        match = referee.match(variant, referee.random_bot(), deals=20, fresh_deals=True)
        sizes = play_match(match, referee.pool, None, windows).output[variant.label].split()
        assert int(sizes[0]) == 1 < max(map(int, sizes))
