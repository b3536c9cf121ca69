"""A container's limits count, under either version of cgroups."""

import pytest

from arena.runtime import machine
from tests.submissions.files import write

GB = 1 << 30
V2 = {
    "own": "0::/outer/inner\n",
    "outer/cpu.max": "250000 100000\n",
    "outer/memory.max": f"{2 * GB}\n",
    "outer/memory.stat": f"anon {GB + GB // 2}\nfile {GB}\n",
    "outer/inner/cpu.max": "max 100000\n",
    "outer/inner/memory.max": "max\n",
}
V1 = {
    "own": "4:cpu,cpuacct:/docker/abc\n3:memory:/docker/abc\n",
    "cpu/cpu.cfs_quota_us": "200000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": f"{2 * GB}\n",
    "memory/memory.stat": f"total_rss {GB + GB // 2}\n",
}


@pytest.fixture
def large_host(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "cores", lambda: range(64))
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    return lambda files: write(tmp_path, files)


@pytest.mark.parametrize("files", [V1, V2], ids=["v1", "v2"])
def test_the_tightest_limit_counts(large_host, files):
    large_host(files)
    assert (machine.core_count(), machine.memory()) == (2, (GB // 2, 2 * GB))


@pytest.mark.parametrize(("quota", "count"), [("-1", 64), ("50000", 1), ("9900000", 64)])
def test_a_quota_gives_from_one_core_to_all(large_host, quota, count):
    large_host(V1 | {"cpu/cpu.cfs_quota_us": quota})
    assert machine.core_count() == count
