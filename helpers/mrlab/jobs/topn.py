"""The N most frequent words, found by one reducer that never holds more than N of them."""

from __future__ import annotations

from bisect import insort
from collections.abc import Iterator

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrlab.text import ReadableJSONProtocol, WordCountProtocol, read_stopwords, tokenizer


class TopN(MRJob):
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = WordCountProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--language", choices=["auto", "en", "zh", "spaces"], default="auto")
        self.add_passthru_arg("--top", type=int, default=50)
        self.add_passthru_arg("--min-length", type=int, default=1)
        self.add_file_arg("--stopwords")
        self.add_file_arg("--user-dict")

    def steps(self) -> list[MRStep]:
        return [
            MRStep(
                mapper_init=self.mapper_init,
                mapper=self.mapper,
                combiner=self.combiner,
                reducer_init=self.reducer_init,
                reducer=self.reducer,
                reducer_final=self.reducer_final,
                jobconf={"mapreduce.job.reduces": 1},  # each reducer would write its own Top-N
            )
        ]

    def mapper_init(self) -> None:
        self.words = tokenizer(self.options.language, self.options.user_dict)
        self.stopwords = read_stopwords(self.options.stopwords) if self.options.stopwords else set()

    def mapper(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        for word in self.words(line):
            if len(word) >= self.options.min_length and word not in self.stopwords:
                yield word, 1

    def combiner(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    def reducer_init(self) -> None:
        self.best: list[tuple[int, str]] = []

    def reducer(self, word: str, counts: Iterator[int]) -> None:
        # Keyed by count and word, so that words with the same count don't replace each other.
        insort(self.best, (-sum(counts), word))
        del self.best[self.options.top :]

    def reducer_final(self) -> Iterator[tuple[str, int]]:
        for negative_count, word in self.best:
            yield word, -negative_count


if __name__ == "__main__":
    TopN.run()
