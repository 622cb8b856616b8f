"""Plausible wrong answers: ({text of the solution: its replacement}, part of the message)."""

STRIPES = """\
%%job
from collections import Counter
from mrjob.job import MRJob
class MarketShare(MRJob):
    JOBCONF = {"mapreduce.job.reduces": 3}
    def mapper(self, _, line):
        airport, carrier, seats = line.split()
        yield airport, {carrier: int(seats)}
    def reducer(self, airport, stripes):
        row = sum(map(Counter, stripes), Counter())
        for carrier in row:
            yield (airport, carrier), row[carrier] / sum(row.values())
"""

KEEPS_ALL = """\
%%job
from mrjob.job import MRJob
from mrlab.keys import by_first_item
class MarketShare(MRJob):
    JOBCONF = by_first_item(3)
    def mapper(self, _, line):
        airport, carrier, seats = line.split()
        yield (airport, carrier), int(seats)
    def reducer_init(self):
        self.seats = {}
    def reducer(self, pair, seats):
        self.seats[tuple(pair)] = sum(seats)
    def reducer_final(self):
        for pair, seats in self.seats.items():
            yield pair, seats / sum(n for other, n in self.seats.items() if other[0] == pair[0])
"""

WRONG = {
    "13-baskets": [
        ({"row = Counter()": "row = {}"}, "add the stripes"),
        ({"set(line.split())": "line.split()"}, "only once for a pair"),
        ({"yield item, row": "if row: yield item, row"}, "an empty stripe"),
    ],
    "13-market-share": [
        ({"by_first_item(3)": "{}"}, "one step with three reducers"),
        ({"JOBCONF = by_first_item(3)": 'JOBCONF = {"mapreduce.job.reduces": 3}'}, "same reducer"),
        ({"sum(seats) / self.total": "round(sum(seats) / self.total, 3)"}, "Do not round"),
        ({'"*"), int(seats)': '"*"), 1'}, "add seats, not lines"),
        (STRIPES, "each pair is a key"),
        (KEEPS_ALL, "no key holds an airport's total"),
    ],
    "13-vector-matrix": [
        ({"yield column, self": "yield row, self"}, "add up by column"),
        ({"self.vector.get(row, 0)": "self.vector[row]"}, "KeyError"),
        ({"total != 0": "total > 0"}, "keep a negative sum"),
    ],
}
