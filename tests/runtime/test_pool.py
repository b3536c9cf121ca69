"""The pool keeps processes, but only so many."""

from arena.runtime import pool


def test_it_evicts_the_process_that_was_used_longest_ago(referee, monkeypatch):
    monkeypatch.setattr(pool, "POOL_SIZE", 3)
    bots = {name: referee.bot(name, top=f"print('{name} is up')") for name in "abcd"}

    started = {name: referee.pool.get(bots[name], 0, players=1) for name in "abcad"}

    assert [name for name, process in started.items() if process.has_ended()] == ["b"]
    assert referee.pool.starts == 4
    assert referee.pool.take_output()["b"] == "b is up\n"


def test_short_of_memory_it_keeps_only_the_current_table(referee, monkeypatch):
    monkeypatch.setattr(pool.Pool, "_short_of_memory", lambda self: True)
    a, b, c = map(referee.random_bot, "abc")
    first = referee.pool.get(a, 0, players=2)

    starts = [referee.play(*table).starts for table in [(a, b), (b, c), (b, c)]]

    assert first.has_ended()
    assert starts[0] == 3 and starts[2] == 0
