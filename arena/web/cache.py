"""Keeps the pages that show standings until the results change."""

import threading
from collections.abc import Callable


class PageCache:
    """Holds each page once, so never more than a report does."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pages: dict[str, tuple[str, str]] = {}

    def get(self, name: str, revision: str, render: Callable[[], str]) -> str:
        """Renders a page once for each revision. Visitors who come meanwhile wait for it."""
        with self._lock:
            if name not in self._pages or self._pages[name][0] != revision:
                self._pages[name] = revision, render()
            return self._pages[name][1]
