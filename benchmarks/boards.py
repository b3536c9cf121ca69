"""Times the replay viewer and games against a house bot, in Chromium and against `arena serve`.

    python -m benchmarks.boards

The game of Go is a real one between two random bots, on 19 by 19 and cut off at 300 moves.
"""

import re
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

import httpx
from playwright.sync_api import Page, sync_playwright

from benchmarks.runs import ARENA, describe_machine, write_bots

GAMES, FLOODERS, FLOOD_SECONDS = 6, 40, 4

# A message that is posted in an animation frame arrives once that frame has been painted.
_STEPS = """async () => {
  const times = [];
  for (let move = 0; move < Number(scrubber.max); move++) {
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    document.getElementById("forward").click();
    await new Promise((done) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = done;
      port2.postMessage(0);
    });
    times.push((performance.now() - started) / 1000);
  }
  return times;
}"""
_WEIGHT = "performance.getEntries().reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)"


def spread(seconds: Sequence[float]) -> str:
    figures = median(seconds), quantiles(seconds, n=20, method="inclusive")[-1], max(seconds)
    return "median {:.0f} ms, 95% {:.0f} ms, worst {:.0f} ms".format(*(1000 * s for s in figures))


def time_viewer(page: Page, url: str) -> None:
    page.goto(f"{url}rules.html")
    opened = []
    for number in range(1, GAMES + 1):  # each is new to the server's cache
        started = time.perf_counter()
        page.goto(f"{url}game-{number}.html")
        page.wait_for_selector(".board")
        opened.append(time.perf_counter() - started)
    moves, weight = page.evaluate("scrubber.max"), page.evaluate(_WEIGHT)
    print(f"Opening {moves} moves of Go: {spread(opened)}; {weight / 1000:.0f} kB with all files")
    print(f"A step, until it is painted: {spread(page.evaluate(_STEPS))}")


def timed(client: httpx.Client, path: str, body: object = None) -> tuple[float, httpx.Response]:
    started = time.perf_counter()
    response = client.post(path, json=body) if body else client.get(path)
    return time.perf_counter() - started, response


def time_house_bots(client: httpx.Client) -> None:
    rng = Random(0)
    for game, against in ("cobweb", "bluffer"), ("hovnival", "random"), ("openspiel:go", "random"):
        first, response = timed(client, "api/play", {"game": game, "against": against, "seat": 0})
        answer: dict[str, Any] = response.json()
        path, seconds = f"api/play/{answer['id']}", list[float]()
        while answer["legal"] and len(seconds) < 150:
            move = {"number": answer["number"], "move": rng.randrange(len(answer["legal"]))}
            taken, response = timed(client, path, move)
            answer = response.json()
            seconds.append(taken)
        print(f"{against} in {game}: begins in {first * 1000:.0f} ms; answers in {spread(seconds)}")


def time_flood(client: httpx.Client) -> None:
    def page_times(until: float) -> list[float]:
        seconds = []
        while time.monotonic() < until:
            seconds.append(timed(client, "rules.html")[0])
            time.sleep(0.02)
        return seconds

    print(f"A page alone: {spread(page_times(time.monotonic() + 2))}")
    with ProcessPoolExecutor(1) as other:  # or the flood's threads would slow this one's timing
        statuses = other.submit(flood, str(client.base_url))
        time.sleep(0.5)
        seconds = page_times(time.monotonic() + FLOOD_SECONDS - 0.5)
        got = dict(statuses.result())
    print(f"A page while {FLOODERS} clients begin games: {spread(seconds)}; they got {got}")


def flood(url: str) -> Counter[int]:
    """Counts the statuses that clients get who begin one game after another."""
    until, body = time.monotonic() + FLOOD_SECONDS, {"game": "openspiel:go", "against": "random"}

    def begin_games(client: httpx.Client) -> Counter[int]:
        statuses: Counter[int] = Counter()
        while time.monotonic() < until:
            statuses[client.post("api/play", json=body).status_code] += 1
        return statuses

    client = httpx.Client(base_url=url, timeout=60, trust_env=False)
    with client, ThreadPoolExecutor(FLOODERS) as pool:
        return sum(pool.map(begin_games, [client] * FLOODERS), Counter[int]())


def main() -> None:
    print(describe_machine())
    with tempfile.TemporaryDirectory() as folder:
        game = ["--game", "openspiel:go", "--option", "max_game_length=300", "--seed", "boards"]
        play = [
            *ARENA,
            "tournament",
            *write_bots(Path(folder), 2),
            *game,
            "--deals",
            str(GAMES // 2),
        ]
        subprocess.run(play, cwd=folder, check=True, capture_output=True)
        serve = [*ARENA, "serve", "--port", "0"]
        with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                url = re.findall(r"http://\S+", server.stdout.readline())[0]
                with sync_playwright() as playwright:
                    path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
                    browser = playwright.chromium.launch(
                        executable_path=path, args=["--disable-gpu"]
                    )
                    time_viewer(browser.new_page(viewport={"width": 1920, "height": 1080}), url)
                with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                    time_house_bots(client)
                    time_flood(client)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
