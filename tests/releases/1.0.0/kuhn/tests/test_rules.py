import pytest
from arena.testing import check_rules

from kuhn_poker import Kuhn, Move


def sightings(played, seat):
    """A player sees their own card at once, and the other's at the end unless somebody folds."""
    _, last_action = played.moves[-1]
    return {seat: 0} if last_action == Move("fold") else {seat: 0, 1 - seat: len(played.moves)}


def test_the_rules_keep_the_contract():
    check_rules(Kuhn(), cards=lambda view: view.cards, sightings=sightings)


@pytest.mark.parametrize(
    ("deal", "betting", "places", "scores"),
    [
        ("KQJ", "check check", (1, 2), (1, -1)),
        ("JQK", "bet call", (2, 1), (-2, 2)),
        ("JKQ", "bet fold", (1, 2), (1, -1)),
        ("KJQ", "check bet fold", (2, 1), (-1, 1)),
        ("QJK", "check bet call", (1, 2), (2, -2)),
    ],
)
def test_each_way_to_end(deal, betting, places, scores):
    hand = Kuhn().start(deal, 2, {})
    for word in betting.split():
        assert hand.seat is not None and Move(word) in hand.legal()
        hand.apply(Move(word))
    assert (hand.seat, hand.outcome().places, hand.outcome().scores) == (None, places, scores)
