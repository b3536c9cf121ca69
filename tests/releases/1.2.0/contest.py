"""A script as written for release 1.2. It prints the games that it has played, as JSON."""

import json
from pathlib import Path

from arena import Arena

HERE = Path(__file__).parent

contest = Arena("results")
Path("book.txt").write_text("# one opening a line\ndrop 3, drop 3\ndrop 2, drop 4\n")
settings = {"seed": "the seed of release 1.2's own script", "jobs": 1, "move_time": "60s"}
bots = [f"{HERE}/waiter.py:model=Org/large:7b", f"{HERE}/noting_bot"]
contest.tournament(bots, game="connect_four", deals=2, openings="book.txt", **settings)
games = [
    [g.bots, g.places, g.termination, g.counts, [[m.action, m.note, m.value] for m in g.moves]]
    for g in contest.export()
]
print(json.dumps(games))
