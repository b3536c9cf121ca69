import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from arena.store.database import open_store
from arena.store.games import GameFilter, newest_games
from tests.support.command import Command
from tests.web.contest import hold_contest
from tests.web.visiting import serving

# These halve the cost of opening a page. The list replaces Playwright's, hence its second line.
LATE_ICON = "icon.svg' from origin 'null'", "Failed to load resource: net::ERR_FAILED"
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-features=RenderDocument,BackForwardCache,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "PaintHolding,MediaRouter,OptimizationHints,Translate,HttpsUpgrades",
]


@pytest.fixture(scope="session")
def contest(tmp_path_factory):
    """The command in the shared folder, with `staged` naming its tournaments. Only read it."""
    arena = Command(tmp_path_factory.mktemp("contest"))
    arena.staged = hold_contest(arena)
    return arena


@pytest.fixture
def store(contest):
    with open_store(contest.folder / "results") as store:
        yield store


@pytest.fixture
def first_game(contest, store):
    """Of a staged tournament."""

    def find(name):
        *_, oldest = newest_games(store, GameFilter(tournament=contest.staged[name]), None)
        return oldest

    return find


@pytest.fixture(scope="package")
def server(contest):
    with serving(contest) as server:
        yield server


@pytest.fixture(scope="session")
def report(contest):
    """The folder of a report."""
    contest("report", "public")
    return contest.folder / "public"


@pytest.fixture(params=["served", "from disk"])
def site(request):
    """The address that the pages' names follow."""
    if request.param == "served":
        return request.getfixturevalue("server").url
    return f"{request.getfixturevalue('report').as_uri()}/"


@pytest.fixture(scope="package")
def tab():
    """One for all tests, since each new one costs a process."""
    names = "chromium-headless-shell", "chromium", "chromium-browser"  # the first is the lightest
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("Chromium is not on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)
        tab = browser.new_page()
        tab.problems = problems = []
        own = "file://", "http://127.0.0.1:"
        tab.on("console", lambda line: line.type == "error" and problems.append(line.text))
        tab.on("pageerror", lambda error: problems.append(str(error)))
        tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda asked: asked.url.startswith(own) or problems.append(asked.url))
        yield tab
        browser.close()


@pytest.fixture
def page(tab):
    """It fails the test on a console error, a dialog, or a request to any other host."""
    if "game-" in tab.url:  # or a link to the same replay would not load it anew
        tab.goto("about:blank")
    tab.problems.clear()
    tab.set_viewport_size({"width": 1000, "height": 600})
    tab.emulate_media(reduced_motion="reduce")
    yield tab
    # Chromium may still ask for a page's icon after the tab has left it for about:blank.
    assert not [text for text in tab.problems if not any(late in text for late in LATE_ICON)]
