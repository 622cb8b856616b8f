"""edition.json: the record of what a handout holds, which a student's copy keeps."""

import hashlib
import json
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec

from mrlab.errors import InputError

CHECKS, BACKUPS = "mrlab-checks", "mrlab-backups"  # our folders in a copy
RECORD = f"{CHECKS}/edition.json"
FORMAT = 3


class Edition(msgspec.Struct):
    format: int
    course: str | None  # the name of a lecturer's folder; None for the installed course
    made: Annotated[datetime, msgspec.Meta(tz=True)]
    locale: str
    labs: dict[str, list[str]]  # the ids of each one's cells
    files: dict[str, str]  # the SHA-256 of each other file, as it was handed out

    def as_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self, order="sorted"), indent=1) + b"\n"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_edition(folder: Path, source: Path | None = None) -> Edition | None:
    """The record of a handout or of a student's copy. Those before format 3 have none.

    Messages name the `source`, if the folder was unpacked from one.
    """
    file, source = folder / RECORD, source or folder
    if not file.is_file():
        return None
    try:
        fields = json.loads(file.read_bytes())
        if fields["format"] <= FORMAT:
            return msgspec.convert(fields, Edition)
    except (ValueError, LookupError, TypeError):
        raise InputError.tr(
            "{file} is damaged. Delete it, and run `mrlab update`.", file=source / RECORD
        ) from None
    raise InputError.tr("{folder} was made by a later mrlab. Upgrade mrlab.", folder=source)
