"""Paths on a command line, with Hadoop's lists and patterns."""

import glob
import os
import re
import sys
from pathlib import PurePath

# A backslash makes the next sign an ordinary one, except on Windows, where it parts folders.
ESCAPED = "(?!)" if sys.platform == "win32" else r"\\."


def listed(words: list[str]) -> list[str]:
    """The paths in Hadoop's lists. A comma parts two, unless it is in braces or in a real name."""
    words = [_local(word) for word in words]
    lists = ([word] if os.path.lexists(word) else _cut_at_commas(word) for word in words)
    return [_local(path) for paths in lists for path in paths if path]


def _cut_at_commas(word: str) -> list[str]:
    paths: list[str] = []
    for piece in word.split(","):
        if paths and paths[-1].count("{") > paths[-1].count("}"):
            paths[-1] += f",{piece}"
        else:
            paths.append(piece)
    return paths


def _local(word: str) -> str:
    """The path of a file:// address. On Windows, file:///C:/data is C:/data."""
    return re.sub("^file://(/(?=[A-Za-z]:))?" if sys.platform == "win32" else "^file://", "", word)


def expand(patterns: list[str]) -> list[str]:
    """The paths that the patterns find. No shell expands them on Windows, or in quotes."""
    return [path for pattern in patterns for path in _matches(pattern)]


def _matches(pattern: str) -> list[str]:
    """The paths that a pattern finds, less hidden ones such as _SUCCESS. A real name is itself."""
    if os.path.lexists(pattern) or pattern.startswith("hdfs://"):
        return [pattern]
    found = {
        path
        for choice in _choices(os.path.expanduser(pattern))  # noqa: PTH111 (it is no path yet)
        for path in glob.glob(_as_pythons(choice), include_hidden=True)  # noqa: PTH207 (absolute)
    }
    visible = [path for path in found if not PurePath(path).name.startswith(("_", "."))]
    return sorted(visible) or [pattern]


def _choices(pattern: str) -> set[str]:
    """The patterns that braces stand for: a{1,2} is a1 or a2."""
    for found in re.finditer(rf"{ESCAPED}|\{{([^{{}}]*)}}", pattern):
        if found[1] is not None:
            before, after = pattern[: found.start()], pattern[found.end() :]
            return {
                each for part in found[1].split(",") for each in _choices(before + part + after)
            }
    return {pattern}


def _as_pythons(pattern: str) -> str:
    """The pattern for `glob`: Hadoop's [^a] is Python's [!a], and its \\* is [*]."""
    signs = rf"{ESCAPED}|\[\^"
    return re.sub(signs, lambda sign: "[!" if sign[0] == "[^" else glob.escape(sign[0][1]), pattern)
