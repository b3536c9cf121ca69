"""What a bot calls itself, prints or raises stays text."""

import csv
import io
import re

from tests.support.command import SEED

ACTS_ON_A_TERMINAL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
NAME = "[bold]x[red]"
SHOUT = r"=1+1 \x1b[2J \x9b2J \r \u202e [link=a]b[/link]"


def test_no_command_lets_a_bot_act_on_the_terminal_or_a_spreadsheet(arena):
    arena.write("evil/bot.toml", f'name = "{NAME}"\nauthor = "=HYPERLINK(1) [/b]"')
    arena.write_bot("evil/bot", f"print('{SHOUT}')\nraise ValueError('{SHOUT}')", ["cobweb"])

    def printed(*arguments, code=0):
        done = arena(*arguments, code=code)
        text = done.stdout + done.stderr
        assert not ACTS_ON_A_TERMINAL.search(text), arguments
        return text

    spelled_out = r"\x1b[2J \x9b2J \r \u202e [link=a]b[/link]"
    assert spelled_out in printed("submit", "./evil", "--force", "--players", 2)
    assert NAME in printed("tournament", NAME, "random", "--deals", 1, "--seed", SEED, "--jobs", 1)
    assert spelled_out in printed("replay", 1)
    assert spelled_out in printed("output", NAME)
    assert spelled_out in printed("debug", 1, "--seat", 0, code=1)
    assert "=HYPERLINK(1) [/b]" in printed("bots")

    rows = list(csv.DictReader(io.StringIO(printed("results", "--csv"))))
    assert {row["bot"]: row["author"] for row in rows}[NAME] == "'=HYPERLINK(1) [/b]"
