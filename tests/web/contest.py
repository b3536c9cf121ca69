"""Fills the one results folder that these tests share."""

import re
from itertools import count
from pathlib import Path

from arena.runtime.entrant import Capabilities
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.tournaments import reopen, set_void
from arena.submissions.build import take_in
from tests.support.command import SEED
from tests.web.staging import at_random, stage

HOSTILE = "<script>alert(1)<img-src=x>\"'&amp;"
HOSTILE_AUTHOR = "</script><script>alert(2)</script>"
LONG = "w" * 64
SECRETS = {"source": "hush-source", "output": "hush-output", "detail": "hush-detail"}

# Each is staged like the rematch, but must stay off its leaderboard.
_VARIANTS = {"duel": "kind = 'duel'", "fresh": "fresh_deals = 1, move_time = 2"}

_PLUGIN = """
from arena.games.cobweb import Cobweb

class Game(Cobweb):
    name, title = {name!r}, {title!r}
"""


def hold_contest(arena):
    """Returns the ids of the staged tournaments by name. Tournaments 1 to 4 are really played."""
    _install_games(arena)
    arena.write("hostile/bot.toml", f"name = '''{HOSTILE}'''\nauthor = '{HOSTILE_AUTHOR}'")
    act = f"""
        print("hush-" + "output", flush=True)  # {SECRETS["source"]}
        if turn.seat == 1 and getattr(turn.view, "deck_size", None) == 0:
            raise ValueError("<b>hush-" + "detail</b>")
        return turn.legal[-1]
    """
    arena.write_bot("hostile/bot", act)
    play = "tournament", "hostile", "random", "--deals", 2, "--jobs", 1, "--seed", SEED
    arena(*play, "--option", "max_turns=30")
    with open_store(arena.folder / "results", write=True) as store:
        return _stage_the_rest(arena, store)


def _install_games(arena):
    """One plug-in without a drawing, and one with the drawing that the manual shows."""
    arena.install_games({"plain": "plain:Game", "sketched": "sketched:Game"})
    for name in "plain", "sketched":
        arena.write(f"site/{name}/__init__.py", _PLUGIN.format(name=name, title=name.title()))
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="30"/>'
    for path in "site/sketched/art/the web.svg", "site/outside.svg":
        arena.write(path, picture)
    images = "![web](<art/the web.svg>) ![far](https://example.org/a.png) ![out](../outside.svg)"
    arena.write("site/sketched/rules.md", f"# Sketched\n\n{images} ![gone](gone.png)")
    manual = (Path(__file__).parents[2] / "docs/web.md").read_text("utf-8")
    arena.write("site/sketched/draw.js", re.search(r"```js\n(.*?)```", manual, re.DOTALL)[1])


def _stage_the_rest(arena, store):
    def enter(name, source):
        add_version(
            store, name, take_in(arena.write("entry.py", source), store.files), Capabilities()
        )

    field = ["ada", "žofka", LONG, HOSTILE, "kite"]
    for name in "ada", "žofka", LONG, "kite":
        enter(name, "# one")
    staged = {"league": stage(store, "cobweb", field, count=6, choose=_kite_is_slow)}
    enter("ada", "# two")
    staged["rematch"] = stage(store, "cobweb", field[:2], count=3)
    for size in 3, 4:
        staged[f"cobweb for {size}"] = stage(store, "cobweb", field[:size], players=size)
    for size in 3, 4, 5:
        table = {"players": size, "max_turns": 40}
        staged[f"hovnival for {size}"] = stage(store, "hovnival", field[:size], **table)
    pair = {"bots": field[:2], "voluntary_pickup": True}
    staged["hoard"] = stage(store, "hovnival", choose=_ada_hoards, max_turns=200, **pair)
    staged["endless"] = stage(store, "hovnival", choose=_pick_up_every_third(), **pair)
    for name, change in _VARIANTS.items():
        staged[name] = stage(store, "cobweb", field[:2])
        with store.writing():
            store.sql(f"UPDATE tournaments SET {change} WHERE id = ?", staged[name])
    staged["void"] = stage(store, "cobweb", ["ada", "kite"], choose=lambda *_: "crash")
    staged["stopped"] = stage(store, "cobweb", field[1:4], players=3)
    with store.writing():
        set_void(store, staged["void"], True)
        reopen(store, staged["stopped"], deals=4)
        store.sql("UPDATE entrants SET retries = 3 WHERE tournament_id = ?", staged["stopped"])
    enter("kite", "# two, which never plays")
    return staged


def _kite_is_slow(rng, bot, legal):
    return "timeout" if bot == "kite@1" and rng.random() < 0.02 else at_random(rng, bot, legal)


def _ada_hoards(rng, bot, legal):
    return len(legal) - 1 if bot.startswith("ada") and str(legal[-1]) == "pickup" else 0


def _pick_up_every_third():
    turns = count()
    return lambda rng, bot, legal: len(legal) - 1 if next(turns) % 3 == 0 else 0
