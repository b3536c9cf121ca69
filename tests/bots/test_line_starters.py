"""Builds and plays the starters that read lines, for real."""

import shutil
from dataclasses import replace

import pytest

from arena.entries.new import write_starter
from arena.runtime.confinement import BuildGuards
from arena.runtime.entrant import Entrant
from arena.submissions.build import prepare
from tests.support.command import SEED
from tests.support.referee import forfeits_of, games_of


def needing(lang, program):
    missing = pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")
    return pytest.param(lang, marks=missing)


@pytest.mark.parametrize(
    "lang", [needing("cpp", "g++"), needing("java", "javac"), needing("js", "node")]
)
def test_a_starter_beats_random_at_both_card_games(referee, tmp_path, lang, needs_sandbox):
    folder = write_starter(str(tmp_path / "mine"), None, lang)
    with (folder / "bot.toml").open("a") as manifest:
        manifest.write('style = { default = "bold" }\n')  # text must not trip its parser
    offline = replace(referee.confinement, guards=BuildGuards(network=False))
    mine = Entrant("mine", prepare(folder, referee.file_store, offline))
    assert not (folder / "proto").exists()

    for game, deals in ("cobweb", 15), ("hovnival", 8):
        result = referee.play(mine, referee.random_bot(), game=game, deals=deals, fresh_deals=True)

        places = [each.places[each.bots.index(0)] for each in games_of(result).values()]
        assert not forfeits_of(result) and places.count(1) >= 0.7 * len(places)


@pytest.mark.parametrize("lang", [needing("js", "node")])
def test_a_parameter_reaches_the_bot_and_its_notes_reach_debug_and_output(arena, lang):
    arena("new", "mine", "--lang", lang, "--game", "cobweb")
    source = arena.folder / "mine" / "bot.mjs"
    noting = (
        'if (["param", "end"].includes(keyword)) console.error(line);\n  if (keyword === "hello")'
    )
    source.write_text(source.read_text().replace('if (keyword === "hello")', noting))

    arena(
        "tournament", "./mine:caution=0.25", "random", "--game=cobweb", "--deals=1", "--seed", SEED
    )

    bots = arena.export()[0]["bots"]
    seat = next(seat for seat, label in enumerate(bots) if label.startswith("mine"))
    debugged = arena("debug", 1, "--seat", seat).stdout
    assert "param caution 0.25" in arena("output", bots[seat]).stdout
    assert "param caution 0.25" in debugged and "-- game over\nend " in debugged
    assert "It chooses as recorded in every turn" in debugged
