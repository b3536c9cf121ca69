"""Reads a game's lines as a bot's author would: by the forms that `arena rules` shows."""

import re
from random import Random

from arena.engine.conditions import Conditions
from arena.engine.driver import Game, table_message
from arena.protocols.reference import lines_page
from arena.protocols.writer import LineWriter
from arena.v1 import bot_pb2

PLAIN = {"int": r"-?\d+", "bool": "[01]", "float": r"-?[\d.e+-]+", "text": r"\S+"}


def read_every_line(rules, games=3):
    """Plays at random, fails on a view or event that has no such form, and gives the keywords."""
    forms = {}
    for line in lines_page(rules).split("```")[1].splitlines()[1:]:
        keyword, name, rest = [*line.split(" ", 2), ""][:3]
        key = keyword if name == "is:" else (keyword, name)
        forms[key] = _split(re.sub(r"\w+:", "", rest))
    keywords = set()
    for line in "".join(_random_lines(rules, games)).splitlines():
        keyword, *words = line.split(" ")
        keywords.add(keyword)
        if keyword in ("view", "event"):
            assert _after(forms[keyword, words[0]], words[1:], forms) == [], line
    return keywords


def _random_lines(rules, games):
    conditions, writer, rng = (
        Conditions.of(rules, rules.players[0]),
        LineWriter(rules.name),
        Random(1),
    )
    table = table_message(conditions, 2**64 - 1)
    for _ in range(games):
        game = Game.under(conditions, rng.randbytes(16))
        while game.seat is not None and len(game.moves) < 300:
            turn = bot_pb2.Turn.FromString(game.turn())
            yield writer.start(table, turn) + writer.turn(table, turn)
            game.play(rng.randrange(len(game.legal)))
        yield writer.end(bot_pb2.Ending.FromString(game.ending(0, game.outcome())))


def _split(text, separator=" "):
    """Cuts a form outside its brackets."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "[{") - (letter in "]}")
        if letter == separator and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    return list(filter(None, parts))


def _after(sequence, words, forms):
    """Gives the words that are left after those forms, or None if they do not fit."""
    for form in sequence:
        if not words:
            return None
        if len(choices := _split(form, "|")) > 1:
            tries = (_after([choice], words, forms) for choice in choices)
            words = next((rest for rest in tries if rest is not None), None)
        elif form[0] in "[{" and words[0].isdigit():
            items, length = _split(form[1:-1]), int(words[0])
            fixed = form[0] == "[" and len(items) > 1
            words = _after(items if fixed else items * length, words[1:], forms)
        elif form in forms:
            words = _after(forms[form], words, forms)
        else:
            words = words[1:] if re.fullmatch(PLAIN.get(form, re.escape(form)), words[0]) else None
    return words
