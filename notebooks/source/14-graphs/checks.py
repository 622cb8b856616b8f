"""What tests lab 14: wrong and right answers, and key results computed without MapReduce."""

import re
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import networkx as nx

import mrlab

WRONG = {
    "14-incoming": [
        ({"yield page, None": "pass"}, "get an empty list"),
        ({"set(sources) - {None}": "s for s in sources if s"}, "with no repeats"),
        ({"page, None": "page, page", "- {None}": "- {page}"}, "may link to itself"),
    ],
    "14-groups": [
        ({'yield link, node["label"]': "yield link, name"}, "and not its name"),
        ({'min(labels) < node["label"]': 'min(labels) != node["label"]'}, "keep its own label"),
        ({'min(labels) < node["label"]': 'min(labels) <= node["label"]'}, "is 4. It should be 2"),
        (
            {'"changed")': '"changed", sum(label < name for label in labels))'},
            "is 2. It should be 1",
        ),
        ({"if labels and ": "if "}, "ValueError"),
    ],
    "14-weighted-rank": [
        ({"yield name, 0\n": "pass\n"}, "also one that receives nothing"),
        ({'sum(node["links"].values())': 'len(node["links"])'}, "the sum of the weights"),
        ({" + self.options.dangling / n": ""}, "add the dangling rank"),
    ],
}

RIGHT = {
    "14-incoming": [{"page, None": 'page, ""', "- {None}": '- {""}'}],
    "14-groups": [
        {"labels = []": "labels = [name]", "if labels and ": "if "},
        {'"groups", "changed")': '"groups", "changed", 1)'},
    ],
    "14-weighted-rank": [
        {
            "yield name, 0\n": "yield name, self.options.dangling / self.options.nodes\n",
            "(fsum(values) + self.options.dangling / n)": "sum(values)",
        }
    ],
}
EQUIVALENT = {}

WEB = {"A": ["B", "C"], "B": ["C"], "C": ["A", "D"], "D": []}


def novel():
    source = Path(__file__).with_name("lesson.py").read_text(encoding="utf-8")
    people = re.findall(r"^(\w+) ([一-鿿 ]+)", source, re.M)
    together = Counter()
    for paragraph in mrlab.corpus("sanguo").read_text(encoding="utf-8").splitlines():
        found = [who for who, names in people if re.search(names.replace(" ", "|"), paragraph)]
        together.update(combinations(found, 2))
    return nx.Graph(pair for pair, count in together.items() if count >= 3)


def is_name(line):
    words = line.split()
    return len(words) <= 2 and all(w.isalpha() and w[0].isupper() and len(w) > 1 for w in words)


def play():
    text = (mrlab.corpus("shakespeare") / "hamlet.txt").read_text(encoding="utf-8")
    graph = nx.DiGraph()
    for scene in text.split("\nSCENE ")[1:]:
        speeches = [paragraph.strip().split("\n") for paragraph in scene.split("\n\n")]
        speakers = [lines[0] for lines in speeches if len(lines) > 1 and is_name(lines[0])]
        graph.add_edges_from((a, b) for a, b in pairwise(speakers) if a != b)
    return graph


def ranks(graph):
    found = nx.pagerank(graph, tol=1e-10, max_iter=1000)
    return {name: round(rank, 4) for name, rank in found.items()}


def best(graph):
    return str(dict(Counter(ranks(graph)).most_common(3)))


def key_results():
    friends = novel()
    distances = nx.single_source_shortest_path_length(friends, "DiaoChan")
    rivals = nx.common_neighbors(friends, "CaoCao", "LiuBei")
    return [
        str((sorted(nx.common_neighbors(friends, "DiaoChan", "LiuBei")), len(rivals))),
        str([*Counter(distances.values()).values(), 0][1:]),
        str(max((distance, name) for name, distance in distances.items())),
        f"{ranks(nx.DiGraph(WEB))} sum: 1.0",
        best(friends),
        best(play()),
    ]
