"""Visits every route as a stranger and as another contestant, so a new one is tested unasked."""

import re

import pytest

from arena.web.routing import Route, anyone
from tests.web.in_process import ANN, ANNS_SECRETS, BOB, ORGANISER, small_contest

# What stands for any parameter of a path: Ann's upload and game, her bot and id, and the game.
PARAMETERS = "1", ANN.bot, ANN.id, "cobweb"


@pytest.fixture(scope="module")
def hosted(tmp_path_factory):
    with small_contest(tmp_path_factory.mktemp("access")) as hosted:
        yield hosted


async def walk(hosted, routes, person=None):
    """Gives each route with each of its answers."""
    answers = []
    async with hosted.client(routes, person) as client:
        for route in routes:
            assert isinstance(route, Route), f"{route} does not say who may see it"
            parameters = ["1"] if ":int}" in route.path else PARAMETERS
            for path in {re.sub(r"\{.*?\}", each, route.path) for each in parameters}:
                for method in route.methods - {"HEAD"}:
                    answers.append((route, await client.request(method, path)))
    return answers


def secrets_in(answer):
    told = answer.text + str(answer.headers)
    return {each for each in ANNS_SECRETS if each in told and each not in answer.url.path}


@pytest.mark.parametrize("command", ["host", "serve"])
async def test_a_stranger_gets_only_the_public_routes_and_no_secret(hosted, command):
    for route, answer in await walk(hosted, hosted.routes(command)):
        assert answer.status_code < 500 and not secrets_in(answer), answer.url
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        if route.audience is not anyone:
            assert command == "host"
            assert route.signed_out or answer.status_code == 401, answer.url


async def test_a_contestant_gets_nothing_of_another(hosted):
    routes = hosted.routes()
    own = await walk(hosted, routes, ANN)  # first, so that her pages are in the cache

    for route, answer in await walk(hosted, routes, BOB):
        assert answer.status_code < 500 and not secrets_in(answer), answer.url
        assert route.audience is anyone or answer.headers["Cache-Control"] == "no-store"
    assert not [
        answer.url for route, answer in own if route.audience is anyone and secrets_in(answer)
    ]
    seen = set().union(*(secrets_in(answer) for _, answer in own))
    assert seen >= {ANN.id, "hush-file.py", "amber@1 was staged"}


@pytest.mark.parametrize("person", [None, ANN])
async def test_a_host_lets_only_its_own_pages_frame_a_replay(hosted, person):
    async with hosted.client(hosted.routes(), person) as client:
        answer = await client.get("/game-1.html")

    assert (answer.status_code, answer.headers["X-Frame-Options"]) == (200, "SAMEORIGIN")


async def test_the_organiser_sees_the_class_and_acts_for_nobody(hosted):
    routes = hosted.routes()
    answers = await walk(hosted, routes, ORGANISER)  # first, so that these pages are in the cache
    answers_to_ann = await walk(hosted, routes, ANN)

    own = [route for route in routes if route.audience.__name__ == "organiser"]
    assert {r.path for r in own if r.methods - {"GET", "HEAD"}} == {"/organiser-session"}
    for route, answer in [*answers, *(each for each in answers_to_ann if each[0] in own)]:
        admitted = route in own and hosted.tokens[ORGANISER.id] in str(answer.request.headers.raw)
        if not admitted:
            assert not secrets_in(answer), answer.url
            assert route.audience is anyone or route.signed_out or answer.status_code == 401
    seen = set().union(*(secrets_in(answer) for _, answer in answers))
    assert seen >= {ANN.name, "hush-source", "amber@1 was staged"}
