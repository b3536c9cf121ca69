"""Pairings that differ from what the ratings predict, in the terminal, in JSON and on the pages."""

import pytest
from playwright.sync_api import expect

from arena.store.database import open_store
from arena.store.tournaments import sums_columns, tables_of
from tests.ratings.records import pair
from tests.support.ladder import enter
from tests.web.staging import stage, stage_with_notes

AHEAD, LEVEL = [0, 0, 40, 0, 60], [25, 0, 50, 0, 25]
SENTENCE = "The ratings mislead about 3 pairings: "


@pytest.fixture
def circle(arena):
    """Ann beats Bob, who beats Cy, who beats Ann. Di is level with them all."""
    records = {"ann bob": AHEAD, "bob cy": AHEAD, "ann cy": AHEAD[::-1]}
    for name in (names := ["ann", "bob", "cy", "di"]):
        enter(arena, name)
    with open_store(arena.folder / "results", write=True) as store:
        for table in tables_of(store, stage(store, "cobweb", names)):
            record = records.get(" ".join(table.sums.bots).replace("@1", ""), LEVEL)
            *sums, _ = sums_columns(pair(table.sums.bots, record)).values()
            with store.writing():
                columns = "deals = ?, totals = ?, products = ?"
                store.sql(f"UPDATE tables SET {columns} WHERE id = ?", *sums, table.id)
    return arena


def test_the_commands_point_them_out(circle):
    cells = {(r["bot"], r["opponent"]): r for r in circle.json("results", "--show", "crosstable")}
    results = circle("results").stdout

    assert [cells["ann", other]["surprise"] for other in ("bob", "cy", "di")] == [
        *("better", "worse", None)
    ]
    assert {cell["expected"] for cell in cells.values()} == {0.5}
    assert SENTENCE in results and SENTENCE in circle("ratings").stdout
    assert "cy@1 scored 80% against ann@1 (expected 50%)" in " ".join(results.split())
    assert results.count("*80") == results.count("*20") == 3 and "*50" not in results


def test_so_does_the_feedback(circle):
    circle("roster", circle.write("people.csv", "id,name,alias\n1,Ann,ann\n2,Di,di\n"))
    circle("feedback", "out")

    ann, di = ((circle.folder / "out" / id / "feedback.txt").read_text() for id in "12")
    assert "Against bob@1 it scored 80%, where the ratings predict 50%." in ann
    assert "Against cy@1 it scored 20%, where the ratings predict 50%." in ann
    assert "predict" not in di


def test_so_do_the_pages(circle, page):
    circle("report", "public")
    site = (circle.folder / "public").as_uri()

    page.goto(f"{site}/index.html")
    expect(page.locator(".surprises")).to_contain_text(SENTENCE)
    page.goto(f"{site}/tournament-1.html")
    expect(page.locator(".crosstable .surprise")).to_have_count(6)
    page.goto(f"{site}/bot-ann.html")
    expect(page.locator(".surprises")).to_have_text(
        [
            "It does clearly better than expected against bob@1.",
            "It does clearly worse than expected against cy@1.",
        ]
    )
    expect(page.locator('.opponents circle[cx="50.0%"]')).to_have_count(3)
    page.goto(f"{site}/bot-di.html")
    expect(page.locator(".surprises, .surprise")).to_have_count(0)


def test_counts_show_no_elo_that_the_standings_call_too_vague(arena):
    for name in "ann", "bob":
        enter(arena, name)
    with open_store(arena.folder / "results", write=True) as store:
        stage_with_notes(store, ["ann", "bob"], "mark")

    assert "Too few games" in arena("results").stdout and "mislead" not in arena("results").stdout
    lines = arena("results", "--show", "counts").stdout.splitlines()
    assert [line.split()[1][-1] for line in lines if line.startswith(("ann", "bob"))] == ["%", "%"]
