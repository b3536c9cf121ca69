"""Where the cards are and who has seen which, worked out from the rulebooks alone."""

from arena.games.hovnival.cards import NAMES


def cobweb_cards(view):
    caught = [card for catch in view.catches for card in catch.known]
    return [*view.web, *view.deck, *caught, *([view.drawn] if view.drawn else [])]


def cobweb_sightings(played, seat):
    deal, seen = played.deal, {0: 0, 1: 0, 2: 0}
    web, drawn = [0, 1, 2], 2
    for made, (mover, action) in enumerate(played.moves, start=1):
        face_up = False
        match str(action).split():
            case ["place", where, _]:
                slot, drawn, accepted = int(where), drawn + 1, 0
                face_up = mover == seat
            case ["claim", bug]:
                on_web = deal[web[slot]] == bug
            case ["object"]:
                face_up = not on_web or played.options["open_catches"]
            case ["accept"] if (accepted := accepted + 1) == played.players - 1:
                face_up = on_web or played.options["open_catches"]
                web[slot] = drawn if on_web else web[slot]
            case ["take", "web"]:
                web[slot] = drawn
        if face_up:
            seen.setdefault(drawn, made)
    return dict.fromkeys(range(16), len(played.moves)) | seen


def hovnival_cards(view):
    rows = [*view.hidden.hands, *view.hidden.face_down, *(p.face_up for p in view.players)]
    return [NAMES[card] for card in sum(rows, view.pile + view.burnt + view.hidden.stock)]


def hovnival_sightings(played, seat):
    """Follows each card, as its position in the deal."""
    deal, players = played.deal, played.players
    down, up, hands = (
        [list(range(9 * s + row, 9 * s + row + 3)) for s in range(players)] for row in (0, 3, 6)
    )
    stock, pile = list(range(9 * players, 52)), []
    seen = {card: 0 for row in (*up, hands[seat]) for card in row}
    order = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"].index

    def take(row, name):
        # Of two cards of one rank, it may as well be the one that the seat has seen.
        card = min((card for card in row if deal[card] == name), key=lambda card: card not in seen)
        row.remove(card)
        return card

    def see(cards, made):
        for card in cards:
            seen.setdefault(card, made)

    for made, (mover, action) in enumerate(played.moves, start=1):
        verb, *names = str(action).split()
        hand = hands[mover]
        if verb == "faceup":
            hand += up[mover]
            up[mover] = [take(hand, name) for name in names]
            see(up[mover], players)
            continue
        laid = [down[mover].pop(0)] if verb == "flip" else []
        source = hand or up[mover]
        pile += laid + [take(source, name) for name in names]
        see(pile, made)
        top = [deal[card] for card in pile[-4:]]
        too_low = len(top) > 1 and top[-1] not in ("2", "10") and order(top[-1]) < order(top[-2])
        if verb == "pickup" or too_low:
            hand += pile
            pile = []
        elif top[-1] == "10" or top.count(top[-1]) == 4:
            pile = []
        while stock and len(hand) < 3:
            hand.append(stock.pop(0))
        if mover == seat:
            see(hand, made)
    return seen


ORACLES = {
    "cobweb": {"cards": cobweb_cards, "sightings": cobweb_sightings},
    "hovnival": {"cards": hovnival_cards, "sightings": hovnival_sightings},
}
