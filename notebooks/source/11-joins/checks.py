"""The tests of lab 11: its answers, its key results without MapReduce, and untidy files."""

import pandas as pd

import mrlab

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

RIGHT = {
    "11-airline-names": [
        {
            'dict(line.split(",") for line in file.read().splitlines())': (
                'dict(__import__("csv").reader(file))'
            )
        }
    ],
    "11-never-flew": [
        {
            "yield tailnum, (is_plane, value)": "yield tailnum, int(value) if is_plane else None",
            "for is_plane, value in values:": "for value in values:",
            "if not is_plane:": "if value is None:",
        }
    ],
    "11-seats": [
        {"MRStep(reducer=": "MRStep(combiner=self.add_seats, reducer="},
        {'if tailnum != "NA":': 'if not (is_plane and tailnum == "NA"):'},
    ],
}
EQUIVALENT = {
    "11-airline-names": {
        "mapper_init: open('airlines.csv', encoding='utf-8') → open('airlines.csv')": (
            "The same where the locale is UTF-8, as in the tests."
        ),
        "mapper_init: encoding='utf-8' → encoding='utf-'": "Another name for UTF-8.",
    },
    "11-never-flew": {
        "reducer: for is_plane, value in values: → for is_plane, value in list(values)[:2]:": (
            "Of any two values, one is a flight."
        ),
        "reducer: int(value) → float(value)": "7.0 equals 7.",
    },
    "11-seats": {
        "join: for seats in rows[True]: → for seats in list(rows[True])[:2]:": (
            "A tail number has one plane."
        ),
        "join: int(seats) → float(seats)": "7.0 equals 7.",
    },
}


def top(column, n):
    counts = column.value_counts(dropna=False).head(n)
    return [(None if pd.isna(name) else name, count) for name, count in counts.items()]


def key_results():
    flights, airports, planes = (
        pd.read_csv(mrlab.corpus("flights") / f"{name}.csv")
        for name in ("flights", "airports", "planes")
    )
    january = flights[flights.month == 1]
    inner = january.merge(airports, left_on="dest", right_on="faa")
    left = january.merge(airports, left_on="dest", right_on="faa", how="left")
    lost = left[left.faa.isna()].dest
    delays = flights.groupby("dest").arr_delay
    worst = delays.mean()[delays.count() >= 100].nlargest(3).round(1)
    full = january.merge(planes, on="tailnum", how="outer")
    flown = full[full.carrier.notna()]
    return [
        str((len(january), len(inner))),
        str((len(left), {"no airport": len(lost)})),
        str(top(lost, len(lost))),
        f"{{'delay unknown': {flights.arr_delay.isna().sum()}}} {list(worst.items())}",
        f"makers: {top(flown.manufacturer, 3)}",
        f"no plane: {top(flown[flown.manufacturer.isna()].carrier, 2)}",
        f"no flight: {full.carrier.isna().sum()}",
        str((len(full), len(full))),
    ]


def test_keys_stay_as_written_and_a_missing_key_matches_nothing(student):
    orders = 'item,id\n"tea, 绿茶",NA\nrice,007\nmilk,\nsalt,7\n,\n'
    shops = 'id,city\nNA,"Washington, DC"\n007,成都\n007,Seoul\n,Nowhere\n'
    for form in student.forms:
        student.tries(form, ".csv", my_file=orders, my_lookup=shops)
        assert student.mine.pairs == [
            ("", [["milk"], None]),
            ("007", [["rice"], ["Seoul"]]),
            ("007", [["rice"], ["成都"]]),
            ("7", [["salt"], None]),
            ("NA", [["tea, 绿茶"], ["Washington, DC"]]),
        ]


def test_hundreds_of_keys_may_have_no_partner(student):
    orders = "id,item\n" + "".join(f"k{n},tea\n" for n in range(300))
    student.tries(suffix=".csv", my_file=orders, my_lookup="id,city\nk0,Seoul\n")
    assert len(student.mine.pairs) == 300 and student.mine.counters["rows"] == {"no partner": 299}
    # A student may also copy the lesson's own job.
    flights = mrlab.lines(f"1,1,UA,{n},N1,JFK,D{n}" for n in range(300))
    assert mrlab.run(student.LeftJoin, flights).counters["flights"] == {"no airport": 300}


def test_a_first_row_with_too_many_cells_is_refused(student):
    with student.gets(pd.errors.ParserWarning, "does not match"):
        student.tries(suffix=".csv", my_file="source,target\nb,1,200\na,1\n")
