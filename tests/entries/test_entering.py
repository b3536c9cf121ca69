"""Entries from end to end, in real workers."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from arena import Arena
from arena.context import Context
from arena.entries.entering import Entry, enter
from arena.execution.workers import LocalWorkers, WorkerLostError, side_by_side
from arena.settings.declared import Settings
from arena.submissions.file_store import FileStore
from tests.submissions.files import BOT, write, write_tar

QUICKLY = {"game": ["cobweb"], "players": 2}


def test_ordinary_hand_ins_play_and_only_the_organiser_hears_of_copies(tmp_path):
    contest, inbox = Arena(tmp_path / "results"), tmp_path / "class"
    cells = [{"cell_type": "code", "source": f"%matplotlib inline\n{BOT}"}]
    write(inbox, {"bob.ipynb": json.dumps({"cells": cells}), "cy.py": "def"})
    project = {
        "setup.py": "import setuptools\nsetuptools.setup()",
        "src/me/bot.py": f"from . import near\nimport me.near, far\n{BOT}",
        "src/me/near.py": "",
        "far.py": "import time\ntime.sleep(0.5)",  # so that those after it finish first
        "tests/test_bot.py": f"import pytest\n{BOT}",
    }
    write_tar(inbox / "ann.tar.gz", project)
    write(inbox / "dee", {"agent.py": f"# Mine\n{BOT}", "test_agent.py": "import agent"})

    rows = contest.submit(each=inbox, **QUICKLY)

    assert [row.bot for row in rows] == ["ann@1", "bob@1", None, "dee@1"]
    assert rows[0].remark is None
    assert rows[1].remark == "Comments and spacing aside, it is identical to dee@1."

    def upload(name):
        entry = Entry(inbox / "dee", name, label="agent.py")
        return enter(Context(contest.folder, settings=Settings(**QUICKLY)), [entry])[0]

    with ThreadPoolExecutor() as threads:
        uploads = list(threads.map(upload, ["ann", "eve"]))
    assert [(row.path, row.bot, row.remark) for row in uploads] == [
        ("agent.py", "ann@2", None),
        ("agent.py", "eve@1", None),
    ]


def test_reference_bots_and_contestants_stay_apart(tmp_path):
    contest, inbox = Arena(tmp_path / "results"), write(tmp_path / "class", {"pass.py": BOT})
    contest.roster(write(tmp_path, {"class.csv": "id,name,alias\n1,Ann Lee,owl"}) / "class.csv")
    write(tmp_path, {"owl.py": BOT})

    ours, theirs = contest.submit(inbox / "pass.py", tmp_path / "owl.py", reference=True, **QUICKLY)

    assert (ours.bot, theirs.status) == ("pass@1", "refused")
    assert "A reference bot is called 'pass'" in contest.submit(each=inbox, **QUICKLY)[0].remark
    assert "takes no rank" in contest.submit(inbox / "pass.py", **QUICKLY)[0].remark
    assert [row.bot for row in contest.bots() if row.reference] == ["pass@1"]


def test_a_call_that_kills_its_worker_stops_no_other(tmp_path):
    calls = [partial(os._exit, 9), partial(abs, -1)]
    with side_by_side(LocalWorkers(FileStore(tmp_path), 1), calls) as (deadly, harmless):
        with pytest.raises(WorkerLostError, match="status 9"):
            deadly.result()
        assert harmless.result() == 1


def test_an_entry_is_refused_when_its_time_is_up(tmp_path):
    entry = Entry(write(tmp_path / "ann", {"bot.py": "while True: pass"}), "ann")
    [row] = enter(
        Context(tmp_path / "results", settings=Settings(**QUICKLY)), [entry], seconds=0.01
    )
    assert (row.status, "took over 0.01 s" in row.remark) == ("refused", True)
