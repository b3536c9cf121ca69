"""What a kit holds. `tox -e kit` installs one, and plays with it."""

import io
import json
import tomllib
from zipfile import ZipFile

import pytest

from tests.examples.plug_ins import EXAMPLES, install

SETTINGS = """
    game = "pig"
    move-time = "250ms"
    url = "https://example.org/cup/"
    seed = "hush: a long and secret seed"
    package-index = "https://teacher:hush@packages.example.org/simple"
"""


def unpacked(data, prefix=""):
    """Every file of a zip, and of the wheels inside it."""
    with ZipFile(io.BytesIO(data)) as archive:
        files = {prefix + name: archive.read(name) for name in archive.namelist()}
    wheels = [unpacked(files[name], f"{name}/") for name in files if name.endswith(".whl")]
    return files | {name: content for wheel in wheels for name, content in wheel.items()}


def files_in(kit):
    files = {p.relative_to(kit).as_posix(): p.read_bytes() for p in kit.rglob("*") if p.is_file()}
    for wheel in kit.glob("wheels/*.whl"):
        files |= unpacked(wheel.read_bytes(), f"wheels/{wheel.name}/")
    return files


def test_it_has_the_contests_rules_and_nothing_private(arena):
    bots = install("pig", arena)
    arena.write("arena.toml", SETTINGS)
    arena.write("class.csv", "id,name,email\nhush1,Ada Hush,hush@example.org\n")
    arena("roster", "class.csv")
    (invited,) = arena.json("invite")
    arena("submit", arena.write_bot("hush_reference", top="# hush"), "--reference", "--force")

    arena("kit", "kit", "--time-bank", "2s", "--option", "goal=50", "--memory", "0.5GB")
    arena("report", "pages")

    files = files_in(arena.folder / "kit")
    assert tomllib.loads(files["arena.toml"].decode()) == {
        "game": "pig",
        "move-time": "250ms",
        "time-bank": "2000ms",
        "option": {"goal": "50"},
        "memory": "512MB",
        "url": "https://example.org/cup/",
        "build-network": False,
    }
    assert files["bot.py"] == (bots / "starters/bot.py").read_bytes()
    wheels = [line.removeprefix("./") for line in files["requirements.txt"].decode().split()]
    assert {f"{wheels[0]}/arena/bots/random.py", f"{wheels[1]}/pig/rules.md"} < files.keys()
    reported = unpacked((arena.folder / "pages/kit.zip").read_bytes())
    assert reported.keys() == files.keys()
    secrets = ["hush", invited["token"], str(arena.folder), str(EXAMPLES.parent)]
    for name, content in [*files.items(), *reported.items()]:
        found = [each for each in secrets if each.lower().encode() in content.lower()]
        assert not found or name.endswith(".whl"), name  # those are searched unpacked


def test_of_an_editable_game_it_takes_only_the_package_and_no_password(arena):
    arena.install_games({"pig": "wrapped:Pig"}, EXAMPLES / "pig")
    arena.write("site/wrapped/__init__.py", "from pig import Pig")
    for name in "solution.py", "wrapped/.env", "wrapped/arena.toml", "wrapped/results/arena.db":
        arena.write(f"site/{name}", "hush")
    requirement = "Requires-Dist: pig @ git+https://hush@example.org/pig.git\n"
    arena.write("site/plug_ins-1.dist-info/METADATA", f"Name: plug-ins\nVersion: 1\n{requirement}")
    arena.write("site/pig-2.dist-info/METADATA", "Name: pig\nVersion: 2\n")
    arena.write("site/pig-2.dist-info/direct_url.json", json.dumps({"url": "https://hush@x"}))

    arena("kit", "kit", "--game", "pig")

    files = files_in(arena.folder / "kit")
    inner = {name.partition(".whl/")[2] for name in files}
    assert {"wrapped/__init__.py", "pig/game.py"} < inner
    assert not [name for name in files if b"hush" in files[name] and not name.endswith(".whl")]


def test_a_newer_kit_replaces_the_wheels_under_another_version_and_keeps_the_bot(arena):
    arena.install_games({"pig": "wrapped:Pig"}, EXAMPLES / "pig")
    kit, wheels = arena.folder / "kit", []
    for comment in "", "", "# mended":
        arena.write("site/wrapped.py", f"from pig import Pig  {comment}")
        arena("kit", "kit", "--game", "pig")
        wheels += kit.glob("wheels/plug_ins-*")
        assert (kit / "bot.py").read_text() == "mine" or len(wheels) == 1
        (kit / "bot.py").write_text("mine")

    assert len(wheels) == 3 and wheels[0] == wheels[1] != wheels[2]


@pytest.mark.parametrize("place", [".", "arena.toml"])
def test_it_is_never_written_among_other_files(arena, place):
    settings = arena.write("arena.toml", 'seed = "hush: a long and secret seed"')

    assert "a folder of its own" in arena.error("kit", place)
    assert list(arena.folder.iterdir()) == [settings] and "hush" in settings.read_text()
