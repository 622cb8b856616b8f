"""Find the prose in a lab's cells and put its translation in its place. The code stays.

A passage is a paragraph, a comment, a docstring, or a label that a cell prints or draws.
"""

import re
from collections.abc import Callable, Collection
from pathlib import Path

from mrlab.messages import current_locale, read_catalogue

Translate = Callable[[str], str]  # gives the passage itself if it has no translation

FENCE_OR_PARAGRAPH = re.compile(
    r"^(?P<top> *```(?P<language>\w*)\n)(?P<code>(?s:.*?))(?P<end>^ *```$)"
    r"|^(?:(?! *```).+(?:\n(?! *```|$))?)+",
    re.M,
)
WRAPPED = re.compile(r"(?<!  )\n *(?! |[-*] |\d+\. |[|<>#]|\$\$)")
STRING = r"""(?P<quote>"|')(?P<label>(?:\\.|(?!(?P=quote))[^\\\n])*)(?P=quote)"""
MARKER = r"BEGIN SOLUTION|END SOLUTION|STARTER|noqa"
PYTHON = re.compile(
    r'(?:(?<=:\n) *|^)(?=""")"""(?P<docstring>(?s:.*?))"""|"""(?s:.*?)"""'
    rf"|^ *# (?P<comments>(?!{MARKER}).*(?:\n *# (?!{MARKER}).*)*)"
    rf"|(?<=  )# (?P<comment>(?!{MARKER}).*)|{STRING}",
    re.M,
)
JAVA = re.compile(
    r"/\*\*? (?P<docstring>(?s:.*?)) \*/"
    rf"|^ *// (?P<comments>.*(?:\n *// .*)*)|// (?P<comment>.*)|{STRING}",
    re.M,
)
CHART_KEYWORD = re.compile(r"\b(title|xlabel|ylabel)=f?$")
IN_PRINT = re.compile(r"\bprint\((?P<earlier>.*, |)f?$")
NO_PROSE = re.compile(r"<[^>]*>|(?<!\\text)\{[^{}]*\}|\\\w+|\S+\.(?:csv|txt|py)\b")


def translator(source: Path) -> Translate:
    """Into the user's language, for the lab that has this source."""
    passages = read_catalogue(source.with_name(f"{current_locale()}.po"))
    return lambda passage: passages.get(passage, passage)


def in_markdown(text: str, translate: Translate) -> str:
    def replace(found: re.Match[str]) -> str:
        if not found["top"]:  # where a paragraph's lines break is no part of it
            return _translated(WRAPPED.sub(" ", found[0]), translate) or found[0]
        code = found["code"]
        if found["language"] in ("python", "java", "sh"):
            code = in_code(code, translate, is_java=found["language"] == "java")
        return found["top"] + code + found["end"]

    return FENCE_OR_PARAGRAPH.sub(replace, text)


def in_code(
    code: str, translate: Translate, labels: Collection[str] | None = None, is_java: bool = False
) -> str:
    """With `labels`, also what the code prints or draws, and each string that is among them."""

    def replace(found: re.Match[str]) -> str:
        kind = next((k for k in ("docstring", "comments", "comment", "label") if found[k]), None)
        if not kind or (kind == "label" and not _is_label(found, labels)):
            return found[0]
        before, after = code[found.start() : found.start(kind)], code[found.end(kind) : found.end()]
        if kind == "comments":  # each line repeats what stands before the first
            passage = re.sub(r"\n *(#|//) ", "\n", found[kind])
            new = _translated(passage, translate).replace("\n", f"\n{before}")
        else:
            new = _translated(found[kind], translate)
        return before + new + after if new else found[0]

    return (JAVA if is_java else PYTHON).sub(replace, code)


def _is_label(found: re.Match[str], labels: Collection[str] | None) -> bool:
    if labels is None:
        return False
    line = found.string[: found.start()].rpartition("\n")[2]
    is_argument = found.string.startswith((",", ")", "\n"), found.end())
    is_shown = bool(CHART_KEYWORD.search(line)) or _is_directly_in_print(line)
    return found["label"] in labels or (is_argument and is_shown)


def _is_directly_in_print(before: str) -> bool:
    """And not in a call or a list among print's arguments."""
    found = IN_PRINT.search(before)
    earlier = re.sub(STRING, "", found["earlier"]) if found else "("
    return sum(map(earlier.count, "([")) == sum(map(earlier.count, ")]"))


def _translated(passage: str, translate: Translate) -> str:
    """Empty if the passage stays as it is."""
    has_words = re.search("[A-Za-z]{2}", NO_PROSE.sub("", passage))
    return new if has_words and (new := translate(passage)) != passage else ""
