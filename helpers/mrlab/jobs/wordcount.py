"""Count words, leave out stop words, and sort by count descending, then by word."""

from __future__ import annotations

from collections.abc import Iterator

from mrjob.job import MRJob
from mrjob.step import MRStep

from mrlab.text import ReadableJSONProtocol, WordCountProtocol, read_stopwords, tokenizer

BY_COUNT_THEN_WORD = {
    "stream.num.map.output.key.fields": 2,  # the key is the pair (count, word)
    "mapreduce.job.output.key.comparator.class": (
        "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator"
    ),
    "mapreduce.partition.keycomparator.options": "-k1,1nr -k2,2",
    "mapreduce.job.reduces": 1,  # several reducers would each sort only their own part
}


class WordCount(MRJob):
    INTERNAL_PROTOCOL = ReadableJSONProtocol
    OUTPUT_PROTOCOL = WordCountProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--language", choices=["auto", "en", "zh", "spaces"], default="auto")
        self.add_file_arg("--stopwords")
        self.add_file_arg("--user-dict")

    def steps(self) -> list[MRStep]:
        return [
            MRStep(
                mapper_init=self.load_word_lists,
                mapper=self.find_words,
                combiner=self.add_counts,
                reducer=self.add_counts,
            ),
            MRStep(mapper=self.key_by_count, reducer=self.key_by_word, jobconf=BY_COUNT_THEN_WORD),
        ]

    def load_word_lists(self) -> None:
        self.words = tokenizer(self.options.language, self.options.user_dict)
        self.stopwords = read_stopwords(self.options.stopwords) if self.options.stopwords else set()

    def find_words(self, _: None, line: str) -> Iterator[tuple[str, int]]:
        for word in self.words(line):
            if word not in self.stopwords:
                yield word, 1

    def add_counts(self, word: str, counts: Iterator[int]) -> Iterator[tuple[str, int]]:
        yield word, sum(counts)

    def key_by_count(self, word: str, count: int) -> Iterator[tuple[int, str]]:
        yield count, word

    def key_by_word(self, count: int, words: Iterator[str]) -> Iterator[tuple[str, int]]:
        for word in words:
            yield word, count


if __name__ == "__main__":
    WordCount.run()
