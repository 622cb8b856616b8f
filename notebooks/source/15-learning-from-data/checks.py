"""What tests lab 15: wrong and right answers, and key results computed without MapReduce."""

from collections import Counter

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.naive_bayes import GaussianNB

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
    found = KMeans(3, init=table.iloc[list(first)], n_init=1, tol=0).fit_predict(table)
    return str(pd.crosstab(species.to_numpy(), found, rownames=["species"], colnames=["cluster"]))


def key_results():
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
