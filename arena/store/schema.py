"""The database's layout, as numbered migrations. A released one is never changed: add the next."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

MIGRATIONS: dict[str, str] = {}

MIGRATIONS["001_first_release"] = """
CREATE TABLE bots (
    name TEXT PRIMARY KEY,
    house INTEGER NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL UNIQUE,  -- name@number
    name TEXT NOT NULL,
    number INTEGER,              -- NULL for a draft, which played a duel but was never submitted
    author TEXT,
    submitted_at TEXT NOT NULL,
    games TEXT NOT NULL,         -- JSON: what it plays; empty means any
    players TEXT NOT NULL,       -- JSON, likewise
    manifest TEXT NOT NULL,      -- JSON
    source TEXT NOT NULL,        -- this and the next two name folders in bots/folders/
    files TEXT NOT NULL,
    packages TEXT,
    UNIQUE (name, number)
);

CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,          -- round_robin, gauntlet or duel
    game TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    players INTEGER NOT NULL,
    options TEXT NOT NULL,       -- JSON
    move_time REAL NOT NULL,     -- seconds
    deals INTEGER NOT NULL,      -- for each table
    seed TEXT NOT NULL,          -- secret: it decides every deal
    sandboxed INTEGER NOT NULL,
    memory INTEGER NOT NULL,     -- bytes
    focus TEXT REFERENCES versions (label),  -- a gauntlet's bot, or a duel's new one
    all_tables INTEGER NOT NULL, -- 0 if a balanced set of them was chosen
    arena_version TEXT NOT NULL,
    started_at TEXT NOT NULL,
    finished_at TEXT,
    void INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE entrants (
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    retries INTEGER NOT NULL DEFAULT 0,  -- games started again because it failed in a batch
    PRIMARY KEY (tournament_id, version_id)
) WITHOUT ROWID;

CREATE TABLE outputs (
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    text TEXT NOT NULL,          -- the end of what it printed
    PRIMARY KEY (tournament_id, version_id)
);

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    bots TEXT NOT NULL,          -- JSON: sorted labels
    key BLOB NOT NULL,           -- secret: it decides this table's deals
    deals INTEGER NOT NULL,      -- how many are recorded; the next two are sums over them
    totals TEXT NOT NULL,
    products TEXT NOT NULL,
    UNIQUE (tournament_id, bots)
);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables (id),
    deal INTEGER NOT NULL,
    seating INTEGER NOT NULL,
    deal_key BLOB NOT NULL,
    moves BLOB NOT NULL,         -- indexes into the legal actions, as varints
    UNIQUE (table_id, deal, seating)
);

CREATE TABLE seats (
    game_id INTEGER NOT NULL REFERENCES games (id),
    seat INTEGER NOT NULL,
    version_id INTEGER NOT NULL REFERENCES versions (id),
    place INTEGER NOT NULL,
    score REAL,
    turns INTEGER NOT NULL,
    seconds REAL NOT NULL,
    PRIMARY KEY (game_id, seat)
) WITHOUT ROWID;

CREATE TABLE forfeits (
    game_id INTEGER NOT NULL REFERENCES games (id),
    seat INTEGER NOT NULL,
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    move INTEGER NOT NULL,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (game_id, seat)
);
CREATE INDEX forfeits_by_entrant ON forfeits (tournament_id, version_id, kind, game_id);

-- Sums over seats, so that standings never read the games.
CREATE TABLE tallies (
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    seat INTEGER NOT NULL,
    games INTEGER NOT NULL,
    points REAL NOT NULL,        -- 1 for each opponent beaten and 0.5 for each tied
    turns INTEGER NOT NULL,
    seconds REAL NOT NULL,
    forfeits INTEGER NOT NULL,
    PRIMARY KEY (tournament_id, version_id, seat)
) WITHOUT ROWID;

-- For people who open the file. It is rewritten whenever a tournament ends or is voided.
CREATE TABLE ratings (
    game TEXT NOT NULL,
    players INTEGER NOT NULL,
    rank INTEGER NOT NULL,
    bot TEXT NOT NULL,
    version INTEGER NOT NULL,
    elo REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    games INTEGER NOT NULL,
    score REAL NOT NULL,
    "group" INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    options TEXT NOT NULL,
    move_time REAL NOT NULL
);

CREATE VIEW results AS
SELECT games.id AS game_id, tournaments.id AS tournament, tournaments.game, games.deal,
    games.seating, seats.seat, versions.name AS bot, versions.number AS version, seats.place,
    seats.score, seats.turns, seats.seconds, forfeits.kind AS forfeit
FROM seats
JOIN games ON games.id = seats.game_id
JOIN tables ON tables.id = games.table_id
JOIN tournaments ON tournaments.id = tables.tournament_id
JOIN versions ON versions.id = seats.version_id
LEFT JOIN forfeits USING (game_id, seat);
"""

MIGRATIONS["002_contests"] = """
-- Whether it has passed the check. 1.0 did not note that, so its bots are checked once more.
ALTER TABLE versions ADD COLUMN checked INTEGER NOT NULL DEFAULT 0;
-- JSON: the values of its parameters, if it is another bot with other values.
ALTER TABLE versions ADD COLUMN param_values TEXT NOT NULL DEFAULT '{}';
ALTER TABLE tournaments ADD COLUMN time_bank REAL NOT NULL DEFAULT 0;  -- seconds
-- Whether every game has a key of its own, or the seatings of a deal share one.
ALTER TABLE tournaments ADD COLUMN fresh_deals INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN opening_moves INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tournaments ADD COLUMN rated_by TEXT NOT NULL DEFAULT 'places';
-- The kind may now also be settling, with the place of its cut, or knockout.
ALTER TABLE tournaments ADD COLUMN settle INTEGER;
ALTER TABLE tournaments ADD COLUMN seeding TEXT NOT NULL DEFAULT '[]';  -- JSON: labels, best first
-- How many games were the same as an earlier one.
ALTER TABLE tournaments ADD COLUMN repeats INTEGER NOT NULL DEFAULT 0;
-- JSON: the sums of scores, in a game that is rated by them.
ALTER TABLE tables ADD COLUMN scores TEXT;
-- The most deals that the format has asked of it.
ALTER TABLE tables ADD COLUMN planned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tallies ADD COLUMN scores REAL NOT NULL DEFAULT 0;

-- The kind may also be ladder, whose scale holds one version at one Elo.
ALTER TABLE tournaments ADD COLUMN anchor TEXT REFERENCES versions (label);
ALTER TABLE tournaments ADD COLUMN anchor_elo REAL;

-- A version's rating as a ladder had it at the time.
CREATE TABLE rating_history (
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    games INTEGER NOT NULL,
    at TEXT NOT NULL,
    elo REAL NOT NULL,
    low REAL NOT NULL,
    high REAL NOT NULL,
    PRIMARY KEY (version_id, tournament_id, games)
) WITHOUT ROWID;

-- A hash of each different game without luck, which tells the repeats.
CREATE TABLE luckless_games (
    table_id INTEGER NOT NULL REFERENCES tables (id),
    hash BLOB NOT NULL,
    PRIMARY KEY (table_id, hash)
) WITHOUT ROWID;

-- A reference bot is the organiser's own, and takes no contestant's rank.
ALTER TABLE bots ADD COLUMN reference INTEGER NOT NULL DEFAULT 0;
-- The reason, which may be empty. NULL for a bot that is not disqualified.
ALTER TABLE bots ADD COLUMN disqualified TEXT;

-- The roster. Only `bot` is public.
CREATE TABLE people (
    id TEXT PRIMARY KEY,
    name TEXT,
    email TEXT,
    bot TEXT NOT NULL,           -- the alias, which the members of a team share
    team TEXT,
    deadline TEXT,               -- in place of the contest's, if it is later
    accounts TEXT NOT NULL,      -- JSON: what each course system calls them
    former_bots TEXT NOT NULL    -- JSON: their aliases before a change of team, the latest first
);

-- What became of each entry that a contestant handed in.
CREATE TABLE hand_ins (
    id INTEGER PRIMARY KEY,
    bot TEXT NOT NULL,
    refused INTEGER NOT NULL,
    version INTEGER,             -- the bot's latest afterwards
    late INTEGER,                -- NULL if the download does not say
    remark TEXT,
    detail TEXT
);

CREATE TABLE tokens (
    person TEXT PRIMARY KEY,     -- an id of the roster
    token_hash BLOB NOT NULL UNIQUE,
    cookie_hash BLOB NOT NULL UNIQUE
);

-- What `arena host` has acknowledged, and its verdicts.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,          -- the bot's
    person TEXT NOT NULL,        -- who sent it
    arrived_at TEXT NOT NULL,
    path TEXT,                   -- of its file, within the results folder
    back_to INTEGER,             -- in place of a file, the version to go back to
    status TEXT NOT NULL DEFAULT 'queued',
    version INTEGER,
    remark TEXT,
    fault TEXT,
    detail TEXT
);
CREATE INDEX uploads_by_name ON uploads (name);
CREATE INDEX uploads_waiting ON uploads (id) WHERE status IN ('queued', 'checking');
CREATE TABLE tunings (
    id INTEGER PRIMARY KEY,
    plan TEXT NOT NULL,          -- JSON, with the secret seed
    checkpoint TEXT,             -- JSON: where it stood after its last whole round
    started_at TEXT NOT NULL,
    finished_at TEXT
);

-- Made anew, as its Elo may now be NULL.
CREATE TEMP TABLE old_ratings AS SELECT * FROM ratings;
DROP TABLE ratings;
CREATE TABLE ratings (
    game TEXT NOT NULL,
    players INTEGER NOT NULL,
    rank INTEGER,                -- NULL for a reference bot
    bot TEXT NOT NULL,
    version INTEGER NOT NULL,
    elo REAL,
    low REAL,
    high REAL,
    games INTEGER NOT NULL,
    score REAL NOT NULL,
    "group" INTEGER NOT NULL,
    rules_version INTEGER NOT NULL,
    options TEXT NOT NULL,
    move_time REAL NOT NULL,
    opening_moves INTEGER NOT NULL,
    time_bank REAL NOT NULL,
    mean_score REAL,
    mean_score_low REAL,
    mean_score_high REAL
);
INSERT INTO ratings SELECT *, 0, 0, NULL, NULL, NULL FROM old_ratings;
DROP TABLE old_ratings;
"""

MIGRATIONS["003_people"] = """
ALTER TABLE hand_ins ADD COLUMN at TEXT;
-- A hash of what was collected from a course system, by which it is known again.
ALTER TABLE hand_ins ADD COLUMN digest TEXT;
-- In place of a hand-in, the version that its people had before they changed teams.
ALTER TABLE hand_ins ADD COLUMN copy_of TEXT;
CREATE INDEX hand_ins_by_bot ON hand_ins (bot);
-- Someone who has left keeps a row, so that no list or download adds them again.
ALTER TABLE people ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
-- If it was a second row of one person, the id of the row that stayed.
ALTER TABLE people ADD COLUMN merged_into TEXT;
-- Whether it was retired, until a new entry brought it back.
ALTER TABLE bots ADD COLUMN came_back INTEGER NOT NULL DEFAULT 0;

-- 'resignation' or 'adjudication'. NULL if the rules or a forfeit ended the game.
ALTER TABLE games ADD COLUMN termination TEXT;
CREATE INDEX games_ended_early ON games (table_id, termination) WHERE termination NOT NULL;

CREATE TABLE books (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE, -- of its openings
    size INTEGER NOT NULL,
    source BLOB NOT NULL         -- a hash of the file and the game that it was last read for
);
CREATE TABLE openings (
    book_id INTEGER NOT NULL REFERENCES books (id),
    number INTEGER NOT NULL,
    position TEXT NOT NULL,      -- empty for the game's usual start
    moves TEXT NOT NULL,         -- JSON: as replays spell them
    PRIMARY KEY (book_id, number)
) WITHOUT ROWID;
-- Where a book had the game begin, and how many of its moves came from there.
ALTER TABLE games ADD COLUMN position TEXT NOT NULL DEFAULT '';
ALTER TABLE games ADD COLUMN book_moves INTEGER NOT NULL DEFAULT 0;
-- JSON, or NULL: a book's name, digest and size; [score, moves]; and [score, moves, after].
ALTER TABLE tournaments ADD COLUMN openings TEXT;
ALTER TABLE tournaments ADD COLUMN resign TEXT;
ALTER TABLE tournaments ADD COLUMN draw TEXT;
ALTER TABLE ratings ADD COLUMN openings TEXT;
ALTER TABLE ratings ADD COLUMN resign TEXT;
ALTER TABLE ratings ADD COLUMN draw TEXT;

ALTER TABLE tournaments ADD COLUMN public_notes INTEGER NOT NULL DEFAULT 0;

-- JSON: the names of its variables, if it has been granted the network. Their values are not kept.
ALTER TABLE versions ADD COLUMN network TEXT;

-- Games that an outage has interrupted, and the others of their deals. They go on from here.
CREATE TABLE saved_games (
    table_id INTEGER NOT NULL REFERENCES tables (id),
    deal INTEGER NOT NULL,
    seating INTEGER NOT NULL,
    game BLOB NOT NULL,          -- JSON
    PRIMARY KEY (table_id, deal, seating)
);

-- What one seat noted and counted in a game.
CREATE TABLE notes (
    game_id INTEGER NOT NULL REFERENCES games (id),
    seat INTEGER NOT NULL,
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    bot TEXT NOT NULL,           -- its name
    data BLOB NOT NULL,          -- JSON in zlib: [[[move, text, value, seconds], ...], counts]
    PRIMARY KEY (game_id, seat)
);
CREATE INDEX notes_by_bot ON notes (tournament_id, bot, game_id);

CREATE TABLE counts (
    tournament_id INTEGER NOT NULL REFERENCES tournaments (id),
    version_id INTEGER NOT NULL REFERENCES versions (id),
    name TEXT NOT NULL,
    total REAL NOT NULL,
    PRIMARY KEY (tournament_id, version_id, name)
) WITHOUT ROWID;

-- Contestants' private games. All but a bot's last few lose their seed and result.
CREATE TABLE practices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,          -- the bot's
    arrived_at TEXT NOT NULL,
    file TEXT NOT NULL,          -- only its name is kept
    game TEXT NOT NULL,
    against TEXT NOT NULL,       -- a label
    deals INTEGER NOT NULL,
    seed TEXT,
    again INTEGER,               -- the earlier practice whose seed it has
    result BLOB                  -- JSON in zlib; NULL until it has been played, or if it was lost
);
CREATE INDEX practices_by_name ON practices (name);
"""


def applied_migrations(connection: sqlite3.Connection) -> set[str]:
    """Reads what `migrate` noted, without the import that would slow every command."""
    if not connection.execute("PRAGMA table_info(_sqlite_migrations)").fetchone():
        return set()
    query = "SELECT name FROM _sqlite_migrations WHERE migration_set = 'arena'"
    return {name for (name,) in connection.execute(query)}


def migrate(connection: sqlite3.Connection) -> None:
    """Applies the migrations that the database lacks."""
    with _without_pandas():
        from sqlite_utils import Database, Migrations

    migrations = Migrations("arena")
    for name, script in MIGRATIONS.items():
        step: Any = partial(Database.executescript, sql=script)
        migrations(name=name)(step)
    migrations.apply(Database(connection, execute_plugins=False))


@contextmanager
def _without_pandas() -> Iterator[None]:
    """Where pandas is installed, sqlite-utils would load it, which takes as long as all arena."""
    modules: dict[str, Any] = sys.modules
    if hide := not {"pandas", "sqlite_utils"} & modules.keys():
        modules["pandas"] = None
    try:
        yield
    finally:
        if hide:
            del modules["pandas"]
