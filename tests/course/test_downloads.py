"""Whose hand-in is whose, and which files it has. No bot runs here."""

import os
import shutil
import subprocess

import pytest

from arena.course.owners import find_owners, known_accounts
from arena.errors import ArenaError
from arena.store.database import open_store
from arena.store.people import all_people
from arena.submissions.contents import Contents, memory_file
from arena.submissions.download import gather, holds_no_entry, open_download, refuse_download
from tests.course.downloads import GRADEBOOK, gradescope_metadata, lay_out


@pytest.fixture(params=["download", "download.zip"])
def read(request, contest, tmp_path_factory):
    """Gives each person's files by id, as {name: text} or the reason why they cannot be read."""

    def files_of(download, uploads):
        try:
            files = gather(download.folder, uploads[-1].parts, "It").files
        except ArenaError as error:
            return str(error)
        return {name: file.text(name) for name, file in files.items()}

    def read(files):
        path = lay_out(tmp_path_factory.mktemp("week") / request.param, files)
        with (
            open_store(contest.folder, write=True) as store,
            open_download(path, known_accounts(all_people(store))) as download,
        ):
            read.owners = owners = find_owners(store, download.hand_ins)
            own = {person.id: owners.hand_ins.get(person.bot) for person in owners.people}
            return {id_: files_of(download, uploads) for id_, uploads in own.items() if uploads}

    return read


def test_canvas(read):
    found = read(
        {
            "Course/submissions/malýjan_LATE_11_901_bot-1.py": "import my_lib; 'w-2.npy'",
            "Course/submissions/malýjan_LATE_11_902_my_lib-12.py": "lib",
            "Course/submissions/malýjan_LATE_11_903_w-2.npy": "w",
            "Course/submissions/malýjan_LATE_11_904_Report.PDF": "",
            "Course/submissions/malýjan_12_905_bot.py": "old",
            "Course/submissions/malýjan_12_1000_bot-1.py": "new",
            "Course/submissions/o_neilpat_13_text.html": "",
            "Course/submissions/LATE_anon_8Ab2x_906_layer-1.npy": "1",
            "Course/submissions/LATE_anon_8Ab2x_907_layer-2.npy": "2",
            "Course/submissions/anon_12345_908_1_2_bot-3.tar.gz": "tar",
            "Course/submissions/studenttest_99_800_bot.py": "the lecturer's trial",
            "Course/submissions/.DS_Store": "",
            "__MACOSX/Course/._submissions": "",
        }
    )

    assert found == {
        "11": {"bot.py": "import my_lib; 'w-2.npy'", "my_lib.py": "lib", "w-2.npy": "w"},
        "12": {"bot.py": "new"},
        "13": {},
        "8Ab2x": {"layer-1.npy": "1", "layer-2.npy": "2"},
        "12345": {"1_2_bot.tar.gz": "tar"},
    }
    late = {each.id for each in read.owners.people if read.owners.hand_ins[each.bot][0].late}
    assert late == {"11", "8Ab2x"}


def test_a_class_list_after_the_download_names_the_same_people(read, enrol):
    read({"okonkwotunde_4103_1_a.py": "", "okonkwotunde_4102_2_a.py": ""})
    aliases = {person.id: person.bot for person in read.owners.people}

    people = enrol(GRADEBOOK)

    assert len(people) == 5 and aliases.items() <= {id_: p.bot for id_, p in people.items()}.items()
    assert people["4103"].name == "Okonkwo, Tunde"


def test_a_typed_list_meets_a_download_by_name(read, enrol):
    enrol("id,name\nS1,Žofie Nová\n12,Eva Malá\nS3,Jan Malý\nS4,Jan Malý")

    found = read({"novážofie_12_1_a.py": "z", "malaeva_13_2_a.py": "e", "malyjan_14_3_a.py": "?"})

    assert found == {"S1": {"a.py": "z"}, "12": {"a.py": "e"}}
    ((who, doubt),) = read.owners.doubts
    assert (who.id, [each.id for each in doubt.candidates]) == ("14", ["S3", "S4"])
    assert len(read.owners.people) == 4


def test_a_stroke_counts_as_an_accent(read, enrol):
    enrol("id,name\nS1,Lukasz Ostby")
    assert list(read({"østbyłukasz_12_1_a.py": ""})) == ["S1"]


def test_where_typed_ids_are_canvass_a_namesake_is_someone_else(read, enrol):
    enrol("id,name\n11,Eva Malá\n12,Jan Malý")
    assert list(read({"malaeva_11_1_a.py": "", "malyjan_13_2_a.py": ""})) == ["11", "13"]
    assert list(read({"malyjan_14_3_a.py": ""})) == ["14"]


@pytest.mark.parametrize("cure", ["class list", "hand-in"])
def test_a_name_never_overrules_a_number(read, enrol, cure):
    enrol("id,name\n4105,Eve\n4106,Eve B")
    files = {"eve_4106_1_a.py": "b"}

    assert read(files) == {}
    ((_, doubt),) = read.owners.doubts
    assert (doubt.kind, [each.id for each in doubt.candidates]) == ("contradiction", ["4106"])

    if cure == "class list":
        enrol("Student,ID,SIS User ID\nEve,4105,\nEve,4106,")
    else:
        files["eve_4105_2_a.py"] = "a"
    assert read(files)["4106"] == {"a.py": "b"}
    assert len(read.owners.people) == 2


def test_moodle(read):
    assert read(
        {
            "Jan Malý_11_assignsubmission_file/bot.py": "a",
            "Jan Malý_11_assignsubmission_onlinetext/onlinetext.html": "",
            "Jan Malý_12_assignsubmission_file_/lib/x.py": "b",
            "Participant_13_assignsubmission_file_my_bot-1.py": "c",
            "Eva Malá_14_assignsubmission_onlinetext_onlinetext.html": "",
        }
    ) == {"11": {"bot.py": "a"}, "12": {"lib/x.py": "b"}, "13": {"my_bot-1.py": "c"}, "14": {}}


def test_moodles_numbers_are_no_ids_and_change_with_the_assignment(read, enrol):
    def week(*people):
        return read({f"{name}_{n}_assignsubmission_file/a.py": str(n) for name, n in people})

    enrol("id,name,email\n11,Eva Malá,\n2,Jan Malý,a@example.org\n3,Jan Malý,b@example.org")

    assert week(("Eva Malá", 2), ("Ivo Bok", 11)) == {"11": {"a.py": "2"}, "11-2": {"a.py": "11"}}
    assert week(("Eva Malá", 51), ("Jan Malý", 52)) == {"11": {"a.py": "51"}}
    enrol(
        "Identifier,Full name,Email address\n"
        "Participant 51,Eva Malá,\nParticipant 52,Jan Malý,b@example.org"
    )
    assert list(week(("Eva Malá", 51), ("Jan Malý", 52), ("Ivo Bok", 53))) == ["11", "3", "11-2"]


def test_a_groups_hand_in_is_each_members(read, enrol):
    enrol(
        "Identifier,Full name,Group\n"
        "Participant 1,A,Red_Team\nParticipant 2,B,Red_Team\nParticipant 3,C,"
    )
    found = read({"Red Team_3_assignsubmission_file/a.py": "r"})
    assert found == {"1": {"a.py": "r"}, "2": {"a.py": "r"}}


WORKSHEET = """\
Identifier,"Full name","Email address",Group
"Participant 311","Mira O'Arden",ma@example.org,"Mira's Crew"
"Participant 312","Theo Brook",tb@example.org,R&D
"Participant 313","Ines Calder",ic@example.org,"Mon/Wed 2"
"Participant 314","Omar Dune",od@example.org,Owls
"""


def moodle(*prefixes):
    return {f"{prefix}_assignsubmission_file/a.py": prefix for prefix in prefixes}


@pytest.mark.parametrize(
    "prefixes",
    [
        ("Miras Crew_41", "Ramp;D_311", "MonWed 2_314"),
        ("Miras Crew-Mira OArden_311", "RD-Theo Brook_312", "MonWed 2-Ines Calder_313"),
        ("Teilnehmerin_311", "RD-Participant_312", "Participante_313"),
    ],
)
def test_moodle_drops_some_signs_from_a_groups_name(read, enrol, prefixes):
    enrol(WORKSHEET)
    found = read(moodle(*prefixes))
    assert found == {str(311 + at): {"a.py": each} for at, each in enumerate(prefixes)}


@pytest.mark.parametrize(
    ("people", "files"),
    [
        (WORKSHEET, moodle("Larks_314")),
        (WORKSHEET, moodle("Theo Brook_314")),
        (WORKSHEET.replace("R&D", "MonWed 2"), moodle("MonWed 2_9")),
        (WORKSHEET.replace("Owls", "Theo Brook"), moodle("Theo Brook_9")),
        (GRADEBOOK, {"lindqvistmaja_4105_1_a.py": ""}),
        ("id,name\n12,Eva Malá", {"bokivo_12_1_a.py": ""}),
        (
            "id,name\n12,Eva Malá",
            {"submission_metadata.yml": gradescope_metadata((1, 1, ("Ivo Bok", "12")))},
        ),
    ],
)
def test_a_number_never_overrules_a_name(read, enrol, people, files):
    roster = enrol(people)
    assert read(files) == {}
    assert len(read.owners.doubts) == 1 and len(read.owners.people) == len(roster)


def test_a_worksheet_gives_nobody_the_bot_of_a_group_with_their_number(read, enrol):
    read(moodle("Larks_314"))
    people = enrol(WORKSHEET)
    assert (people["314"].name, people["314-2"].name) == ("Larks", "Omar Dune")


def test_canvass_groups(read, enrol):
    people = enrol(
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Arden, Mira",5101,A1,marden,S1,Team 1,801,\n"Brook, Theo",5102,A2,tb,S1,Team 1,801,\n'
        '"Calder, Ines",5103,,icalder,S1,Team_2,802,'
    )

    found = read({"team1_5102_9001_a.py": "1", "team_2_5103_9002_a-1.py": "2"})

    assert found == {"5101": {"a.py": "1"}, "5102": {"a.py": "1"}, "5103": {"a.py": "2"}}
    assert people["5101"].student_id == "A1"


def test_data_keeps_the_number_that_code_in_any_language_names(read):
    files = {"a_1_1_bot-1.c": 'fopen("book-2.dat")', "a_1_2_book-2.dat": "", "a_1_3_w-1.dat": ""}
    assert list(read(files)["1"]) == ["bot.c", "book-2.dat", "w.dat"]


def commit(clone, day):
    date = f"2030-03-{day:02}T12:00:00Z"
    env = os.environ | {"GIT_COMMITTER_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
    git = ["git", "-C", clone, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for command in (["init"], ["commit", "--allow-empty", "-m", "Work"]):
        subprocess.run([*git, *command], env=env, check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize(
    ("first", "second", "counting"),
    [
        ([1], [2], ["hw-mira-a-1"]),
        ([1, 5], [2], ["hw-mira-a"]),
        ([1, 2], [3], ["hw-mira-a", "hw-mira-a-1"]),
        ([1], [], ["hw-mira-a", "hw-mira-a-1"]),
    ],
)
def test_a_repository_that_classroom_made_again(contest, enrol, tmp_path, first, second, counting):
    people = enrol("id,github\n1,mira-a\n2,tbrook")
    names = "hw-mira-a", "hw-mira-a-1", "hw-tbrook-2"
    week = lay_out(tmp_path / "week", {f"{name}/a.py": name for name in names})
    for name, days in zip(names, (first, second), strict=False):
        for day in days:
            commit(week / name, day)

    with (
        open_store(contest.folder, write=True) as store,
        open_download(week, known_accounts(all_people(store))) as download,
    ):
        owned = find_owners(store, download.hand_ins).hand_ins

    clones = {id_: [each.parts[0].child for each in owned[p.bot]] for id_, p in people.items()}
    assert clones == {"1": counting, "2": ["hw-tbrook-2"]}


def test_a_team_named_by_symbols_gets_only_its_own_hand_in(read, enrol):
    enrol("id,name,team\n1,Ann A,🔥\n2,Bo B,C++\n3,Cy C,C#")

    assert read({"bbo_2_1_a.py": "b"}) == {"2": {"a.py": "b"}}
    found = read({f"{team}_9_assignsubmission_file/a.py": team for team in ("🔥", "C++", "C#")})
    assert found == {"1": {"a.py": "🔥"}, "2": {"a.py": "C++"}, "3": {"a.py": "C#"}}


def test_gradescope_makes_and_parts_teams(read):
    def week(*submissions):
        files = {f"export/submission_{number}/a.py": str(number) for number, *_ in submissions}
        files["export/submission_1/metadata.yml"] = ""
        found = read(files | {"export/submission_metadata.yml": gradescope_metadata(*submissions)})
        bots = {person.bot for person in read.owners.people}
        return {id_: own["a.py"] for id_, own in found.items() if list(own) == ["a.py"]}, len(bots)

    ann, bo, cy = ("Ann A", "007"), ("Bo B", "010"), ("Cy C", "7")

    assert week((1, 9, ann, bo), (2, 1, ann), (3, 1, cy)) == ({"007": "1", "010": "1", "7": "3"}, 2)
    assert week((1, 9, ann), (2, 9, bo), (3, 9, cy)) == ({"007": "1", "010": "2", "7": "3"}, 3)


@pytest.mark.parametrize("nobody", ["", "[]"])
def test_gradescope_lists_work_that_it_has_matched_with_nobody(read, nobody):
    metadata = gradescope_metadata((1, 1, ("Ann A", "'007'"))).replace(" -07:00", " Z")
    metadata = metadata.replace("s'007'@", "ann@") + f"submission_2:\n  :submitters: {nobody}\n"
    files = {"submission_1/a.py": "a", "submission_2/a.py": "b"}
    assert read(files | {"submission_metadata.yml": metadata}) == {"007": {"a.py": "a"}}


def test_a_numbered_team_stays_when_the_member_of_that_number_hands_in(read, enrol):
    enrol("id,name,team\n1,Ann A,1\n2,Bo B,1")
    metadata = gradescope_metadata((1, 1, ("Ann A", "1")))
    assert list(read({"submission_metadata.yml": metadata, "submission_1/a.py": ""})) == ["1", "2"]


def test_two_who_gave_gradescope_the_same_id_stay_two(read):
    metadata = gradescope_metadata((1, 1, ("Ann A", "0")), (2, 2, ("Bo B", "0")))
    files = {"submission_1/a.py": "a", "submission_2/a.py": "b"}

    found = read(files | {"submission_metadata.yml": metadata.replace("s0@", "ann@", 1)})

    assert found == {"ann@example.org": {"a.py": "a"}, "s0@example.org": {"a.py": "b"}}


def test_classroom_with_and_without_a_roster(read, enrol):
    assert list(
        read({"hw-1-submissions/hw-1-jan-a/a.py": "", "hw-1-submissions/hw-1-jan-b/a.py": ""})
    ) == ["jan-a", "jan-b"]
    enrol("identifier,github_username,group_name\nS1,Jan-A,\nS3,eva,Red Team\nS4,,Red Team")

    found = read({"hw-2-Jan-A/a.py": "a", "hw-2-Jan-A/.git/HEAD": "", "hw-2-red-team/a.py": "r"})

    assert found == {"jan-a": {"a.py": "a"}, "S3": {"a.py": "r"}, "S4": {"a.py": "r"}}


def test_a_path_that_leaves_its_folder_spoils_only_its_own_hand_in(tmp_path):
    files = {"A_1_assignsubmission_file/../../a.py": "", "B_2_assignsubmission_file/b.py": ""}
    with open_download(lay_out(tmp_path / "week.zip", files)) as download:
        bad, good = download.hand_ins
        assert list(gather(download.folder, good.parts, "It").files) == ["b.py"]
        with pytest.raises(ArenaError, match="lies outside"):
            gather(download.folder, bad.parts, "It")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"ann.py": "", "bo/bot.py": ""}, "is no download of Canvas"),
        ({"submission_metadata.yml": "- [", "submission_1/a.py": ""}, "is damaged"),
    ],
)
def test_what_is_no_download_is_said_to_be_none(contest, tmp_path, files, words):
    with pytest.raises(ArenaError, match=words):
        contest.collect(lay_out(tmp_path / "week", files))
    assert not contest.folder.exists()


@pytest.mark.parametrize(
    ("files", "system"),
    [
        ({"malyjan_11_901_bot.py": "", "malaeva_12_902_bot.py": ""}, "Canvas"),
        ({"Jan_1_assignsubmission_file/bot.py": ""}, "Moodle"),
        ({"submission_metadata.yml": gradescope_metadata((1, 1, ("A", "1")))}, "Gradescope"),
        ({"hw-a/.git/HEAD": "", "hw-b/.git/HEAD": ""}, "GitHub Classroom"),
    ],
)
@pytest.mark.parametrize("name", ["week", "week.zip"])
def test_submit_points_to_collect(contest, tmp_path, files, system, name):
    with pytest.raises(ArenaError, match=f"download from {system}; enter it with `collect"):
        contest.submit(lay_out(tmp_path / name, files))


def test_an_unpacked_download_can_still_be_entered_file_by_file(tmp_path, caplog):
    folder = lay_out(tmp_path / "week", {"malyjan_11_901_bot.py": "", "malaeva_12_902_bot.py": ""})
    refuse_download(folder, as_entries=True)
    assert "collect" in caplog.text
    with pytest.raises(ArenaError, match="collect"):
        refuse_download(folder, as_entries=True, roster=True)


@pytest.mark.parametrize(
    ("names", "warned"),
    [(["bot.py", "w_1_2_a.npy", "w_2_2_a.npy"], False), (["bot_2030_1_final.py"], True)],
)
def test_a_bot_that_only_looks_like_a_download_is_let_through(tmp_path, caplog, names, warned):
    refuse_download(lay_out(tmp_path, dict.fromkeys(names, "")), as_entries=False)
    assert ("collect" in caplog.text) == warned


def test_hand_ins_that_cannot_be_read_or_chosen_are_refused_one_by_one(contest, enrol, tmp_path):
    enrol("id,github,team\n1,a,Reds\n2,b,Reds\n3,c,\n4,d,\n5,e,")
    files = {"hw-a/bot.py": "1", "hw-b/bot.py": "2", "hw-c/bot.py": "", "hw-d/README.md": ""}
    (lay_out(tmp_path / "week", files) / "hw-c" / "out").symlink_to(tmp_path / "class.csv")

    rows = contest.collect(tmp_path / "week")

    assert [row.status for row in rows] == [*["refused"] * 3, "missing", "missing"]
    assert "several different hand-ins" in rows[0].remark and "link 'out'" in rows[2].remark
    assert "hw-a, hw-b" in rows[0].remark
    assert "only a report" in rows[3].remark and rows[4].remark is None


def test_a_bot_that_notepad_saved_as_text_is_an_entry():
    assert holds_no_entry(Contents({"answer.txt": memory_file("")}))
    assert not holds_no_entry(Contents({"bot.py.txt": memory_file("")}))
