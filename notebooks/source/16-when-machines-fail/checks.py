"""The tests of lab 16: its answers, its key results without MapReduce, and untidy files."""

import re
from collections import Counter
from math import ceil

import mrlab

WRONG = {
    "16-repairs": [
        ({"elif live < wanted": "if live < wanted"}, "only in the list"),
        ({"= wanted - live": "= 1"}, "may need two copies"),
        ({"live < wanted": "live != wanted"}, "less than 1"),
    ],
    "16-run-again": [
        ({' or kind == "map" and needed': ""}, "its finished map task too"),
        ({'state != "finished"': 'state == "running"'}, "A waiting reducer needs the maps"),
        ({" and needed": ""}, "still need the output"),
    ],
    "16-sample": [
        ({"user.encode()": "line.encode()"}, "name alone"),
        ({"100 < self": "100 <= self"}, "less than --percent"),
        ({"user.encode()": "user"}, "TypeError"),
    ],
}

RIGHT = {
    "16-repairs": [{"len(set(nodes) - dead)": "sum(node not in dead for node in nodes)"}],
    "16-run-again": [{'state != "finished"': 'state in ("waiting", "running")'}],
    "16-sample": [
        {
            "crc32(user.encode()) % 100 < self.options.percent": (
                'crc32(bytes(user, "utf-8")) % 100 in range(self.options.percent)'
            )
        }
    ],
}
EQUIVALENT = {
    "16-run-again": {
        "run_again: kind == 'reduce' → kind >= 'reduce'": "'reduce' is the later of the two kinds.",
        "run_again: state != 'finished' → state > 'finished'": (
            "'finished' is the first of the three states."
        ),
        "run_again: state == 'running' → state >= 'running'": "A waiting task is on no node.",
    },
    "16-sample": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
    },
}


def key_results():
    data = (mrlab.corpus("shakespeare") / "hamlet.txt").read_bytes()
    counts = Counter(data.decode().lower().split())
    return [str((len(counts), counts["the"]))]


def key_results_on_hadoop():
    size = (mrlab.corpus("shakespeare") / "hamlet.txt").stat().st_size
    return [
        f"{ceil(size / 16384)} blocks, with {{2}} replicas each",
        "The blocks are on the nodes {(1, 3)}",
    ]


def test_a_wrong_file_name_touches_no_cluster(student):
    (cell,) = student.own_cells
    body = re.sub(r"(?m)^my_file = .*", 'my_file = "absent.txt"', cell.removeprefix("%%hadoop\n"))
    with student.gets(mrlab.MrlabError, "absent.txt"):
        student.run(f"hadoop = None\n{body}")
