"""Times bots that read text, beside their yardsticks, on one core and on two.

`python -m benchmarks.engines cpp CHECKOUT` lets the C++ starter of an earlier checkout play Cobweb
against a copy of itself, there and here.

`python -m benchmarks.engines stockfish FASTCHESS` plays Stockfish at 100 against 50 nodes, here and
in that program, from one book of random openings. Only arena has a sandbox, and both write every
game to disk. With `--adjudicate`, both end games early by the same rules.

Both then compare the games move by move. Start-up is left out: a rate is the difference in moves
between a long run and one of a single deal, over the difference in their seconds. The start of
arena's second worker does count. A round times both sides, one after the other, in about a minute.
Ratios are taken within a round, and the medians of the rounds are reported.
"""

import argparse
import compileall
import re
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from math import log10
from pathlib import Path

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.engine.records import unpack_moves
from arena.engine.registry import find_rules
from arena.engine.replay import Replay
from arena.games.openspiel.game import pyspiel
from arena.runtime.toolchains import search_path
from benchmarks.compare import ROOT
from benchmarks.runs import CORES, Timing, describe_machine, held_to, run_arena
from benchmarks.speed import median_and_range

SEED = "x" * 20
OPENING = 6
NODES = {"more": 100, "fewer": 50}
ADJUDICATION = "--resign 600,3 --draw 20,8,34"
THEIR_ADJUDICATION = "-resign score=600 movecount=3 twosided=true"
THEIR_ADJUDICATION += " -draw score=20 movecount=8 movenumber=34"

Side = Callable[[int, int], Timing]
"""Plays so many deals on so many cores."""
ChessGame = tuple[str, tuple[str, ...], float]
"""White's name, the moves and White's points."""


def in_arena(*arguments: object, keep: Path, source: Path | None = None) -> Side:
    """`keep` gets the results of the last run."""

    def play(deals: int, cores: int) -> Timing:
        command = "tournament", *arguments, "--deals", deals, "--jobs", cores, "--seed", SEED
        return run_arena(*command, cores=CORES[:cores], source=source, keep=keep)

    return play


def compare(name: str, theirs: tuple[Side, int], ours: tuple[Side, int], rounds: int) -> None:
    """Each side comes with its deals for each core. Ours plays first."""
    rates: dict[int, list[list[float]]] = {1: [], 2: []}
    for _ in range(rounds):
        sides = [(side, deals, side(1, 1)) for side, deals in (ours, theirs)]
        for cores, measured in rates.items():
            measured.append(
                [rate(short, side(deals * cores, cores)) for side, deals, short in sides]
            )
    print(f"Cores {name:>10}      arena  Ratio (range)")
    for cores, measured in rates.items():
        own, other = map(statistics.median, zip(*measured, strict=True))
        ratio = median_and_range([new / old for new, old in measured], digits=2)
        print(f"{cores:5} {other:10,.0f} {own:10,.0f}  {ratio.strip()}", flush=True)


def rate(short: Timing, long: Timing) -> float:
    return (long.decisions - short.decisions) / (long.seconds - short.seconds)


def cpp(folder: Path, checkout: str, deals: int, rounds: int) -> None:
    earlier = Path(checkout).absolute()
    compileall.compile_dir(earlier / "arena", quiet=1)
    starter = earlier / "bots/starters/cpp"  # as a later one may print lines that it does not know
    subprocess.run(
        ["g++", "-std=c++17", "-O2", "-o", folder / "bot", starter / "bot.cpp"], check=True
    )
    bots = [folder / "ann", folder / "bob"]
    for bot in bots:  # built once, as a compiler's time varies by more than a short run takes
        bot.mkdir()
        shutil.copy(folder / "bot", bot)
        (bot / "bot.toml").write_text(f'# {bot.name}\nprotocol = "lines"\ncommand = "./bot"\n')
    theirs = in_arena(*bots, "--game", "cobweb", keep=folder / "then", source=earlier)
    ours = in_arena(*bots, "--game", "cobweb", keep=folder / "now", source=ROOT)
    compare("earlier", (theirs, deals), (ours, 10 * deals), rounds)
    then, now = stored_games(folder / "then"), stored_games(folder / "now")
    print(f"{len(then & now)} of {len(then)} games are the same in both.")


def stored_games(results: Path) -> set[tuple[object, ...]]:
    with closing(sqlite3.connect(results / "arena.db")) as db:
        rows = db.execute("SELECT * FROM games").fetchall()
    return {row[2:6] for row in rows}  # the deal, the seating, the key and the moves


def write_book(folder: Path, size: int) -> Path:
    """Both sides play a whole book, as each would choose another part of a larger one."""
    chess, entries = Conditions.of(find_rules("openspiel:chess"), opening_moves=OPENING), []
    for number in range(size):
        game = Game.under(chess, b"%d" % number)
        replay = Replay(0, 0, chess, (), (), tuple(game.moves), (), game.key)
        moves = " ".join(str(step.action) for step in replay.steps())
        entries.append(f'[Result "*"]\n\n{moves} *\n\n')
    (path := folder / "book.pgn").write_text("".join(entries))
    return path


class Fastchess:
    def __init__(self, program: str, folder: Path, adjudicate: bool) -> None:
        self._flags = THEIR_ADJUDICATION.split() if adjudicate else []
        self._program, self._folder = str(Path(program).absolute()), folder
        self.games: list[ChessGame] = []
        """Those of its last run."""

    def __call__(self, deals: int, cores: int) -> Timing:
        (output := self._folder / "games.pgn").unlink(missing_ok=True)
        command = [*held_to(CORES[:cores]), self._program, "-concurrency", str(cores), "-repeat"]
        for name, nodes in NODES.items():
            engine = shutil.which("stockfish", path=search_path())
            command += ["-engine", f"cmd={engine}", f"name={name}", f"nodes={nodes}"]
        command += ["-rounds", str(deals), "-pgnout", f"file={output}"]
        command += ["-openings", f"file={write_book(self._folder, deals)}", "format=pgn"]
        command += self._flags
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


def arena_games(folder: Path) -> list[ChessGame]:
    """Gives those of its last run, in order. `arena export` would take as long as their play."""
    query = """SELECT label, moves, (1 + black.place - white.place) / 2.0 FROM games
        JOIN seats AS black ON black.game_id = games.id AND black.seat = 0
        JOIN seats AS white ON white.game_id = games.id AND white.seat = 1
        JOIN versions ON versions.id = white.version_id ORDER BY deal, seating"""
    with closing(sqlite3.connect(folder / "results/arena.db")) as db:
        rows = db.execute(query).fetchall()
    return [(label.partition("@")[0], tuple(spelled(moves)), won) for label, moves, won in rows]


def spelled(moves: bytes) -> Iterator[str]:
    state = pyspiel().load_game("chess").new_initial_state()
    for index in unpack_moves(moves):
        yield state.action_to_string(action := state.legal_actions()[index])
        state.apply_action(action)


def elo(games: list[ChessGame]) -> float:
    share = statistics.mean(won if white == "more" else 1 - won for white, _, won in games)
    return 400 * log10(share / (1 - share))


def stockfish(folder: Path, program: str, deals: int, rounds: int, adjudicate: bool) -> None:
    bots = [folder / name for name in NODES]
    for bot in bots:
        bot.mkdir()
        manifest = f'protocol = "uci"\ncommand = "stockfish"\ngo = "nodes {NODES[bot.name]}"\n'
        (bot / "bot.toml").write_text(manifest)
    fastchess = Fastchess(program, folder, adjudicate)

    def ours(deals: int, cores: int) -> Timing:
        chess = "--game", "openspiel:chess", "--openings", write_book(folder, deals)
        flags = ADJUDICATION.split() if adjudicate else []
        return in_arena(*bots, *chess, *flags, keep=folder / "results")(deals, cores)

    compare("fastchess", (fastchess, deals), (ours, deals), rounds)
    games = arena_games(folder)
    different = [game for game in games if game not in fastchess.games]
    print(f"{len(games) - len(different)} of {len(games)} games are the same in both.")
    for white, moves, points in different:
        print(f"  Only in arena, White being {white}, with {points}: {' '.join(moves)}")
    print(f"Elo difference: {elo(fastchess.games):+.1f} in fastchess, {elo(games):+.1f} in arena.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bot", choices=["cpp", "stockfish"])
    parser.add_argument("yardstick", help="the path of an earlier checkout, or of fastchess")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--deals", type=int, help="for each core")
    parser.add_argument("--adjudicate", action="store_true", help="for stockfish")
    given = parser.parse_args()
    print(f"{describe_machine()}. Moves a second:", flush=True)
    compileall.compile_dir(ROOT / "arena", quiet=1)  # a sandboxed bot cannot write bytecode
    chess = partial(stockfish, adjudicate=given.adjudicate)
    runs: dict[str, Callable[[Path, str, int, int], None]] = {"cpp": cpp, "stockfish": chess}
    run, deals = runs[given.bot], {"cpp": 70, "stockfish": 50}[given.bot]
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), given.yardstick, given.deals or deals, given.rounds)


if __name__ == "__main__":
    main()
