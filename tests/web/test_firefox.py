"""The replay viewer, in Firefox. Playwright cannot drive a stock one, so Marionette does."""

import shutil

import pytest
from marionette_driver import Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from arena.web.frames import verdict

WALK = """
const position = document.getElementById("position"), readings = [];
while (position.textContent !== "End" && readings.length < arguments[0]) {
  document.getElementById("forward").click();
  readings.push({
    told: document.getElementById("told").textContent,
    seats: [...document.querySelectorAll(".place")].filter((seat) => seat.offsetHeight).length,
    pictures: document.querySelectorAll(".card svg").length,
  });
}
return readings;
"""


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("Firefox is not on PATH")
    files = {"workspace": str(tmp_path), "gecko_log": str(tmp_path / "gecko.log")}
    firefox = Marionette(bin=path, headless=True, port=0, **files)
    try:
        firefox.start_session()
        yield firefox
    finally:
        firefox.instance.close(clean=True)


def test_it_walks_a_replay_of_each_game(firefox, server, report, first_game):
    def told():
        return firefox.find_element("id", "told").text

    for name, site in ("cobweb for 3", server.url), ("hovnival for 3", f"{report.as_uri()}/"):
        game = first_game(name)
        firefox.navigate(f"{site}game-{game.id}.html")
        Wait(firefox, timeout=30).until(lambda _: told() == "The cards are dealt.")
        readings = firefox.execute_script(WALK, [len(game.moves) + 2])
        assert len(readings) == len(game.moves) + 1
        assert all(each["told"] and each["seats"] == 3 and each["pictures"] for each in readings)
        assert told() == verdict(game)
        firefox.find_element("id", "first").send_keys(Keys.HOME)
        assert told() == "The cards are dealt."
