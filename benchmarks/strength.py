"""Measures each strong house bot against the others, in two-player games inside this process.

python benchmarks/strength.py [--deals 500] [--seed TEXT] [--against WORD] [BOT...]
"""

import argparse
import secrets
import statistics
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import cast

from arena.games.cobweb import BUGS, Accept, Claim, Object
from arena.sdk import Action, Bot, Turn, load_bot, play_game
from arena.shipped import house_bots

MakeBot = Callable[[], Bot]
HOUSE = {name: load_bot(path) for name, path in house_bots().items()}
STRONG = sorted(HOUSE.keys() - house_bots(strong=False).keys())


class FixedStyle(Bot):
    """Plays Cobweb with one habit for claims and one for answers, and else as `honest` does."""

    def __init__(self, lies: bool, objects: bool) -> None:
        self.lies, self.objects, self.honest = lies, objects, HOUSE["honest"]()

    def act(self, turn: Turn) -> Action | str:
        if turn.view.phase == "answer":
            return Object() if self.objects else Accept()
        if turn.view.phase == "claim" and self.lies:
            return Claim(turn.rng.choice([bug for bug in BUGS if bug != turn.view.drawn]))
        return cast(Action, self.honest.act(turn))


class Timed(Bot):
    """Notes the processor time of each of a bot's moves that was not forced."""

    def __init__(self, make_bot: MakeBot, seconds: list[float]) -> None:
        self.bot, self.seconds = make_bot(), seconds

    def act(self, turn: Turn) -> Action | str:
        start = time.process_time()
        action = cast(Action, self.bot.act(turn))
        if len(turn.legal) > 1:
            self.seconds.append(time.process_time() - start)
        return action


def opponents(name: str, game: str) -> dict[str, MakeBot]:
    field: dict[str, MakeBot] = {
        other: bot
        for other, bot in HOUSE.items()
        if other != name and game in (bot.games or [game])
    }
    if game == "cobweb":
        for lies, objects in product([False, True], repeat=2):
            style = f"{'lying' if lies else 'truthful'}, {'always' if objects else 'never'} objects"
            field[style] = partial(FixedStyle, lies, objects)
    return field


def deal_score(game: str, bot: MakeBot, opponent: MakeBot, seed: str) -> float:
    """The bot's share of the points from one deal, played from both seats."""
    first = play_game(game, [bot, opponent], seed=seed).places
    second = play_game(game, [opponent, bot], seed=seed).places
    return 0.5 + (first[1] - first[0] + second[0] - second[1]) / 4


def measure(name: str, deals: int, seed: str, against: str) -> None:
    [game] = HOUSE[name].games
    seconds: list[float] = []
    bot = partial(Timed, HOUSE[name], seconds)
    field = {other: each for other, each in opponents(name, game).items() if against in other}
    if not field:
        raise SystemExit(f"No opponent of {name} has '{against}' in its name.")
    for other, opponent in field.items():
        scores = [deal_score(game, bot, opponent, f"{seed} {other} {n}") for n in range(deals)]
        margin = 1.96 * statistics.stdev(scores) / deals**0.5
        score = statistics.mean(scores)
        print(f"{name} against {other:26}{score:6.1%} ± {margin:.1%}", flush=True)
    mean, longest = statistics.mean(seconds) * 1000, max(seconds) * 1000
    print(f"{name} takes {mean:.1f} ms a choice, at most {longest:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Measures house bots against the others.")
    parser.add_argument("bots", nargs="*", metavar="BOT", help="default: the strong house bots")
    parser.add_argument("--deals", type=int, default=500, help="for each opponent; two games each")
    parser.add_argument("--seed", default=secrets.token_hex(4), help="default: a fresh one")
    parser.add_argument("--against", default="", metavar="WORD", help="only opponents so named")
    arguments = parser.parse_args()
    names = sorted(name for name, bot in HOUSE.items() if bot.games)
    if arguments.deals < 2 or not set(arguments.bots) <= set(names):
        parser.error(f"give at least 2 deals, and bots from {', '.join(names)}")
    print(f"{2 * arguments.deals} games against each opponent, seed {arguments.seed}")
    for name in arguments.bots or STRONG:
        measure(name, arguments.deals, arguments.seed, arguments.against)
