"""A file's bytes as text, in the encoding that the user named. If they are not, what to do."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from mrlab.errors import InputError
from mrlab.inputs.compression import unpacked_suffix
from mrlab.messages import deferred, tr

UNDECODED = deferred("{path}, line {line}: this is not {encoding} text.")
NUL = deferred("{path}, line {line}: a NUL byte is not {encoding} text.")
ENCODINGS = {
    "utf-8": deferred('encoding="utf-8" reads most files, and is the default'),
    "gb18030": deferred('encoding="gb18030" reads most other Chinese files'),
    "cp1252": deferred('encoding="cp1252" reads what Western Windows calls "ANSI"'),
    "utf-16": deferred('encoding="utf-16" reads what Notepad and Excel call "Unicode"'),
}
# No encoding would help with these.
NOT_TEXT = {
    (".zip", ".7z", ".rar", ".tar", ".tgz", ".xz", ".zst"): deferred(
        "{path} is an archive. Unpack it, and name the file or folder that it holds."
    ),
    (".xls", ".xlsb", ".xlsm", ".ods", ".numbers", ".et"): deferred(
        "{path} is a kind of spreadsheet that mrlab does not read. Save it as .xlsx or .csv."
    ),
    (".xlsx",): deferred(
        "{path} is a workbook, which only the recipes read. For a job of your own, save it as "
        ".csv. In Python, mrlab.lines(pandas.read_excel(...)) reads it too."
    ),
    (".doc", ".docx", ".odt", ".pages", ".wps", ".pdf", ".epub"): deferred(
        "{path} is a document, not plain text. Save it as a .txt file in UTF-8."
    ),
}


def decode(data: bytes, path: Path, encoding: str) -> str:
    _check_name(encoding)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = codecs.decode(error.object[: error.start], encoding, "replace")
        raise _refusal(UNDECODED, path, 1 + before.count("\n"), encoding) from None
    return _without_nul(text, path, 1, encoding)


def decode_blocks(blocks: Iterable[bytes], path: Path, encoding: str) -> Iterator[str]:
    """The text of a file that is not held in memory, block by block."""
    _check_name(encoding)
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    for block in chain(blocks, [b""]):
        state = decoder.getstate()
        try:
            text = decoder.decode(block, final=not block)
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):  # else UTF-16 lacks its byte-order mark
                decoder.setstate(state)
                line += decoder.decode(block[: error.start - len(error.object)]).count("\n")
            raise _refusal(UNDECODED, path, line, encoding) from None
        yield _without_nul(text, path, line, encoding)
        line += text.count("\n")


def _check_name(encoding: str) -> None:
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(
            tr("Python knows no encoding named {encoding!r}.", encoding=encoding)
        ) from None


def _without_nul(text: str, path: Path, first_line: int, encoding: str) -> str:
    if "\0" in text:  # as in UTF-16 that was read as something else
        raise _refusal(NUL, path, first_line + text.count("\n", 0, text.index("\0")), encoding)
    return text


def _refusal(problem: str, path: Path, line: int, tried: str) -> InputError:
    for suffixes, message in NOT_TEXT.items():
        if unpacked_suffix(path) in suffixes:
            return InputError(tr(message, path=path))
    found = tr(problem, path=path, line=line, encoding=tried)
    used = codecs.lookup(tried).name
    others = [f"  {tr(advice)}" for name, advice in ENCODINGS.items() if name != used]
    request = tr("{problem} Name its encoding:", problem=found)
    rule = tr(
        "One encoding must fit all the input files. If none does, save each of them as UTF-8."
    )
    return InputError("\n".join([request, *others, rule]))
