"""Sets up games and plays them by the spelling of their moves."""

from arena.engine.conditions import Conditions


class Table:
    def __init__(self, rules, deal, players, **options):
        self.rules = rules
        self.options = Conditions.of(rules, players, options).options
        self.state = rules.start(deal, players, self.options)
        self.events = []

    def play(self, *moves):
        """Makes moves such as "0: claim fly", checking whose turn it is."""
        for move in moves:
            seat, spelling = move.split(": ")
            assert self.state.seat == int(seat)
            assert spelling in self.legal
            self.events += self.state.apply(self.state.legal()[self.legal.index(spelling)])
        return self

    def play_at_random(self, rng, moves):
        for _ in range(moves):
            if self.state.seat is not None:
                self.state.encode_view(self.state.seat)  # so that a stale cache would show
                self.events += self.state.apply(rng.choice(self.state.legal()))
        return self

    @property
    def legal(self):
        return [str(action) for action in self.state.legal()]

    def view(self, seat=None):
        return self.rules.decode_view(self.state.encode_view(seat))

    def seen_by(self, seat):
        return [seen for event in self.events if (seen := event.seen_by(seat))]

    def sample(self, rng):
        seat = self.state.seat
        return self.rules.sample_state(self.view(seat), self.seen_by(seat), self.options, rng)


def completed(deck, first_cards):
    """A deal that starts with these cards. A "?" is any card."""
    rest = list(deck)
    for card in first_cards:
        if card != "?":
            rest.remove(card)
    return [rest.pop(0) if card == "?" else card for card in first_cards] + rest
