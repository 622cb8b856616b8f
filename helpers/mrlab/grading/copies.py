"""The course's copies of its labs, in labs/. Marking reads them, and the teacher may edit them.

So a newer mrlab does not change the cases during a term.
"""

import json
import shutil
from pathlib import Path

from mrlab.errors import InputError
from mrlab.exercises.catalogue import Lab
from mrlab.grading.submission import digest
from mrlab.host.folders import whole_file
from mrlab.messages import tr

RECORD = ".copied.json"  # the digest of each file as it was copied


class Copies:
    """First choose what to copy, which may raise an error. `write` then does it."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.chosen = folder, dict[str, Path]()
        record = folder / RECORD
        self.copied: dict[str, str] = json.loads(record.read_bytes()) if record.exists() else {}

    def choose_lab(self, lab: Lab, is_new: bool) -> Lab:
        """Returns the lab, or its copy if that is the one that counts."""
        self._check_number(lab)
        files = [file for file in (lab.source, lab.definitions) if file.exists()]
        differing = [file for file in files if self._differs(file, file.name)]
        if is_new and all(self._is_as_copied(self.folder / f.name, f.name) for f in differing):
            self.chosen |= {file.name: file for file in files}
            return lab
        for file in files:
            self.choose_file(file, file.name, is_ours=lab.is_public)
        return Lab(self.folder / lab.source.name)

    def choose_file(self, file: Path, name: str, is_ours: bool = False) -> None:
        """It replaces nothing. A change to the teacher's own file must not go unused in silence."""
        if not self._differs(file, name):
            self.chosen[name] = file
        elif not (is_ours or self._is_as_copied(file, name)):
            raise InputError(
                tr(
                    "{file} differs from {copy}, and marking reads only the second. To use the "
                    "first, delete the second. To keep the second, copy it over the first. Then "
                    "run this command again.",
                    file=file,
                    copy=self.folder / name,
                )
            )

    def write(self) -> None:
        for name, file in self.chosen.items():
            if self._differs(file, name) or not (self.folder / name).exists():
                (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                with whole_file(self.folder / name) as draft:
                    shutil.copyfile(file, draft)
            self.copied[name] = digest(file)
        with whole_file(self.folder / RECORD) as draft:
            draft.write_text(json.dumps(self.copied, indent=1), encoding="utf-8")

    def _differs(self, file: Path, name: str) -> bool:
        return (self.folder / name).exists() and digest(file) != digest(self.folder / name)

    def _is_as_copied(self, file: Path, name: str) -> bool:
        return digest(file) == self.copied.get(name)

    def _check_number(self, lab: Lab) -> None:
        for old in self.folder.glob(f"{lab.number}-*.py"):
            if old.name != lab.source.name:
                raise InputError(
                    tr(
                        "{old} has the number of {name}. Remove one of them.",
                        old=old,
                        name=lab.source.name,
                    )
                )
