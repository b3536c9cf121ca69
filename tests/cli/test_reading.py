"""The commands that read results, checked against the exported games."""

import csv
import io
import json

import pytest

from arena.ratings.classic import classic_elo


@pytest.fixture(scope="module")
def replays(played):
    return played.export()


def place(replay, bot):
    return replay["places"][replay["bots"].index(bot)]


def test_the_grade_sheet_has_a_row_for_each_entrant(played):
    rows = list(csv.DictReader(io.StringIO(played("results", 1, "--csv").stdout)))
    assert [(row["tournament"], row["rank"], row["house"]) for row in rows] == [
        ("1", str(rank), "true") for rank in (1, 2, 3)
    ]
    needed = {"game", "bot", "version", "author", "score", "elo", "low", "high", "forfeits"}
    assert needed <= rows[0].keys()


def test_the_crosstable_and_the_seat_scores_add_up_the_games(played, replays):
    met = [r for r in replays if set(r["bots"]) == {"honest@1", "random@1"}]
    crosstable = played.json("results", "--show", "crosstable")
    (cell,) = (row for row in crosstable if (row["bot"], row["opponent"]) == ("honest", "random"))
    assert cell["games"] == 40
    assert cell["score"] == sum(place(replay, "honest@1") == 1 for replay in met) / 40

    second = [replay for replay in replays if replay["bots"][1] == "honest@1"]
    seats = played.json("results", "--show", "seats")
    (row,) = (row for row in seats if (row["bot"], row["seat"]) == ("honest", 1))
    assert row["score"] == sum(replay["places"][1] == 1 for replay in second) / 40


def test_an_anchor_moves_every_rating_alike(played):
    free = {row["bot"]: row["elo"] for row in played.json("ratings", "--game", "cobweb")}
    anchored = played.json("ratings", "--game", "Cobweb", "--anchor", "random=1000")
    shifted = {bot: elo - free["random"] + 1000 for bot, elo in free.items()}
    assert {row["bot"]: row["elo"] for row in anchored} == pytest.approx(shifted, abs=0.11)
    assert "write it like" in played.error("ratings", "--anchor", "random=nan")
    assert "none of these games" in played.error("ratings", "--tournament", 1, "--anchor", "lowest")


def test_classic_ratings_follow_the_order_of_the_export(played, replays):
    games = [
        list(zip(r["bots"], r["places"], strict=True)) for r in replays if r["tournament"] == 2
    ]
    rows = played.json("ratings", "--classic", "--tournament", 2)
    assert {f"{row['bot']}@1": row["elo"] for row in rows} == classic_elo(games)


def test_games_are_found_by_bot_opponent_and_outcome(played, replays):
    found = played.json("games", "--bot", "random", "--opponent", "bluffer@1", "--outcome", "loss")
    expected = [
        replay["id"]
        for replay in replays
        if set(replay["bots"]) == {"random@1", "bluffer@1"} and place(replay, "random@1") == 2
    ]
    assert expected and [row["id"] for row in found] == sorted(expected, reverse=True)
    assert played.json("games", "--fault") == []
    assert "add --bot" in played.error("games", "--outcome", "win", code=2)


def test_a_seat_is_told_only_what_it_knew(played, replays):
    replay = next(replay for replay in replays if replay["game"] == "cobweb")
    first_draw = f"{replay['bots'][0]} draws a {replay['deal'][3]}."

    def first_hunt(*flags):
        return played("replay", replay["id"], *flags).stdout.partition("\n   1  ")[0]

    assert first_draw in first_hunt()
    assert first_draw in first_hunt("--seat", 0)
    assert first_draw not in first_hunt("--seat", 1)
    assert "from 0 to 1" in played.error("replay", replay["id"], "--seat", 2)


def test_an_exported_game_replays_without_the_database(played, arena, replays):
    wanted = replays[-1]
    story = played("replay", wanted["id"]).stdout
    arena.write("all.jsonl", played("export").stdout)
    required = [
        "id",
        "tournament",
        "game",
        "bots",
        "options",
        "deal",
        "moves",
        "places",
        "forfeits",
    ]
    least = json.dumps({key: wanted[key] for key in required}, indent=2)
    (arena.folder / "one.json").write_text(least, "utf-16")
    assert arena("replay", f"all.jsonl:{wanted['id']}").stdout == story
    assert arena("replay", "one.json").stdout == story
    assert "holds several games" in arena.error("replay", "all.jsonl")
    assert not (arena.folder / "results").exists()


def test_an_empty_folder_says_what_to_run_and_stays_empty(arena):
    assert "arena tournament" in arena("ratings").stderr
    assert arena.json("results") == []
    assert arena("games", "--csv").stdout.startswith("id,tournament,")
    assert "There is no game 99999999999999999999" in arena.error("replay", "9" * 20)
    assert "There is no tournament 1" in arena.error("void", 1)
    assert list(arena.folder.iterdir()) == []


def test_the_results_folder_can_be_named_in_three_ways(played, arena):
    folder, expected = played.folder / "results", played.json("ratings")
    assert arena.json("ratings", "--results", folder) == expected
    assert arena.json("--results", folder, "ratings") == expected
    arena.environment["ARENA_RESULTS"] = str(folder)
    assert arena.json("ratings") == expected


def test_rules_lists_the_games_and_shows_their_pages(arena):
    sizes = {row["game"]: (row["min_players"], row["max_players"]) for row in arena.json("rules")}
    assert sizes == {"cobweb": (2, 4), "hovnival": (2, 5)}
    assert "ruling" in arena("rules", "hovnival").stdout


def test_a_mistaken_command_or_filter_gets_its_cure(played):
    assert "did you mean 'ratings'?" in played.error("rating", code=2)
    assert "`arena --help` lists them" in played.error("help", code=2)
    assert "Tournament 1 is of cobweb" in played.error("results", 1, "--game", "hovnival")
