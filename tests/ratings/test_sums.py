import subprocess
import sys

import pytest

from arena.ratings.sums import TableSums, merge_repeats
from tests.ratings.records import pair

FIRST = [(1, 2, 3), (1, 1, 3), (3, 2, 1)]  # half-points: a-b 3, a-c 4, b-c 4
SECOND = [(2, 1, 2), (3, 1, 2), (1, 2, 3)]  # a-b 2, a-c 3, b-c 6


def test_a_deal_is_one_sample():
    sums = TableSums.of("abc", [FIRST, SECOND])
    assert sums == TableSums(("a", "b", "c"), 2, (5, 7, 10), (13, 18, 24, 25, 34, 52))


def test_points_are_seen_from_either_side():
    sums = TableSums.of("abc", [FIRST, SECOND])
    assert [sums.points(0, 1), sums.points(0, 2), sums.points(1, 2)] == [2.5, 3.5, 5]
    assert [sums.points(1, 0), sums.points(2, 0), sums.points(2, 1)] == [3.5, 2.5, 1]


def test_adding_equals_summing_at_once():
    parts = [TableSums.of("abc", deals) for deals in ([], [FIRST], [SECOND, FIRST])]
    assert parts[0] + parts[1] + parts[2] == TableSums.of("abc", [FIRST, FIRST, SECOND])


def test_different_tables_cannot_be_added():
    with pytest.raises(ValueError, match="different tables"):
        TableSums.of("ab", []) + TableSums.of("ba", [])


@pytest.mark.parametrize("deal", [FIRST[:2], [*FIRST[:2], (1, 2)]])
def test_part_of_a_deal_is_refused(deal):
    with pytest.raises(ValueError, match="3 games of 3 places"):
        TableSums.of("abc", [deal])


def test_the_earliest_longest_run_of_a_seed_stands():
    short, first = pair("ab", [0, 0, 5, 0, 0]), pair("ab", [3, 0, 3, 0, 4])
    calmer = pair("ab", [0, 0, 9, 0, 1])
    assert merge_repeats([short, first, calmer, first]) == first


def test_workers_can_import_the_sums_without_numpy():
    code = "import sys, arena.ratings.sums, arena.formats.tables; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
