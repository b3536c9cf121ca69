"""Where the workers of this machine run."""

import os
import re

import pytest

CORES = sorted(os.sched_getaffinity(0))[:2]


@pytest.mark.skipif(len(CORES) < 2, reason="it needs two cores")
@pytest.mark.parametrize(("opponents", "cores"), [(["random"], 2), (["random", "honest"], 1)])
def test_workers_keep_to_a_core_only_when_there_is_work_for_every_core(arena, opponents, cores):
    arena.write_bot("spy", top="import os\nprint('cores:', len(os.sched_getaffinity(0)))")
    held = arena.within("taskset", "--cpu-list", ",".join(map(str, CORES)))
    held("tournament", *opponents, "--gauntlet", "spy.py", "--game", "cobweb", "--deals", 1)

    assert set(re.findall(r"cores: (\d+)", arena("output", "spy").stdout)) == {str(cores)}
