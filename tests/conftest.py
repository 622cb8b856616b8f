import os
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import mrlab
from mrlab.cli import main
from mrlab.hadoop.local.cluster import ensure_cluster
from mrlab.host.folders import cache_folder
from releases import RELEASES, Release

pytest.register_assert_rewrite("conformance")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.pop("MRLAB_LOCALE", None)

IMPORTS = """\
import os, sys
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
from mrjob.protocol import *
from mrjob.step import *; from mrlab.keys import *
class Job(MRJob):
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker gets every test on Hadoop, so that only one cluster runs at a time.

    Tests that are marked `hadoop(restarts=True)` come last, so that all others share one start.
    """
    items.sort(key=lambda item: any(m.kwargs.get("restarts") for m in item.iter_markers("hadoop")))
    for item in items:
        if item.get_closest_marker("hadoop"):
            item.add_marker(pytest.mark.xdist_group("hadoop"))


@pytest.fixture(autouse=True)
def in_english():
    """`--locale` and `set_locale` last for the whole process."""
    yield
    os.environ.pop("MRLAB_LOCALE", None)


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    """The tests' cluster has its own HDFS. Without Java they fail: a skip would prove nothing."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MRLAB_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("MRLAB_HADOOP", raising=False)
        yield
        mrlab.hadoop.stop()


@pytest.fixture
def cluster(data_folder):
    return ensure_cluster()


@pytest.fixture
def job(tmp_path):
    """Write a job's file from the body of its class. The body starts on line 7."""

    def write(body, name="job.py"):
        path = tmp_path / name
        body = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
        path.write_text(f"{IMPORTS}{body}\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run `mrlab ...` in a folder that holds `files`. Gives exit status, rows and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*words, files=None):
        for name, data in (files or {}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return status, [line.split("\t") for line in out.splitlines()], err

    return run


@pytest.fixture(scope="session")
def hamlet():
    return mrlab.corpus("shakespeare") / "hamlet.txt"


@pytest.fixture(scope="session")
def xiyouji():
    """The GBK file as downloaded. pip can't reach it, so the tests never fetch it."""
    path = cache_folder() / "downloads" / "xiyouji.gbk.txt"
    path = Path(os.environ.get("MRLAB_TEST_XIYOUJI", path))
    if not path.is_file():
        pytest.skip("run `mrlab corpus xiyouji` once, or set MRLAB_TEST_XIYOUJI to a copy")
    return path


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    return Release.unpack(request.param, tmp_path_factory.mktemp("release"))
