"""A real pack, installed where every address leads to a server of the test's that has nothing."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import mrlab
from hadoop_helpers import MRLAB, serving
from mrlab.hadoop.local import jars
from mrlab.host.folders import bundled, write_files
from mrlab.offline import install

on_one_worker = pytest.mark.xdist_group("offline")


def run(*words, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    words = [str(word) for word in words]
    done = subprocess.run(words, env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def pack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("U 盘") / "pack"
    course = shutil.copytree(bundled("notebooks") / "source", folder.with_name("course"))
    shutil.rmtree(next(course.glob("01-*")))
    run(*MRLAB, "pack", folder, "--locale", "zh_CN", "--course", course)
    yield folder
    shutil.rmtree(folder)


def names(folder):
    return {path.name for path in folder.rglob("*.jar")}


@pytest.mark.slow
@on_one_worker
def test_one_command_installs_the_course_with_no_network(pack, tmp_path):
    course, cache = tmp_path / "我的 课程", tmp_path / "cache"
    with serving(tmp_path / "nothing") as server:
        settings = ["PIP_INDEX_URL", "MRLAB_MAVEN_MIRROR", "http_proxy", "https_proxy"]
        room = dict.fromkeys(settings, server.url) | {"MRLAB_CACHE": cache, "no_proxy": ""}
        assert "即可打开实验" in run(sys.executable, "-I", pack / "install.py", course, **room)
        command = course / ".venv" / "bin" / "mrlab"
        novel = run(command, "corpus", "sanguo", **room).strip()
        words = run(command, "run", "topn", novel, "--language", "zh", "--top", 3, **room)
        assert not server.passwords  # it notes every request
    assert novel.startswith(str(cache)) and len(words.splitlines()) == 3
    assert names(cache) == {jar.path.name for jar in [*jars.all_jars(), jars.COMPILER]}
    assert 'set_locale(\\"zh_CN' in (course / "00-start-here.ipynb").read_text(encoding="utf-8")
    assert not list(course.glob("01-*")) and (course / "mrlab-checks/edition.json").is_file()
    assert run(command.with_name("python"), "-m", "pip", "check").startswith("No broken")
    shutil.rmtree(course)


@pytest.mark.slow
@on_one_worker
def test_a_served_pack_is_a_mirror_of_packages_jars_and_corpora(pack, tmp_path):
    with serving(pack) as server:
        mirrors = {
            "MRLAB_CACHE": tmp_path / "cache",
            "MRLAB_MAVEN_MIRROR": f"{server.url}maven",
            "MRLAB_CORPUS_MIRROR": f"{server.url}corpora/",
            "PIP_NO_INDEX": "1",
            "no_proxy": "127.0.0.1",
        }
        run(*MRLAB, "hadoop", "fetch", **mirrors)
        penguins = run(*MRLAB, "corpus", "penguins", **mirrors).strip()
        links = ["--find-links", f"{server.url}wheels/", "--dest", tmp_path / "wheels"]
        run(sys.executable, "-m", "pip", "download", *links, "mrjob", **mirrors)
    assert names(tmp_path / "cache") == names(pack)
    assert (tmp_path / penguins).read_bytes() == mrlab.corpus("penguins").read_bytes()
    assert list((tmp_path / "wheels").glob("mrjob-*.whl"))


def test_a_pack_for_another_system_is_refused_before_any_file(tmp_path):
    shutil.copy(install.__file__, tmp_path)
    about = {"system": "Plan9 mips, Python 3.0", "messages": {"other system": "{packed}; {here}"}}
    (tmp_path / "pack.json").write_text(json.dumps(about))
    words = [sys.executable, tmp_path / "install.py", tmp_path / "course"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.stderr == f"Plan9 mips, Python 3.0; {install.this_system()}\n"
    assert done.returncode == 1 and not (tmp_path / "course").exists()


def test_a_second_install_updates_the_labs_and_keeps_the_students_files(tmp_path, monkeypatch):
    commands = []
    monkeypatch.setattr(install, "PACK", tmp_path)
    monkeypatch.setattr(install.subprocess, "run", lambda words, **_: commands.append(words))
    files = ["wheels/pip-1.whl", "handout/01-a.ipynb", "handout/data/a.txt", "out/.venv/pyvenv.cfg"]
    write_files(tmp_path, dict.fromkeys(files, b"new") | {"out/data/a.txt": b"mine"})
    for _ in range(2):
        install.install(tmp_path / "out", {"corpora": [], "hadoop": False, "locale": "en"})
    assert (tmp_path / "out/01-a.ipynb").read_bytes() == b"new"
    assert (tmp_path / "out/data/a.txt").read_bytes() == b"mine"
    update = ["update", str(tmp_path / "out"), "--from", str(tmp_path / "handout")]
    assert [words[-4:] == update for words in commands] == [False, False, True]


def test_a_pack_replaces_nothing(cli):
    status, _, message = cli("pack", "stick", files={"stick/thesis.txt": "mine"})
    assert status == 1 and "Name a new folder" in message
