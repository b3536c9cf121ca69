"""The organiser's desk: the status, leavers, second rows, files and appeals. No bot runs here."""

import json
from io import BytesIO

import pytest

from arena.context import Context
from arena.course import collect
from arena.errors import ArenaError
from arena.hosting.uploads import SentFile, queue_upload
from arena.runtime.entrant import Capabilities
from arena.standings.leaderboard import save_ratings
from arena.store import uploads
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.people import find_person, holder_of, note_hand_in
from arena.submissions.build import take_in
from tests.course.downloads import FIRST, RANDOM, lay_out
from tests.web.staging import stage

CLASS = """\
id,name,email,alias,team
1,Ann Arden,ann@example.org,ann,Reds
2,=Bo\x1b[2J,,,Reds
3,Cy Calder,,cy,
4,Di Dune,,di,
5,Ed Ember,ed@example.org,ed,
6,Flo Fenn,,flo,
7,Gus Gale,,gus,
8,Hal Hart,,hal,
9,Ivy Isle,,ivy,
"""


def enter(contest, name, files):
    with open_store(contest.folder, write=True) as store:
        folder = lay_out(contest.folder.parent / "entries" / f"{name}{len(str(files))}", files)
        add_version(store, name, take_in(folder, store.files), Capabilities())


def upload(contest, person_id):
    with open_store(contest.folder) as store:
        person = find_person(store, person_id)
    sent = SentFile("a.py", len(RANDOM), BytesIO(RANDOM.encode()))
    return queue_upload(contest.folder, Context(contest.folder).terms, person, sent)


@pytest.fixture
def course(contest, enrol):
    enrol(CLASS)
    for name in ("ann", "cy", "di", "gus", "hal"):
        enter(contest, name, {"a.py": f"{RANDOM}# {name}"})
    with open_store(contest.folder, write=True) as store:
        stage(store, "cobweb", ["ann", "cy", "di"], count=6, choose=cy_crashes)
        save_ratings(store)
        note_hand_in(store, "ed", refused=True, remark="It cannot play.", detail="a\nNameError: x")
    contest.retire("7")
    contest.disqualify("8", reason="copied")
    upload(contest, "9")
    return contest


def cy_crashes(rng, bot, legal):
    return "crash" if bot == "cy@1" and rng.random() < 0.1 else rng.randrange(len(legal))


def by_id(rows):
    return {row.id: row for row in rows}


def test_those_who_need_help_come_first(course):
    rows = course.status()

    assert [(row.id, row.status) for row in rows] == [
        *(("5", "refused"), ("3", "failing"), ("6", "missing"), ("9", "queued")),
        *(("1", "playing"), ("2", "playing"), ("4", "playing")),
        *(("7", "retired"), ("8", "disqualified")),
    ]
    assert rows[0].remark == "It cannot play. NameError: x"
    assert (rows.host.running, rows.host.queued) == (False, 1) and rows.host.free_bytes > 0
    rated = {row.bot: (row.elo, row.games, row.forfeits) for row in course.ratings()}
    assert {row.bot: (row.elo, row.games, row.forfeits) for row in rows if row.games} == rated


def test_the_status_follows_what_happens(course):
    enter(course, "gus", {"a.py": FIRST})
    enter(course, "cy", {"a.py": FIRST})
    course.cancel("9")

    rows = by_id(course.status())

    assert (rows["7"].status, rows["3"].status, rows["3"].elo) == ("playing", "playing", None)
    assert "was retired, and came back" in rows["7"].remark
    assert rows["9"].status == "refused" and "cancelled" in rows["9"].remark


def test_the_command_keeps_a_name_text_and_the_anchor(course, arena):
    arena.write("arena.toml", 'anchor = "di=1000"')

    table, sheet, listing = (arena("status", *form) for form in ([], ["--csv"], ["--json"]))

    assert table.stdout.startswith("No host is running, with 1 upload in the queue.")
    assert "\x1b" not in table.stdout + sheet.stdout and ",'=Bo" in sheet.stdout
    assert [row["elo"] for row in json.loads(listing.stdout) if row["bot"] == "di"] == [1000]


def test_someone_who_is_removed_stays_out(course, enrol, tmp_path, caplog):
    tokens, games = {row.id: row.token for row in course.invite()}, course.export()
    upload(course, "3")

    with caplog.at_level("INFO"):
        assert list(by_id(course.roster(remove=["3", "2"]))) == list("1456789")

    assert "cy is retired; its games and files are kept" in caplog.text
    assert "ann stays with 1 (Ann Arden)" in caplog.text
    with open_store(course.folder) as store:
        assert [holder_of(store, tokens[id_]) for id_ in "123"] == ["1", None, None]
        assert [each.name for each in uploads.waiting_uploads(store)] == ["ivy"]
    assert "3" not in enrol(CLASS) and course.export() == games
    week = lay_out(tmp_path / "week", {"caldercy_77_1_a.py": FIRST})
    assert {row.status for row in course.collect(week)} == {"missing"}
    assert "3" not in by_id(course.grades()) and len(course.roster()) == 7
    with pytest.raises(ArenaError, match="cannot have the alias 'cy'"):
        enrol("id,alias\n10,cy")

    course.roster(remove=["3", "2"], undo=True)
    rows = by_id(course.status())
    assert (rows["3"].bot, rows["2"].bot) == ("cy", "ann") and rows["3"].status != "retired"


@pytest.mark.parametrize(
    ("keep", "other", "bot", "graded"),
    [
        ("6", "4", "di", "di"),
        ("3", "4", "di", "cy"),
        ("4", "3", "di", "di"),
        ("7", "1", "ann", "ann"),
    ],
)
def test_two_rows_become_one_person(course, enrol, tmp_path, keep, other, bot, graded):
    tokens, name = by_id(course.invite()), by_id(course.roster())[other].name

    people = by_id(course.roster(merge=(keep, other)))

    assert other not in people and people[keep].bot == bot
    assert by_id(course.grades())[keep].bot == graded
    with pytest.raises(ArenaError, match=f"merged into {keep}; a merge cannot be undone"):
        course.roster(remove=other, undo=True)
    with open_store(course.folder) as store:
        assert [holder_of(store, tokens[id_].token) for id_ in (keep, other)] == [keep, None]
    assert enrol(f"id,name\n{other},{name}") == people
    week = lay_out(tmp_path / "week", {f"{name}_77_assignsubmission_file/a.py": FIRST})
    assert by_id(course.collect(week, dry_run=True))[keep].status == "updated"


def test_an_id_that_fits_nobody_or_two_is_refused(course, enrol):
    with pytest.raises(ArenaError, match=r"did you mean 5 \(Ed Ember\)"):
        course.roster(remove=["1", "ed@example.com"])
    enrol("id,name\nx1,Una\n")
    with open_store(course.folder, write=True) as store:
        store.sql("UPDATE people SET email = 'ed@example.org' WHERE id = 'x1'")
    with pytest.raises(ArenaError, match=r"may be 5 \(Ed Ember\), x1 \(Una\)"):
        course.roster(merge=("1", "ed@example.org"))
    with pytest.raises(ArenaError, match=r"may be 5 \(Ed Ember\), x1 \(Una\)"):
        course.cancel("ed@example.org")
    with pytest.raises(ArenaError, match=r"did you mean 9 \(Ivy Isle\)"):
        course.cancel("Ivy Isles")
    with pytest.raises(ArenaError, match=r"did you mean 6 \(Flo Fenn\)"):
        course.roster(remove="flo")
    assert len(course.roster()) == 10
    assert [row.name for row in course.cancel("Ivy")] == ["ivy"]


def test_a_dry_run_changes_nothing(course, tmp_path, monkeypatch):
    def everything():
        return {path: path.read_bytes() for path in course.folder.rglob("*") if path.is_file()}

    files = {"caldercy_3_1_a.py": f"{RANDOM}# cy", "dunedi_4_2_a.py": FIRST}
    files |= {"fennflo_6_3_a.zip": "no zip", "newnia_99_4_a.py": FIRST}
    before = everything()
    monkeypatch.delattr(collect, "enter")

    rows = course.collect(lay_out(tmp_path / "week", files), dry_run=True)

    assert [(r.id, r.bot, r.status, r.version) for r in rows if r.status != "missing"] == [
        *(("3", "cy", "unchanged", 1), ("4", "di", "updated", 2)),
        *(("6", "flo", "refused", None), ("99", None, "new", 1)),
    ]
    assert everything() == before


def test_the_source_has_the_latest_files_and_the_starters(course, tmp_path):
    out = tmp_path / "code"
    course.source(out)
    (out / "notes.txt").write_text("mine")
    enter(course, "cy", {"b.py": FIRST, "lib/c.txt": "c", "lib/c.o": "built"})
    course.roster(remove="4")

    rows = course.source(out)

    assert [(row.id, row.bot) for row in rows][:3] == [("1", "ann"), ("2", "ann"), ("3", "cy")]
    written = {str(path.relative_to(out)) for path in out.rglob("[!.]*") if path.is_file()}
    assert {name for name in written if not name.startswith("+starters/")} == {
        *("ann/a.py", "cy/b.py", "cy/lib/c.txt", "gus/a.py", "hal/a.py", "notes.txt"),
    }
    assert (out / "cy/b.py").read_text() == FIRST and "+starters/bot.py" in written
    with pytest.raises(ArenaError, match="ann exists already"):
        course.source(lay_out(tmp_path / "mine", {"ann/thesis.txt": ""}))
    with pytest.raises(ArenaError, match="is in the results folder"):
        course.source(course.folder)


def test_feedback_for_an_appeal(course, tmp_path):
    course.feedback(tmp_path / "out", against="di")

    text = (tmp_path / "out/1/feedback.txt").read_text("utf-8")
    met = next(r for r in course.results(show="crosstable") if (r.bot, r.opponent) == ("ann", "di"))
    heading, *games = text.partition("Against di@1, ")[2].splitlines()
    assert heading.startswith(f"it scored {met.score:.1%} in 12 games") and games
    for line in games:
        game = json.loads((tmp_path / "out/1" / line.split()[0]).read_text("utf-8"))
        assert sorted(game["bots"]) == ["ann@1", "di@1"]
        assert ("won" in line) == (game["places"][game["bots"].index("di@1")] == 2)


def test_a_reference_bot_becomes_an_ordinary_one_again(contest, tmp_path):
    bot = lay_out(tmp_path / "bar", {"a.py": RANDOM})
    contest.submit(bot, reference=True, game="cobweb", players=2)
    (entered,) = contest.submit(bot, no_reference=True)
    assert "an ordinary bot" in entered.remark
    assert [(row.version, row.reference) for row in contest.bots() if not row.house] == [(1, False)]
