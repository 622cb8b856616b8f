"""What a case's rule says of an answer that breaks it, in the student's language."""

import ast
import linecache
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, Self

from mrlab.passages import Translate

Rule = Callable[[Any], str | None]  # returns a complaint, or None


class Complaint(str):
    """A rule's complaint that the lab's .po file can translate: a text and its {fields}."""

    text: str
    fields: dict[str, Any]

    def __new__(cls, text: str, /, **fields: Any) -> Self:
        complaint = super().__new__(cls, text.format(**fields) if fields else text)
        complaint.text, complaint.fields = text, fields
        return complaint


def translated_rule(rule: Rule, translate: Translate) -> Rule:
    """The rule, with the translations of the complaints that are written in its file.

    They are looked up now, because the process that runs an answer can't see the lab's folder.
    The rest of the catalogue stays behind, because it tells of the hidden cases.
    """
    function = rule.func if isinstance(rule, partial) else rule
    file = function.__code__.co_filename if isinstance(function, FunctionType) else ""
    linecache.checkcache(file)  # its author may have edited it
    source = "".join(linecache.getlines(file))
    return partial(_apply, rule, {text: translate(text) for text in complaints_in(source)})


def _apply(rule: Rule, translations: Mapping[str, str], result: Any) -> str | None:
    said = rule(result)
    if isinstance(said, Complaint) and said.text in translations:
        return Complaint(translations[said.text], **said.fields)
    return said


@lru_cache
def complaints_in(source: str) -> list[str]:
    """The text of each `Complaint("...")`, from the top down."""
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Call(
                ast.Name("Complaint") | ast.Attribute(attr="Complaint"), [ast.Constant(str(text))]
            ):
                found.append((node.lineno, text))
    return [text for _, text in sorted(found)]
