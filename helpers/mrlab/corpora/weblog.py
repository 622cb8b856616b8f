"""A week of an invented bookshop's web log, in Apache's combined format.

Three servers share the requests, so no file holds the whole of a visit.
The addresses are from the ranges kept for documentation (RFC 5737), and are nobody's.
"""

from collections.abc import Iterator
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

START = datetime(2024, 9, 27)  # the week crosses the end of a month, where text sorts wrongly
MONTHS = {9: "Sep", 10: "Oct"}  # strftime would follow the locale
DAYS, VISITS, SERVERS = 7, 4000, 3
ADDRESSES = [f"{net}.{n}" for net in ("192.0.2", "198.51.100", "203.0.113") for n in range(1, 255)]
AGENTS = [f"Mozilla/5.0 ({system})" for system in ("Windows NT 10.0", "Macintosh", "Android 14")]
ROBOT = "203.0.113.255"
HOURS = [2, 1, 1, 1, 1, 1, 2, 3, 5, 6, 7, 7, 8, 7, 7, 6, 6, 7, 8, 10, 11, 10, 7, 4]  # how busy
BOOKS = [f"/books/{number}" for number in range(1, 201)]
POPULARITY = [1 / rank for rank in range(1, len(BOOKS) + 1)]
# From each kind of page, the chance of each next one. None ends the visit.
NEXT: dict[str, dict[str | None, int]] = {
    "/": {"/search": 5, "book": 3, None: 2},
    "/search": {"book": 7, "/search": 2, None: 1},
    "book": {"book": 8, "/search": 4, "/basket": 2, "sample": 2, None: 4},
    "sample": {"book": 4, "/basket": 3, None: 3},
    "/basket": {"/checkout": 5, "/search": 2, None: 3},
    "/checkout": {None: 1},
}


class Request(NamedTuple):
    second: int
    address: str
    path: str
    referrer: str
    agent: str


def generate(seed: int) -> dict[str, str]:
    random = Random(seed)
    requests = [request for _ in range(VISITS) for request in _visit(random)] + [*_crawl()]
    logs: list[list[str]] = [[] for _ in range(SERVERS)]
    for request in sorted(requests):
        if request.second < DAYS * 86400:
            random.choice(logs).append(_line(request, random))
    return {f"weblog/server-{n}.log": "".join(log) for n, log in enumerate(logs, 1)}


def _visit(random: Random) -> Iterator[Request]:
    visitor = int(len(ADDRESSES) * random.random() ** 2)  # some come back often
    hour = 24 * random.randrange(DAYS) + random.choices(range(24), HOURS)[0]
    second, referrer = 3600 * hour + random.randrange(3600), "-"
    kind: str | None = random.choice(["/", "/", "book"])
    while kind:
        book = random.choices(BOOKS, POPULARITY)[0]
        path = {"book": book, "sample": f"{book}/sample.pdf"}.get(kind, kind)
        yield Request(second, ADDRESSES[visitor], path, referrer, AGENTS[visitor % len(AGENTS)])
        second += 1 + int(random.lognormvariate(3.5, 1))
        referrer = f"https://books.example{path}"
        kind = random.choices([*NEXT[kind]], [*NEXT[kind].values()])[0]


def _crawl() -> Iterator[Request]:
    """The requests of a robot: a page every five minutes, day and night."""
    for turn, second in enumerate(range(0, DAYS * 86400, 300)):
        yield Request(second, ROBOT, BOOKS[turn % len(BOOKS)], "-", "ExampleBot/1.0")


def _line(request: Request, random: Random) -> str:
    time = START + timedelta(seconds=request.second)
    status = random.choices([200, 304, 404], [92, 6, 2])[0]
    size = int(random.lognormvariate(13 if request.path.endswith(".pdf") else 9, 0.8))
    sent = {200: size, 304: "-", 404: 196}[status]  # 304: the browser has the page already
    return (
        f"{request.address} - - [{time:%d}/{MONTHS[time.month]}/{time:%Y:%H:%M:%S} +0000] "
        f'"GET {request.path} HTTP/1.1" {status} {sent} "{request.referrer}" "{request.agent}"\n'
    )
