"""The caches of encoded fields stay small, and never mistake one object for another."""

import weakref
from dataclasses import dataclass

from arena.engine.driver import IdentityCache, legal_fields
from arena.games import Action


@dataclass(frozen=True)
class Put(Action):
    point: int

    def __str__(self):
        return f"put {self.point}"


def test_the_actions_of_a_wide_game_are_not_kept_for_thousands_of_moves():
    made = []
    for _ in range(100):
        legal = tuple(map(Put, range(361)))
        legal_fields(legal)
        made += map(weakref.ref, legal)
    assert sum(action() is not None for action in made) < len(made) / 3


def test_what_another_thread_adds_while_the_cache_is_emptied_keeps_its_object():
    added = []

    class Interrupted(IdentityCache):
        def clear(self):
            super().clear()
            if not added:
                added.append(weakref.ref(action := Put(-1)))
                self.add(action, "late")

    cache = Interrupted()
    while not added:
        cache.add(Put(0), "early")
    assert "late" in cache.values()
    assert added[0]() is not None
