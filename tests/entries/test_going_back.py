import pytest

from arena import Arena
from arena.entries.bots import first_with_same_files, go_back, sound_version
from arena.entries.field import default_field
from arena.errors import NotFoundError
from arena.store.bots import all_versions
from arena.store.database import open_store
from tests.support.ladder import enter


@pytest.fixture
def store(arena):
    for number in 1, 2:
        enter(arena, "ann", top=f"# try {number}")
    with open_store(arena.folder / "results", write=True) as store:
        yield store


def test_the_earlier_files_become_the_next_version_which_tournaments_use(store):
    back = go_back(store, sound_version(store, "ann", 1))

    first, second, _ = versions = all_versions(store)
    assert (back.label, back.program) == ("ann@3", first.program)
    assert default_field(store, house=False) == [back]
    assert [first_with_same_files(each, versions) for each in versions] == [first, second, first]
    assert [row.latest for row in Arena(store.folder).bots()[:3]] == [False, False, True]


def test_going_back_to_the_files_that_play_changes_nothing(store):
    assert go_back(store, sound_version(store, "ann", 2)).label == "ann@2"
    assert [go_back(store, sound_version(store, "ann", 1)).label for _ in range(2)] == [
        "ann@3",
        "ann@3",
    ]


@pytest.mark.parametrize(("name", "number"), [("ann", 3), ("ann", 0), ("bob", 1)])
def test_an_unknown_version_is_refused(store, name, number):
    with pytest.raises(NotFoundError, match=f"{name} has no version {number}"):
        sound_version(store, name, number)
