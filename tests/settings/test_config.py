"""--config, and shell completion."""

import pytest

from tests.support.command import Command

CONTEST = """\
Game = "Cobweb"
move_time = "250ms"
deals = 7
max-deals = 5
results = "final"

[option]
open_catches = true
wild_caterpillar = false
"""


def test_the_file_gives_the_defaults_and_flags_win(arena):
    arena.write("contest/my.toml", "").write_text(CONTEST, "utf-8-sig", newline="\r\n")
    flags = "--deals", 1, "--option", "wild_caterpillar=true", "--jobs", 1

    (row, _) = arena.json("tournament", "honest", "random", "--config", "contest/my.toml", *flags)

    assert (row["game"], row["move_time"], row["games"]) == ("cobweb", 0.25, 2)
    assert row["options"] == "wild_caterpillar=true open_catches=true repeat_may_stay=false"
    assert (arena.folder / "contest" / "final" / "arena.db").exists()


@pytest.mark.parametrize(
    ("command", "text", "words"),
    [
        ("tournament", "deels = 5", "unknown key 'deels'; did you mean 'deals'?"),
        ("check random", "move-time = 250", "the key move-time: '250' is not a duration"),
        ("submit bot.py", "move-time = 250ms", "my.toml, line 1: this is not TOML"),
        (
            "tournament",
            "jobs = 1\ndeals =\xa05",
            "line 2: this is not TOML (Invalid value); replace the no",
        ),
        (
            "tournament",
            '\n\njobs = 1\nseed = "a\xa0b"',
            "line 2, the key seed: it holds the no-break space",
        ),
        ("duel honest random", "bounds = 5", "it has 1 values; give 2"),
    ],
)
def test_a_mistake_in_the_file_is_named(arena, command, text, words):
    arena.write("my.toml", text)
    assert words in arena.error(*command.split(), "--config", "my.toml")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("tou", "tournament"),
        ("tournament --gau", "--gauntlet"),
        ("ratings --game hov", "hovnival"),
        ("duel honest@", "honest@1"),
    ],
)
def test_the_shell_is_offered_completions(played, typed, offered):
    asking = {"COMP_WORDS": f"arena {typed}", "COMP_CWORD": str(len(typed.split()))}
    shell = Command(played.folder, {"_ARENA_COMPLETE": "bash_complete", **asking}).as_process()
    assert shell().stdout == f"plain,{offered}\n"
