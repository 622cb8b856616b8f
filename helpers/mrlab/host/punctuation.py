"""Explain a syntax error that comes from the punctuation of a Chinese input method."""

import ast
import re
import warnings

from mrlab.errors import JobError
from mrlab.messages import tr

WIDE_SPACE = "\u3000"
# What each character stands for. Unicode has a full-width form of each visible one in ASCII.
MEANT = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F) if not chr(code).isalpha()}
MEANT |= dict(zip("“”‘’。、【】「」『』《》—…", "\"\"''.,[][]{}<>_^", strict=True))
MEANT[WIDE_SPACE] = " "

CHARACTER_ERROR = re.compile("invalid (character|non-printable character|decimal literal)")
# A string on one line, whichever quotes open and close it.
STRING = r"""(?P<string>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|["“”].*?["“”]|['‘’].*?['‘’])"""
TOKEN = re.compile(rf"{STRING}|#.*|.")
JAVA_TOKEN = re.compile(rf'//.*|(?s:/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?""")|{STRING}|.')
# For a line with a string that never ends: a wide quote that has no partner may close one.
OPEN_TOKEN = re.compile(
    r"""(?P<string>"(?:\\.|“[^"“”]*”|[^"\\])*?(?:"|[“”](?=\s*(?:[]),:}+%.，）：】]|$)))"""
    r"""|'(?:\\.|‘[^'‘’]*’|[^'\\])*?(?:'|[‘’](?=\s*(?:[]),:}+%.，）：】]|$))))|["'#].*|."""
)


def punctuation_advice(error: BaseException | None) -> str:
    """What to type in place of each such character on the error's line. For other errors, ""."""
    if not isinstance(error, SyntaxError):
        return ""
    return _advice(dict.fromkeys(_mistyped(error), error.lineno))


def check_punctuation(name: str, source: str | bytes) -> None:
    """Refuse a Python or Java file that has such a character in its code."""
    advice = ""
    if name.lower().endswith(".java"):
        advice = _java_advice(source if isinstance(source, str) else source.decode())
    elif name.lower().endswith(".py"):
        try:
            with warnings.catch_warnings(action="ignore"):  # they are for whoever runs it
                ast.parse(source)
        except (SyntaxError, ValueError) as error:
            advice = punctuation_advice(error)
    if advice:
        raise JobError(tr("{file} has a syntax error.", file=name) + "\n" + advice)


def _java_advice(source: str) -> str:
    first_lines: dict[str, int | None] = {}
    for token in JAVA_TOKEN.finditer(source):
        for character in _in_code(token):
            may_be_in_a_name = f"a{character}".isidentifier() or character == "＄"
            if not may_be_in_a_name and character not in first_lines:
                first_lines[character] = source.count("\n", 0, token.start()) + 1
    return _advice(first_lines)


def _mistyped(error: SyntaxError) -> list[str]:
    """The Chinese punctuation in the error's line, but not in its strings or comments."""
    line, message = (error.text or "").rstrip("\r\n"), str(error.msg)
    if CHARACTER_ERROR.search(message):  # before it, the line may be the end of a long string
        tokens = TOKEN.finditer(line, (error.offset or 1) - 1)
    elif isinstance(error, IndentationError):
        tokens = TOKEN.finditer(line)
    elif message.startswith("unterminated string"):
        tokens = OPEN_TOKEN.finditer(line)
    else:
        return []
    return [character for token in tokens for character in _in_code(token)]


def _in_code(token: re.Match[str]) -> list[str]:
    """The Chinese punctuation in a token. Of a string, only the quotes count."""
    ends = token[0][0] + (token["string"] or "")[-1:]
    return [character for character in ends if character in MEANT]


def _advice(line_numbers: dict[str, int | None]) -> str:
    lines = [_what_to_type(character, number) for character, number in line_numbers.items()]
    switch = tr("Switch your input method to English while you type code. Shift often does that.")
    return "\n".join([*lines, switch]) if lines else ""


def _what_to_type(character: str, number: int | None) -> str:
    if character == WIDE_SPACE:
        return tr(
            "Line {number} has a full-width space. Type an ordinary space in its place.",
            number=number,
        )
    code = f"{ord(character):04X}"
    return tr(
        "Line {number} has the Chinese character {wide} (U+{code}). Type {meant} in its place.",
        number=number,
        wide=character,
        code=code,
        meant=MEANT[character],
    )
