"""Each drawing against what OpenSpiel holds, read by another way than the text that it parses."""

import re
from itertools import islice, permutations
from random import Random

import numpy as np
import pytest

from arena.cli.pictures import as_text
from arena.engine.registry import find_rules
from arena.engine.showing import cells_of, picture_of, rules_text, sides_of
from arena.games.openspiel.boards import BOARDS
from arena.games.openspiel.state import Chance
from arena.sdk import Bot, play_game
from tests.openspiel.support import begin, conditions_of, play, turns
from tests.openspiel.test_every_game import WORKING


def planes(*pieces):
    """Reads an observation tensor that has a plane for each of these pieces, or None to skip."""

    def read(native, shape):
        tensor = np.reshape(
            native.observation_tensor(0), native.get_game().observation_tensor_shape()
        )
        tensor = tensor.reshape(-1, *shape)
        return {
            (row, column): piece
            for plane, piece in zip(tensor, pieces, strict=False)
            if piece
            for row, column in np.argwhere(plane).tolist()
        }

    return read


def upside_down(read):
    return lambda native, shape: {
        (shape[0] - 1 - row, column): piece for (row, column), piece in read(native, shape).items()
    }


def chessmen(native, shape):
    kinds = ("king", "queen", "rook", "bishop", "knight", "pawn")
    by_file = planes(*[(seat, kind) for kind in kinds for seat in (1, 0)])(native, shape)
    return {(7 - rank, file): piece for (rank, file), piece in by_file.items()}


FIRST, SECOND = (0, "disc"), (1, "disc")
TRUTH = {
    "amazons": planes(None, (1, "queen"), (0, "queen"), (None, "block")),
    "breakthrough": planes((0, "pawn"), (1, "pawn")),
    "checkers": planes(FIRST, (0, "crowned"), SECOND, (1, "crowned")),
    "chess": chessmen,
    "clobber": planes(FIRST, SECOND),
    "connect_four": upside_down(planes(FIRST, SECOND)),
    "go": upside_down(planes(FIRST, SECOND)),
    "hex": planes(*[SECOND] * 4, None, *[FIRST] * 4),
    "lines_of_action": upside_down(planes(FIRST, SECOND)),
    "othello": planes(None, FIRST, SECOND),
    "tic_tac_toe": planes(None, (1, "ring"), (0, "cross")),
}
TABLES = [
    *[(name, {}) for name in BOARDS],
    *[("amazons", {"board_size": size}) for size in (6, 8)],
    *[("go", {"board_size": size}) for size in (2, 5, 9, 10, 13)],
    ("go", {"handicap": 4}),
    ("chess", {"chess960": True}),
    ("connect_four", {"rows": 4, "columns": 12}),
    ("hex", {"board_size": 2}),
    ("hex", {"board_size": 19, "swap": True}),
    ("hex", {"num_rows": 3, "num_cols": 7, "string_rep": "explicit"}),
    *[
        (name, {"rows": rows, "columns": columns})
        for name in ("breakthrough", "checkers", "clobber")
        for rows, columns in ((7, 3), (12, 10))
    ],
    *[(name, {"rows": 8, "columns": 26}) for name in ("breakthrough", "clobber")],
    ("checkers", {"rows": 99, "columns": 2}),
]


def pieces_on(board):
    return {
        (row, column): (piece.seat, piece.shape)
        for row, cells in enumerate(board.rows)
        for column, cell in enumerate(cells)
        if (piece := board.pieces.get(cell))
    }


@pytest.mark.parametrize(("name", "options"), TABLES, ids=str)
def test_a_board_holds_the_games_pieces_and_a_move_changes_its_cells(name, options):
    conditions, rng = conditions_of(name, **options), Random(0)
    rules, state = conditions.rules(), begin(name, **options).state
    board, clicked = picture_of(rules, state, None, conditions.options), 0
    shape = len(board.rows), len(board.rows[0])
    for _ in range(150):
        if state.seat is None:
            break
        seat, move, before = state.seat, rng.choice(state.legal()), pieces_on(board)
        cells = cells_of(rules, state, move, board)
        state.apply(move)
        board = picture_of(rules, state, rng.choice([None, 0, 1]), conditions.options)
        after = pieces_on(board)

        assert after == TRUTH[name](state.native, shape)
        assert cells or move.text.casefold().endswith(("pass", "swap"))
        assert all(before.get(cell) != after.get(cell) for cell in cells) or "O-O" in move.text
        assert len(cells) < 2 or before[cells[0]][0] == seat
        clicked += bool(cells)
    assert clicked


@pytest.mark.parametrize("name", BOARDS)
def test_a_side_is_named_by_its_colour(name):
    conditions = conditions_of(name)
    board = picture_of(conditions.rules(), begin(name).state, None, conditions.options)

    sides = sides_of(conditions.rules(), 2)

    assert sides == (
        ("X", "O") if name == "tic_tac_toe" else tuple(map(str.title, board.colours[:2]))
    )


def test_the_terminal_faces_the_seat_and_marks_the_last_move():
    rules, game = find_rules("openspiel:chess"), begin("chess")
    before = picture_of(rules, game.state, 0, {})
    after = picture_of(rules, play(game, "e4").state, 0, {})

    lines = as_text(after, ["ann", "bob"], 0, before).splitlines()

    assert lines[:4] == [
        "1  R  N  B  K  Q  B  N  R",
        "2  P  P  P [.] P  P  P  P",
        "3  .  .  .  .  .  .  .  .",
        "4  .  .  . [P] .  .  .  .",
    ]
    assert lines[8:] == ["   h  g  f  e  d  c  b  a", "", "k q r b n p: ann", "K Q R B N P: bob"]


def hands(game, name, seat=None):
    return picture_of(find_rules(f"openspiel:{name}"), game.state, seat, {})


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("kuhn_poker", 2, {}),
        ("kuhn_poker", 10, {}),
        ("leduc_poker", 2, {}),
        ("leduc_poker", 4, {"starting_player": 2, "action_mapping": True}),
        ("leduc_poker", 3, {"suit_isomorphism": True}),
    ],
)
def test_the_cards_and_stakes_explain_the_scores(name, players, options):
    ranks = [*map(str, range(2, 11)), "J", "Q", "K"]
    for seed in range(40):
        game = begin(name, players, key=bytes([seed]), **options)
        list(turns(game, seed))
        table = hands(game, name)
        shared = [card.rstrip("♠♥") for card in table.shared if card]
        own = {
            n: hand.held[0].rstrip("♠♥")
            for n, hand in enumerate(table.seats)
            if hand.said != "Fold"
        }
        if name == "kuhn_poker":  # one who checked and was never asked again is still in
            own = {
                n: card
                for n, card in own.items()
                if table.seats[n].stake == max(h.stake for h in table.seats)
            }
        strength = {n: (card in shared, ranks.index(card)) for n, card in own.items()}
        best = [n for n in own if strength[n] == max(strength.values())]

        won = [
            (n in best) * table.pot / len(best) - hand.stake for n, hand in enumerate(table.seats)
        ]

        assert won == pytest.approx(game.outcome().scores)
        shown = {n for n, hand in enumerate(hands(game, name, 0).seats) if hand.held[0]}
        assert shown == {0, *(own if len(own) > 1 else ())}, "only a showdown turns cards over"


@pytest.mark.parametrize("options", [{}, {"numdice": 4, "dice_sides": 12}])
def test_the_dice_and_the_last_bid_explain_who_wins(options):
    for seed in range(40):
        game = begin("liars_dice", key=bytes([seed]), **options)
        *_, caller = turns(game, seed)
        table = hands(game, "liars_dice", caller)
        count, _, face = table.seats[1 - caller].said.split()
        wild = str(options.get("dice_sides", 6))

        shown = sum(die in (face, wild) for hand in table.seats for die in hand.held)

        assert game.outcome().places[caller] == (1 if shown < int(count) else 2)


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker", "liars_dice"])
def test_a_seat_sees_its_own_card_or_die_and_not_the_others(name, monkeypatch):
    seen = {}
    for own, other in permutations(range(3), 2):
        draws = iter([own, other, 5])
        monkeypatch.setattr(Chance, "draw", lambda _, left, draws=draws: next(draws))
        game = begin(name)
        pictures = [hands(game, name, 0) for _ in islice(turns(game, 5), 9)]
        seen.setdefault(own, set()).add(tuple(pictures))

    assert [len(each) for each in seen.values()] == [1, 1, 1]
    assert len(set.union(*seen.values())) == 3


def test_a_rules_page_says_what_a_bots_author_needs():
    page = rules_text(find_rules("openspiel:chess"))

    assert "Seat 0 is Black and seat 1 is White." in page
    assert "| `chess960` | `false` | Shuffles" in page
    assert "algebraic" in page and "FEN" in page and " w KQkq " in page


def test_a_bot_is_given_that_page():
    class Reader(Bot):
        def act(self, turn):
            assert "Three of one mark in a line win" in turn.rules_text
            assert "Seat 0 is X and seat 1 is O." in turn.rules_text
            return turn.legal[0]

    play_game("openspiel:tic_tac_toe", [Reader, Reader])


def test_any_game_has_a_page_of_its_own():
    for name in ["pathfinding", *WORKING[::8]]:
        rules = find_rules(f"openspiel:{name}")
        page = rules_text(rules)

        assert page.startswith(f"# {rules.title}\n")
        assert all(f"| `{option}` |" in page for option in rules.options)
        assert ("It may play `" in page) == (name != "pathfinding")


def test_spellings_that_are_numbers_get_a_warning(arena):
    warning = "spells moves as numbers"
    arena("new", "mine", "--lang", "js", "--game", "openspiel:mancala")

    assert warning in arena("check", "./mine").stdout
    assert warning in arena("rules", "openspiel:mancala").stdout
    assert warning not in arena("rules", "openspiel:tic_tac_toe").stdout


@pytest.mark.parametrize(
    ("name", "told"), [("pig", "Roll [1-6]"), ("backgammon", "roll: [1-6]{2}")]
)
def test_a_roll_is_told_in_the_games_own_words(name, told):
    state = begin(name).state

    *_, rolled = state.apply(state.legal()[0])

    assert re.fullmatch(rf"By chance: {told}\.", rolled.tell("ab"))
