"""The pages as a visitor gets them: from a real server, or from a report's files."""

import re
from contextlib import contextmanager
from dataclasses import dataclass
from html import unescape
from http.client import HTTPConnection
from subprocess import Popen
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Server:
    url: str
    process: Popen

    def request(self, address, method="GET", **headers):
        """The status and the text."""
        connection = HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        try:
            connection.request(method, f"/{address}", headers=headers)
            response = connection.getresponse()
            return response.status, response.read().decode()
        finally:
            connection.close()

    def read(self, address):
        status, text = self.request(address)
        assert status == 200, f"{address}: {text}"
        return text


@contextmanager
def serving(arena, *options, stderr=None):
    with arena.start("serve", "--port", 0, *options, stderr=stderr) as process:
        try:
            yield Server(re.search(r"http://\S+", process.stdout.readline())[0], process)
        finally:
            process.terminate()


def links_in(html):
    """Without their fragments."""
    return {unescape(link) for link in re.findall(r'(?:href|src)="(?!data:)([^"#]+)', html)}


def games_listed(html):
    return [int(number) for number in re.findall(r"<b>Game (\d+)</b>", html)]
