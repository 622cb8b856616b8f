"""TF-IDF, job 2: read parts 0 and 1 of job 1, with parts 2 and 3 in the distributed cache.

It writes one line a document: its id, then each word's weight, heaviest first.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mrjob.job import MRJob

from mrlab.text import ReadableJSONProtocol


def read_part(path: str) -> dict[str, int]:
    return dict(map(ReadableJSONProtocol().read, Path(path).read_bytes().splitlines()))


class TfidfWeights(MRJob):
    INPUT_PROTOCOL = ReadableJSONProtocol
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = ReadableJSONProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_file_arg("--frequencies", default="part-00002")
        self.add_file_arg("--documents", default="part-00003")

    def mapper_init(self) -> None:
        self.frequency = read_part(self.options.frequencies)
        self.documents = read_part(self.options.documents).get("documents", 0)

    def mapper(self, term: list[str], counts: list[int]) -> Iterator[tuple[str, Any]]:
        (word, doc_id), (count, length) = term, counts
        yield doc_id, (word, count / length * math.log(self.documents / self.frequency[word]))

    def reducer(self, doc_id: str, weights: Iterator[Any]) -> Iterator[tuple[str, Any]]:
        yield doc_id, dict(sorted(weights, key=lambda pair: (-pair[1], pair[0])))


if __name__ == "__main__":
    TfidfWeights.run()
