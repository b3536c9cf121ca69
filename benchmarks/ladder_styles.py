"""Compares a real ladder with a long round robin, for Cobweb bots that beat each other in circles.

    python -m benchmarks.ladder_styles [--deals N]

Twelve bots play like `honest`, but bluff in none, a third, two thirds or all of their claims, and
object to none, half or all of the others'. They play a round robin, and then, in a folder of its
own, a ladder until it rests. A rating agrees if it is within the two intervals' combined margin.

One ladder is a small sample, so 50 more are simulated with the round robin's scores as the chances.
Their intervals must hold its ratings 90% of the time, or this exits 1.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from math import hypot
from pathlib import Path
from statistics import fmean
from threading import Event
from unittest.mock import patch

import numpy as np

from arena import Arena
from arena.api import context_of
from arena.execution.ladder import LadderRun
from arena.formats.ladder import Ladder
from arena.hosting.ladder import play_ladder
from arena.ratings.fit import ELO_PER_LOG_ODDS
from arena.ratings.links import Floats
from arena.runtime.entrant import Capabilities
from arena.shipped import shipped
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.submissions.build import take_in
from benchmarks.ladder_statistics import Simulation

STYLES = list(product((0.33, 0.67, 0, 1), (0.5, 0, 1)))
RUNS = 50
STYLE = """
        if view.phase == "claim" and turn.rng.random() < {}:
            return Claim(turn.rng.choice([bug for bug in BUGS if bug != view.drawn]))
        if view.phase == "answer":
            return Object() if turn.rng.random() < {} else Accept()
"""
FLAGS = {"game": "cobweb", "players": 2, "no_house": True}


def contest_in(folder: Path) -> Arena:
    """Enters the styles as the bots 0, 1, 2 and so on. The first is the anchor."""
    line = "        on_web = view.web[view.slot]\n"
    before, after = (shipped("bots") / "cobweb" / "honest.py").read_text().split(line)
    with open_store(folder / "results", write=True) as store:
        for number, style in enumerate(STYLES):
            (path := folder / "bot.py").write_text(before + line + STYLE.format(*style) + after)
            add_version(store, str(number), take_in(path, store.files), Capabilities())
    (folder / "arena.toml").write_text('anchor = "0=1500"\n')
    return Arena(folder / "results", config=folder / "arena.toml")


def play_until_rest(contest: Arena) -> None:
    stop, fit = Event(), LadderRun._fit

    def fit_and_look(run: LadderRun) -> None:
        fit(run)
        ladder: Ladder = run._format
        if not ladder._line(list(ladder._field.values())):
            stop.set()

    with patch.object(LadderRun, "_fit", fit_and_look):
        play_ladder(context_of(contest, FLAGS), stop)


class Replayed(Simulation):
    def __init__(self, seed: int, scores: Mapping[tuple[str, str], float]) -> None:
        super().__init__(seed, len(STYLES))
        self._scores = scores

    def leads(self, bots: Sequence[str]) -> Floats:
        scores = np.array([[self._scores.get((a, b), 0.5) for b in bots] for a in bots])
        return np.asarray(ELO_PER_LOG_ODDS * np.log((scores + 1e-6) / (1 - scores + 1e-6)))


def coverage(scores: Mapping[tuple[str, str], float]) -> dict[str, float]:
    held: dict[str, list[bool]] = defaultdict(list)
    for run in (Replayed(seed, scores) for seed in range(RUNS)):
        for moment in "no longer provisional", "at rest":
            for label in run.elos:
                run.play_while_provisional(label)
            if moment == "at rest":
                run.play_until_rest()
            truth = run.truth()
            ratings = (each for each in run.ratings.values() if each.bot != run.anchor[0])
            held[moment] += [each.low <= truth[each.bot] <= each.high for each in ratings]
    return {moment: fmean(each) for moment, each in held.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=500)
    deals = parser.parse_args().deals
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        final, hosted = contest_in(Path(one)), contest_in(Path(other))
        final.tournament(game="cobweb", players=2, no_house=True, deals=deals, fresh_deals=True)
        play_until_rest(hosted)
        truth, ladder = {row.bot: row for row in final.ratings()}, hosted.ratings()
        cells = final.results(show="crosstable")
    print("| Bluffs, objects | Round robin | Ladder | Its games | Agrees |")
    for row in ladder:
        true = truth[row.bot]
        assert row.elo and row.high and true.elo and true.high
        own, theirs = row.high - row.elo, true.high - true.elo
        figures = f"{true.elo:.0f} ± {theirs:.0f} | {row.elo:.0f} ± {own:.0f} | {row.games:,}"
        agrees = abs(row.elo - true.elo) <= hypot(own, theirs)
        print(f"| {STYLES[int(row.bot)]} | {figures} | {agrees} |")
    board = ladder.boards[0]
    print(f"Spread: {board.groups[0].spread:.0f} Elo. Surprises: {len(board.surprises)}.")
    print(*board.surprises[:1], flush=True)
    found = coverage({(f"{c.bot}@1", f"{c.opponent}@1"): c.score for c in cells})
    print(", ".join(f"{moment}: {share:.1%}" for moment, share in found.items()))
    sys.exit(min(found.values()) < 0.9)


if __name__ == "__main__":
    main()
