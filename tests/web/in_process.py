"""A small hosted contest, whose routes are called without a server or a process."""

from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

import httpx

from arena import Arena
from arena.api import context_of
from arena.context import Context
from arena.hosting.host import Host
from arena.hosting.uploads import SentFile, queue_upload
from arena.runtime.entrant import Capabilities
from arena.store import people
from arena.store.bots import add_version
from arena.store.database import open_store
from arena.store.people import Person, new_token, save_people
from arena.submissions.build import take_in
from arena.web.cache import PageCache
from arena.web.routing import application
from arena.web.server import host_routes, serve_routes
from tests.web.staging import stage

ANN = Person("s4711", "Ann Hush", "hush@example.org", "amber")
BOB = Person("s2", "Bob Other", "bob@example.org", "birch")
ORGANISER = Person(people.ORGANISER, None, None, "")
ANNS_SECRETS = ANN.id, ANN.name, ANN.email, "hush-file.py", "hush-source", "amber@1 was staged"


@dataclass
class Hosted:
    host: Host
    tokens: dict

    def routes(self, command="host"):
        if command == "serve":
            return serve_routes(self.host.context)
        return host_routes(self.host, PageCache(serve_stale=False))

    def client(self, routes, person=None):
        headers = {"Authorization": f"Bearer {self.tokens[person.id]}"} if person else {}
        transport = httpx.ASGITransport(application(routes, ["*"], self.host.terms))
        return httpx.AsyncClient(transport=transport, base_url="http://arena", headers=headers)


def configure(hosted, text):
    folder = hosted.host.context.folder
    (config := folder.with_name("arena.toml")).write_text(text)
    hosted.host = Host(context_of(Arena(folder, config=config)), hosted.host.store)


def enter(store, name, source):
    path = store.files.root.parent / "entry.py"
    path.write_text(source)
    add_version(store, name, take_in(path, store.files), Capabilities())


@contextmanager
def small_contest(folder):
    """Ann has upload 1, and has forfeited games 1 and 2 to Bob."""
    context = Context(folder / "results")
    with open_store(context.folder, write=True) as store:
        save_people(store, [ANN, BOB])
        with store.writing():
            tokens = {each.id: new_token(store, each.id) for each in (ANN, BOB, ORGANISER)}
        enter(store, ANN.bot, "# hush-source")
        enter(store, BOB.bot, "# another")
        stage(store, "cobweb", [ANN.bot, BOB.bot], choose=_ann_fails)
        sent = SentFile("hush-file.py", 13, BytesIO(b"# hush-source"))
        queue_upload(context.folder, context.terms, ANN, sent)
        yield Hosted(Host(context, store), tokens)


def _ann_fails(rng, bot, legal):
    return "error" if bot == "amber@1" else 0
