"""The tests of lab 15: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter
from importlib.util import find_spec
from math import dist
from unittest import SkipTest

import numpy as np
import pandas as pd

import mrlab

WRONG = {
    "15-squared-error": [
        ({"distance**2": "distance"}, "square each distance"),
        (
            {"distance**2": "distance", "fsum(squares)": "fsum(squares) ** 2"},
            "then add the squares",
        ),
        ({"min((dist": "min(((dist", "items())": "items()), key=lambda p: p[0])"}, "win a tie"),
    ],
    "15-lost-centroid": [
        ({"yield name, None": "yield name, self.centroids[name]"}, "without counting as a point"),
        ({"if x is not None": "if x"}, "Is 0 a point"),
        ({"read_centroids()[name]": "self.centroids[name]"}, "AttributeError"),
    ],
    "15-spam-scores": [
        ({"{word for row": "[word for row", "in row}": "in row]"}, "count a word once"),
        ({"for word in words:": "for word in set(words):"}, "count each time"),
        ({"if word in known:": "if word:"}, "a word of no label"),
    ],
}

RIGHT = {
    "15-squared-error": [{"distance**2": "distance * distance", "fsum(squares)": "sum(squares)"}],
    "15-lost-centroid": [
        {
            "yield name, None": "yield name, [self.centroids[name]]",
            "points = [x for x in values if x is not None]": (
                "values = list(values); points = [x for x in values if not isinstance(x, list)]"
            ),
            "read_centroids()[name]": "values[0][0]",
        }
    ],
    "15-spam-scores": [
        {"{word for row in counts.values() for word in row}": "set().union(*counts.values())"}
    ],
}
EQUIVALENT = {
    "15-squared-error": {
        "mapper: line.split() → line.split(' ')": "The fields have one space between them.",
    },
}

COLUMNS = ["bill_length_mm", "bill_depth_mm", "body_mass_g"]


def clusters(table, species, first):
    from sklearn.cluster import KMeans

    found = KMeans(3, init=table.iloc[list(first)], n_init=1, tol=0).fit_predict(table)
    return str(pd.crosstab(species.to_numpy(), found, rownames=["species"], colnames=["cluster"]))


def key_results():
    if not find_spec("sklearn"):  # the lesson says that it gives the same results
        raise SkipTest("It compares with scikit-learn: pip install scikit-learn")
    from sklearn.naive_bayes import GaussianNB

    penguins = pd.read_csv(mrlab.corpus("penguins")).dropna(subset=COLUMNS)
    raw, species, old = penguins[COLUMNS], penguins.species, penguins.year < 2009
    scaled = (raw - raw.mean()) / raw.std()
    answers = GaussianNB(var_smoothing=0).fit(raw[old], species[old]).predict(raw[~old])
    pairs = Counter(zip(species[~old], answers.tolist(), strict=True))
    return [
        clusters(raw, species, (0, 200, 300)),
        clusters(scaled, species, (0, 200, 300)),
        clusters(scaled, species, (0, 151, 152)),
        f"{(answers == species[~old]).sum()} right of {len(answers)}",
        *(str((list(pair), count)) for pair, count in pairs.items()),
    ]


def three_groups():
    """600 points around three centres, the first four of them equal."""
    dice = np.random.default_rng(0)
    points = np.repeat([[0, 0], [10, 0], [5, 9]], 200, axis=0) + dice.normal(size=(600, 2))
    points[:4] = points[0]
    table = pd.DataFrame(points.round(3), columns=["宽", "y"])
    return table.assign(kind="a, b", same=1, sparse=pd.Series(dice.normal(size=30)))


def test_every_row_is_clustered_by_its_measurements_and_not_by_its_id(student):
    ids = [(0, range(600)), (0, [n * 7919 % 100_003 for n in range(600)]), (3, range(600, 0, -1))]
    for form, (place, numbers) in zip(student.forms, ids, strict=True):
        table = three_groups()
        table.insert(place, "No.", numbers)
        student.tries(form, ".csv", my_file=table.to_csv(index=False, lineterminator="\n"))
        points, centroids = student.my_points, dict(student.mine.pairs)
        assert list(points) == ["宽", "y"] and student.mine.converged
        nearest = [min(centroids, key=lambda n: dist(p, centroids[n])) for p in points.values]
        groups = [set(nearest[start : start + 200]) for start in (0, 200, 400)]
        assert sorted(map(sorted, groups)) == [[0], [1], [2]]


def test_whole_measurements_are_kept_and_what_is_left_out_is_named(student):
    rows = "".join(f"c{n},{n * n * 1000},{n * 37 % 101},{n}\n" for n in range(1, 20))
    student.tries(suffix=".csv", my_file=f"city,people,area,id\n{rows}x,5,,20\n,,,\n")
    assert list(student.my_points) == ["people", "area"]
    assert "Left out: ['city', 'id']" in student.printed and "rows used: 20 19" in student.printed


def test_a_table_needs_two_columns_of_numbers(student):
    with student.gets(AssertionError, "needs two columns"):
        student.tries(suffix=".csv", my_file="x;y\n1,5;2,5\n3,5;4,5\n")


def test_gbk_that_is_not_named_is_refused(student):
    with student.gets(UnicodeDecodeError, "utf-8"):
        student.tries(suffix=".csv", my_file="课程,成绩\n数学,90\n".encode("gbk"))


def test_a_first_row_with_too_many_cells_is_refused(student):
    with student.gets(pd.errors.ParserWarning, "does not match"):
        student.tries(suffix=".csv", my_file="source,target\nb,1,200\na,1\n")
