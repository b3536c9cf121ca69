"""Disqualification, reference bots and grades, on games that are staged without processes."""

import re
import zipfile

import openpyxl
import pytest

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.entries.bots import enter_house_bots
from arena.errors import ArenaError
from arena.formats.settling import still_open
from arena.runtime.entrant import Capabilities
from arena.store.bots import add_version, latest_versions, set_reference
from arena.store.database import open_store
from arena.store.games import GameFilter
from arena.store.people import hand_ins_of, note_hand_in
from arena.store.tournaments import tables_of
from arena.web.public.report import write_report
from tests.web.staging import stage

CLASS = """\
id,name,alias,team
001,Žofie Nová,ann,Reds
002,=1+1,,Reds
003,<r>Bo</r>,bo,
004,Cy,cy,
005,Di,cheat,
006,Ed,broken,
../7,Flo,absent,
008,Gus,tardy,
"""
CRASHES = {"bar": 0, "cheat": 0.002, "ann": 0.01, "bo": 0.1, "cy": 0.5}


def by_strength(rng, bot, legal):
    crashes = rng.random() < CRASHES.get(bot.partition("@")[0], 0.1)
    return "crash" if crashes else rng.randrange(len(legal))


def enter(store, *names):
    enter_house_bots(store)
    for name in names:
        add_version(store, name, latest_versions(store)["random"].program, Capabilities())


@pytest.fixture
def course(contest, enrol):
    enrol(CLASS)
    with open_store(contest.folder, write=True) as store:
        enter(store, *CRASHES, "tardy")
        set_reference(store, "bar", True)
        note_hand_in(store, "bo", refused=False, late=True)
        note_hand_in(store, "cy", refused=True, remark="No Bot.")
        note_hand_in(store, "broken", refused=True, remark="It cannot play.", detail="SyntaxError")
        stage(store, "cobweb", [*CRASHES, "random"], count=8, choose=by_strength)
    return contest


def figures(rows):
    return [(r.bot, r.rank, r.elo, r.low, r.score, r.games, r.forfeits) for r in rows if r.games]


@pytest.mark.parametrize("held", [1476.54, 1477.46])
def test_an_elo_shows_the_same_wherever_it_is_printed(course, arena, held):
    def shown(*command):
        text = arena(*command, "--results", course.folder, "--anchor", f"bo={held}").stdout
        return re.search(r"bo@1 .*?(14\d\d)", text)[1]

    (row,) = (each for each in course.grades(anchor=f"bo={held}") if each.bot == "bo")
    assert shown("grades") == shown("ratings") == shown("results") == f"{row.elo:.0f}"


def test_the_others_stand_as_if_the_cheat_had_never_played(course):
    before = course.ratings()
    course.disqualify("cheat", reason="read the cards")
    rated, results = course.ratings(), course.results(1)
    course.disqualify("cheat", undo=True)
    assert course.ratings() == before

    with open_store(course.folder, write=True) as store:
        stage(store, "cobweb", ["bar", "ann", "bo", "cy", "random"], count=8, choose=by_strength)

    assert figures(rated) == figures(results) == figures(course.results(2)) != figures(before)
    assert [(r.bot, r.rank) for r in results if r.disqualified] == [("cheat", None)]
    assert rated.notices == ["Disqualified: cheat. Their games count for nobody."]
    assert rated.boards[0].games == sum(row.games for row in rated) // 2


def test_a_larger_table_goes_with_the_cheat(contest):
    def shown(tournament, part):
        rows = contest.results(tournament, show=part)
        return [{**vars(row), "tournament": 0} for row in rows if row.bot != "cheat"]

    with open_store(contest.folder, write=True) as store:
        enter(store, "a", "b", "c", "cheat")
        stage(store, "cobweb", ["a", "b", "c", "cheat"], players=3, count=2)
        stage(store, "cobweb", ["a", "b", "c"], players=3, count=2)
    contest.disqualify("cheat")

    for part in ("standings", "seats", "crosstable"):
        assert shown(1, part) == shown(2, part) != []


def test_a_reference_bot_takes_no_rank_and_no_place(course):
    first, second, *_ = course.ratings()
    assert (first.bot, first.reference, first.rank, second.rank) == ("bar", True, None, 1)

    with open_store(course.folder) as store:
        sums = [table.sums for table in tables_of(store, 1)]
    assert "bar@1" in still_open(sums, 1)[0]
    assert "bar@1" not in still_open(sums, 1, unranked=["bar@1"])[0]


def test_every_person_has_one_row(course):
    course.disqualify("005", reason="read the cards")

    rows = course.grades(against=["bar", "cy@1"])

    assert [(row.id, row.status, row.rank) for row in rows] == [
        *(("001", "ranked", 1), ("002", "ranked", 1), ("003", "ranked", 2), ("004", "ranked", 3)),
        *(("005", "disqualified", None), ("006", "refused", None)),
        *(("../7", "missing", None), ("008", "unplayed", None)),
    ]
    assert [row.id for row in rows if row.late] == ["003"]
    assert [row.remark for row in rows[3:6]] == [
        *("The last hand-in was refused. No Bot.", "read the cards", "It cannot play."),
    ]
    assert rows[2].against["bar"] < 0.05 and rows[0].against["cy@1"] > 0.95
    assert rows[5].against == {"bar": None, "cy@1": None}
    with pytest.raises(ArenaError, match="honest has no games that count in tournament 1"):
        course.grades(against="honest")


def test_a_change_of_team_keeps_the_earlier_grades(course, enrol):
    before = {row.id: (row.bot, row.rank) for row in course.grades()}

    people = enrol("id,team\n003,Blues\n004,Blues")

    assert people["003"].bot == people["004"].bot not in ("bo", "cy")
    assert {row.id: (row.bot, row.rank) for row in course.grades()} == before
    assert {row.name for row in course.bots() if row.retired} == {"bo", "cy"}


def test_nobody_loses_their_bot_when_teams_are_joined_or_split(course, enrol):
    people = enrol("id,team\n003,Blues\n004,Blues\n001,\n002,\n008,Reds\n006,Reds")

    with open_store(course.folder) as store:
        copies = {id_: hand_ins_of(store, people[id_].bot)[0] for id_ in ("001", "002", "003")}
    assert [each.copy_of for each in copies.values()] == ["ann@1", "ann@1", "cy@1"]
    assert "newer than bo@1" in copies["003"].remark
    playing = {row.name for row in course.bots() if not row.retired}
    assert {id_ for id_, each in people.items() if each.bot not in playing} == {"../7"}


def test_a_bot_retires_by_its_persons_id(course):
    assert course.retire("003").retired and not course.retire("003", undo=True).retired
    with pytest.raises(ArenaError, match="006 has entered no bot"):
        course.retire("006")
    with pytest.raises(ArenaError, match=r"the id '0003'; did you mean 003 \(<r>Bo"):
        course.retire("0003")


def test_a_person_is_graded_by_the_team_that_they_were_in_at_the_time(course, enrol):
    enrol("id,team\n002,\n003,Reds")
    with open_store(course.folder, write=True) as store:
        stage(store, "cobweb", ["ann", "cy"])

    then, now = ({row.id: (row.bot, row.status) for row in course.grades(n)} for n in (1, 2))

    assert (then["002"], then["003"]) == (("ann", "ranked"), ("bo", "ranked"))
    assert (now["002"][1], now["003"]) == ("unplayed", ("ann", "ranked"))


def test_a_cheat_who_has_changed_teams_is_graded_as_disqualified(course, enrol, caplog):
    team = enrol("id,team\n003,Blues\n005,Blues")["005"].bot

    course.disqualify("cheat", reason="read the cards")

    rows = {row.id: (row.status, row.remark) for row in course.grades()}
    assert (rows["005"], rows["003"][0]) == (("disqualified", "read the cards"), "ranked")
    assert f"other bots still count: {team};" in caplog.text


def test_a_knockout_keeps_its_bracket_but_not_the_cheats_rank(course, tmp_path):
    course.tournament(["ann", "bo", "cy"], game="cobweb", knockout=True, deals=1, jobs=1)
    champion, *others = course.results(2)

    course.disqualify(champion.bot)

    ranks = {row.bot: row.rank for row in course.results(2)}
    assert ranks == {champion.bot: None, others[0].bot: 1, others[1].bot: 2}
    assert sorted({row.rank for row in course.grades(2) if row.rank}) == [1, 2]
    assert {row.tournament for row in course.grades()} == {1}
    course.feedback(tmp_path / "out")
    assert "Tournament 1:" in (tmp_path / "out" / "003" / "feedback.txt").read_text("utf-8")


def test_the_workbook_holds_text_as_it_is(course, tmp_path):
    rows = course.grades(against="bar", xlsx=tmp_path / "grades.xlsx")

    header, *lines = openpyxl.load_workbook(tmp_path / "grades.xlsx").active.values
    sheet = {line[0]: dict(zip(header, line, strict=True)) for line in lines}
    assert list(sheet) == [row.id for row in rows]
    assert [sheet[id_]["name"].strip() for id_ in ("001", "002", "003")] == [
        "Žofie Nová",
        "=1+1",
        "<r>Bo</r>",
    ]
    assert [line["stronger_than_bar"] for line in sheet.values()] == [
        row.against["bar"] for row in rows
    ]
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "grades.xlsx").read("xl/worksheets/sheet1.xml")


def test_feedback_stays_in_its_folder_and_replaces_the_last(course, tmp_path):
    course.feedback(tmp_path / "out")
    assert list((tmp_path / "out" / "005").glob("game-*.jsonl"))
    course.disqualify("cheat", reason="copied from Cy")

    course.feedback(tmp_path / "out")

    texts = {
        path.parent.name: path.read_text("utf-8") for path in tmp_path.glob("out/*/feedback.txt")
    }
    assert len(texts) == 8 and "not handed in" in texts["%2E.%2F7"]
    assert "rank 1 of 3" in texts["002"] and "Nová" not in texts["002"]
    assert "It cannot play.\n  | SyntaxError" in texts["006"]
    assert "disqualified" in texts["005"] and "Cy" not in texts["005"]
    assert not list((tmp_path / "out" / "005").glob("game-*.jsonl"))


def test_the_pages_mark_both_kinds_and_keep_the_reason(course, tmp_path):
    course.disqualify("cheat", reason="read the cards")

    write_report(context_of(course), tmp_path / "site", 4)

    pages = {path.name: path.read_text("utf-8") for path in tmp_path.glob("site/*.html")}
    assert ">reference<" in pages["index.html"] and "Disqualified: cheat" in pages["index.html"]
    assert ">disqualified<" in pages["bots.html"]
    assert not any("read the cards" in page or ">None<" in page for page in pages.values())


def test_reading_goes_on_while_another_writes(course, tmp_path):
    with open_store(course.folder, write=True) as store, store.writing():
        store.sql("UPDATE bots SET disqualified = ''")
        assert course.grades()[0].rank == 1
        assert len(course.feedback(tmp_path / "out")) == 8


def test_the_files_anchor_holds_wherever_ratings_are_read(course, tmp_path, monkeypatch):
    (tmp_path / "arena.toml").write_text('anchor = "bo=1000"')
    monkeypatch.chdir(tmp_path)

    for rows in (Arena().ratings(), Arena().results(), Arena().grades()):
        assert next(row.elo for row in rows if row.bot == "bo") == 1000
    assert next(row.elo for row in Arena().ratings(anchor="bo=7") if row.bot == "bo") == 7


def test_a_pages_list_of_games_is_as_long_as_its_count_after_a_disqualification(course):
    course.disqualify("cheat")
    games = next(row.games for row in course.results(1) if row.bot == "ann")
    with open_snapshot(context_of(course)) as results:

        def listed(**wanted):
            return len(results.games(GameFilter(bot="ann", **wanted), 1000, None)[1])

        assert listed(tournament=1) == listed(board=1) == games == listed() - 16
        assert listed(tournament=1, opponent="cheat") == 16
