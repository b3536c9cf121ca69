"""`arena submit`, `bots` and `retire`."""

import csv
import io
import shutil

QUICKLY = "--game", "cobweb", "--players", 2


def test_a_class_is_entered_under_the_names_of_its_entries(arena):
    def submit_class():
        sheet = arena("submit", "--each", "class", *QUICKLY, "--csv", code=1).stdout
        return {row["path"][6:]: row for row in csv.DictReader(io.StringIO(sheet))}

    arena.write_bot("class/ann/bot")
    arena.write("class/ann/bot.toml", 'name = "Somebody Else"')
    shutil.make_archive(arena.folder / "class" / "Žofie Nová", "zip", arena.folder / "class", "ann")
    arena.write("class/broken.py", "def")
    for name in ("twin/bot", "TWIN", "honest"):
        arena.write_bot(f"class/{name}")
    arena.write("class/.DS_Store", "")

    first = submit_class()
    arena.write_bot("class/ann/bot", "return turn.legal[0]")
    second = submit_class()

    assert [(row["status"], row["bot"]) for row in (first["ann"], second["ann"])] == [
        ("new", "ann@1"),
        ("updated", "ann@2"),
    ]
    assert [each["Žofie Nová.zip"]["status"] for each in (first, second)] == ["new", "unchanged"]
    refused = {path for path, row in first.items() if row["status"] == "refused"}
    assert refused == {"broken.py", "twin", "TWIN.py", "honest.py"}
    assert "broken.py, line 1" in first["broken.py"]["detail"]
    assert "would each be called 'twin'" in first["twin"]["remark"]
    assert "A house bot is called 'honest'" in first["honest.py"]["remark"]
    assert [(row["bot"], row["latest"]) for row in arena.json("bots") if not row["house"]] == [
        ("ann@1", False),
        ("ann@2", True),
        ("žofie-nová@1", True),
    ]


def test_a_bot_that_cannot_play_needs_force_and_a_retired_one_keeps_its_history(arena):
    def field():
        return {row["bot"] for row in arena.json("tournament", *QUICKLY, "--deals", 1)}

    arena.write_bot("bot", "raise ValueError")
    submit = "submit", "bot.py", "--name", "Hasty One", *QUICKLY

    assert "enter it anyway with --force" in arena(*submit, code=1).stdout
    assert arena.json(*submit, "--force")[0]["bot"] == "hasty-one@1"
    for house in ("honest", "bluffer"):
        arena("retire", house)
    assert field() == {"hasty-one", "random"}

    arena("retire", "hasty-one")
    arena("retire", "--undo", "honest")
    assert field() == {"honest", "random"}
    assert "hasty-one" in {row["bot"] for row in arena.json("ratings")}
    assert "did you mean 'hasty-one'?" in arena.error("retire", "hasty-on")
