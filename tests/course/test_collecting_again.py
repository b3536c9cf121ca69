"""An old download beside later work."""

from datetime import UTC, datetime

import pytest

from arena.store import uploads
from arena.store.database import open_store
from tests.course.downloads import FIRST, RANDOM, gradescope_metadata, lay_out

CHECK = {"game": "cobweb", "players": 2}


@pytest.fixture
def overtaken(contest, enrol, tmp_path):
    """A download that was collected, after which its sender entered another bot."""
    enrol("id,name,alias\n11,Eva Malá,owl")
    week = lay_out(tmp_path / "week", {"malaeva_11_1_a.py": RANDOM})
    contest.collect(week, **CHECK)
    contest.submit(lay_out(tmp_path / "later", {"a.py": FIRST}), name="owl", **CHECK)
    return week


def test_an_old_download_replaces_nothing(contest, overtaken, tmp_path):
    def collected(week):
        (row,) = contest.collect(week, **CHECK)
        return row.status, row.version

    assert collected(overtaken) == ("unchanged", 2)

    with open_store(contest.folder, write=True) as store:
        store.sql("UPDATE hand_ins SET at = NULL, digest = NULL")  # as 1.1 left them
    assert collected(overtaken) == ("unchanged", 2)

    with open_store(contest.folder, write=True) as store:
        store.sql("UPDATE hand_ins SET at = '2030-03-01T00:00:00Z'")
        upload = uploads.add_upload(store, "owl", "11", datetime(2030, 3, 5, tzinfo=UTC), 1)
        store.sql("UPDATE uploads SET status = 'updated', version = 2 WHERE id = ?", upload.id)
    metadata = gradescope_metadata((1, 2, ("Eva Malá", "11")))
    older = {"submission_metadata.yml": metadata, "submission_1/a.py": f"{RANDOM}\n"}
    assert collected(lay_out(tmp_path / "older", older)) == ("unchanged", 2)

    sent_again = lay_out(tmp_path / "again", {"malaeva_11_2_a-1.py": RANDOM})
    (row,) = contest.collect(sent_again, **CHECK)
    assert (row.status, row.version) == ("updated", 3) and "owl@2 was an upload" in row.remark
