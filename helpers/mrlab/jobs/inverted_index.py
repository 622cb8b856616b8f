"""An inverted index of `id<TAB>title` lines: for each token, the titles that hold it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrlab.text import ReadableJSONProtocol, whole_words


class InvertedIndex(MRJob):
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = ReadableJSONProtocol

    def steps(self) -> list[MRStep]:
        return [
            MRStep(
                mapper_init=self.load_jieba,
                mapper=self.weigh_tokens,
                jobconf={"mapreduce.job.reduces": 0},
            ),
            MRStep(
                mapper=self.invert,
                reducer=self.list_postings,
                jobconf={"mapreduce.job.reduces": 2},
            ),
        ]

    def load_jieba(self) -> None:
        import jieba.analyse  # takes a second, which the tasks of step 2 need not spend

        jieba.setLogLevel("WARNING")  # its start-up messages crash mrjob's inline runner
        self.extract_tags = whole_words(jieba.analyse.default_tfidf).extract_tags

    def weigh_tokens(self, _: None, line: str) -> Iterator[tuple[str, Any]]:
        if not line.strip():
            return
        title_id, title = (field.strip() for field in line.split("\t", 1))
        tags = self.extract_tags(title, topK=None, withWeight=True)
        if not tags:  # extract_tags drops words of one character
            self.increment_counter("Index", "Titles with no token")
        yield title_id, (title, tags)

    def invert(self, title_id: str, weighed: Any) -> Iterator[tuple[str, Any]]:
        title, tags = weighed
        for token, weight in tags:
            yield token, (title_id, title, weight)

    def list_postings(self, token: str, postings: Iterator[Any]) -> Iterator[tuple[str, Any]]:
        # Values arrive in no fixed order, so the id breaks ties in weight.
        yield token, sorted(postings, key=lambda posting: (-posting[2], posting[0]))


if __name__ == "__main__":
    InvertedIndex.run()
