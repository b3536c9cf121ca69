"""A contestant's own page, which only a host has."""

from arena.hosting import own_page as own
from arena.hosting.host import Host
from arena.web.bot_record import records_of
from arena.web.site import Site
from arena.web.templating import render


def signed_out(site: Site) -> str:
    return render("signed_out.html", site)


def own_page(site: Site, host: Host, status: own.Status) -> str:
    name, results = status.person.bot, site.results
    boards = [
        (each, own.board_of(host, results, each.board, [row.version for row in each.versions]))
        for each in records_of(site, name)
    ]
    versions = own.versions_of(results, name)
    return render("me.html", site, status=status, boards=boards, versions=versions)
