"""What a translated passage must keep of the English one."""

import re
from decimal import Decimal
from functools import cache
from pathlib import Path

GLOSSARY = Path(__file__).parents[1] / "docs" / "contributor" / "glossary.md"
CHINESE = re.compile(r"[\u4e00-\u9fff]")
CODE = r"`[^`]+`"
FORMULA = r"\$\$.+?\$\$|\$[^$\n]+\$"
WORDS_IN_A_FORMULA = r"\\text\{[^}]*\}"
NUMBER = re.compile(
    r"(?<![A-Za-z_\d])(\d+(?:,\d{3})*(?:\.\d+)?) ?(thousand|million|billion|万|亿)?"
)
SCALES = {"": 1, "thousand": 10**3, "million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}


def figures(text):
    """1.2 million is 120 万."""
    return {
        Decimal(digits.replace(",", "")) * SCALES[unit] for digits, unit in NUMBER.findall(text)
    }


def _prose(text):
    return re.sub(rf"{CODE}|{FORMULA}|\{{[^{{}}]*\}}|\]\([^)]*\)", " ", text, flags=re.S)


def _formulas(text):
    found = re.findall(FORMULA, re.sub(CODE, "", text), re.S)
    return {re.sub(rf"{WORDS_IN_A_FORMULA}|\s", "", formula) for formula in found}


def _code(text):
    """Less the words that mrlab prints, which are translated too."""
    return set(re.findall(CODE, text)) - {word for row in glossary() for word in row[:2]}


KEPT = {
    "placeholders": lambda text: set(
        re.findall(r"\{[^{}]*\}|%\(\w+\)s", re.sub(WORDS_IN_A_FORMULA, "", text))
    ),
    "figures": lambda text: figures(re.sub(r"\{[^{}]*\}", "", text)),
    "code": _code,
    "formulas": _formulas,
    "links": lambda text: set(re.findall(r"\]\(([^)]*)\)", text)),
    "tags": lambda text: re.findall(r"</?(?:details|summary)>", text),
    "heading levels": lambda text: re.findall(r"(?m)^#+ ", text),
    "table rows": lambda text: len(re.findall(r"(?m)^\|", text)),
}


@cache
def glossary():
    """Rows of: English, Chinese, and the words that we do not use for it."""
    rows = re.findall(
        r"(?m)^\| (.+?) \| (.+?) \| ?(.*?) ?\|$", GLOSSARY.read_text(encoding="utf-8")
    )
    return [(en, zh, re.findall(r"[^、\s]+", others)) for en, zh, others in rows if en != "English"]


def other_terms(chinese):
    return [
        f"{word} for {zh}" for _, zh, others in glossary() for word in others if word in chinese
    ]


def faults(english, chinese):
    if not chinese:
        return ["untranslated"]
    found = [
        f"other {name}: {kept(english)} and {kept(chinese)}"
        for name, kept in KEPT.items()
        if kept(english) != kept(chinese)
    ]
    if len(re.findall(r"\b[a-z]{2,}\b", _prose(english))) > 2 and not CHINESE.search(chinese):
        found.append("untranslated")
    return found + other_terms(chinese)
