import gzip
import threading

import pytest
import trio

from arena.web import cache
from arena.web.cache import PageCache


async def read(pages, revision, render, name="page"):
    return gzip.decompress(await pages.get(name, revision, render)).decode()


async def test_visitors_at_once_share_one_rendering_until_the_results_change():
    pages, rendered = PageCache(serve_stale=False), []

    def render():
        rendered.append(None)
        return f"rendering {len(rendered)}"

    async with trio.open_nursery() as visitors:
        for _ in range(8):
            visitors.start_soon(read, pages, "first", render)

    assert await read(pages, "first", render) == "rendering 1"
    assert await read(pages, "first", render, "another page") == "rendering 2"
    assert await read(pages, "second", render) == "rendering 3"


async def test_a_recent_page_is_handed_out_while_the_next_is_rendered_once(nursery):
    pages, may_end, renders = PageCache(serve_stale=True), threading.Event(), []
    nursery.start_soon(pages.renew)

    def slow():
        renders.append(may_end.wait(30))
        return "new"

    assert await read(pages, "1", lambda: "old") == "old"
    assert [await read(pages, "2", slow) for _ in range(3)] == ["old"] * 3
    may_end.set()
    while await read(pages, "2", slow) == "old":
        await trio.sleep(0.01)
    assert renders == [True]


async def test_an_old_page_is_not_handed_out_unless_nothing_has_changed(mock_clock):
    pages = PageCache(serve_stale=True)
    await read(pages, "1", lambda: "old")
    mock_clock.jump(60)

    assert await read(pages, "1", lambda: "new") == "old"
    with pytest.raises(ZeroDivisionError):
        await read(pages, "2", lambda: 1 / 0)
    assert await read(pages, "2", lambda: "new") == "new"


async def test_the_least_recently_read_page_makes_room(monkeypatch):
    monkeypatch.setattr(cache, "_MOST_PAGES", 2)
    pages = PageCache(serve_stale=True)
    for name in "abac":
        await read(pages, "1", lambda: "kept", name)

    assert [await read(pages, "1", lambda: "anew", name) for name in "ab"] == ["kept", "anew"]


async def test_in_a_crowd_nobody_waits_and_the_most_visited_page_is_renewed_first(
    nursery, mock_clock
):
    pages, renewed = PageCache(serve_stale=True), []
    for name in "ab":
        await read(pages, "1", lambda: "old", name)
    await read(pages, "2", lambda: renewed.append("a") or "new", "a")
    mock_clock.jump(60)

    for _ in range(3):
        assert await read(pages, "2", lambda: renewed.append("b") or "new", "b") == "old"
    nursery.start_soon(pages.renew)
    while len(renewed) < 2:
        await trio.lowlevel.checkpoint()
    assert renewed == ["b", "a"]
