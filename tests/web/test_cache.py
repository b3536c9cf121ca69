import time
from concurrent.futures import ThreadPoolExecutor

from arena.web.cache import PageCache


def test_visitors_at_once_share_one_rendering_until_the_results_change():
    cache, rendered = PageCache(), []

    def render():
        rendered.append(time.sleep(0.02))
        return f"rendering {len(rendered)}"

    with ThreadPoolExecutor(8) as visitors:
        seen = set(visitors.map(lambda _: cache.get("index", "first", render), range(8)))

    assert seen == {"rendering 1"}
    assert cache.get("another page", "first", render) == "rendering 2"
    assert cache.get("index", "second", render) == "rendering 3"
