"""The tests of lab 00: its key results without MapReduce, and untidy files."""

import re
from collections import Counter
from math import log

import jieba

import mrlab


def chinese(text):
    return [word.lower() for word in jieba.cut(text) if any(map(str.isalnum, word))]


def top(words, n):
    return sorted(Counter(words).items(), key=lambda pair: (-pair[1], pair[0]))[:n]


def best_keyword(name):
    """A post's word with the highest TF-IDF, and that weight."""
    rows = [line.split("\t", 1) for line in mrlab.corpus("posts").read_text("utf-8").splitlines()]
    posts = {post: chinese(text) for post, text in rows}

    def weight(word):
        idf = log(len(posts) / sum(word in words for words in posts.values()))
        return posts[name].count(word) / len(posts[name]) * idf

    word = max(sorted(posts[name]), key=weight)
    return word, weight(word)


def key_results():
    plays = mrlab.corpus("shakespeare")
    stopwords = set(mrlab.corpus("stopwords-en").read_text("utf-8").split())
    hamlet = re.findall(r"\w+(?:'\w+)*", (plays / "hamlet.txt").read_text("utf-8").lower())
    word, weight = best_keyword("p06")
    return [
        *map(repr, top((word for word in hamlet if word not in stopwords), 2)),
        f"{sum(len(play.read_bytes()) for play in plays.glob('*.txt')):,} bytes",
        repr(top(chinese(mrlab.corpus("tiny-zh").read_text("utf-8")), 3)),
        f"{word}    {weight:.2f}",
    ]


def test_stop_words_are_left_out(student):
    for form in student.forms:
        student.tries(form, my_file="The owl saw the moon.\nThe owl slept, 月亮\n" * 3)
        assert student.mine.pairs[0] == ("owl", 6)
        assert "the" not in dict(student.mine.pairs)


def test_gbk_that_is_not_named_is_refused(student):
    with student.gets(mrlab.MrlabError, "utf-8"):
        student.tries(suffix=".csv", my_file="课程,成绩\n数学,90\n".encode("gbk"))
