"""Plays formats without processes: a function decides each deal."""

from random import Random

from arena.engine.records import DealRecord, GameRecord


def deal_with(number, *places):
    """A deal whose games gave the table's bots these places, one tuple for each seating."""
    bots = tuple(range(len(places[0])))
    idle = (0,) * len(bots)
    games = (GameRecord(bots, each, None, idle, idle, b"", (), b"") for each in places)
    return DealRecord(number, tuple(games))


def play_out(form, decide, rng, workers=3):
    """Results come back late, in pieces and out of order. Returns the (table, deal)s recorded."""
    playing, recorded = [], []
    while not form.done:
        while len(playing) < workers and (pairings := form.next_pairings()):
            playing += [(pairing.table, pairing.deals) for pairing in pairings]
        table, deals = playing.pop(rng.randrange(len(playing)))
        cut = rng.randint(1, len(deals))
        playing += [(table, deals[cut:])] if deals[cut:] else []
        kept = form.take_result(table, [decide(table, number) for number in deals[:cut]])
        recorded += [(table, deal.number) for deal in kept]
    return recorded


def by_strength(strengths):
    """Decides deals between bots of these strengths. A bot's score is its strength plus noise."""

    def decide(table, number):
        rng, bots, games = Random(f"{table} {number}"), tuple(range(len(table))), []
        for _ in table:
            scores = tuple(strengths[bot] + rng.gauss(0, 1.5) for bot in table)
            places = tuple(1 + sum(other > own for other in scores) for own in scores)
            games.append(GameRecord(bots, places, scores, bots, bots, b"", (), b""))
        return DealRecord(number, tuple(games))

    return decide
