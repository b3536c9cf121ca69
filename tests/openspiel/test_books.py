"""Books and exports in chess and Go, checked against python-chess and GNU Go."""

import io
import shutil
import subprocess
from dataclasses import replace
from pathlib import PurePath
from random import Random

import chess
import chess.pgn
import pytest
from sgfmill import sgf

from arena.api import Arena
from arena.competitions.openings import _decode
from arena.engine.adjudication import AdjudicatedGame
from arena.engine.books import read_book
from arena.engine.conditions import DrawRule
from arena.engine.driver import Forfeit, Game
from arena.engine.notes import Note
from arena.engine.replay import Replay
from arena.engine.transcripts import transcribe
from arena.errors import ArenaError
from arena.games.notation import NO_OPENING, Opening
from arena.games.openspiel.fen import read_fen
from arena.runtime.toolchains import search_path
from tests.openspiel.support import conditions_of, play, turns
from tests.support.command import round_trip

CHESS, GO = conditions_of("chess"), conditions_of("go", board_size=9)
AFTER_D4 = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1"
HOSTILE = 'x} 1-0 {\n\n[Event "y"] \\ ];B[aa] \x1b é ' + "%s " * 60


def read(name, text, conditions=CHESS):
    return read_book(text, PurePath(name), conditions)[1]


def test_pgn_as_it_is_published():
    text = f"""% skipped
[Event "a \\"b\\" ]"]

1. e4 {{best (by
[test] 1-0}} e5 2.Ngf3 $1 (2. f4 exf4 (2... d5 {{)}})) 2... Nc6!? 3. Bb5 +- a6 ; 4. h4
4. Ba4 Ng8-f6 5. 0-0
[FEN "{AFTER_D4}"]
1... d5 1/2-1/2
1. c4
1. g1f3 *"""
    assert read("book.PGN", text) == [
        Opening("", ("e4", "e5", "Nf3", "Nc6", "Bb5", "a6", "Ba4", "Nf6", "O-O")),
        Opening(AFTER_D4, ("d5",)),
        Opening("", ("c4",)),
        Opening("", ("Nf3",)),
    ]


def test_positions_with_opcodes_and_transpositions():
    epd = AFTER_D4.removesuffix(" 0 1")
    assert read("a.epd", f'{epd} bm d5; hmvc 3; fmvn 7; c0 "1 2";') == [Opening(f"{epd} 3 7")]
    book, _, repeats = read_book(f"{epd};\n\n1. d4\ne2e4 e7e5 # open", PurePath("a.txt"), CHESS)
    assert (book.size, repeats) == (2, 1)


@pytest.mark.parametrize(
    ("name", "text", "conditions", "message"),
    [
        ("a.pgn", "1. e4 *\n\n1. d4\nd4 *", CHESS, "line 4: 'd4' is no legal move"),
        ("a.pgn", "1. e4 *\n1. d4 {oh", CHESS, "line 2: this comment has no }"),
        ("a.pgn", '1. e4\n(1. d4 *\n[Event "b"]', CHESS, "line 2: this variation has no"),
        ("a.txt", "e4\nf3 e5 g4 Qh4#", CHESS, "line 2: .* the game is over"),
        ("a.txt", "d4 d5 Nf3 h6 Nd2", CHESS, "line 1: 'Nd2' could be several"),
        ("a.epd", "\n4k3/4R3/8/8/8/8/8/4K3 w - -", CHESS, "line 2: the side that is not to move"),
        ("a.epd", "4k3/8/8/8/8/8/8/R3K3 w K -", CHESS, "line 1: the castling right K"),
        ("a.epd", "", CHESS, "holds no opening"),
        ("a.pgn", "1. e4", GO, "is a book of chess"),
        ("a.sgf", "(;SZ[9];B[aa])\n(;B[aa])", GO, "line 2: this game's board is 19 wide"),
        ("a.sgf", "(;SZ[9];B[aa];W[aa])", GO, "line 1: a9 is no legal move"),
        ("a.sgf", "\n(;SZ[9];B[aa]", GO, "line 2: this game is not SGF"),
        ("a.txt", "x(0,0) o(0,0)", conditions_of("tic_tac_toe"), "line 1: .* no legal move"),
    ],
)
def test_a_bad_entry_is_named_by_its_line(name, text, conditions, message):
    with pytest.raises(ArenaError, match=message):
        read(name, text, conditions)


def test_any_text_is_a_book_or_a_named_mistake():
    words = f'e4 1. ( ) {{ }} [FEN "{AFTER_D4}"] * \n ; SZ[9] (; B[aa] W[] AB[bb:cc] PL[W] z99 é /'
    rng, words = Random(0), words.split(" ")
    for name, conditions in [("a.pgn", CHESS), ("a.epd", CHESS), ("a.sgf", GO), ("a", GO)] * 150:
        try:
            assert read(name, " ".join(rng.choices(words, k=rng.randrange(8))), conditions)
        except ArenaError as error:
            assert str(error).startswith(name)


def test_a_position_is_taken_just_if_python_chess_finds_no_king_to_capture():
    rng = Random(0)
    for _ in range(500):
        board = chess.Board(None)
        board.turn = rng.random() < 0.5
        for square, piece in zip(rng.sample(range(8, 56), 12), "KkQqRrBbNnPp", strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(piece))
        if board.was_into_check():
            with pytest.raises(ValueError, match="in check"):
                read_fen(board.fen(), False)
        else:
            assert read_fen(board.fen(), False) == board.fen()


def test_sgf_gives_main_lines_and_plays_the_stones_that_it_sets_up():
    text = "(;SZ[9]C[(;\\]](;B[ee];W[cc])(;B[aa]))\n(;SZ[9]HA[2]AB[cg][gc];W[ee])"
    assert [each.moves for each in read("a.sgf", text, GO)] == [
        ("B e5", "W c7"),
        ("B c3", "W PASS", "B g7", "W e5"),
    ]
    assert read("a.txt", "E5, W c7", GO) == [Opening("", ("B e5", "W c7"))]


@pytest.mark.parametrize(
    ("charset", "codec", "name"),
    [
        ("Shift_JIS", "cp932", "表"),  # its second byte is a backslash
        ("gb2312", "gbk", "廬山"),  # and this one's a bracket
        ("Big5", "big5", "許"),
        ("gb2312", "utf-8", "山"),  # saved anew, with the old label
    ],
)
def test_an_east_asian_name_swallows_no_move(charset, codec, name):
    data = f"(;CA[{charset}]SZ[9]PB[{name}];B[ee];W[cc])".encode(codec)
    assert read("a.sgf", _decode(data, "a.sgf"), GO) == [Opening("", ("B e5", "W c7"))]


def test_a_pawns_move_starts_the_count_towards_a_draw_again():
    game = AdjudicatedGame.judged_by(replace(CHESS, draw=DrawRule(0, 2, 0)), b"key")
    game.values = dict.fromkeys(range(9), 0)
    assert play(game, "Nf3", "Nf6", "e4", "Nc6", "Nc3").seat is not None
    assert play(game, "Rb8").termination == "adjudication"


def random_replay(conditions, seed, opening=NO_OPENING, moves=None):
    game = Game.under(conditions, bytes([seed]), opening=opening)
    for _ in turns(game, seed):
        if len(game.moves) == moves:
            break
    played = game.outcome().places, tuple(game.moves), (), game.key
    notes = (Note(0, 0, HOSTILE, 3), Note(1, 1, "b"))
    return Replay(1, 1, conditions, ("ann", "bob"), *played, notes=notes, position=game.position)


@pytest.mark.parametrize("seed", range(3))
def test_python_chess_reads_the_same_game_back(seed):
    conditions = conditions_of("chess", chess960=seed == 2)
    replay = random_replay(conditions, seed, Opening(AFTER_D4 * (seed == 1)))
    file = io.StringIO(transcribe(replay, "2030-03-15") * 2)
    game, _, end = (chess.pgn.read_game(file) for _ in range(3))

    assert not game.errors and end is None
    assert [n.san() for n in game.mainline()] == [str(step.action) for step in replay.steps()]
    assert game.headers["Result"] == game.end().board().result(claim_draw=True)
    assert (game.headers["White"], game.headers["Termination"]) == ("bob", "normal")
    (comment,) = game.next().comments
    assert comment.count("%s") == 60 and "\x1b" not in comment


def test_a_forfeit_is_told_in_both_formats():
    lost = {"places": (2, 1), "forfeits": (Forfeit(0, 4, "timeout", HOSTILE),)}
    pgn, go = (transcribe(replace(random_replay(c, 0, moves=4), **lost), "") for c in (CHESS, GO))
    assert '[Termination "time forfeit"]' in pgn and "ann forfeits" in pgn and "RE[W+T]" in go


@pytest.mark.parametrize("handicap", [0, 2])
def test_gnu_go_reads_the_same_game_back(tmp_path, handicap):
    if not (gnugo := shutil.which("gnugo", path=search_path())):
        pytest.skip("gnugo is not installed")
    replay = random_replay(conditions_of("go", handicap=handicap), 1, moves=60)
    (path := tmp_path / "game.sgf").write_text(transcribe(replay, "2030-03-15"), "utf-8")
    asked = f"loadsgf {path}\nmove_history\n"
    answer = subprocess.check_output([gnugo, "--mode", "gtp"], input=asked, text=True)

    history = [line.split() for line in answer.split("= ")[2].strip().splitlines()][::-1]
    moves = [str(step.action).lower() for step in replay.steps()]
    assert [f"{colour[0]} {point}".lower() for colour, point in history] == moves
    first = sgf.Sgf_game.from_bytes(path.read_bytes()).get_main_sequence()[1]
    assert first.get("C").startswith(HOSTILE.replace("\x1b", "\\x1b"))


def test_a_book_is_stored_and_its_games_start_at_its_positions(arena):
    act = """
        state = turn.sample_state()
        assert str(state.native) == turn.view.text
        turn.note("mine" + str(turn.seat), value=-700 if turn.seat else 700)
        return turn.legal[0]"""
    bots = [arena.write_bot(name, act, ["openspiel:chess"], f"# {name}") for name in ("ann", "bob")]
    arena.write("in/arena.toml", 'openings = "a.epd"\nresign = [600, 2]\nmove-time = "1h"')
    (book := arena.folder / "in/a.epd").write_bytes(f"\ufeff{AFTER_D4}\r\n".encode())
    arena("tournament", *bots, "--deals", 1, "--config", "in/arena.toml", "--fresh-deals")
    book.unlink()

    printed = arena("tournament", "--extend", 1, "--deals", 2).stdout
    assert "4 by adjudication" in printed and "2 of these 4 games repeat" in printed
    games = arena.export()
    assert {(game["position"], tuple(game["places"])) for game in games} == {(AFTER_D4, (1, 2))}
    assert round_trip(games[0]) == games[0]
    assert "both bots value it as lost for" in arena("replay", 1).stdout
    own = arena("export", 1, "--pgn", "--for", games[0]["bots"][0]).stdout
    assert AFTER_D4 in own and "mine0" in own and "mine1" not in own
    assert "SGF is for openspiel:go" in arena.error("export", 1, "--sgf")


def test_repeats_narrow_no_interval_and_bring_no_verdict(arena):
    game = ["openspiel:connect_four"]
    bots = [arena.write_bot(f"b{n}", f"return turn.legal[{n - 1}]", game) for n in (0, 1)]
    book = arena.write("book.txt", "\n".join(f"x{a} o{b}" for a in (0, 3, 6) for b in (0, 1, 2)))
    contest = Arena(arena.folder / "results")
    settings = {"openings": book, "move_time": "1h", "fresh_deals": True}

    once, often = (contest.tournament(bots, deals=n, **settings) for n in (9, 45))
    intervals = [[(r.low, r.high) for r in rows] for rows in (once, often, contest.ratings())]
    assert intervals == [intervals[0]] * 3 and often[0].games == 90
    duel = contest.duel(*bots, **settings)
    assert (duel.verdict, duel.deals) == ("undecided", 9)
