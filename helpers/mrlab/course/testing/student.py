"""What runs in a lab's kernel for each `test_` function of its checks.py."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from mrlab.course.testing.findings import cause_of, read_checks
from mrlab.errors import InputError, MrlabError
from mrlab.exercises.catalogue import Lab
from mrlab.host.cells import run_body
from mrlab.host.patching import silence
from mrlab.language import in_locale
from mrlab.messages import ENGLISH, tr

# How people save a text: its encoding, what ends a line, and what ends the last line.
FORMS = {
    "BOM and CRLF": ("utf-8-sig", "\r\n", "\r\n"),
    "GBK with no last line end": ("gb18030", "\n", ""),
    "UTF-16 with blank lines": ("utf-16", "\r\n\r\n", "\r\n\r\n"),
}
ENCODING_OF_A_READ = r'(\bmy_(?:file|lookup)\b.*encoding=|"encoding": )"utf-8(?:-sig)?"'


class Student:
    """One who has run the lab and solved its exercises. Its variables are attributes."""

    forms = tuple(FORMS)

    def __init__(self, own_cells: list[str]) -> None:
        self.own_cells = own_cells  # the code of the section "Your own file"
        self.printed = ""  # by those cells, in the last try
        self.last_file = ""
        self._shell: Any = get_ipython()

    def __getattr__(self, name: str) -> Any:
        return self.run(name)

    def run(self, cell: str) -> Any:
        """Run a cell, and return its last expression."""
        return run_body("test", cell, self._shell)

    def tries(self, form: str = forms[0], suffix: str = ".txt", **files: str | bytes) -> list[Any]:
        """Run "Your own file" with `my_file="text"` saved in this form. Returns each cell's value.

        The cells are changed to name the file and its encoding. Bytes are saved as they are.
        """
        changes = {}
        for variable, contents in files.items():
            path = Path(f"我的 [{variable}]{suffix}")
            path.write_bytes(contents if isinstance(contents, bytes) else _saved(contents, form))
            changes[rf"(?m)^{variable} = .*"] = f'{variable} = "{path}"'
        if form != self.forms[0]:
            changes[ENCODING_OF_A_READ] = rf'\1"{FORMS[form][0]}"'
        cells, self.last_file = self.own_cells, form
        for old, new in changes.items():
            if not any(re.search(old, cell) for cell in cells):
                raise InputError.tr('No cell under "Your own file" matches {pattern}', pattern=old)
            cells = [re.sub(old, new, cell) for cell in cells]
        with silence() as printed:
            values = [self.run(cell) for cell in cells]
        self.printed = printed.getvalue()
        return values

    @contextmanager
    def gets(self, kind: type[Exception], text: str) -> Iterator[None]:
        """The block must raise an error of this kind, with this text in its message."""
        try:
            yield
        except kind as error:
            if text not in str(error):
                raise
        else:
            raise AssertionError(tr("No {error} was raised.", error=kind.__name__))


def _saved(text: str, form: str) -> bytes:
    encoding, line_end, last = FORMS[form]
    return (text.removesuffix("\n").replace("\n", line_end) + last).encode(encoding)


def run_test(folder: str, name: str, own_cells: list[str]) -> None:
    """Call a function of checks.py with a Student, in English. Raises an error if it fails."""
    student = Student(own_cells)
    try:
        with in_locale(ENGLISH):
            for cell in Lab(Path(folder)).cells.values():
                if not cell.written:
                    student.run(cell.solution)
            read_checks(Path(folder))[name](student)
    except Exception as error:  # a lab's own code may raise anything
        form = f" [{student.last_file}]" if student.last_file else ""
        raise MrlabError(cause_of(error) + form) from None
