from collections import Counter
from random import Random
from statistics import fmean

import pytest

from arena.engine.records import DealRecord
from arena.formats.ladder import LEADERS, Contender, Ladder, choose_table
from arena.ratings.anchoring import next_anchor
from arena.ratings.fit import rate
from benchmarks.ladder_statistics import Simulation, gains, simulate


def ladder_of(*field, players=2, dealt=None):
    ladder = Ladder(players, Random(0))
    ladder.set_field(field, dealt or {})
    return ladder


def veterans(count):
    return [Contender(f"old{number}@1", games=500) for number in range(count)]


def play(ladder, matches, workers=2, fails=lambda table: False):
    """Plays with so many matches under way, and gives the tables in the order of their ends."""
    ladder.workers, under_way, ended = workers, [], []
    while len(ended) < matches:
        while len(under_way) < workers and (more := ladder.next_pairings()):
            under_way += more
        pairing = under_way.pop(0)
        deals = [] if fails(pairing.table) else [DealRecord(n, ()) for n in pairing.deals]
        ladder.take_result(pairing.table, deals)
        ended.append(pairing.table)
    return ended


def test_a_bot_may_lag_by_twice_what_is_usual_for_it_and_a_new_one_by_two_seconds():
    quick, slow = Contender("a@1", games=100, seconds=1), Contender("b@1", games=100, seconds=4)
    ladder = ladder_of(quick, slow, Contender("new@1"))

    assert ladder.usual_lag(("a@1", "b@1"), games=50) == pytest.approx(3)
    assert ladder.usual_lag(("a@1", "new@1"), games=50) == 2


@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_new_version_comes_first(players):
    ladder = ladder_of(*veterans(9), Contender("new@1"), players=players)

    tables = play(ladder, 4, workers=1)

    assert all("new@1" in table and len(set(table)) == players for table in tables)


def test_then_the_least_certain_does():
    run = Simulation(0, bots=8)
    run.play_until_rest()
    run.play_while_provisional(newcomer := run.upload(7, 0))

    assert all(newcomer in table for table in play(run.ladder, 5, workers=1))


def test_it_waits_for_enough_bots_and_gives_none_to_one_that_left():
    field = veterans(4)
    ladder = ladder_of(*field[:2], players=3)
    assert not ladder.next_pairings() and not ladder.done

    ladder.set_field(field, {})
    (pairing,) = ladder.next_pairings()
    ladder.set_field([each for each in field if each.label != pairing.table[0]], {})
    ladder.take_result(pairing.table, [])

    assert all(pairing.table[0] not in table for table in play(ladder, 10))


def test_no_deal_is_dealt_twice_even_after_a_restart():
    ladder = ladder_of(*veterans(2), dealt={("old0@1", "old1@1"): 70})

    first, second = (ladder.next_pairings()[0].deals for _ in range(2))

    assert (first.start, second.start) == (70, first.stop)


def test_opponents_are_near_or_fixed():
    others = [Contender(f"{elo}", elo=elo) for elo in range(500, 2600, 100)]
    others.append(Contender("fixed", elo=1100, fixed=True))
    rng = Random(0)

    tables = [choose_table(Contender("me"), others, {}, 1, rng) for _ in range(500)]

    met = Counter(label for table in tables for label in table)
    assert met["fixed"] > 10 * met["1100"]
    assert sum(met[f"{elo}"] for elo in range(1300, 1800, 100)) > 0.9 * (500 - met["fixed"])


def test_at_rest_the_leaders_play_on_in_short_matches():
    run = Simulation(1, bots=12)
    run.play_until_rest()
    leaders = set(list(run.ratings)[:LEADERS])

    pairings = [run.ladder.next_pairings()[0] for _ in range(20)]

    assert max(rating.high - rating.value for rating in run.ratings.values()) < 25
    assert all(leaders & set(each.table) and len(each.deals) == 5 for each in pairings)


@pytest.mark.parametrize(("slow", "workers", "held"), [(1, 4, 1), (4, 2, 1), (4, 3, 2)])
def test_slow_versions_hold_a_worker_each_and_leave_one_to_the_others(slow, workers, held):
    ladder = ladder_of(*veterans(9), *(Contender(f"slow{n}@1", 2, 60) for n in range(slow)))
    ladder.workers = workers

    tables = [ladder.next_pairings()[0].table for _ in range(workers)]

    assert sum("slow" in str(table) for table in tables) == held


def test_a_slow_version_that_has_had_its_time_waits_for_the_others():
    ladder = ladder_of(*veterans(6), Contender("slow@1", games=4, seconds=240))

    tables = play(ladder, 200)

    assert "slow" not in str(tables[:40]) and "slow" in str(tables)


def play_timed(ladder, matches, seconds_a_game):
    """Plays on one worker, and gives each bot's seconds. Most take a millisecond a game."""
    taken = Counter()
    for _ in range(matches):
        (pairing,) = ladder.next_pairings()
        deals = [DealRecord(n, ()) for n in pairing.deals]
        own = {bot: 2 * len(deals) * seconds_a_game.get(bot, 0.001) for bot in pairing.table}
        ladder.take_result(pairing.table, deals, own)
        taken.update(own)
    return taken


@pytest.mark.parametrize("seconds", [0.015, 0.1, 1])
def test_a_bot_that_takes_more_time_than_most_gets_under_a_tenth_of_it(seconds):
    ladder = ladder_of(*(Contender(f"{n}@1", 500, 0.5) for n in range(30)), Contender("slow@1"))

    taken = play_timed(ladder, 300, {"slow@1": seconds})

    first_match = 50 * seconds
    assert first_match <= taken["slow@1"] < first_match + taken.total() / 10


def test_it_still_gets_the_time_that_nobody_else_needs():
    rested = (Contender(f"{n}@1", 10_000, 10) for n in range(5))
    ladder = ladder_of(*rested, Contender("slow@1"))

    assert play_timed(ladder, 4, {"slow@1": 1})["slow@1"] >= 200


def test_a_bot_is_charged_its_own_time():
    ladder = ladder_of(*veterans(5), Contender("slow@1"))
    (pairing,) = ladder.next_pairings()
    ladder.mark_overdue(pairing.table, 0)

    ladder.take_result(pairing.table, [DealRecord(0, ())], {"slow@1": 600, pairing.table[0]: 0.1})

    met = Counter(label for table in play(ladder, 12) for label in table)
    assert not met["slow@1"] and met[pairing.table[0]]
    assert ladder.on_probation(("slow@1",)) and not ladder.on_probation(pairing.table[:1])


def test_a_newcomer_does_not_wait_for_an_opponent_that_holds_up_matches():
    ladder = ladder_of(*veterans(1), Contender("new@1"))
    (first,) = ladder.next_pairings()
    ladder.set_field([*veterans(2), Contender("new@1")], {first.table: first.deals.stop})
    ladder.mark_overdue(first.table, 0)
    (second,) = ladder.next_pairings()
    ladder.mark_overdue(second.table, 0)

    assert second.table == ("old0@1", "old1@1")
    assert ladder.next_pairings()[0].table == ("new@1", "old1@1")


def test_a_version_whose_matches_fail_is_tried_ever_more_seldom():
    ladder = ladder_of(*veterans(6), Contender("breaker@1"))

    tables = play(ladder, 40, fails=lambda table: "breaker@1" in table)
    assert 3 <= sum("breaker@1" in table for table in tables) <= 8


def test_it_rests_while_every_match_fails_and_then_recovers():
    ladder = ladder_of(*veterans(6), Contender("new@1"))

    play(ladder, 100, fails=lambda table: True)
    assert ladder.resting

    assert sum("new@1" in table for table in play(ladder, 300)) > 10


@pytest.mark.parametrize("players", [2, 4])
def test_tables_stay_few_and_those_of_old_versions_are_forgotten(players):
    run = Simulation(2, bots=12, players=players)
    for _ in range(10):
        run.play_while_provisional(run.upload(11, 0))
    run.play_until_rest()

    tables = [table for own in run.ladder._dealt.values() for table in own]
    assert {label for table in tables for label in table} == set(run.latest.values())
    assert len(set(play(run.ladder, 1000))) < 12 * 15  # of 495 at four seats


def test_the_anchor_moves_only_when_it_is_far_from_the_field_and_keeps_the_scale():
    elos = {"house": 1500, "strong": 1850.4, "a": 1900, "b": 1950, "c": 2000}
    assert next_anchor(("house", 1500), elos, ["house"]) == ("house", 1500)

    elos |= {"d": 2100, "e": 2200}
    assert next_anchor(("house", 1500), elos, ["house", "strong"]) == ("strong", 1850)
    assert next_anchor(("house", 1500), elos, ["house"]) == ("b", 1950)
    assert next_anchor(("house", 1500), {}, []) == ("house", 1500)


def test_an_anchor_that_never_wins_does_not_keep_the_intervals_wide():
    run = Simulation(3, bots=8)
    run.elos["0@1"] = -3000

    run.play_until_rest()

    assert run.anchor[0] != "0@1" and run.ratings.pop("0@1").bound == "at_most"
    assert max(rating.high - rating.value for rating in run.ratings.values()) < 25


def test_the_scale_stays_when_the_anchors_games_no_longer_count():
    run = Simulation(4, bots=6)
    run.anchor = "0@1", 700
    run.play_until_rest()
    before = run.ratings
    run.sums = {table: sums for table, sums in run.sums.items() if "0@1" not in table}
    run.ladder.set_field([Contender(label) for label in before if label != "0@1"], {})

    label, elo = run.ladder.next_anchor(run.anchor, rate(list(run.sums.values()), run.anchor))

    assert label != "0@1" and elo == round(before[label].value)


@pytest.mark.parametrize("cycles", [0, 200])
def test_intervals_hold_the_truth_although_results_choose_the_pairings(cycles):
    """The quick form of the benchmark, whose fewer runs need a wider limit."""
    runs = [simulate(seed, bots=6, cycles=cycles, uploads=3) for seed in range(6)]

    assert fmean(held for run in runs for each in run.errors.values() for held, _ in each) > 0.88
    assert sum(run.surprised for run in runs) in ((5, 6) if cycles else (0, 1))


def test_going_back_to_the_luckiest_version_loses_its_luck():
    luckiest, back = zip(*(gains(seed, bots=5) for seed in range(12)), strict=True)

    assert fmean(luckiest) > 25 and fmean(back) < 10


@pytest.mark.parametrize(("seconds", "trusted"), [(0.001, True), (0.1, False)])
def test_a_new_version_is_on_probation_until_it_has_played_a_quick_match(seconds, trusted):
    ladder = ladder_of(*veterans(3))
    ladder.set_field([*veterans(3), Contender("new@1")], {})
    assert ladder.on_probation(("new@1",)) and not ladder.on_probation(("old0@1",))

    play_timed(ladder, 1, {"new@1": seconds})

    assert ladder.on_probation(("new@1",)) != trusted


def test_a_bot_that_holds_up_matches_again_and_again_is_trusted_ever_later():
    ladder, waits = ladder_of(*veterans(2)), []
    for _ in range(3):
        (pairing,) = ladder.next_pairings()
        ladder.mark_overdue(pairing.table, pairing.deals.start, "old0@1")
        ladder.take_result(pairing.table, [DealRecord(0, ())], held_up_by="old0@1")
        assert not ladder.on_probation(("old1@1",))
        waits.append(0)
        while ladder.on_probation(("old0@1",)):
            waits[-1] += len(play(ladder, 1, workers=1))

    assert waits == [32, 128, 512]


def test_without_room_aside_a_bot_that_holds_up_matches_waits():
    ladder = ladder_of(*veterans(3), Contender("slow@1"))
    (pairing,) = ladder.next_pairings()
    ladder.take_result(pairing.table, [DealRecord(0, ())], held_up_by="slow@1")

    ladder.room_aside = False
    assert "slow" not in str(play(ladder, 10))
    ladder.room_aside = True
    assert "slow" in str(play(ladder, 1))


def test_under_cycles_a_bot_meets_the_whole_field():
    run = Simulation(5, bots=25, cycles=200)

    run.play_until(lambda: run.games["7@1"] >= 2000)

    assert sum("7@1" in table for table in run.sums) >= 23


@pytest.mark.parametrize(("starting", "trusted"), [(1, True), (0, False)])
def test_a_second_is_forgiven_for_a_start_but_not_for_moves(starting, trusted):
    ladder = ladder_of(*veterans(3))
    ladder.set_field([*veterans(3), Contender("new@1")], {})
    (pairing,) = ladder.next_pairings()
    deals = [DealRecord(number, ()) for number in pairing.deals]

    ladder.take_result(pairing.table, deals, {"new@1": 1}, seconds_starting=starting)

    assert ("new@1" in ladder.next_pairings()[0].table) == trusted


def test_an_upload_and_the_anchor_do_not_wait_for_a_field_that_is_new_itself():
    field = [Contender("anchor@1", fixed=True), *(Contender(f"{n}@1") for n in range(30))]
    ladder = ladder_of(*field)
    ladder.set_field([*field, Contender("upload@1")], {})

    tables = play(ladder, 12, workers=1)

    assert all({"anchor@1", "upload@1"} & set(table) for table in tables)
    assert sum("upload@1" in table for table in tables) >= 6


def test_short_matches_of_trusted_bots_come_in_blocks():
    def blocks(*field, fit, in_blocks=True):
        ladder = ladder_of(Contender("new@1", games=50), *field)
        ladder.in_blocks = in_blocks
        ladder.allow_blocks({"new@1", *fit})
        return [[each.table for each in ladder.next_pairings()] for _ in range(3)]

    labels = [bot.label for bot in veterans(30)]
    slower = [Contender(label, games=500, seconds=6) for label in labels]

    first, *_ = blocks(*veterans(30), fit=labels)

    assert len(set(first)) == 4 and all("new@1" in table for table in first)
    for singles in (
        blocks(*veterans(30), fit=labels, in_blocks=False),
        blocks(*veterans(30), fit=[]),
        blocks(*slower, fit=labels),
    ):
        assert list(map(len, singles)) == [1, 1, 1]
