"""Uses a plug-in's folder as its pyproject.toml describes it, without pip."""

import tomllib
from importlib.metadata import EntryPoint
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def entry_points_of(folder, group="arena.games"):
    project = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]
    return project["entry-points"][group]


def load_rules(name, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / name)
    return EntryPoint(name, entry_points_of(EXAMPLES / name)[name], "arena.games").load()()


def install(name, arena):
    """Registers an example with the real command. Returns the folder of its bots."""
    bots = entry_points_of(EXAMPLES / name, "arena.game_bots")
    arena.install_games(entry_points_of(EXAMPLES / name), EXAMPLES / name, bots=bots)
    return bots_of(name)


def bots_of(name):
    module = entry_points_of(EXAMPLES / name, "arena.game_bots")[name]
    return EXAMPLES.joinpath(name, *module.split("."))


def play(state, spellings):
    """Makes those moves, and returns the state."""
    for spelling in spellings:
        assert state.seat is not None
        state.apply({str(action): action for action in state.legal()}[spelling])
    return state
