"""The whole way from a personal link to a version, in a browser, behind a real host."""

import json
import re
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.support.command import Command
from tests.web.hosting import free_port, hosting

MARKUP = "<img src=x onerror=alert(1)>"
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "is_mobile": True}
BOT = f"""\
from arena.sdk import Bot

class Mine(Bot):
    def act(self, turn):
        print("{MARKUP}", len(turn.history))
        turn.note("so far so good", len(turn.history))
        return turn.legal[0]
"""


@pytest.fixture(scope="module")
def cup(tmp_path_factory, needs_sandbox):
    arena, port = Command(tmp_path_factory.mktemp("editor")), free_port()
    settings = 'game = "cobweb"\nplayers = 2\nno-house = true\n'
    arena.write("arena.toml", f'{settings}url = "http://127.0.0.1:{port}/"')
    arena.write("people.csv", "id,alias\ns1,amber\ns2,birch\ns3,cedar")
    arena("roster", "people.csv")
    links = [row["link"] for row in json.loads(arena("invite", "--json").stdout)]
    with hosting(arena, port):
        if "plain text area" in (arena.folder / "host.log").read_text():
            pytest.skip("libjs-codemirror is not installed")
        yield SimpleNamespace(arena=arena, links=links)


@contextmanager
def visit(tab, link, device, codemirror=True):
    """Fails on any error or dialog, which includes a breach of the content security policy."""
    with tab.context.browser.new_context(**device, reduced_motion="reduce") as context:
        page, problems = context.new_page(), []
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda box: (problems.append(box.message), box.dismiss()))
        if not codemirror:  # as a host without it answers
            empty = {"body": "", "content_type": "text/javascript"}
            page.route("**/codemirror.js", lambda route: route.fulfill(**empty))
        page.goto(link)
        expect(page.locator("#try")).to_be_enabled()
        yield page
        assert not problems


def text_of(page):
    return page.evaluate("document.querySelector('.CodeMirror').CodeMirror.getValue()")


def write(page, text):
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def test_on_a_laptop_from_the_keyboard(cup, tab):
    with visit(tab, cup.links[0], LAPTOP) as page:
        keys, log, viewer = page.keyboard, page.locator("#log"), page.frame_locator("#viewer")
        expect(page.locator(".cm-keyword", has_text="class").first).to_be_visible()
        expect(page.get_by_role("tabpanel")).to_contain_text("A bluffing game")
        page.get_by_role("tab", name="Rules").press("ArrowRight")
        expect(page.get_by_role("tabpanel")).to_contain_text("deck_size=")
        assert 'games = ["cobweb"]' in text_of(page)

        page.locator("#hand-in").press("Tab")
        write(page, BOT.replace("legal[0]", "legal[99]"))
        keys.press("Control+Enter")
        expect(log).to_contain_text("IndexError")
        page.get_by_role("button", name="Go to line 7").press("Enter")
        expect(page.locator(".faulty")).to_contain_text("legal[99]")
        keys.type("if turn.seat:\nreturn turn.legal[-1]\n")
        assert "if turn.seat:\n            return turn.legal[-1]\n" in text_of(page)
        for _ in range(3):
            keys.press("Control+z")
        assert "turn.legal[-1]" not in text_of(page)

        write(page, BOT)
        keys.press("Escape")
        expect(page.locator("#try")).to_be_focused()
        keys.press("Enter")
        expect(page.get_by_role("status").last).to_contain_text("% against random@1")
        expect(page.locator("#summary")).to_contain_text("A small sample of 10 games")
        expect(page.locator("#practice-games button")).to_have_count(10)
        expect(viewer.locator(".values svg")).to_be_attached()
        third = log.locator("li").nth(2)
        expect(third).to_contain_text(re.compile(f"so far so good{re.escape(MARKUP)}"))
        third.get_by_role("button").press("Enter")
        expect(viewer.locator("#position")).to_have_text(f"Move {third.get_attribute('data-move')}")
        viewer.get_by_role("button", name="To the end").press("Enter")
        expect(log.locator("li").last).to_have_attribute("aria-current", "step")
        for part in "#try", "#log", "#viewer":
            expect(page.locator(part)).to_be_in_viewport(ratio=1)

        page.locator("#hand-in").press("Tab")
        write(page, edited := BOT.replace("legal[0]", "legal[-turn.seat]"))
        page.reload()
        expect(page.locator("#same-deals")).to_be_enabled()
        assert text_of(page) == edited
        page.locator("#same-deals").press("Enter")
        expect(page.locator("#summary")).to_contain_text("5 of 10 games changed")
        expect(page.get_by_role("button", name=re.compile(r"Game \d+: .*changed"))).to_have_count(5)

        page.locator("#hand-in").press("Tab")
        write(page, "def")
        keys.press("Control+Enter")
        expect(page.locator("#summary")).to_have_text("This text played no game.")
        expect(page.locator("#viewer")).to_be_hidden()
        write(page, edited)
        page.locator("#hand-in").press("Enter")
        expect(page.locator("#progress")).to_contain_text("Handed in as version 1")
        expect(page.locator(".uploads")).to_contain_text("is version 1")
        assert text_of(page) == edited
        page.evaluate("localStorage.clear()")
        page.reload()
        expect(page.locator("#try")).to_be_enabled()
        assert text_of(page) == edited


def test_on_a_tablet_in_another_language(cup, tab):
    with visit(tab, cup.links[1], TABLET) as page:
        languages = page.get_by_label("Language")
        if not {"C++", "JavaScript"} <= set(languages.locator("option").all_inner_texts()):
            pytest.skip("g++ or node is not on PATH")
        languages.select_option(label="C++")
        page.get_by_role("tab", name="Reference").tap()
        expect(page.get_by_role("tabpanel")).to_contain_text("view deck_size int")
        page.locator(".CodeMirror").tap()
        write(page, "int main() {\n  oops;\n}")
        page.locator("#try").tap()
        page.get_by_role("button", name="bot.cpp:2").tap()
        expect(page.locator(".faulty")).to_contain_text("oops")

        languages.select_option(label="JavaScript")
        page.get_by_label("against").select_option("honest")
        page.locator("#try").tap()
        expect(page.locator("#summary")).to_contain_text("against honest@1")
        page.get_by_role("button", name="Game 2:").tap()
        expect(page.locator("#log")).to_contain_text("Your moves in game 2")
        expect(page.frame_locator("#viewer").locator(".far .name")).to_have_text("birch@practice")
        assert page.evaluate("document.documentElement.scrollWidth") == 820
        with page.expect_popup() as large:
            page.get_by_role("link", name="Open the replay large").tap()
        expect(large.value.get_by_role("heading", name="Practice game 2")).to_be_visible()

        languages.select_option(label="C++")
        assert "oops" in text_of(page)


def test_without_codemirror(cup, tab):
    with visit(tab, cup.links[2], LAPTOP, codemirror=False) as page:
        area = page.get_by_label("Source code")
        area.fill("")
        page.keyboard.type("if 1:\n")
        page.keyboard.press("Tab")
        page.keyboard.type("pass\n1 / 0")
        expect(area).to_have_value("if 1:\n    pass\n    1 / 0")
        page.keyboard.press("Control+Enter")
        page.get_by_role("button", name="Go to line 3").click()
        assert area.evaluate("a => a.value.slice(a.selectionStart, a.selectionEnd)") == "    1 / 0"
        page.get_by_role("button", name="Starter").click()
        expect(area).to_have_value(re.compile("class MyBot"))
        page.get_by_role("button", name="Undo").click()
        expect(area).to_have_value("if 1:\n    pass\n    1 / 0")
