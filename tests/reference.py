"""The exercises in a few plain lines each, sharing no code with the jobs."""

import math
import unicodedata
from collections import Counter
from itertools import groupby

import jieba
import jieba.analyse


def english(text):
    text = unicodedata.normalize("NFC", text).replace("’", "'").replace("‘", "'")
    padded = f" {text} "

    def in_word(i):
        inner_apostrophe = padded[i] == "'" and padded[i - 1].isalnum() and padded[i + 1].isalnum()
        return padded[i].isalnum() or inner_apostrophe

    runs = groupby(range(1, len(padded) - 1), in_word)
    return ["".join(padded[i] for i in run).lower() for is_word, run in runs if is_word]


def chinese(text):
    tokens = jieba.cut(unicodedata.normalize("NFC", text))
    return [token.lower() for token in tokens if any(c.isalnum() for c in token)]


def ranked(counts, top=None):
    return sorted(Counter(counts).items(), key=lambda item: (-item[1], item[0]))[:top]


def index(titles):
    rows = [
        (token, name, title, weight)
        for name, title in titles.items()
        for token, weight in jieba.analyse.extract_tags(title, withWeight=True)
    ]
    return sorted(rows, key=lambda row: (row[0], -row[3], row[1]))


def tfidf(texts, words):
    documents = {name: words(text) for name, text in texts.items()}
    frequency = Counter(word for document in documents.values() for word in set(document))
    rows = [
        (name, word, count / len(document) * math.log(len(documents) / frequency[word]))
        for name, document in documents.items()
        for word, count in Counter(document).items()
    ]
    return sorted(rows, key=lambda row: (row[0], -row[2], row[1]))


def read_documents(path):
    return dict(line.split("\t", 1) for line in path.read_text("utf-8").splitlines())
