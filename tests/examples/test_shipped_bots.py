"""The starters and house bots that a game's package ships."""

import pytest

from tests.examples.plug_ins import EXAMPLES, entry_points_of, install


@pytest.mark.parametrize("game", ["connect_four", "kuhn", "pig", "prisoners_dilemma"])
def test_a_contests_folder_gets_its_games_starter_and_lists_its_house_bots(arena, game):
    folder = install(game, arena)
    arena.write("arena.toml", f'game = "{game}"')

    arena("new", "mine")

    assert (arena.folder / "mine.py").read_text() == (folder / "starters/bot.py").read_text()
    listed = {row["name"] for row in arena.json("bots")}
    assert listed == {"random", *(file.stem for file in folder.glob("*.py"))} and len(listed) > 1
    assert "mine can play" in arena("check", "mine.py", "--players", 2).stdout


def test_its_quick_house_bots_are_the_default_field_and_take_no_name_from_arenas(arena):
    pig = EXAMPLES / "pig"
    for name in "random", "strong/deep", "_helper":
        arena.write_bot(f"site/extras/{name}")
    arena.install_games(entry_points_of(pig), pig, bots={"pig": "extras"})

    rows = arena.json("tournament", "--game", "pig", "--deals", 1)
    arena("report", "pages")

    assert {row["bot"] for row in rows} == {"random", "pig-random"}
    page = (arena.folder / "pages/bots.html").read_text("utf-8")
    assert "deep" in page and "bluffer" not in page and "_helper" not in page


def test_an_entry_point_that_names_no_folder_gets_a_warning(arena):
    arena.install_games({}, bots={"pig": "nowhere.bots"})

    done = arena("bots")

    assert "nowhere.bots" in done.stderr and "random" in done.stdout
