"""The course of docs/organiser.md, run as it is printed, and what its files give away."""

import json
import re

import openpyxl
import pytest

from arena import Arena
from tests.course.downloads import BOT, FIRST, GRADEBOOK, RANDOM, gradescope_metadata, lay_out
from tests.docs.test_examples import blocks_of, follow
from tests.support.command import Command

pytestmark = pytest.mark.forked

# It gives its author away in every way that it can.
TALKATIVE = """\
from arena.sdk import Bot
import zofies_helpers
class Mine(Bot):
    def act(self, turn):
        print("Žofie Nováková, 0070011", __file__)
        if turn.rng.random() < 0.02:
            raise ValueError("ask zofie.novakova@example.org")
        return turn.rng.choice(turn.legal)
"""
SECRETS = {
    "4101": ["Nováková", "novakova", "nováková", "Žofie", "zofies_", "0070011"],
    "4102": ["tunde.okonkwo", "tundes_", "0070012", "Mr Author"],
    "4103": ["t.okonkwo2", "0070013", "Copied from"],
    "4104": ["Lindqvist", "lindqvist", "0070014"],
    "4105": ["Ferreira", "ferreira", "0070015"],
}


@pytest.fixture(scope="module")
def course(tmp_path_factory, needs_sandbox):
    arena = Command(tmp_path_factory.mktemp("course"))
    arena.write("gradebook.csv", GRADEBOOK)
    arena.write("pass-mark.py", RANDOM)
    arena.write("distinction.py", FIRST)
    week = {
        "novákovážofie_4101_1_zofies_bot.py": TALKATIVE,
        "novákovážofie_4101_2_zofies_helpers.py": "WEEK = 1",
        "okonkwotunde_LATE_4102_3_tundes_bot.py": BOT.format("tundes_mistake"),
        "lindqvistmaja_4104_text.html": "",
    }
    lay_out(arena.folder / "week1.zip", week)
    week = {
        "novákovážofie_4101_4_zofies_bot-1.py": TALKATIVE,
        "novákovážofie_4101_5_zofies_helpers-1.py": "WEEK = 2",
        "okonkwotunde_4102_6_tundes_bot-1.py": RANDOM,
        "okonkwotunde_4102_7_bot.toml": 'author = "Mr Author"',
        "okonkwotunde_4103_8_zofies_bot.py": f"# All my own work\n{TALKATIVE}",
        "okonkwotunde_4103_9_zofies_helpers.py": "WEEK   = 2",
    }
    lay_out(arena.folder / "week2.zip", week)
    week |= {"okonkwotunde_4103_10_zofies_bot-1.py": FIRST, "ferreiracaio_LATE_4105_11_a.py": FIRST}
    lay_out(arena.folder / "week3.zip", week)
    arena.printed = follow(blocks_of("docs/organiser.md"), arena)
    return arena


def text_of(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "kit.zip"]
    text = "\n".join(f"{path.name}\n{path.read_text('utf-8')}" for path in files)
    return re.sub(r"\\u([0-9a-f]{4})", lambda escape: chr(int(escape[1], 16)), text)


def secrets_in(text):
    ids = {id_ for id_ in SECRETS if re.search(rf"(?<![\w.-]){id_}\b", text)}
    # A long number may hold a short one by chance.
    pattern = {
        id_: "|".join(rf"(?<![\da-f]){re.escape(w)}" for w in SECRETS[id_]) for id_ in SECRETS
    }
    return ids | {id_ for id_ in SECRETS if re.search(pattern[id_], text)}


def test_the_grade_sheet(course):
    header, *rows = openpyxl.load_workbook(course.folder / "grades.xlsx").active.values
    sheet = {row[0]: dict(zip(header, row, strict=True)) for row in rows}

    assert {id_: (row["status"], row["version"], row["late"]) for id_, row in sheet.items()} == {
        "4101": ("ranked", 2, False),
        "4102": ("ranked", 1, False),
        "4103": ("disqualified", 2, False),
        "4104": ("ranked", 1, True),
        "4105": ("ranked", 1, True),
    }
    assert sheet["4104"]["rank"] == sheet["4105"]["rank"] <= 3
    assert sheet["4101"]["games"] == 4 * 5 * 2
    assert 0 <= sheet["4101"]["stronger_than_pass-mark"] <= 1
    assert "1 new, 1 refused, 3 missing" in course.printed
    assert "it is identical to spinner@2" in course.printed
    assert "1 refused, 3 missing, 1 " in course.printed
    assert "Against pass-mark@1, it scored" in text_of(course.folder / "appeal" / "4102")
    assert "WEEK = 2" in text_of(course.folder / "code" / "spinner")
    assert "It stays disqualified." in course.printed


def test_nothing_public_names_anyone(course):
    contest = Arena(course.folder / "results")
    exported = contest.export(fault="any")
    assert exported

    public = [text_of(course.folder / "site"), exported, contest.ratings(), contest.results()]

    assert all(word in public[0] for word in ("spinner", "disqualified", "move-time = "))
    assert [secrets_in(str(each)) for each in public] == [set()] * 4
    assert not re.search("okonkwo|Monday 3", str(public), re.IGNORECASE)
    assert secrets_in(str(contest.export(for_="duo"))) == set()
    assert secrets_in(str(contest.export(for_="spinner", fault="any"))) == {"4101"}


def test_feedback_is_each_persons_own(course):
    for week in ("feedback-1", "feedback-3"):
        for id_ in SECRETS:
            assert secrets_in(text_of(course.folder / week / id_)) <= {id_}
    assert "identical" not in text_of(course.folder / "feedback-3")
    assert "NameError" in text_of(course.folder / "feedback-1" / "4102")
    own = course.folder / "feedback-3" / "4101"
    assert "ValueError: ask zofie" in (own / "feedback.txt").read_text("utf-8")
    assert "Žofie Nováková" in (own / "output.txt").read_text("utf-8")

    command = re.search("arena (debug .*) BOT", (own / "feedback.txt").read_text("utf-8"))[1]
    assert "move" in Command(own)(*command.split(), course.folder / "pass-mark.py").stdout


def test_an_interrupted_collect_is_run_again(arena):
    ann, bo, cy = ("Ann", "1"), ("Bo", "2"), ("Cy", "3")
    metadata = gradescope_metadata((1, 9, ann, bo), (2, 11, cy))
    files = {"submission_metadata.yml": metadata, "submission_1/a.py": RANDOM}
    week = lay_out(arena.folder / "week", files | {"submission_2/a.py": FIRST})
    config = arena.write(
        "arena.toml", 'game = "cobweb"\nplayers = 2\ndeadline = 2030-03-11T00:00:00Z'
    )

    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Arena(arena.folder / "results", config=config).collect(week, progress=interrupt)
    done = arena("collect", week, "--json")

    assert [(row["id"], row["status"], row["late"]) for row in json.loads(done.stdout)] == [
        *(("1", "unchanged", False), ("2", "unchanged", False), ("3", "new", True)),
    ]
    assert done.stderr.count("Using the settings in arena.toml.") == 1
