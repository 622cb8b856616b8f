"""The released versions of mrlab, taken from git history and run beside today's."""

import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASES = ["48ab422", "cec658c"]


@dataclass(frozen=True)
class Release:
    commit: str
    root: Path

    @classmethod
    def unpack(cls, commit, folder):
        done = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True)
        assert done.returncode == 0, f"These tests need a clone with its history: {done.stderr}"
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as archive:
            archive.extractall(folder, filter="data")
        release = cls(commit, folder)
        assert release.python("-c", "import mrlab; print(mrlab.__file__)").startswith(str(folder))
        return release

    @property
    def variables(self):
        """With these, `import mrlab` finds the release."""
        return {"PYTHONPATH": str(self.root / "helpers")}

    def python(self, *words, cwd=None):
        return python(*words, cwd=cwd or self.root, **self.variables)

    def mrlab(self, *words, cwd=None):
        return self.python("-m", "mrlab", *words, cwd=cwd)


def python(*words, cwd=None, **variables):
    """What today's Python prints."""
    command = [sys.executable, *map(str, words)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()
