"""Names the card it drew, and objects only to a claim that cannot be true."""

from arena.games.cobweb import BUGS, Accept, Claim, Object, Place, Take, View, score
from arena.sdk import Action, Bot, Turn


class Honest(Bot):
    games = ("cobweb",)

    def act(self, turn: Turn) -> Action:
        view: View = turn.view
        mine = view.catches[turn.seat].known

        def worth(card: str) -> int:
            return score((*mine, card), bool(turn.options["wild_caterpillar"]))

        if view.slot is None:
            places: tuple[Place, ...] = turn.legal
            return max(places, key=lambda place: worth(view.web[place.slot]))
        on_web = view.web[view.slot]
        if view.phase == "claim":
            # The caterpillar has no true name. Nobody can expose a claim of the bug on the web.
            return Claim(next(card for card in (view.drawn, on_web) if card in BUGS))
        if view.drawn:  # a bluff was exposed
            return Take("web" if worth(on_web) > worth(view.drawn) else "hand")
        seen = [*view.web, *(card for catch in view.catches for card in catch.known)]
        impossible = [bug for bug in BUGS if bug != on_web and seen.count(bug) == 5]
        return Object() if view.claim in impossible else Accept()
