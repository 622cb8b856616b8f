"""Jobs that run in rounds, written as a student would, and small inputs for them."""

import json

import mrlab

# A node's record is its rank and its links. The rank of nodes with no links is counted, and the
# next round shares it out. fsum makes the sum the same in any order of the values.
PAGERANK = """
INPUT_PROTOCOL = JSONProtocol

def configure_args(self):
    super().configure_args()
    self.add_passthru_arg("--nodes", type=int)
    self.add_passthru_arg("--dangling", type=float, default=0)

def mapper(self, name, node):
    yield name, node
    for link in node["links"]:
        yield link, node["rank"] / len(node["links"])

def reducer(self, name, values):
    from math import fsum
    values, n = list(values), self.options.nodes
    node = next(value for value in values if isinstance(value, dict))
    received = fsum(value for value in values if value is not node)
    rank = 0.15 / n + 0.85 * (received + self.options.dangling / n)
    self.increment_counter("rank", "change", round(abs(rank - node["rank"]) / rank * 1e6))
    if not node["links"]:
        self.increment_counter("rank", "dangling", round(rank * 1e18))
    yield name, {"rank": rank, "links": node["links"]}
"""
SEARCH = """
INPUT_PROTOCOL = JSONProtocol

def mapper(self, name, node):
    yield name, node
    if node["distance"] is not None:
        for link in node["links"]:
            yield link, node["distance"] + 1

def reducer(self, name, values):
    values = list(values)
    node = next(value for value in values if isinstance(value, dict))
    offers = [value for value in values if value is not node]
    if offers and node["distance"] is None:
        node["distance"] = min(offers)
        self.increment_counter("search", "reached")
    yield name, node
"""
K_MEANS = """
def mapper_init(self):
    with open("centres.txt", "rb") as file:
        self.centres = dict(map(JSONProtocol().read, file))

def mapper(self, _, line):
    from math import dist
    point = [float(field) for field in line.split()]
    yield min(self.centres, key=lambda name: dist(point, self.centres[name])), point

def reducer(self, name, points):
    from statistics import fmean
    yield name, [fmean(column) for column in zip(*points)]
"""
LINKS = {"A": ["B", "C"], "B": ["C"], "C": ["A", "D"], "D": ["A", "E"], "E": []}
POINTS = ["0 0", "1 0", "0 1", "4 4", "9 9", "10 9", "9 10"]


def records(pairs):
    return mrlab.lines([f"{json.dumps(key)}\t{json.dumps(value)}" for key, value in pairs])


def page_rank(path, links=LINKS, **options):
    size = len(links)

    def args(last):
        first = sum(not targets for targets in links.values()) / size
        dangling = last.counters["rank"].get("dangling", 0) / 1e18 if last else first
        return ["--nodes", size, "--dangling", dangling]

    start = records((name, {"rank": 1 / size, "links": links[name]}) for name in links)
    return mrlab.iterate(path, start, args=args, **options)


def search(path, links=LINKS, source="A", **options):
    nodes = ((n, {"distance": 0 if n == source else None, "links": links[n]}) for n in links)
    return mrlab.iterate(path, records(nodes), **{"until": ("search", "reached")} | options)


def k_means(path, points=None, centres=((0, 0), (1, 0)), files=(), **options):
    files = {"centres.txt": records(enumerate(centres)), **dict(files)}
    points = points or mrlab.lines(POINTS)
    return mrlab.iterate(path, points, side_file="centres.txt", files=files, **options)


def unchanged(before, after):
    return before.pairs == after.pairs
