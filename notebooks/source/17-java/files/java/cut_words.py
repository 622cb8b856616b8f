"""The Java jobs do not use jieba, so this map-only job cuts text into words for them.

--layout text       a line       -> its words, with spaces between them   for TopN.java
--layout documents  id<TAB>text  -> id<TAB>words                          for TfIdf.java
--layout titles     id<TAB>title -> id, title, each token and its weight  for InvertedIndex.java
"""

from __future__ import annotations

from collections.abc import Iterator

from mrjob.job import MRJob
from mrjob.protocol import TextValueProtocol

from mrlab.text import tokenizer, whole_words


def weighed_tokens(title: str) -> list[str]:
    import jieba.analyse  # takes a second, which the other layouts need not spend

    jieba.setLogLevel("WARNING")
    extractor = whole_words(jieba.analyse.default_tfidf)
    tags = extractor.extract_tags(title, topK=None, withWeight=True)
    return [f"{token}\t{weight}" for token, weight in tags]


class CutWords(MRJob):
    OUTPUT_PROTOCOL = TextValueProtocol

    def configure_args(self) -> None:
        super().configure_args()
        self.add_passthru_arg("--layout", choices=["text", "documents", "titles"], default="text")
        self.add_passthru_arg("--language", choices=["en", "zh"], default="zh")
        self.add_file_arg("--user-dict")

    def mapper_init(self) -> None:
        self.words = tokenizer(self.options.language, self.options.user_dict)

    def mapper(self, _: None, line: str) -> Iterator[tuple[None, str]]:
        if line.strip():
            yield None, "\t".join(self.fields(line))

    def fields(self, line: str) -> list[str]:
        if self.options.layout == "text":
            return [" ".join(self.words(line))]
        name, text = (field.strip() for field in line.split("\t", 1))
        if self.options.layout == "documents":
            return [name, " ".join(self.words(text))]
        return [name, text.replace("\t", " "), *weighed_tokens(text)]  # a tab would start a field


if __name__ == "__main__":
    CutWords.run()
