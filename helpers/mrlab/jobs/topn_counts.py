"""The N highest of `word<TAB>count` lines, with a heap of N in each mapper and one reducer."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrlab.text import ReadableJSONProtocol, WordCountProtocol


@dataclass
class Entry:
    word: str
    count: int

    def __lt__(self, other: Entry) -> bool:
        """The weaker entry has the lower count or, in a tie, the later word."""
        return (self.count, other.word) < (other.count, self.word)


class TopNCounts(MRJob):
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = WordCountProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--top", type=int, default=10)

    def steps(self) -> list[MRStep]:
        return [
            # A mapper may drop a word only when it sees the word's whole count. Given
            # {x 3, a 4} and {x 3, b 4}, both would drop the winner, x 6. So add up first.
            MRStep(mapper=self.read_count, reducer=self.add_counts),
            MRStep(
                mapper_init=self.start_heap,
                mapper=self.offer,
                mapper_final=self.send_local_best,
                reducer_init=self.start_heap,
                reducer=self.offer_total,
                reducer_final=self.best_first,
                jobconf={"mapreduce.job.reduces": 1},
            ),
        ]

    def read_count(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        if line.strip():
            word, count = line.split("\t", 1)
            yield word.strip(), int(count)

    def add_counts(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    def start_heap(self) -> None:
        self.heap: list[Entry] = []

    def offer(self, word: str, count: int) -> None:
        heapq.heappush(self.heap, Entry(word, count))
        if len(self.heap) > self.options.top:
            heapq.heappop(self.heap)  # the weakest

    def send_local_best(self) -> Iterator[tuple[str, int]]:
        for entry in self.heap:
            yield entry.word, entry.count

    def offer_total(self, word: str, counts: Iterator[int]) -> None:
        self.offer(word, sum(counts))

    def best_first(self) -> Iterator[tuple[str, int]]:
        for entry in sorted(self.heap, reverse=True):
            yield entry.word, entry.count


if __name__ == "__main__":
    TopNCounts.run()
