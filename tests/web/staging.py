"""Records real games without starting bots, so that large tables and long games are cheap."""

import random
from dataclasses import replace
from functools import partial

from arena.competitions.planning import plan_tournament
from arena.engine import deals
from arena.engine.conditions import Conditions
from arena.engine.driver import Forfeit
from arena.engine.notes import Note
from arena.engine.records import DealRecord, GameRecord, pack_moves
from arena.engine.registry import find_rules
from arena.engine.replay import Replay
from arena.games.luck import Luck
from arena.runtime.confinement import DEFAULT_MEMORY
from arena.standings.leaderboard import leaderboard
from arena.store.bots import versions_named
from arena.store.recording import record_deals
from arena.store.tournaments import (
    Plan,
    add_tables,
    find_tournament,
    mark_finished,
    plan_deals,
    tables_of,
)
from tests.support.command import SEED


def at_random(rng, bot, legal):
    return rng.randrange(len(legal))


def stage(store, game, bots, *, players=2, count=1, choose=at_random, **options):
    """Holds a tournament of `count` deals a table, and returns its id.

    `choose` gives the index of a bot's move, or the kind of its fault.
    """
    conditions = Conditions.of(find_rules(game), players, options)
    settings = Plan("round_robin", conditions, count, SEED, True, DEFAULT_MEMORY)
    field = [versions_named(store, bot)[-1] for bot in bots]
    tournament = plan_tournament(store, settings, field)
    for table in tables_of(store, tournament):
        played = [_deal(conditions, table, number, choose) for number in range(count)]
        record_deals(store, table.id, played, {}, {})
    with store.writing():
        mark_finished(store, tournament)
    return tournament


def start_knockout(store, bots, deals):
    """Plans one of Cobweb, seeded in that order, and returns its id."""
    field = [versions_named(store, bot)[-1] for bot in bots]
    plan = Plan("knockout", Conditions.of(find_rules("cobweb")), deals, SEED, True, DEFAULT_MEMORY)
    return plan_tournament(store, replace(plan, seeding=[each.label for each in field]), field)


def play_round(store, tournament, choose):
    """Plays a knockout's next round. `choose` also gets the tie's two bots."""
    board = leaderboard(store, [find_tournament(store, tournament)])
    plan = board.tournaments[0].plan
    ties = next(ties for ties in board.bracket if not all(tie.winner for tie in ties))
    with store.writing():
        add_tables(store, tournament, [tie.table for tie in ties if not tie.bye], True)
        for table in tables_of(store, tournament):
            if not table.sums.deals:
                own = partial(choose, table=table.sums.bots)
                played = [_deal(plan.conditions, table, n, own) for n in range(plan.deals)]
                plan_deals(store, table.id, plan.deals)
                record_deals(store, table.id, played, {}, {})
        if len(ties) == 1:
            mark_finished(store, tournament)


def with_notes(deal, bots, mark):
    """Each bot notes `mark-NAME-MOVE` at each of its moves, and counts."""

    def noted(game):
        names = [f"{mark}-{bots[bot].partition('@')[0]}" for bot in game.bots]
        rules = find_rules("cobweb")
        played = Replay(0, 0, Conditions.of(rules), bots, (), tuple(game.moves), (), game.key)
        seats = enumerate(step.seat for step in played.steps())
        notes = [Note(seat, n, f"{names[seat]}-{n} <i>", n - 3, 0.25) for n, seat in seats]
        return replace(game, notes=tuple(notes), counts=tuple({name: 2} for name in names))

    return replace(deal, games=tuple(map(noted, deal.games)))


def stage_with_notes(store, bots, mark, kind="round_robin", count=1, public_notes=False):
    """Holds a tournament of Cobweb between two bots, and returns its id."""
    conditions = Conditions.of(find_rules("cobweb"))
    plan = Plan(kind, conditions, count, SEED, True, DEFAULT_MEMORY, public_notes=public_notes)
    tournament = plan_tournament(store, plan, [versions_named(store, bot)[-1] for bot in bots])
    (table,) = tables_of(store, tournament)
    for number in range(count):
        deal = with_notes(_deal(conditions, table, number, at_random), table.sums.bots, mark)
        record_deals(store, table.id, [deal], {}, {})
    with store.writing():
        mark_finished(store, tournament)
    return tournament


def _deal(conditions, table, number, choose):
    key = deals.deal_key(table.key, number)
    orders = [deals.seating_order(key, conditions.players, n) for n in range(conditions.players)]
    games = [_game(conditions, key, table.sums.bots, order, choose) for order in orders]
    return DealRecord(number, tuple(games))


def _game(conditions, key, bots, order, choose):
    rules, players, rng = conditions.rules(), conditions.players, random.Random(key + bytes(order))
    state = rules.begin(Luck(key, deals.shuffled(key, rules.deck)), players, conditions.options)
    moves, turns, forfeits = [], [0] * players, ()
    while (seat := state.seat) is not None:
        choice = choose(rng, bots[order[seat]], state.legal())
        if isinstance(choice, str):
            assert players == 2, "at a larger table the game would go on"
            forfeits = (Forfeit(seat, len(moves), choice, f"{bots[order[seat]]} was staged"),)
            places, scores = (2 - seat, 1 + seat), None
            break
        moves.append(choice)
        turns[seat] += 1
        state.apply(state.legal()[choice])
    else:
        places, scores = state.outcome().places, state.outcome().scores
    seconds = tuple(0.002 * count for count in turns)
    return GameRecord(
        tuple(order), places, scores, tuple(turns), seconds, pack_moves(moves), forfeits, key
    )
