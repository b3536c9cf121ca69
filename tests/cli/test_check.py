"""`arena check`."""


def test_a_good_bot_is_tried_at_every_table_it_claims_and_nothing_is_stored(arena):
    arena.write_bot("good", games=["cobweb"])

    rows = arena.json("check", "good.py", "--move-time", "2s")

    assert [(row["game"], row["players"]) for row in rows] == [("cobweb", n) for n in (2, 3, 4)]
    for row in rows:
        assert (row["can_play"], row["repeatable"], row["move_time"]) == (True, True, 2)
        assert row["start_seconds"] > 0 and row["worst_seconds"] >= row["typical_seconds"] > 0
    assert [path.name for path in arena.folder.iterdir()] == ["good.py"]


def test_a_fault_at_one_size_is_shown_with_its_traceback(arena):
    act = "assert turn.players != 3, 'a crowd'\nreturn turn.legal[0]"
    arena.write_bot("shy", act, ["cobweb"])

    report = arena("check", "shy.py", code=1).stdout

    assert "It forfeits cobweb for 3 players (error)" in report
    assert 'shy.py", line 6, in act' in report and "AssertionError: a crowd" in report
    assert report.endswith("shy cannot play.\n")


def test_a_bot_that_ignores_its_seed_and_needs_to_write_is_told_so(arena, needs_sandbox):
    act = "open('log', 'a').close()\nreturn random.choice(turn.legal)"
    arena.write_bot("loose", act, ["cobweb"], top="import random")

    report = arena("check", "loose.py", "--players", 2, "--sandbox", "off").stdout

    assert "It plays differently under the same seed" in report
    assert "It fails only inside the sandbox" in report and "its folder is read-only" in report


def test_a_missing_command_is_not_put_down_to_the_sandbox(arena, needs_sandbox):
    arena.write("empty/bot.toml", 'command = "./bot"')

    report = arena("check", "./empty", code=1).stdout

    assert "./bot: No such file" in report and "--sandbox" not in report


def test_a_size_that_the_bot_does_not_play_is_named(arena):
    assert "allow only hovnival for 5" in arena("check", "honest", "--players", 5, code=1).stdout


def test_a_move_that_draws_on_the_time_bank_is_not_called_too_slow(arena):
    act = """import time
if not vars(self):
    self.thought = time.sleep(0.3)
return turn.legal[0]"""
    arena.write_bot("thinker", act, ["cobweb"])

    flags = "--players", "2", "--move-time", "100ms", "--time-bank", "30s"
    report = arena("check", "thinker.py", *flags).stdout

    assert "100 ms + 30.0 s" in report
    assert "of the limit" not in report


def test_a_grant_takes_only_the_network_off_the_sandboxs_causes(arena, needs_sandbox):
    arena.write_bot("mine", "raise OSError('Read-only file system, Connection refused')")
    check = "check", "mine.py", "--game=cobweb", "--players=2"

    shut_in, granted = arena(*check, code=1), arena(*check, "--allow-network=mine.py", code=1)

    assert "is read-only" in shut_in.stdout and "no network" in shut_in.stdout
    assert "is read-only" in granted.stdout and "no network" not in granted.stdout
