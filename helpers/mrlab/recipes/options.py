"""Checks of a recipe's options, word lists and language, made before any job starts."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from mrlab.errors import InputError
from mrlab.inputs import Input, Text
from mrlab.messages import tr
from mrlab.planning.options import parse
from mrlab.planning.plan import Program
from mrlab.text import CHINESE, HAN, dictionary_entries, unfindable_words, word_list_text

SAMPLE = 2**16  # bytes of each file
LINES_SHOWN = 5
LETTER = re.compile(r"[^\W\d_]")
UNSPACED = re.compile(  # Japanese kana; Thai and Lao; Burmese; Khmer
    "[\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
)
NOT_ONE_WORD = re.compile(f'[,，;；、"“”]|[{HAN}] ')  # a list, or fields in the wrong form


def checked_options(program: Program) -> dict[str, Any]:
    """A recipe's parsed options. It refuses at once what would fail in every task."""
    file = program.file
    with file.loaded() as module:
        options: dict[str, Any] = vars(
            parse(getattr(module, file.class_name), program.args).options
        )
    if options.get("top", 0) < 0:
        raise InputError.tr("--top can't be negative, but is {top}.", top=options["top"])
    if options.get("user_dict") and options["language"] != "zh":
        raise InputError.tr("--user-dict is for Chinese: add --language zh.")
    for name in filter(None, [options.get("stopwords"), options.get("user_dict")]):
        if name not in program.side_files:
            raise InputError.tr("{name} is a folder. A word list is one file.", name=name)
        try:
            word_list_text(program.side_files[name], name)
        except UnicodeError as error:
            raise InputError(str(error)) from None
    return options


def review_dictionary(program: Program) -> None:
    """Refuse a --user-dict, of any job, with entries that jieba would ignore in silence."""
    for flag, name in pairwise(program.args):
        if flag == "--user-dict" and name in program.side_files:
            entries = dictionary_entries(program.side_files[name].decode("utf-8-sig", "ignore"))
            # mrlab.text.tokenizer finds words such as I/O, and jieba alone does not.
            alone = "load_userdict" in program.file.source
            if unused := {entry for entry in entries if _is_ignored(entry, alone)}:
                raise InputError(_unused_message(name, entries, unused))


def _is_ignored(entry: str, by_jieba_alone: bool) -> bool:
    return any(by_jieba_alone or NOT_ONE_WORD.search(word) for word in unfindable_words([entry]))


def _unused_message(name: str, entries: list[str], unused: set[str]) -> str:
    problem = tr("{name}: jieba would ignore these entries. Correct or delete them.", name=name)
    lines = [
        "  " + tr("line {number}: {entry!r}", number=number, entry=entry[:60])
        for number, entry in enumerate(entries, 1)
        if entry in unused
    ]
    rule = tr(
        "Each line has one word, then its frequency, then its tag, with spaces between them. For "
        "words such as I/O, a job of your own needs mrlab.text.tokenizer."
    )
    more = ["  ..."] if len(lines) > LINES_SHOWN else []
    return "\n".join([problem, *lines[:LINES_SHOWN], *more, rule])


def review_language(language: str, inputs: Sequence[Input]) -> None:
    """Refuse input in another language than the tokenizer's, which would count phrases as words."""
    if language == "spaces":
        return
    for file in (each for each in inputs if isinstance(each, Text)):
        with file.open() as lines:
            start = lines.read(SAMPLE).decode(errors="ignore")
        if _has_much(UNSPACED, start):
            raise InputError.tr(
                "{name} is in a language that has no spaces between words, and mrlab can't "
                'find its words. Put spaces between them, and use args=["--language", '
                '"spaces"].',
                name=file.name,
            )
        if language == "en" and _has_much(CHINESE, start):
            raise InputError.tr(
                "{name} looks Chinese, and the language en would take whole phrases for "
                'words. Use args=["--language", "zh"]. To cut only at spaces and marks, use '
                'args=["--language", "spaces"].',
                name=file.name,
            )


def _has_much(script: re.Pattern[str], text: str) -> bool:
    return 4 * len(script.findall(text)) > len(LETTER.findall(text))
