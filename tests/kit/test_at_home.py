"""A kit in new virtual environments. `tox -e kit` runs these, as they need a package index."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.support.command import wait_until

ROOT = Path(__file__).parents[2]
SETTINGS = 'game = "pig"\noption = { goal = 30 }\nseed = "a long and secret text"\n'


def run(*command, cwd, code=0):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """Clones of arena and of a game, each with its wheel in dist/."""
    top = tmp_path_factory.mktemp("sources")
    unwanted = shutil.ignore_patterns(".*", "__pycache__", "results", "tests", "docs", "examples")
    for name, source in ("arena", ROOT), ("pig", ROOT / "examples/pig"):
        clone = shutil.copytree(source, top / name, ignore=unwanted)
        run("git", "init", cwd=clone)
        run("git", "add", ".", cwd=clone)
        run("git", "-c", "user.name=a", "-c", "user.email=a@invalid", "commit", "-m.", cwd=clone)
        run("uv", "build", "--wheel", cwd=clone)
    return top / "arena", top / "pig"


def organiser(folder, way, sources):
    """Installs arena and the game in that way, and gives the `arena` command."""
    spelled = {
        "clone": str,
        "wheel": lambda clone: next(clone.glob("dist/*.whl")),
        "git": lambda clone: f"git+{clone.as_uri()}",
        "editable": lambda clone: f"--editable={clone}",
    }[way]
    run("uv", "venv", cwd=folder)
    install = "uv", "pip", "install", "--python", ".venv"
    run(*install, *map(spelled, sources), cwd=folder)
    (folder / "arena.toml").write_text(SETTINGS)
    return folder / ".venv/bin/arena"


def code_in(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "dist-info" not in name}


@pytest.mark.parametrize("way", ["clone", "wheel", "git", "editable"])
def test_its_wheels_hold_what_the_packages_own_do(tmp_path, sources, way):
    run(organiser(tmp_path, way, sources), "kit", "kit", cwd=tmp_path)

    packed = sorted(tmp_path.glob("kit/wheels/*"))
    for wheel, clone in zip(packed, sources, strict=True):
        assert code_in(wheel) == code_in(next(clone.glob("dist/*.whl")))
        with ZipFile(wheel) as archive:
            assert not any(str(clone).encode() in archive.read(n) for n in archive.namelist())


@pytest.fixture
def serving():
    """Starts a command that serves pages, and gives their address."""
    started = []

    def start(*command, cwd):
        started.append(subprocess.Popen([*command, "--port=0"], cwd=cwd, stdout=subprocess.PIPE))
        return re.search(r"http://\S+", started[-1].stdout.readline().decode())[0]

    yield start
    for process in started:
        process.terminate()
        process.communicate()


def test_a_contestant_gets_from_the_hosts_kit_to_the_ladder(
    tmp_path, sources, serving, needs_sandbox, monkeypatch
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    (contest := tmp_path / "contest").mkdir()
    theirs = organiser(contest, "editable", sources)
    (contest / "class.csv").write_text("id,name,alias\n1,Ann,ann\n")
    run(theirs, "roster", "class.csv", cwd=contest)
    url = serving(theirs, "host", "--move-time=3s", "--jobs=1", cwd=contest)
    link = re.search(r"http://\S+#token=\w+", run(theirs, "invite", "--url", url, cwd=contest))[0]
    (tmp_path / "kit.zip").write_bytes(httpx.get(f"{url}kit.zip", trust_env=False).content)
    shutil.unpack_archive(tmp_path / "kit.zip", home := tmp_path / "my kit")

    commands = re.search(r"Linux:\s+```\n(.*?)```", (home / "README.md").read_text(), re.S)[1]
    assert "bot can play" in run("sh", "-ec", commands, cwd=home)

    def arena(*arguments, code=0):
        return run(home / ".venv/bin/arena", *arguments, cwd=home, code=code)

    arena("duel", "bot.py", "timid", "--max-deals", 4, "--jobs", 1, code=4)  # undecided
    game = json.loads(arena("export", 1).splitlines()[0])
    assert (game["game"], game["options"], game["move_time"]) == ("pig", {"goal": 30}, 3)
    assert "chooses as recorded" in arena("debug", 1, "--seat", 0)
    pages = serving(home / ".venv/bin/arena", "serve", cwd=home)
    assert "timid" in httpx.get(f"{pages}game-1.html", trust_env=False).text
    told = arena("submit", "bot.py", "--to", link)
    assert "ann@1" in told and "is older" not in told
    assert wait_until(lambda: "ann" in httpx.get(f"{url}api/ratings", trust_env=False).text, 120)

    settings = (home / "arena.toml").read_text()
    (home / "arena.toml").write_text(settings.replace("3000ms", "1s"))
    assert "older than the contest's rules" in arena("submit", "bot.py", "--to")
