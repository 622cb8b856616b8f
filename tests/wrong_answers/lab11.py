"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

LOOK_UP = "yield flight, self.names.get(carrier)"
REDUCER = "\n\n    def reducer(self, flight, names):\n        yield flight, next(names)"
PLANE_COMES_LAST = """\
        values = list(values)
        rows = {True: [v for p, v in values[-1:] if p], False: [v for p, v in values if not p]}
        values = []
"""

ONE_KEY = """\
%%job
from collections import Counter
from mrjob.job import MRJob
class Seats(MRJob):
    def mapper(self, _, line):
        yield None, line.split(",")
    def reducer(self, _, rows):
        rows, total = [row for row in rows if row[0] != "NA"], Counter()
        seats = {tailnum: int(value) for tailnum, value in rows if value.isdigit()}
        for tailnum, value in rows:
            if tailnum in seats and not value.isdigit():
                total[value] += seats[tailnum]
        yield from total.items()
"""

WRONG = {
    "11-airline-names": [
        ({"file.read().splitlines()": "file"}, "remove the newline"),
        ({"self.names.get(carrier)": "self.names[carrier]"}, "KeyError"),
        ({LOOK_UP: f"if carrier in self.names: {LOOK_UP}"}, "keep a flight with no airline"),
        ({LOOK_UP: LOOK_UP + REDUCER}, "needs no shuffle"),
    ],
    "11-never-flew": [
        ({"int(value)": "value"}, "as a number"),
        ({"                return": "                continue"}, "only the planes with no flight"),
    ],
    "11-seats": [
        ({'if tailnum != "NA":': "if tailnum:"}, "A missing key matches nothing"),
        ({'if tailnum != "NA":': 'if "NA" not in line:'}, "BNA are not missing"),
        ({"in rows[False]:": "in set(rows[False]):"}, "Does every flight count"),
        ({"in rows[True]:": "in rows[True] or [0]:"}, "leave out a flight with no plane"),
        ({"        rows = {True: [], False: []}\n": PLANE_COMES_LAST}, "fails"),
        (ONE_KEY, "a job with two steps"),
    ],
}
