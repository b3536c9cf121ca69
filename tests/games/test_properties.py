"""What holds for any deal, table size, mix of options and moves."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.cobweb import Caught, Cobweb
from arena.games.hovnival import Burnt, Flipped, Hovnival, PickedUp, Played
from arena.games.hovnival.v1 import hovnival_pb2
from tests.games.oracles import ORACLES
from tests.games.tables import Table

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
rngs = st.randoms(use_true_random=True)


@st.composite
def games(draw, rules, moves):
    flags = [name for name, option in rules.options.items() if isinstance(option.default, bool)]
    options = {name: draw(st.booleans()) for name in flags}
    deal, players = draw(st.permutations(rules.deck)), draw(st.sampled_from(rules.players))
    return Table(rules, deal, players, **options).play_at_random(draw(rngs), draw(moves))


cobwebs = games(Cobweb(), st.integers(0, 60))
hovnivals = games(Hovnival(), st.integers(0, 400))


@seeded
@given(cobwebs | hovnivals)
def test_cards_are_conserved(game):
    assert Counter(ORACLES[game.rules.name]["cards"](game.view())) == Counter(game.rules.deck)


@seeded
@given(cobwebs | hovnivals, rngs)
def test_a_sampled_state_gives_back_the_seats_view_byte_for_byte(game, rng):
    seat = game.state.seat
    if seat is not None:
        sample = game.sample(rng)
        assert sample.encode_view(seat) == game.state.encode_view(seat)
        assert sample.legal() == game.state.legal()


@seeded
@given(games(Cobweb(), st.just(100)))
def test_cobweb_has_thirteen_catches_and_no_shared_place(game):
    outcome = game.state.outcome()
    assert sum(isinstance(event, Caught) for event in game.events) == 13
    places, scores = zip(*sorted(zip(outcome.places, outcome.scores, strict=True)), strict=True)
    assert places == tuple(range(1, len(places) + 1))
    assert list(scores) == sorted(scores, reverse=True)


@seeded
@given(cobwebs)
def test_a_cobweb_view_holds_what_its_events_told(game):
    for seat, catch in enumerate(game.view(0).catches):
        caught = [e for e in game.seen_by(0) if isinstance(e, Caught) and e.seat == seat]
        assert Counter(catch.shown) == Counter(e.card for e in caught if not e.unseen)
        assert catch.unseen_count == sum(e.unseen for e in caught)


@seeded
@given(hovnivals)
def test_a_hovnival_view_holds_what_its_events_told(game):
    view, pile, burnt = game.view(0), [], []
    for event in game.seen_by(0):
        match event:
            case Played(rank=rank, count=count):
                pile += [rank] * count
            case Flipped(rank=rank):
                pile.append(rank)
            case Burnt(count=count) | PickedUp(count=count):
                assert count == len(pile)
                burnt += pile if isinstance(event, Burnt) else []
                pile = []
    assert (list(view.pile), list(view.burnt)) == (pile, burnt)


@seeded
@given(hovnivals)
def test_a_hovnival_view_joined_from_bytes_is_the_generated_message(game):
    state = game.state
    players = [
        hovnival_pb2.Player(
            hand_size=len(hand),
            known=list(state.known[seat]),
            face_up=list(state.face_up[seat]),
            face_down_count=len(state.face_down[seat]),
            place=state.places[seat],
        )
        for seat, hand in enumerate(state.hands)
    ]
    assert hovnival_pb2.View.FromString(state.encode_view(1)) == hovnival_pb2.View(
        seat=1,
        to_move=state.seat,
        phase=f"PHASE_{state.phase.upper()}",
        stock_size=len(state.stock),
        burnt=list(state.burnt),
        turns=state.turns,
        hand=list(state.hands[1]),
        pile=list(state.pile),
        players=players,
    )
