"""What the pages are made from: one moment of the results, and how each bot has fared in them."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, permutations
from typing import Any

from jinja2.runtime import Macro
from markupsafe import Markup, escape

from arena.competitions.games import GameFilter
from arena.competitions.snapshot import Snapshot
from arena.context import Context
from arena.engine.conditions import Conditions
from arena.engine.registry import family_games, installed_games
from arena.engine.replay import Replay
from arena.entries.kit import kit_zip, public_settings
from arena.games.contract import Rules
from arena.ratings.bracket import Tie
from arena.settings.declared import Terms
from arena.standings.leaderboard import Leaderboard, Meeting, Standing, pools
from arena.text import counted
from arena.web import addresses


class Site:
    """The source of the pages of one request or one report."""

    def __init__(
        self,
        context: Context,
        results: Snapshot,
        held: Sequence[Replay] | None = None,
        terms: Terms | None = None,
    ) -> None:
        """`held` is the games of a report. Without it the site is live, and has them all."""
        self.results = results
        self.public_settings = public_settings(context, hosted=terms is not None)
        self.kit = partial(kit_zip, context, hosted=terms is not None)
        """Packs the kit, which takes a moment."""
        self.terms = terms
        """Of a contest that takes uploads."""
        self.contest = context.terms
        """The same, also where no uploads are taken, for the title and the time zone."""
        self.contest_games = [name.casefold() for name in context.config.get("game") or ()]
        self._rendered: dict[tuple[str, str], str] = {}
        self._playable: dict[tuple[str, int], bool] = {}
        self.live = held is None
        self.held = {replay.id: replay for replay in held or ()}

    @cached_property
    def games(self) -> dict[str, Rules]:
        """The installed games, and an adapter's that are played here. The contest's come first."""
        played = {each.conditions.game for each in self.results.tournaments}
        games = installed_games() | family_games({*played, *self.contest_games})
        return dict(sorted(games.items(), key=lambda each: each[0] not in self.contest_games))

    @cached_property
    def game_titles(self) -> dict[str, str]:
        """Of the games that have been played, installed or not."""
        played = sorted({each.conditions.game for each in self.results.tournaments})
        return {game: self.games[game].title if game in self.games else game for game in played}

    @cached_property
    def board_ids(self) -> dict[int, int]:
        """The id of each rated tournament's leaderboard, by the tournament's id.

        It is that of the first tournament under the same conditions, rated or not, so that a link
        to a leaderboard's games stays short and outlives the voiding of a tournament.
        """
        found = pools(self.results.tournaments[::-1])
        return {each.id: pool[0].id for pool in found for each in pool if each.rated}

    @cached_property
    def boards(self) -> dict[int, Conditions]:
        """The conditions of each leaderboard, by its id."""
        conditions = {each.id: each.conditions for each in self.results.tournaments}
        return {board: conditions[board] for board in self.board_ids.values()}

    def playable(self, conditions: Conditions) -> bool:
        """Whether the rules are installed. It asks once, as missing ones are sought each time."""
        if (key := (conditions.game, conditions.rules_version)) not in self._playable:
            self._playable[key] = conditions.playable
        return self._playable[key]

    def has_cards(self, game: str) -> bool:
        return game in self.games and bool(self.games[game].deck)

    @cached_property
    def finals(self) -> list[Leaderboard]:
        """Each game's latest official tournament, if that is a settling or a knockout."""
        latest = {t.conditions.game: t for t in self.results.tournaments[::-1] if t.official}
        return [self.results.standings(t.id) for t in latest.values() if t.traits.in_rounds]

    def ranks_of(self, name: str) -> list[tuple[Leaderboard, Standing]]:
        """Finds a bot's row on each leaderboard that lists one of its versions."""
        return _rows_of(name, self.results.rankings)

    def final_ranks_of(self, name: str) -> list[tuple[Leaderboard, Standing]]:
        """Finds a bot's row in each settling and knockout, which no leaderboard counts."""
        played = (t for t in self.results.tournaments if t.official and t.traits.in_rounds)
        return _rows_of(name, [self.results.standings(each.id) for each in played])

    def names_in(self, game: Replay) -> list[str | None]:
        """Gives the name of each seat's bot, or None for a draft, which is no version of a bot."""
        versions = [self.results.versions[label] for label in game.bots]
        return [version.name if version.number else None for version in versions]

    def replay(self, game_id: int, owner: str | None = None) -> Replay:
        """Loads a game with the notes that are public or the bot `owner`'s, or at home with all."""
        game = self.results.replay(game_id)
        if self.live and not self.terms and not self.results.has_roster:
            return game
        return game.for_authors_of({each.label for each in self.results.bots.get(owner or "", ())})

    def has_replay(self, game_id: int) -> bool:
        return self.live or game_id in self.held

    def can_show_tie(self, board: Leaderboard, tie: Tie) -> bool:
        """Whether a knockout's tie has games, and all of them can be replayed here."""
        first, second = tie.bots
        wanted = GameFilter(tournament=board.tournaments[0].id, bot=first, opponent=second)
        held = self.live or self._held_counts[wanted] == 2 * tie.deals
        return bool(tie.deals and held and self.playable(board.conditions))

    def games_link(self, count: int, about: str = "", **wanted: Any) -> Markup:
        """Gives the attributes of a link to so many games. A report links only to what it holds."""
        held = count if self.live else self._held_counts[GameFilter(**wanted)]
        if held < count:
            about = f"{about} This report holds {held:,} of the {counted(count, 'game')}.".lstrip()
        href = f' href="{escape(addresses.games(**wanted))}"' if held else ""
        return Markup(href + (f' title="{escape(about)}"' if about else ""))

    def once(self, macro: Macro, argument: str) -> str:
        """Calls a macro only once for all pages, as every bot's page names every other bot."""
        if (key := (macro.name, argument)) not in self._rendered:
            self._rendered[key] = macro(argument)
        return self._rendered[key]

    @cached_property
    def _held_counts(self) -> Counter[GameFilter]:
        return Counter(link for game in self.held.values() for link in set(self._links_to(game)))

    def _links_to(self, game: Replay) -> Iterator[GameFilter]:
        """Yields each filter that the pages link to and that finds this game."""
        scopes = [GameFilter(tournament=game.tournament)]
        if game.tournament in self.board_ids:
            scopes.append(GameFilter(board=self.board_ids[game.tournament]))
        for scope in scopes:
            yield scope
            for bot in *game.bots, *self.names_in(game):
                yield replace(scope, bot=bot)
            for bot, opponent in permutations(game.bots, 2):
                yield replace(scope, bot=bot, opponent=opponent)
            for forfeit in game.forfeits:
                yield replace(scope, bot=game.bots[forfeit.seat], fault=forfeit.kind)
                yield replace(scope, bot=game.bots[forfeit.seat], fault="any")


def _rows_of(name: str, boards: Sequence[Leaderboard]) -> list[tuple[Leaderboard, Standing]]:
    return [(board, row) for board in boards for row in board.standings if row.version.name == name]


@dataclass(frozen=True)
class Record:
    """A bot's results under one set of conditions."""

    board: Leaderboard
    versions: Sequence[Standing]
    """Newest first."""
    ranked: Standing
    """The newest, as the leaderboard ranks it."""
    field: int
    """The number of bots that it is ranked among."""
    meetings: Sequence[tuple[str, Meeting]]
    """The newest version's, by opponent, strongest first."""
    labels: Set[str]

    @property
    def games(self) -> int:
        """Counts the games of all its versions. One in which two of them met counts once."""
        if not any(pair in self.board.crosstable for pair in combinations(self.labels, 2)):
            return sum(each.tally.games for each in self.versions)
        tables = [table.sums for table in self.board.tables]
        return sum(t.deals * len(t.bots) for t in tables if not self.labels.isdisjoint(t.bots))


def records_of(site: Site, name: str) -> list[Record]:
    records = []
    for ranking, history in zip(site.results.rankings, site.results.histories, strict=True):
        own = [each for each in history.standings if each.version.name == name]
        if not own:
            continue
        own.sort(key=lambda standing: -standing.version.id)
        ranked = next(each for each in ranking.standings if each.version.name == name)
        crosstable = history.crosstable
        pairs = [(ranked.version.label, other.version.label) for other in history.standings]
        labels = {standing.version.label for standing in own}
        records.append(
            Record(
                history,
                own,
                ranked,
                field=sum(each.group == ranked.group for each in ranking.standings if each.rank),
                meetings=[(pair[1], crosstable[pair]) for pair in pairs if pair in crosstable],
                labels=labels,
            )
        )
    return records
