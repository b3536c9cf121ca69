"""The library gives what the command line prints."""

import dataclasses
import inspect
import json

import click
import pandas
import pytest

from arena import Arena, ArenaError
from arena.cli import arena as group
from tests.support.command import SEED


@pytest.fixture
def contest(played):
    return Arena(played.folder / "results")


def flat(row):
    cells = dataclasses.asdict(row).items()
    return {k: " ".join(map(str, v)) if isinstance(v, tuple) else v for k, v in cells}


@pytest.mark.parametrize(
    ("command", "keywords"),
    [
        ("bots", {}),
        ("ratings", {"game": "cobweb", "anchor": "random=1000"}),
        ("results", {}),
        *[("results", {"show": part}) for part in ("crosstable", "seats", "tournaments")],
        ("games", {"bot": "honest", "outcome": "loss", "limit": 7}),
    ],
)
def test_rows_are_the_json_of_the_command(contest, played, command, keywords):
    rows = getattr(contest, command)(**keywords)

    printed = played.json(command, *[w for k, v in keywords.items() for w in (f"--{k}", v)])

    assert rows and list(map(flat, rows)) == printed
    assert list(pandas.DataFrame(rows).columns) == list(printed[0])
    with pytest.raises(dataclasses.FrozenInstanceError):
        rows[0].game = "chess"


def test_an_export_has_the_keys_of_the_file(contest, played):
    (row,) = json.loads(json.dumps(list(map(dataclasses.asdict, contest.export(3)))))
    unset = dict.fromkeys(["move_indexes", "unplayable", "counts", "unmade_move", "termination"])
    unset |= dict.fromkeys(["position", "openings", "resign", "draw"]) | {"book_moves": 0}
    unnoted = dict.fromkeys(["note", "value", "seconds", "output"])
    (written,) = played.export(3)
    assert row == written | unset | {"moves": [move | unnoted for move in written["moves"]]}


@pytest.mark.parametrize("name", [name for name in vars(Arena) if name[0] != "_"])
def test_a_method_has_the_flags_of_its_command(name):
    command = group.get_command(click.Context(group), name)
    flags = {each.opts[0] for each in command.params if isinstance(each, click.Option)}
    parameters = inspect.signature(getattr(Arena, name)).parameters.values()
    keywords = {
        f"--{p.name.rstrip('_')}".replace("_", "-") for p in parameters if p.kind == p.KEYWORD_ONLY
    }
    formats = {"--json", "--csv", "--pgn", "--sgf"}

    assert keywords - {"--progress"} == flags - {"--results", "--config"} - formats


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"deals": 0}, "`deals=`: 0 will not do; give a whole number from 1"),
        ({"deals": 2.5}, "`deals=`: 2.5 will not do"),
        ({"move_time": "250"}, "`move_time=`: '250' is not a duration"),
        ({"move_time": float("nan")}, "`move_time=`: nan is out of range"),
        ({"memory": 512}, "`memory=`: 512 is out of range; give from 32MB"),
        ({"sandbox": True}, "`sandbox=`: True is not one of auto, on, off"),
        ({"players": 9}, "give `players=` 2 to 4 for cobweb"),
        (
            {"resume": True, "seed": SEED},
            "`resume=` keeps a tournament's settings; leave out `seed=`",
        ),
        ({"bots": ["cobweb"]}, "write `game='cobweb'`"),
    ],
)
def test_an_error_names_the_setting(tmp_path, keywords, words):
    with pytest.raises(ArenaError) as error:
        Arena(tmp_path).tournament(**keywords)
    assert words in str(error.value)
