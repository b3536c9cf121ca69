"""Each bad bot loses the games that it spoiled, for the right reason, and no others."""

import re
import tracemalloc
from dataclasses import replace

import pytest

from arena.runtime.confinement import MB, OUTPUT_BYTES
from tests.bad_bots.catalogue import BAD_BOTS, FOLDER, MEMORY_MB
from tests.support.referee import AN_HOUR, Referee, forfeits_of, key_that_spoils, kinds_of

SPOILED = (1, 0)
ALSO_UNSANDBOXED = ["segfaults", "answers_hugely", "eats_memory", "spawns_children"]
CASES = [(name, True) for name, bot in BAD_BOTS.items() if bot.starts and bot.kind]
CASES += [(name, False) for name in ALSO_UNSANDBOXED]


@pytest.fixture(scope="module")
def referees(tmp_path_factory):
    """With and without the sandbox. Their random bots play on from one bad bot to the next."""
    made = {
        sandboxed: Referee(
            tmp_path_factory.mktemp("bad"), sandboxed=sandboxed, memory=MEMORY_MB * MB
        )
        for sandboxed in (True, False)
    }
    with made[True].pool, made[False].pool:
        yield made


def play_three_deals(referee, name):
    """With an hour a move where time is not the point, so a fault must be seen at once."""
    bad = BAD_BOTS[name]
    return referee.play(
        referee.enter(bad.write(referee.folder)),
        referee.random_bot(),
        deals=3,
        move_time=1 if bad.kind == "timeout" else AN_HOUR,
        table_key=key_that_spoils({SPOILED}, 3),
        one_at_a_time=True,
    )


def test_every_bad_bot_is_in_the_catalogue():
    assert {file.stem for file in FOLDER.glob("*.*")} == {*BAD_BOTS, "catalogue"}


@pytest.mark.parametrize(("name", "sandboxed"), CASES)
@pytest.mark.usefixtures("unhurried_random")
def test_a_bad_bot_loses_only_the_game_it_spoiled(name, sandboxed, referees, request):
    request.getfixturevalue("needs_sandbox" if sandboxed else "needs_linux")

    result = play_three_deals(referees[sandboxed], name)
    referees[sandboxed].pool.keep_only({"random"})

    assert list(forfeits_of(result)) == list(forfeits_of(result, bot=0)) == [SPOILED]
    forfeit = forfeits_of(result)[SPOILED]
    assert forfeit.kind == BAD_BOTS[name].kind, forfeit.detail
    assert re.search(BAD_BOTS[name].detail, forfeit.detail), forfeit.detail
    assert result.deals[1].games[0].places_by_bot() == [2, 1]


@pytest.mark.parametrize(
    ("name", "strikes"),
    [("never_listens", 1), ("exits_at_start", 3), ("speaks_another_version", 3)],
)
def test_a_bot_that_does_not_start_loses_the_rest_by_walkover(name, strikes, referee):
    bad = BAD_BOTS[name]
    entrant, opponent = referee.enter(bad.write(referee.folder)), referee.random_bot()
    if bad.kind == "timeout":  # the opponent starts first, as it must not be hurried
        for seating in range(2):
            referee.pool.get(opponent, seating, 2)
        referee.pool.confinement = replace(referee.confinement, start_time=1)

    result = referee.play(entrant, opponent, deals=50)

    forfeits = [forfeit for _, forfeit in sorted(forfeits_of(result, 0).items(), key=by_seating)]
    assert [each.kind for each in forfeits] == [bad.kind] * strikes + ["walkover"] * (100 - strikes)
    assert re.search(bad.detail, forfeits[0].detail), forfeits[0].detail
    assert forfeits[0].detail.partition(".")[0] in forfeits[-1].detail
    assert not kinds_of(result, bot=1)


def by_seating(item):
    (deal, seating), _ = item
    return seating, deal


def test_a_flood_of_output_is_no_fault_and_only_its_end_is_kept(referee):
    tracemalloc.start()
    try:
        result = play_three_deals(referee, "floods_output")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert not kinds_of(result)
    assert result.output["floods_output"].endswith("eeethat was 100 MB\n")
    assert len(result.output["floods_output"]) == OUTPUT_BYTES
    assert peak < 10 * MB


def test_a_program_that_is_missing_is_named(make_referee, sandboxed):
    referee = make_referee(sandboxed=sandboxed)
    result = referee.play(referee.command("lost", "no-such-runtime"), referee.random_bot())

    assert kinds_of(result) == ["crash", "crash"]
    assert "no-such-runtime: No such file" in forfeits_of(result)[0, 0].detail
