"""Words and protocols for jobs. Hadoop's workers import this, on Python 3.8 or later."""

from __future__ import annotations

import json
import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mrjob.protocol import StandardJSONProtocol

if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["ReadableJSONProtocol", "WordCountProtocol", "read_stopwords", "tokenizer"]

LETTER_OR_DIGIT = re.compile(r"[^\W_]")
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
ASCII_WORD = re.compile(r"[a-z0-9]+(?:'[a-z0-9]+)*")


def tokenizer(language: str = "en", user_dict: str | None = None) -> Callable[[str], list[str]]:
    """A function from text to its lower-case words. `user_dict` is a file of words for jieba."""
    if language == "zh":
        return _chinese_tokenizer(user_dict)
    if language != "en":
        raise ValueError(f"the language is 'en' or 'zh', not {language!r}")
    if user_dict:
        raise ValueError("a user dictionary needs the language 'zh'")
    return _english_words


def read_stopwords(path: str | Path) -> set[str]:
    """The words of a stop list, spelt as the tokenizers spell them."""
    return set(_normalise(Path(path).read_text(encoding="utf-8-sig")).lower().split())


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("‘", "'")


def _english_words(text: str) -> list[str]:
    if text.isascii():  # as most lines are: the same words, with less work
        return ASCII_WORD.findall(text.lower())
    return [word.lower() for word in WORD.findall(_normalise(text))]


def _chinese_tokenizer(user_dict: str | None) -> Callable[[str], list[str]]:
    import jieba

    # A segmenter of our own: a user dictionary would stay in jieba's shared one for good.
    segmenter = jieba.Tokenizer()
    segmenter.FREQ, segmenter.total = _jieba_dictionary()
    segmenter.initialized = True
    jieba.finalseg.Force_Split_Words.clear()  # where jieba keeps a user's words of frequency 0
    if user_dict:
        segmenter.FREQ = dict(segmenter.FREQ)
        entries = _normalise(Path(user_dict).read_text(encoding="utf-8-sig")).splitlines()
        segmenter.load_userdict([" ".join(entry.split()) for entry in entries])

    def words(text: str) -> list[str]:
        tokens = segmenter.cut(_normalise(text))
        return [token.lower() for token in tokens if LETTER_OR_DIGIT.search(token)]

    return words


@lru_cache(maxsize=1)
def _jieba_dictionary() -> Any:
    """jieba's word frequencies and their total, read without its cache file, which users share."""
    import jieba

    return jieba.Tokenizer.gen_pfdict(jieba.Tokenizer().get_dict_file())


class ReadableJSONProtocol(StandardJSONProtocol):
    r"""mrjob's JSON protocol, but it writes 开心 and not \u5f00\u5fc3."""

    _encoder = json.JSONEncoder(ensure_ascii=False)
    _decoder = json.JSONDecoder()

    def _loads(self, data: bytes) -> Any:
        text = data.decode()
        try:  # json.loads spends most of its time on white space, which a record seldom has
            value, end = self._decoder.raw_decode(text)
        except ValueError:
            return json.loads(text)
        return value if end == len(text) else json.loads(text)

    def _dumps(self, value: Any) -> bytes:
        return self._encoder.encode(value).encode()


class WordCountProtocol:
    """Lines of `word<TAB>count`, with no quotes."""

    def read(self, line: bytes) -> tuple[str, int]:
        word, count = line.decode().split("\t")
        return word, int(count)

    def write(self, word: str, count: int) -> bytes:
        return f"{word}\t{count}".encode()
