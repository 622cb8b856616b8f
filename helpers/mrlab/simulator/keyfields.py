"""The options, such as `-k1,1nr -k2,2`, that pick parts of a key to partition or sort by."""

import re
from dataclasses import dataclass

from mrlab.errors import InputError

POSITION = r"([1-9]\d*)(?:\.(\d+))?([nr]*)"
SPEC = re.compile(rf"-k{POSITION}(?:,{POSITION})?")
GLOBAL_FLAGS = {"-n", "-r", "-nr"}  # Hadoop ignores any other word, even -rn


@dataclass(frozen=True)
class KeyField:
    """One -k option. Fields and bytes count from 1, and 0 means to the end."""

    first_field: int = 1
    first_char: int = 1
    last_field: int = 0
    last_char: int = 0
    flags: str = ""

    def cut(self, key: bytes, separator: bytes) -> bytes | None:
        """This part of the key, or None when the key is too short to have it."""
        span = self.span(key, separator)
        return None if span is None else key[span]

    def span(self, key: bytes, separator: bytes) -> slice | None:
        fields = key.split(separator)

        def offset(field: int) -> int:
            return sum(map(len, fields[: field - 1])) + field - 1

        start = offset(self.first_field) + self.first_char - 1
        if self.first_field > len(fields) or start >= len(key):
            return None
        if not 0 < self.last_field <= len(fields):
            return slice(start, len(key))
        length = self.last_char or len(fields[self.last_field - 1])
        return slice(start, offset(self.last_field) + length)


def parse_key_fields(options: str) -> list[KeyField]:
    words = re.sub(r"(?<!\S)-k\s+", "-k", options).split()
    shared_flags = "".join(word[1:] for word in words if word in GLOBAL_FLAGS)
    fields = [_parse(word, shared_flags) for word in words if word.startswith("-k")]
    return fields or [KeyField(flags=shared_flags)]


def _parse(word: str, shared_flags: str) -> KeyField:
    match = SPEC.fullmatch(word)
    if not match or int(match[2] or 1) == 0:
        raise InputError.tr("{word!r} is not a key field such as -k2,2 or -k1.1,1.3nr.", word=word)
    field, char, flags, last_field, last_char, more_flags = match.groups("")
    return KeyField(
        int(field),
        int(char or 1),
        int(last_field or 0),
        int(last_char or 0),
        flags + more_flags or shared_flags,
    )
