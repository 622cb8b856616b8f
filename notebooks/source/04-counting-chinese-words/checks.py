"""The tests of lab 04: its answers, its key results without MapReduce, and untidy files."""

from collections import Counter

import mrlab
from mrlab.text import tokenizer

WRONG = {
    "04-backward": [
        ({"found.insert(0, word)": "found.append(word)"}, "in reading order"),
        ({"default=text[-1]": "default=text[0]"}, "the last character, not the first"),
        ({"max(ends": "min(ends"}, "do you take the longest"),
        ({"if text.endswith(word)": "if text[-4:].endswith(word)"}, "however long it is"),
    ],
    "04-to-text": [
        ({"utf-8-sig": "utf-8"}, "byte-order mark still"),
        ({"gb18030": "gb2312"}, "a character that GB2312 lacks"),
        ({"gb18030": "gbk"}, "only GB18030 has"),
        ({'"gb18030"': '"utf-8"', '"utf-8-sig"': '"gb18030"'}, "Which encoding do you try first"),
        ({'"gb18030")': '"gb18030").strip()'}, "keep all of the text"),
    ],
    "04-aliases": [
        ({"for name in names:": "for name in names[1:]:"}, "the main one too"),
        ({"for name in names:": "for name in names[:2]:"}, "every name on a line"),
        (
            {"self.words(line)": "[n for n in self.main_name for _ in range(line.count(n))]"},
            "instead of segmenting",
        ),
    ],
    "04-together": [
        ({'"zh", self.options.people': '"zh"'}, "get the user dictionary"),
        ({"sorted(present)": "present"}, "Is each pair sorted"),
        ({"in self.people if name in words": "in words if name in self.people"}, "only once"),
        ({"self.words(line)": "line"}, "instead of segmenting"),
    ],
}

WITH_SETS = """
def backward(text, dictionary):
    if not text:
        return []
    endings = {text[start:] for start in range(len(text))}
    word = max(dictionary & endings | {text[-1]}, key=len)
    return backward(text.removesuffix(word), dictionary) + [word]
"""
LOCALE = "It is wrong only where the locale is not UTF-8, which a case can't choose."
ALIAS = "Python reads 'utf-' as UTF-8."
TIDY = "The task promises a name, a space and a frequency on each line."

RIGHT = {
    "04-backward": [WITH_SETS],
    "04-to-text": [{'data.decode("utf-8-sig")': 'str(data, "utf-8").removeprefix("\\ufeff")'}],
    "04-aliases": [{"person.split()": 'person.strip().split(" ")'}],
    "04-together": [
        {"[name for name in self.people if name in words]": "set(words) & set(self.people)"},
        {"yield pair, 1": "yield list(pair), 1"},
    ],
}
EQUIVALENT = {
    "04-aliases": {
        "mapper_init: open(self.options.aliases, encoding='utf-8') → "
        "open(self.options.aliases)": LOCALE,
        "mapper_init: encoding='utf-8' → encoding='utf-'": ALIAS,
    },
    "04-together": {
        "mapper_init: open(self.options.people, encoding='utf-8') → "
        "open(self.options.people)": LOCALE,
        "mapper_init: encoding='utf-8' → encoding='utf-'": ALIAS,
        "mapper_init: [entry.split()[0] for entry in file if entry.strip()] → "
        "[entry.split()[0] for entry in file]": TIDY,
        "mapper_init: entry.split() → entry.split(' ')": TIDY,
        "mapper_init: entry.strip() → entry": TIDY,
        "reducer: sum(counts) → len(list(counts))": "With no combiner, every value is 1.",
    },
}


def key_results():
    text = mrlab.corpus("sanguo").read_text(encoding="utf-8")
    words = tokenizer("zh")
    # jieba cuts each clause on its own, so the clauses without either name can be left out.
    clauses = text.replace("。", "，").split("，")
    counts = Counter(
        word for part in clauses if "孔明" in part or "曹操" in part for word in words(part)
    )
    searched = text.count("孔明")
    fixed = searched - text.count("诸葛孔明")  # the name with its surname stays one word
    return [
        str(("曹操", counts["曹操"])),
        str([("孔明", counts["孔明"]), ("孔明曰", counts["孔明曰"])])[:-1],
        str((text.count("曹操"), searched)),
        f"{counts['孔明']}{fixed:>17}{searched:>13}",
    ]


def test_chinese_words_are_counted(student):
    for form in student.forms:
        student.tries(form, my_file="孔明看月亮，月亮很圆。\n孔明曰：月亮！\n")
        assert student.mine.pairs[:2] == [("月亮", 3), ("孔明", 2)]
