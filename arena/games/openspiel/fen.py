"""Checks a chess position. OpenSpiel takes impossible ones, on which it or an engine then fails."""

import re

USUAL_START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
_FIELDS = re.compile(
    r"(\S+)\s+([wb])\s+(-|[KQA-Hkqa-h]{1,4})\s+(-|[a-h][36])(?:\s+([0-9]{1,4})\s+([0-9]{1,4}))?"
)
_RANKS = re.compile(r"[KQRBNkqrbn.]{8}/(?:[KQRBNPkqrbnp.]{8}/){6}[KQRBNkqrbn.]{8}")
_AS_DOTS = {ord(str(number)): "." * number for number in range(1, 9)}
_ROW = 10
"""A rank is followed by two slashes, so that even a knight's step off the board lands on one."""
_STRAIGHT, _DIAGONAL = (1, -1, _ROW, -_ROW), (_ROW + 1, _ROW - 1, 1 - _ROW, -1 - _ROW)
_JUMPS = [sign * jump for jump in (8, 12, 19, 21) for sign in (1, -1)]
_BORDER = "/" * 3 * _ROW


def read_fen(text: str, chess960: bool) -> str:
    """Gives a FEN with all six fields, or raises ValueError with what is wrong."""
    if not (found := _FIELDS.fullmatch(text.strip())):
        raise ValueError("a position needs its pieces, w or b, castling rights and en passant")
    pieces, side, rights, passed, plies, number = found.groups()
    ranks = pieces.translate(_AS_DOTS)
    if "." in pieces or not _RANKS.fullmatch(ranks):
        raise ValueError("a position needs 8 ranks of 8 squares, and no pawn on the first or last")
    if ranks.count("K") != 1 or ranks.count("k") != 1:
        raise ValueError("a position needs one king of each colour")
    if max(sum(map(ranks.count, men)) for men in ("QRBNP", "qrbnp")) > 15:
        raise ValueError("a side has more than 16 pieces")
    # From here on, the side to move is in capitals and plays up the board.
    rows = ranks.split("/") if side == "w" else ranks.swapcase().split("/")[::-1]
    if _attacks_king("".join((_BORDER, "//".join(rows), _BORDER))):
        raise ValueError("the side that is not to move is in check")
    if passed != "-":
        file = ord(passed[0]) - ord("a")
        if (passed[1] == "6") != (side == "w") or [row[file] for row in rows[1:4]] != [*"..p"]:
            raise ValueError(f"no pawn has just passed {passed}")
    for right in rights.strip("-"):
        home = ranks[-8:] if right.isupper() else ranks[:8].swapcase()
        if not _can_castle(home, right.upper(), chess960):
            unless = "" if chess960 else ", unless the option chess960 is set"
            raise ValueError(f"the castling right {right} does not fit the pieces{unless}")
    return f"{pieces} {side} {rights} {passed} {int(plies or 0)} {max(1, int(number or 1))}"


def _attacks_king(board: str) -> bool:
    king = board.index("k")
    for steps, sliders in (_STRAIGHT, "QR"), (_DIAGONAL, "QB"):
        for step in steps:
            square = king + step
            while board[square] == ".":
                square += step
            if board[square] in sliders or board[king + step] == "K":
                return True
    by_pawn = "P" in (board[king + _ROW - 1], board[king + _ROW + 1])
    return by_pawn or any(board[king + jump] == "N" for jump in _JUMPS)


def _can_castle(home: str, right: str, chess960: bool) -> bool:
    king = home.find("K")
    if not chess960:
        return king == 4 and right in "KQHA" and home[7 if right in "KH" else 0] == "R"
    squares = {"K": home[king:], "Q": home[:king]}.get(right)
    return king >= 0 and "R" in (home[ord(right) - ord("A")] if squares is None else squares)
