"""A job in Java: its source, its main class, and the files beside it that it uses."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from mrlab.errors import InputError, NotModelledError
from mrlab.host.punctuation import check_punctuation
from mrlab.planning.jobfile import JobFile

# Comments, text blocks, strings and characters.
NOT_CODE = re.compile(
    r'''//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\'''',
    re.S,
)
OUTLINE = re.compile(
    r"(?P<public>\bpublic\s+(?:(?:abstract|final)\s+)*)?"
    r"(?<![\w$.])(?:class|interface|enum|record(?=\s+[\w$]+\s*[(<]))\s+(?P<name>[\w$]+)"
    r"|(?P<main>\bvoid\s+main\s*\()|(?P<brace>[{}])"
)


class JavaClass(NamedTuple):
    name: str  # as the JVM spells it: Outer$Inner
    is_public: bool
    has_main: bool = False


@dataclass(frozen=True)
class JavaFile(JobFile):
    """A .java file. Only its outline is read here, and the compiler finds its errors."""

    runs_itself = False  # only Python has a `__main__` block

    @cached_property
    def code(self) -> str:
        return NOT_CODE.sub(" ", self.source)

    @cached_property
    def package(self) -> list[str]:
        found = re.search(r"\bpackage\s+([\w$.]+)\s*;", self.code)
        return found[1].split(".") if found else []

    @cached_property
    def classes(self) -> list[JavaClass]:
        found: dict[str, JavaClass] = {}
        blocks: list[str] = []  # for each open brace, its class's name, or "" if it is no class's
        name = ""
        for token in OUTLINE.finditer(self.code):
            if token["name"]:
                name = "$".join(filter(None, [*blocks[-1:], token["name"]]))
                found[name] = JavaClass(name, bool(token["public"]) and not blocks)
            elif token["brace"] == "{":
                blocks, name = [*blocks, name], ""
            elif token["brace"]:
                blocks = blocks[:-1]
            elif blocks and blocks[-1]:
                found[blocks[-1]] = found[blocks[-1]]._replace(has_main=True)
        return list(found.values())

    @property
    def main_class(self) -> str | None:
        """The full name of the class with a main. Of several, the one that names the file."""
        names = [each.name for each in self.classes if each.has_main]
        names.sort(key=lambda name: name != self.class_name)
        return ".".join([*self.package, names[0]]) if names else None

    def with_siblings(self) -> list["JavaFile"]:
        """This file and those it uses, directly or not. Others may be broken, or old versions."""
        files = {self.path: self}
        pending = [self]
        while pending:
            for path in pending.pop().used_files():
                if path not in files:
                    files[path] = read_java(path)
                    pending.append(files[path])
        return list(files.values())

    def used_files(self) -> list[Path]:
        """The files that are named after a class that it mentions and does not define."""
        own = {each.name.rpartition("$")[2] for each in self.classes}
        names = set(re.findall(r"[\w$]+", self.code)) - own
        nearby = (path for folder in self._folders() for path in sorted(folder.glob("*.java")))
        return [path for path in nearby if path.stem in names and self._can_see(path)]

    def _can_see(self, path: Path) -> bool:
        """Whether a file lies beside it or in its package's folder, as java/Words.java does not."""
        if path.parent == self.path.parent:
            return True
        package = tuple(read_java(path).package)
        return bool(package) and path.parent.parts[-len(package) :] == package

    def _folders(self) -> list[Path]:
        """Its own folder, and those of the packages that it mentions."""
        root = self.path.parent
        for part in reversed(self.package):
            root = root.parent if root.name == part else root
        names = sorted(set(re.findall(r"(?<![\w$.])(?:[\w$]+\.)+", self.code)))
        return [self.path.parent, *(folder for name in names for folder in _packages(root, name))]

    def loaded(self, folder: Path | None = None) -> NoReturn:
        """Refuse to load. All that would run the job in this process calls this."""
        raise NotModelledError.tr(
            "{file} is Java, and Java needs Hadoop: the simulator and the audit can't run it. "
            'Run it with engine="hadoop".',
            file=self.path.name,
        )


def _packages(root: Path, name: str) -> Iterator[Path]:
    """The folders along the start of a name, such as "com.Demo.", in any letter case."""
    for part in name.split(".")[:-1]:
        root /= part
        if not os.path.isdir(root):  # noqa: PTH112  Path's raises an error for a very long name
            break
        yield root


def names_java(job: Any) -> bool:
    return isinstance(job, str | os.PathLike) and Path(job).suffix.lower() == ".java"


def read_java(path: Path) -> JavaFile:
    try:
        source = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError.tr(
            "Can't read {path}: {reason}.", path=path, reason=error.strerror
        ) from None
    except UnicodeDecodeError:
        raise InputError.tr(
            "{path} is not in UTF-8. Save it as UTF-8 in your editor.", path=path
        ) from None
    check_punctuation(path.name, source)
    return JavaFile(path.absolute(), source, path.stem)
