"""The docs' examples run as they are printed, and their links lead somewhere."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "results" / "README.md"]
# These need no shell, and so no process.
PLAIN_COMMAND = re.compile(r"""arena [\w ./@:=,"'-]+( # .*)?""")
ONE_COMMAND_A_LINE = re.compile(r"((arena|python) [^\\\n]+\n)+")


def blocks_of(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S)


def follow(blocks, arena):
    """Saves each block that begins with a file name, and runs the others. Returns their output."""
    runners = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}
    environment = {k: v for k, v in os.environ.items() if not k.startswith("ARENA_")}
    environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    printed = ""
    for language, text in _steps(blocks):
        if named := re.match(r"# ([\w/]+\.\w+)\n", text):
            arena.write(named[1], text)
        elif language == "sh" and PLAIN_COMMAND.fullmatch(text):
            printed += arena(*shlex.split(text, comments=True)[1:]).stdout
        elif language in runners:
            command = [*runners[language], text]
            done = subprocess.run(
                command, cwd=arena.folder, env=environment, input="", capture_output=True, text=True
            )
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"
            printed += done.stdout
    return printed


def _steps(blocks):
    for language, text in blocks:
        apart = language == "sh" and ONE_COMMAND_A_LINE.fullmatch(text)
        yield from ((language, step) for step in (text.splitlines() if apart else [text]))


def test_the_tutorial(arena):
    printed = follow(blocks_of("docs/tutorial.md"), arena)

    assert "I drew a" in printed and "is stronger than owl@1" in printed
    assert [row["bot"] for row in arena.json("bots") if row["name"] == "owl"] == ["owl@1", "owl@2"]


def test_the_page_on_prizes(arena):
    printed = follow(blocks_of("docs/prizes.md"), arena)
    assert "Settled. Surely in the top 1" in printed and "wins the knockout" in printed


def test_the_sdk_page(arena):
    assert re.search(
        r"\[\((Accept|Claim|Object|Place|Take)\(", follow(blocks_of("docs/sdk.md"), arena)
    )


def test_the_page_on_language_models(arena):
    printed = follow(blocks_of("docs/language-models.md"), arena)

    assert "patient:model=Qwen/qwen2.5:7b@1" in printed
    assert not arena.json("results", "--show", "faults")


def test_the_python_page(arena, capsys, monkeypatch):
    """It runs in this process. tests/competitions/test_callers.py has real scripts."""
    monkeypatch.chdir(arena.folder)
    bot, *scripts = blocks_of("docs/python.md")
    follow([bot], arena)
    for _, script in scripts:
        exec(script, {})
    printed = capsys.readouterr().out

    assert "new truthful@1" in printed and "200 of 200 games" in printed
    assert "stronger" in printed and "Invalid value for `deals=`" in printed


def test_the_readmes_first_bot(arena):
    (bot,) = [block for block in blocks_of("README.md") if block[0] == "python"]
    follow([bot], arena)
    (file,) = arena.folder.iterdir()

    assert arena.json("check", file, "--players", 2)[0]["can_play"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8")))
    assert listed == {page.name for page in (ROOT / "docs").glob("*.md")}
