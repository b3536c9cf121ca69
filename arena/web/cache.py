"""Keeps rendered pages until the results change, so that few visitors wait for one."""

import gzip
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

import trio

_MOST_PAGES = 500
_OLDEST_SECONDS, _OLDEST_IN_A_CROWD = 15, 120
# Rendering holds the GIL, so without a rest every visitor would queue behind it.
_REST_FOR_A_SECOND_OF_RENDERING = 5


@dataclass(eq=False)
class _Entry:
    packed: bytes = b""
    revision: str | None = None
    rendered_at: float = -inf
    stale_visits: int = 0
    lock: trio.Lock = field(default_factory=trio.Lock)

    @property
    def age(self) -> float:
        return trio.current_time() - self.rendered_at


class PageCache:
    """Renders a page once for each revision. Visitors who come meanwhile share that rendering."""

    def __init__(self, *, serve_stale: bool) -> None:
        """With `serve_stale`, a page of a moment ago is handed out while `renew` replaces it.

        That suits a host, whose results never stop changing.
        """
        self._serve_stale = serve_stale
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._outdated: dict[_Entry, tuple[str, Callable[[], str]]] = {}
        self._wanted = trio.Event()
        # More threads would only take turns at the GIL, and keep it from the event loop.
        self._threads = trio.CapacityLimiter(2)

    async def get(self, name: str, revision: str, render: Callable[[], str]) -> bytes:
        """Gives a page, packed with gzip."""
        entry = self._entries.setdefault(name, _Entry())
        self._entries.move_to_end(name)
        if len(self._entries) > _MOST_PAGES:
            self._outdated.pop(self._entries.popitem(last=False)[1], None)
        oldest = _OLDEST_IN_A_CROWD if self._outdated else _OLDEST_SECONDS
        if not self._serve_stale:
            oldest = -1
        if entry.revision != revision and entry.age > oldest:
            async with entry.lock:
                if entry.revision != revision and entry.age > oldest:
                    await self._render(entry, revision, render)
        elif entry.revision != revision:
            entry.stale_visits += 1
            self._outdated[entry] = revision, render
            self._wanted.set()
        return entry.packed

    async def renew(self) -> None:
        """Renders the outdated pages, the oldest and most visited first, until it is cancelled."""
        while True:
            while not self._outdated:
                self._wanted = trio.Event()
                await self._wanted.wait()
            entry = max(self._outdated, key=lambda each: each.stale_visits * each.age)
            began = trio.current_time()
            with suppress(Exception):  # a visitor gets the error once the page is too old
                await self._render(entry, *self._outdated[entry])
            entry.stale_visits = 0
            self._outdated.pop(entry, None)
            await trio.sleep(_REST_FOR_A_SECOND_OF_RENDERING * (trio.current_time() - began))

    async def _render(self, entry: _Entry, revision: str, render: Callable[[], str]) -> None:
        entry.packed = await trio.to_thread.run_sync(
            lambda: gzip.compress(render().encode(), 1),
            abandon_on_cancel=True,
            limiter=self._threads,
        )
        entry.revision, entry.rendered_at = revision, trio.current_time()
