"""The stored labs: true to their sources, right in their answers, and repeatable under nbval."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from build_notebooks import NOTEBOOKS
from mrlab.course.editions import student_edition
from mrlab.course.execution import engine_of, text_of
from mrlab.hadoop.cells import run_if_hadoop_can
from mrlab.hadoop.local.java import install_line
from mrlab.language import choose_locale
from mrlab.messages import ENGLISH, LOCALES
from mrlab.spark import run_if_spark_can
from translation_rules import figures

KEY_RESULTS = Path(__file__).parents[1] / "key_results"
SOURCES = sorted((NOTEBOOKS / "source").glob("[0-9][0-9]-*.py"))
each_lab = pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.parent.name)
each_edition = pytest.mark.parametrize("locale", LOCALES)
# Two empty outputs would agree too.
VERDICT = r"\b(Same(?=: [1-9][\d,]* bytes| rows: [1-9])|Different)"
VARIES = re.compile(r"_\d{13}_|127\.0\.0\.1|\d\d:\d\d|<Figure size")  # see nbval.cfg
SKIPPED = {ENGLISH: "Skipped: this cell needs", "zh_CN": "已跳过："}
REST = "The rest of the lab works without it."
NO_JAVA = f"Hadoop needs Java 17 or later, and there is none. Install it with: {install_line()}\n"
NOTICES = {
    "hadoop": f"{SKIPPED[ENGLISH]} Hadoop. {REST}\n{NO_JAVA}",
    "pyspark": f"{SKIPPED[ENGLISH]} Spark. {REST}\nSpark runs where Hadoop can. {NO_JAVA}",
}
# The editions have one code, so by default Hadoop runs only one lab a second time, in Chinese.
IN_CHINESE = [
    pytest.param(source, "zh_CN", marks=() if source.name[:2] == "02" else pytest.mark.seldom)
    for source in SOURCES
]


def stored(source, locale=ENGLISH):
    return nbformat.read(
        NOTEBOOKS / ("" if locale == ENGLISH else locale) / f"{source.parent.name}.ipynb", 4
    )


@pytest.fixture
def notices(locale, tmp_path, monkeypatch, capsys):
    """Hides Java, and gives what each kind of cell then says."""
    monkeypatch.setenv("MRLAB_JAVA", str(tmp_path / "none"))
    monkeypatch.setenv("MRLAB_HADOOP", "")
    choose_locale(locale)
    said = {}
    for magic, run in {"hadoop": run_if_hadoop_can, "pyspark": run_if_spark_can}.items():
        run("1 / 0", None)
        said[magic] = capsys.readouterr().out
        assert said[magic].startswith(SKIPPED[locale])
    if locale == ENGLISH and sys.platform == "linux":  # where `make test` installs PySpark
        assert said == NOTICES
    choose_locale(ENGLISH)  # a Chinese notebook needs no set-up
    return said


def shown(cells):
    return "\n".join(text_of(out) for cell in cells for out in cell.get("outputs", []))


def hadoop_cells(notebook):
    return [cell for cell in notebook.cells if cell.source.startswith("%%hadoop")]


def nbval(notebook, folder):
    nbformat.write(notebook, folder / "lab.ipynb")
    words = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env"]
    # Given a path outside the folder, pytest lists the folders above, where other tests' files go.
    shutil.copy(NOTEBOOKS / "nbval.cfg", folder)
    words += ["--nbval-sanitize-with", "nbval.cfg", "lab.ipynb"]
    environment = os.environ | {"MRLAB_PROGRESS": "0"}
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)


@each_lab
@each_edition
def test_a_notebook_is_its_source_with_every_cell_run(source, locale):
    choose_locale(locale)
    cells = stored(source, locale).cells
    wanted = student_edition(source).cells
    assert [(c.source, c.metadata) for c in cells] == [(c.source, c.metadata) for c in wanted]
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))


@each_lab
@each_edition
def test_each_picture_has_alternative_text(source, locale):
    for cell in stored(source, locale).cells:
        pictures = [out for out in cell.get("outputs", []) if "image/png" in out.get("data", {})]
        alts = {picture.metadata.get("image/png", {}).get("alt", "") for picture in pictures}
        assert alts == ({cell.metadata.alt} if "alt" in cell.metadata else set()), cell.source


@each_lab
def test_both_editions_show_the_same_figures(source):
    """So the right answers, and Hadoop's agreement, that hold for one hold for the other."""
    for english, chinese in zip(stored(source).cells, stored(source, "zh_CN").cells, strict=True):
        if not VARIES.search(shown([english])):
            assert figures(shown([chinese])) == figures(shown([english])), english.source
        assert shown([chinese]).count("相同：") >= shown([english]).count("Same: ")


@each_lab
def test_the_stored_outputs_show_hadoop_agreeing_with_the_simulator(source):
    cells = hadoop_cells(stored(source))
    assert SKIPPED[ENGLISH] not in shown(cells)
    verdicts = [re.findall(VERDICT, shown([cell])) for cell in cells if "compare(" in cell.source]
    assert verdicts and all(verdicts)
    assert {verdict for cell in verdicts for verdict in cell} == {"Same"}


@pytest.mark.slow
@each_lab
def test_the_stored_outputs_hold_the_right_answers(source):
    """nbval would pass a wrong answer that is wrong in the same way each time."""
    path = KEY_RESULTS / f"lab{source.name[:2]}.py"
    answers, outputs = runpy.run_path(str(path))["key_results"](), shown(stored(source).cells)
    assert answers and [answer for answer in answers if answer not in outputs] == []


@pytest.mark.hadoop
@pytest.mark.parametrize(
    ("source", "locale"),
    [(source, ENGLISH) for source in SOURCES] + IN_CHINESE,
    ids=lambda each: getattr(each, "stem", each),
)
def test_a_lab_gives_its_stored_outputs_on_hadoop(source, locale, tmp_path, cluster):
    (folder := tmp_path / "我的 labs").mkdir()
    done = nbval(stored(source, locale), folder)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
@each_lab
@each_edition
def test_without_java_only_the_hadoop_and_spark_cells_differ(source, locale, tmp_path, notices):
    notebook = stored(source, locale)
    for cell in filter(engine_of, notebook.cells):
        notice = notices[engine_of(cell)]
        cell.outputs = [nbformat.v4.new_output("stream", name="stdout", text=notice)]
    done = nbval(notebook, tmp_path)
    assert done.returncode == 0, done.stdout


@pytest.mark.slow
def test_a_wrong_count_in_a_stored_output_fails(tmp_path):
    notebook = stored(SOURCES[0])
    path = KEY_RESULTS / "lab00.py"
    right = runpy.run_path(str(path))["key_results"]()[0]
    last = next(n for n, cell in enumerate(notebook.cells) if right in shown([cell]))
    notebook.cells = notebook.cells[: last + 1]
    wrong = right.translate(str.maketrans("0123456789", "1234567890"))
    for output in notebook.cells[last].outputs:
        form, key = (output, "text") if "text" in output else (output.data, "text/plain")
        form[key] = form[key].replace(right, wrong)
    done = nbval(notebook, tmp_path)
    assert "1 failed" in done.stdout and "Cell outputs differ" in done.stdout, done.stdout
