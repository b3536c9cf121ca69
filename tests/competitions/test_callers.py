"""The library works from a script, a thread, an event loop and a Jupyter kernel."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
from jupyter_client.manager import start_new_kernel

from arena import Arena
from tests.support.command import SEED, still_running, wait_until

# It makes no move for as long as the file `hold` exists.
STALLS = "while os.path.exists({hold!r}): time.sleep(0.05)\nreturn turn.legal[0]"
PLAY = (
    "Arena().tournament(['stalls.py', 'honest'], game='cobweb', deals=3, jobs=1, move_time='1h',"
    " sandbox='off')"
)


def write_stalling_bot(arena):
    hold = arena.write("hold", "")
    arena.write_bot("stalls", STALLS.format(hold=str(hold)), top="import os, time")
    return hold


def tree_in_play(pid):
    """The descendants, once a worker has started its bots."""

    def found():
        try:
            tree = psutil.Process(pid).children(recursive=True)
            commands = [" ".join(each.cmdline()) for each in tree]
        except psutil.NoSuchProcess:
            return None
        playing = any("worker_main" in each for each in commands)
        return playing and any("stalls.py" in each for each in commands) and tree

    return wait_until(found)


def test_a_script_prints_nothing_even_of_warnings(arena):
    arena.write_bot("broken", top="1 / 0")
    script = """if True:
        from arena import Arena
        rows = Arena().tournament(["broken.py", "honest"], deals=1, seed=1, jobs=1)
        assert [row.bot for row in rows] == ["honest", "broken"] and "short seed" in rows.notices[0]
    """

    done = subprocess.run([sys.executable, "-c", script], cwd=arena.folder, capture_output=True)

    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_threads_share_one_arena_and_get_the_games_of_the_command(tmp_path, played):
    contest, steps = Arena(tmp_path), []

    def play(*bots):
        return contest.tournament(bots, deals=20, seed=SEED, jobs=1, progress=steps.append)

    with ThreadPoolExecutor() as threads:
        list(threads.map(play, ["honest", "lowest"], ["random", "random"]))

    for bot in "honest", "lowest":
        theirs = Arena(played.folder / "results").export(bot=bot, opponent="random")
        assert [game.moves for game in contest.export(bot=bot)] == [game.moves for game in theirs]
    assert [str(step) for step in steps if step.done == step.total] == ["40 of 40 games"] * 2


def test_one_interrupt_stops_it_inside_asyncio(arena):
    write_stalling_bot(arena)
    script = (
        f"import asyncio\nfrom arena import Arena\nasync def main(): {PLAY}\nasyncio.run(main())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=arena.folder, stderr=subprocess.PIPE
    ) as run:
        tree = tree_in_play(run.pid)
        run.send_signal(signal.SIGINT)
        assert b"`tournament(resume=True)`" in run.communicate(timeout=60)[1]

    wait_until(lambda: not still_running(tree))


def test_an_interrupt_in_jupyter_leaves_a_resumable_tournament_and_no_process(arena):
    hold = write_stalling_bot(arena)
    kernel, client = start_new_kernel(cwd=str(arena.folder))
    try:
        request = client.execute(f"from arena import Arena\n{PLAY}")
        tree = tree_in_play(kernel.provisioner.pid)
        kernel.interrupt_kernel()
        # A kernel that was slow to start still answers the greetings that came before.
        while (reply := client.get_shell_msg(timeout=60))["parent_header"]["msg_id"] != request:
            pass
        assert reply["content"]["ename"] == "KeyboardInterrupt"
        assert not still_running(tree)
        assert Arena(arena.folder / "results").results(show="tournaments")[0].status == "unfinished"

        hold.unlink()
        resume = "assert [row.games for row in Arena().tournament(resume=True)] == [6, 6]"
        assert client.execute(resume, reply=True, timeout=120)["content"]["status"] == "ok"
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
