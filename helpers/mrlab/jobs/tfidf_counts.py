"""TF-IDF, job 1: count what the formula needs in `id<TAB>text` lines.

part-00000, part-00001   [word, id] -> [the word's count, the document's length]
part-00002               word -> the number of documents that hold it
part-00003               "documents" -> the number of documents
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrlab.text import ReadableJSONProtocol, tokenizer

FREQUENCY_PART, DOCUMENTS_PART = 2, 3

# A key starts with its part's number: [2, "cat"]. We partition on that one byte, the second.
# A byte hashes to itself and "0" is 48, so with four reducers digit n goes to part n.
BY_PART_NUMBER = {
    "mapreduce.job.reduces": 4,
    "mapred.partitioner.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner",
    "mapreduce.partition.keypartitioner.options": "-k1.2,1.2",
}


def term_part(word: str, doc_id: str) -> int:
    """Part 0 or 1, by whether Hadoop's hash of "word_id" is even. This sum gives the same."""
    return (1 + sum(f"{word}_{doc_id}".encode())) % 2


class TfidfCounts(MRJob):
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = ReadableJSONProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--language", choices=["auto", "en", "zh", "spaces"], default="zh")
        self.add_file_arg("--user-dict")

    def steps(self) -> list[MRStep]:
        return [
            MRStep(
                mapper_init=self.load_tokenizer,
                mapper=self.count_words,
                reducer_init=self.start_counting,
                reducer=self.total_by_kind,
                reducer_final=self.write_document_count,
                jobconf=BY_PART_NUMBER,
            )
        ]

    def load_tokenizer(self) -> None:
        self.words = tokenizer(self.options.language, self.options.user_dict)

    def count_words(self, _: None, line: str) -> Iterator[tuple[Any, Any]]:
        if not line.strip():
            return
        doc_id, text = (field.strip() for field in line.split("\t", 1))
        words = self.words(text)
        yield (DOCUMENTS_PART, doc_id), 1
        for word, count in Counter(words).items():
            yield (term_part(word, doc_id), word, doc_id), (count, len(words))
            yield (FREQUENCY_PART, word), 1  # once a document, however often the word occurs

    def start_counting(self) -> None:
        self.documents = 0

    def total_by_kind(self, key: list[Any], values: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        part, *names = key
        if part == DOCUMENTS_PART:
            if sum(values) > 1:
                raise ValueError(f"two documents have the id {names[0]!r}")
            self.documents += 1
        elif part == FREQUENCY_PART:
            yield names[0], sum(values)
        else:
            yield names, next(values)

    def write_document_count(self) -> Iterator[tuple[str, int]]:
        if self.documents:
            yield "documents", self.documents


if __name__ == "__main__":
    TfidfCounts.run()
