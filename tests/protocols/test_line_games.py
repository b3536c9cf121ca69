"""Every game's lines can be read with nothing but the forms that `arena rules` shows."""

import pytest

from arena.engine.registry import find_rules
from arena.protocols.reference import lines_page
from tests.examples.plug_ins import EXAMPLES, entry_points_of
from tests.support.lines import read_every_line

EXOTIC = """
    import enum
    from collections.abc import Mapping
    from dataclasses import dataclass

    from arena.games import Action, Event, Outcome, Rules, State, View

    class Mood(enum.Enum):
        CALM = 1
        CROSS = 2

    @dataclass(frozen=True)
    class TreeNode:
        label: str | None
        below: "tuple[TreeNode, ...]"

    @dataclass(frozen=True)
    class Say(Action):
        text: str
        def __str__(self):
            return self.text

    @dataclass(frozen=True, slots=True)
    class Said(Event):
        text: str
        mood: Mood
        def tell(self, names):
            return self.text

    @dataclass(frozen=True)
    class NeverHappens(Event):
        odds: float
        def tell(self, names):
            return "!"

    @dataclass(frozen=True)
    class Room(View):
        tree: TreeNode | None
        notes: Mapping[str, tuple[int, bool]]
        seen: frozenset[int]
        def describe(self, names):
            return ""

    class Talk(State):
        seat, moves = 0, 0
        def legal(self):
            return Say("two words"), Say(""), Say("-"), Say("new\\nline")
        def apply(self, action):
            self.moves += 1
            self.seat = self.moves % 2 if self.moves < 6 else None
            return [Said(action.text, Mood.CROSS)]
        def encode_view(self, seat):
            tree = TreeNode(None, (TreeNode("", ()),)) if self.moves % 3 else None
            return Room(tree, {"a b": (1, True)}, frozenset({10, 2})).encode()
        def outcome(self):
            return Outcome((1, 2), (0.5, -1.0))

    class Game(Rules):
        name, title, version, players = "exotic", "Exotic", 1, range(2, 3)
        def begin(self, luck, players, options):
            return Talk()
"""


@pytest.mark.parametrize("game", ["cobweb", "hovnival"])
def test_the_card_games(game):
    assert read_every_line(find_rules(game)) >= {"start", "option", "event", "view", "go", "end"}


@pytest.mark.parametrize("folder", ["connect_four", "kuhn", "pig", "prisoners_dilemma"])
def test_the_examples(folder, install_game, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / folder)
    ((game, entry),) = entry_points_of(EXAMPLES / folder).items()
    install_game(game, "from {} import {} as Game".format(*entry.split(":")))
    assert read_every_line(find_rules(game)) >= {"start", "event", "view", "legal", "go", "end"}


def test_a_game_with_every_kind_of_value(install_game):
    install_game("exotic", EXOTIC)
    assert "scores" in read_every_line(find_rules("exotic"))
    assert {
        "view tree <tree_node>|-",
        "view notes {text [int bool]}",
        "view seen [int]",
        "event said text:text mood:CALM|CROSS",
        "event never_happens odds:float",
        "<tree_node> is: tree_node label:text|- below:[<tree_node>]",
        'view tree tree_node - 1 tree_node "" 0',
        "view notes 1 a%20b 2 1 1",
        "view seen 2 2 10",
        "legal two words",
        'legal ""',
        "legal new%0Aline",
    } <= set(lines_page(find_rules("exotic")).splitlines())


def test_rules_shows_the_lines_unless_the_game_raises(arena):
    arena.write("site/exotic.py", EXOTIC.replace("return Talk()", "return 1 / 0"))
    arena.install_games({"exotic": "exotic:Game"})

    broken = arena("rules", "exotic")

    assert "Exotic, for 2 players" in broken.stdout and "ZeroDivisionError" in broken.stderr
    assert "\nevent played seat:int rank:int" in arena("rules", "hovnival").stdout
