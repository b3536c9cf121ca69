"""Times bots that read text, beside their yardsticks, on one core and on two.

`python -m benchmarks.engines cpp COMMIT` lets that commit's C++ starter play Cobweb against a copy
of itself, there and here.

`python -m benchmarks.engines stockfish FASTCHESS` plays Stockfish at 100 against 50 nodes, here and
in that program. arena opens each deal with random moves, and fastchess gets those as its book. The
games are then compared move by move. Only arena has a sandbox, and both write every game to disk.

Start-up is left out: a rate is the difference in moves between a long run and one of a single deal,
over the difference in their seconds. Every round times both sides, one after the other, and ratios
are taken within a round. The medians of the rounds are reported.
"""

import argparse
import compileall
import json
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from math import log10
from pathlib import Path

from arena.runtime.toolchains import search_path
from benchmarks.compare import ROOT
from benchmarks.runs import ARENA, CORES, Timing, describe_machine, held_to, run_arena
from benchmarks.speed import median_and_range

SEED = "x" * 20
OPENING = 6
NODES = {"more": 100, "fewer": 50}
CHESS = ("--game", "openspiel:chess", "--opening-moves", OPENING)

Side = Callable[[int, int], Timing]
"""Plays so many deals on so many cores."""
ChessGame = tuple[str, tuple[str, ...], float]
"""White's name, the moves and White's points."""


def in_arena(*arguments: object, source: Path | None = None) -> Side:
    def play(deals: int, cores: int) -> Timing:
        sizes = "--deals", deals, "--jobs", cores, "--seed", SEED
        return run_arena("tournament", *arguments, *sizes, cores=CORES[:cores], source=source)

    return play


def rate(side: Side, deals: int, cores: int) -> float:
    short, long = side(1, cores), side(deals * cores, cores)
    return (long.decisions - short.decisions) / (long.seconds - short.seconds)


def compare(name: str, theirs: tuple[Side, int], ours: tuple[Side, int], rounds: int) -> None:
    """Each side comes with its deals for each core."""
    print(f"Cores {name:>10}      arena  Ratio (range)")
    for cores in (1, 2):
        rates = [(rate(*theirs, cores), rate(*ours, cores)) for _ in range(rounds)]
        other, own = map(statistics.median, zip(*rates, strict=True))
        ratio = median_and_range([new / old for old, new in rates], digits=2)
        print(f"{cores:5} {other:10,.0f} {own:10,.0f}  {ratio.strip()}", flush=True)


def cpp(folder: Path, commit: str, deals: int, rounds: int) -> None:
    (earlier := folder / "earlier").mkdir()
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=earlier, check=True)
    compileall.compile_dir(earlier / "arena", quiet=1)
    starter = earlier / "bots/starters/cpp"  # as a later one may print lines that it does not know
    subprocess.run(["g++", "-std=c++17", "-O2", "-o", "bot", "bot.cpp"], cwd=starter, check=True)
    bots = [folder / "ann", folder / "bob"]
    for bot in bots:  # built once, as a compiler's time varies by more than a short run takes
        bot.mkdir()
        shutil.copy(starter / "bot", bot)
        (bot / "bot.toml").write_text(f'# {bot.name}\nprotocol = "lines"\ncommand = "./bot"\n')
    sides = (in_arena(*bots, "--game", "cobweb", source=each) for each in (earlier, ROOT))
    compare(commit[:10], (next(sides), deals), (next(sides), 6 * deals), rounds)


class Fastchess:
    def __init__(self, program: str, folder: Path, openings: list[tuple[str, ...]]) -> None:
        self._program, self._folder = str(Path(program).absolute()), folder
        self.games: list[ChessGame] = []
        """Those of its last run."""
        book = (f'[Result "*"]\n\n{" ".join(moves)} *\n\n' for moves in openings)
        (folder / "book.pgn").write_text("".join(book))

    def __call__(self, deals: int, cores: int) -> Timing:
        (output := self._folder / "games.pgn").unlink(missing_ok=True)
        command = [*held_to(CORES[:cores]), self._program, "-concurrency", str(cores), "-repeat"]
        for name, nodes in NODES.items():
            engine = shutil.which("stockfish", path=search_path())
            command += ["-engine", f"cmd={engine}", f"name={name}", f"nodes={nodes}"]
        command += ["-rounds", str(deals), "-pgnout", f"file={output}"]
        command += ["-openings", "file=book.pgn", "format=pgn", "order=sequential"]
        started = time.perf_counter()
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
        seconds = time.perf_counter() - started
        self.games = list(map(read_pgn, output.read_text().split("[Event ")[1:]))
        plies = sum(len(moves) - OPENING for _, moves, _ in self.games)
        return Timing(seconds, len(self.games), plies)


def read_pgn(text: str) -> ChessGame:
    tags = dict(re.findall(r'\[(\w+) "(.*)"\]', text))
    *moves, result = re.sub(r"\{.*?\}|\d+\.+", " ", text.partition("\n\n")[2], flags=re.S).split()
    return tags["White"], tuple(moves), {"1-0": 1, "0-1": 0}.get(result, 0.5)


def arena_games(folder: Path, bots: list[Path], deals: int) -> list[ChessGame]:
    results = "--results", folder / "results"
    play = "tournament", *bots, *CHESS, "--deals", deals, "--seed", SEED, *results
    subprocess.run([*ARENA, *map(str, play)], check=True, capture_output=True)
    exported = subprocess.check_output([*ARENA, "export", *map(str, results)])
    return [
        (
            game["bots"][1].partition("@")[0],
            tuple(move["action"] for move in game["moves"]),
            (1 + game["places"][0] - game["places"][1]) / 2,
        )
        for game in map(json.loads, exported.splitlines())
    ]


def elo(games: list[ChessGame]) -> float:
    share = statistics.mean(won if white == "more" else 1 - won for white, _, won in games)
    return 400 * log10(share / (1 - share))


def stockfish(folder: Path, program: str, deals: int, rounds: int) -> None:
    bots = [folder / name for name in NODES]
    for bot in bots:
        bot.mkdir()
        manifest = f'protocol = "uci"\ncommand = "stockfish"\ngo = "nodes {NODES[bot.name]}"\n'
        (bot / "bot.toml").write_text(manifest)
    games = arena_games(folder, bots, 2 * deals)
    fastchess = Fastchess(program, folder, [moves[:OPENING] for _, moves, _ in games[::2]])
    compare("fastchess", (fastchess, deals), (in_arena(*bots, *CHESS), deals), rounds)
    different = [game for game in games if game not in fastchess.games]
    print(f"{len(games) - len(different)} of {len(games)} games are the same in both.")
    for white, moves, points in different:
        print(f"  Only in arena, White being {white}, with {points}: {' '.join(moves)}")
    print(f"Elo difference: {elo(fastchess.games):+.1f} in fastchess, {elo(games):+.1f} in arena.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", choices=["cpp", "stockfish"])
    parser.add_argument("yardstick", help="a commit, or the path of fastchess")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--deals", type=int, help="for each core")
    given = parser.parse_args()
    print(f"{describe_machine()}. Moves a second:", flush=True)
    compileall.compile_dir(ROOT / "arena", quiet=1)  # a sandboxed bot cannot write bytecode
    run, deals = {"cpp": (cpp, 50), "stockfish": (stockfish, 20)}[given.bot]
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), given.yardstick, given.deals or deals, given.rounds)


if __name__ == "__main__":
    main()
