"""Class lists, and who is who across several."""

import csv
import io
import random
from dataclasses import asdict

import pytest

from arena.errors import ArenaError
from tests.course.downloads import GRADEBOOK

ZOFIE = "Žofie Nová", "z@example.org"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "LastName;FirstName;ID;SIS Login ID\n    Points Possible;;;\n"
            "Nová;Žofie;41;z@example.org",
            ("41", *ZOFIE, None, None),
        ),
        (
            '\ufeffIdentifier,"Full name","Email address",Status,Group\n'
            '"Participant 812","Žofie Nová",z@example.org,Submitted,"Default group"',
            ("812", *ZOFIE, None, None),
        ),
        (
            "Identifier,Full name,ID number,Email address,Group\n"
            "Participant 812,Žofie Nová,007,z@example.org,Reds",
            ("007", *ZOFIE, "Reds", "007"),
        ),
        (
            "First Name,Last Name,SID,Email\nŽofie,Nová,007,z@example.org",
            ("007", *ZOFIE, None, "007"),
        ),
        ("Name,SID,Email\nŽofie Nová,,z@example.org", ("z@example.org", *ZOFIE, None, None)),
        (
            '"identifier","github_username","github_id","name","group_name"\n'
            '"z@example.org","Z-Nova","5","Žofie Nová","Reds"',
            ("z@example.org", *ZOFIE, "Reds", "z@example.org"),
        ),
        (
            "ID,Name,Surname,E-mail,Group\n7,Žofie,Nová,z@example.org,Monday",
            ("7", *ZOFIE, None, "7"),
        ),
    ],
)
def test_each_systems_list_is_read(enrol, text, expected):
    (row,) = enrol(text).values()
    assert (row.id, row.name, row.email, row.team, row.student_id) == expected


def test_a_gradebook_has_only_its_students_and_namesakes_stay_two(enrol):
    people = enrol(GRADEBOOK)

    assert list(people) == ["4101", "4102", "4103", "4104", "4105"]
    assert people["4101"].student_id == "0070011"
    assert len({row.bot for row in people.values()}) == 5
    assert enrol(GRADEBOOK) == people


@pytest.mark.parametrize("seed", range(15))
def test_a_list_reads_alike_however_it_is_saved(enrol, seed):
    rng, text = random.Random(seed), io.StringIO()
    people = [("007", "Nová, Žofie", "z@example.org"), ("7", 'Jan "Honza"; Malý|', "j@example.org")]
    order, case = rng.sample(range(3), 3), rng.choice([str.upper, str.lower, str.title])
    header = [case(rng.choice(each)) for each in (["id", "student id"], ["name"], ["e-mail"])]
    rows = [[row[at] for at in order] for row in (header, *people)]
    rows.insert(rng.randrange(4), rng.choice([[], ["", "", ""]]))
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    ).writerows([*rng.choice([[], [["Games, 2030; spring"]], [["Name", "AI 1"], []]]), *rows])

    read = enrol(text.getvalue(), rng.choice(["utf-8", "utf-8-sig", "utf-16"]))

    assert [(row.id, row.name, row.email) for row in read.values()] == people


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Jméno;Číslo\nJan;7", "has the columns 'Jméno', 'Číslo', and none is an id"),
        (
            "ID,Vollständiger Name,E-Mail-Adresse\nTeilnehmer/in311,Jan Malý,j@example.org",
            "has the columns 'ID', 'Vollständiger Name', 'E-Mail-Adresse', and looks like",
        ),
        ("ID,Celý název\nÚčastník 311,Jan\nÚčastník 312,Eva", "worksheet that is not in English"),
        ("ID,SID,Name\n1,2,Jan", "both 'ID' and 'SID' could be the id"),
        ("id,name\n1,Malý, Jan", "line 2 has more cells"),
        ('id,name\n1,"Jan\n2,Eva', "line 2: this is not CSV"),
        ("id,name\n1,Jan\n\n1,Eva", "line 4 has the id 1, as line 2 does"),
        ("id,name\n1,Jan\n---\nTotal: 1", "line 4 has only one cell"),
        ("id,name\n,Jan", "line 2 has no id"),
        ("id,name\n1.23E+11,Jan", "a spreadsheet has rounded"),
        ("id,deadline\n1,2030-03-01 12:00", "line 2: '2030-03-01 12:00' has no time zone"),
        ("id,alias\n1,owl\n2,Owl", "1 and 2 would both have the alias 'owl'"),
        ("id,alias,team\n1,owl,a\n2,elk,A", "has the aliases elk, owl"),
        ("id,alias\n1,honest", "a house or reference bot's name"),
        ("id,name\n", "no people"),
        ("", "is empty"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(contest, enrol, text, words):
    with pytest.raises(ArenaError, match=words.replace("+", r"\+")):
        enrol(text)
    assert contest.roster() == []


@pytest.mark.parametrize("ids", [("4102", "4103"), ("0070012", "0070013")])
def test_a_second_list_adds_teams_and_extensions_by_either_id(enrol, ids):
    before = enrol(GRADEBOOK)

    after = enrol("id,team,alias,deadline\n{},Reds,Owl,2030-03-01 12:00 UTC\n{},reds".format(*ids))

    assert list(after) == list(before)
    assert (after["4102"].bot, after["4103"].bot) == ("owl", "owl")
    assert (after["4102"].deadline, after["4103"].deadline) == ("2030-03-01T12:00:00+00:00", None)
    assert (after["4102"].name, after["4102"].student_id) == ("Okonkwo, Tunde", "0070012")


def test_the_roster_reads_its_own_listing(enrol):
    people, text = enrol(GRADEBOOK), io.StringIO()
    writer = csv.DictWriter(text, asdict(people["4101"]))
    writer.writeheader()
    writer.writerows(map(asdict, people.values()))

    assert enrol(text.getvalue()) == people


def test_a_namesake_with_another_id_is_another_person(enrol):
    enrol("id,name\n1,Jan Malý")
    assert list(enrol("id,name\n2,Jan Malý")) == ["1", "2"]


def test_a_disqualification_follows_a_person_into_a_team(contest, enrol):
    enrol("id,alias\n1,owl\n2,elk")
    contest.disqualify("1", reason="copied")

    enrol("id,team,alias\n1,Reds,fox\n2,Reds,")

    assert contest.disqualify("fox").reason == "copied"


@pytest.mark.parametrize("cell", ["-", "\N{EM DASH}", "N/A", "None"])
def test_those_who_are_said_to_have_no_team_share_no_bot(enrol, cell):
    ann, bo = enrol(f"id,name,team\n1,Ann,{cell}\n2,Bo,{cell}").values()
    assert ann.team is None and ann.bot != bo.bot


def test_a_list_that_has_lost_the_zeros_adds_nobody(enrol):
    enrol("id,name\n007,Ann")
    for text in ("id,team\n7,Reds", "id,name\n7,Ann"):
        with pytest.raises(ArenaError, match="line 2: 7 looks like the roster's 007"):
            enrol(text)
    assert list(enrol("id,name\n007,Ann\n7,Ann")) == ["007", "7"]


def test_staff_get_no_row_and_marks_for_text_are_no_part_of_an_id(enrol):
    people = enrol(
        """Name,SID,Role\nAnn,="007",Student\nBob,'008,\nCyril,9,TA\nDana,10,Instructor\n"""
    )
    assert list(people) == ["007", "008"]
