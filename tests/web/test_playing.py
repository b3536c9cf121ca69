"""Playing a house bot: the games themselves, and the routes in front of them."""

import json
from random import Random

import pytest
import trio

from arena.engine import deals
from arena.web import house_games
from arena.web.frames import as_json
from arena.web.house_games import HouseGames, RefusalError, opponents_for
from arena.web.public import playing
from tests.web.in_process import small_contest


def begin(games, game="cobweb", players=2, against="random", seat=0):
    return json.loads(as_json(games.begin(game, players, {}, against, seat)))


def play_out(games, answer, rng):
    answers = [answer]
    while answers[-1]["legal"] and len(answers) < 60:
        number, legal = answers[-1]["number"], answers[-1]["legal"]
        answers.append(
            json.loads(as_json(games.play(answer["id"], number, rng.randrange(len(legal)))))
        )
    return answers


@pytest.mark.parametrize(("game", "players"), [("cobweb", 2), ("cobweb", 4), ("hovnival", 3)])
def test_a_visitor_is_sent_their_seats_views_and_no_seed(game, players):
    for against in opponents_for(game):
        games = HouseGames()
        first = begin(games, game, players, against, seat=1)
        answers = play_out(games, first, Random(0))

        played = games._games[first["id"]]._game
        frames = [frame for answer in answers for frame in answer["frames"]]
        assert len(frames) == 1 + len(played.moves) + (played.seat is None) and not played.forfeits
        assert {frame["view"]["seat"] for frame in frames} == {1}
        secrets = [
            played.key.hex(),
            *(deals.seat_numbers(played.key, n)[1] for n in range(players)),
        ]
        assert not [each for each in secrets if str(each) in json.dumps(answers)]


def test_other_hidden_cards_change_nothing_that_is_sent(monkeypatch):
    shuffled, sent = deals.shuffled, []
    monkeypatch.setattr("os.urandom", lambda size: b"k" * size)
    for tail in (slice(None), slice(None, None, -1)):  # the stock's last cards

        def stacked(key, deck, tail=tail):
            cards = list(shuffled(key, deck))
            return (*cards[:30], *cards[30:][tail])

        monkeypatch.setattr(deals, "shuffled", stacked)
        games = HouseGames()
        first = begin(games, "hovnival")
        sent.append([first | {"id": ""}, as_json(games.play(first["id"], first["number"], 0))])

    assert sent[0] == sent[1]


def test_a_full_server_refuses_new_games_and_then_drops_an_unbegun_one(monkeypatch):
    monkeypatch.setattr(house_games, "MOST_GAMES", 2)
    games, now = HouseGames(), house_games.time.monotonic()
    begun, unbegun = begin(games), begin(games)
    number = games.play(begun["id"], 0, 0)["number"]

    with pytest.raises(RefusalError, match="429"):
        begin(games)
    monkeypatch.setattr(house_games.time, "monotonic", lambda: now + 600)
    begin(games)

    assert games.play(begun["id"], number, 0)["frames"]
    with pytest.raises(RefusalError, match="410"):
        games.play(unbegun["id"], 0, 0)


async def test_the_routes_play_refuse_and_write_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(playing, "MOST_WAITING", 2)
    good = {"game": "cobweb", "against": "honest", "seat": 0}
    with small_contest(tmp_path) as hosted:
        before = hosted.host.fits.revision
        async with hosted.client(hosted.routes()) as client:

            async def status(path, body):
                return (await client.post(path, json=body)).status_code

            game = f"/api/play/{(await client.post('/api/play', json=good)).json()['id']}"
            wrong = [
                {"against": "amber"},
                {"against": "../x.py"},
                {"game": "openspiel:go"},
                {"seat": 2},
                {"seat": "0"},
            ]
            assert [await status("/api/play", good | each) for each in wrong] == [400] * 5
            assert await status("/api/play", [good]) == 400
            assert await status("/api/play", good | {"padding": " " * 2000}) == 413
            moves = [{"number": 0, "move": move} for move in (-1, 99, 0, 0)]
            assert [await status(game, move) for move in moves] == [400, 400, 200, 409]
            assert await status("/api/play/other", moves[2]) == 410

            flood = []

            async def join():
                flood.append(await status(game, moves[0]))

            async with trio.open_nursery() as nursery:
                for _ in range(30):
                    nursery.start_soon(join)
            assert set(flood) == {409, 429}
            assert "play-cobweb.html" in (await client.get("/rules-cobweb.html")).text
        with hosted.host.snapshot() as results:
            assert results.revision == before


def test_a_report_does_not_offer_it(report):
    assert "play-" not in (report / "rules-cobweb.html").read_text("utf-8")
