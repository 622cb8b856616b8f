"""A student edits a cell and runs it again, in a real kernel."""

import os
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from mrlab import notebook
from mrlab.exercises.catalogue import Lab

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("stale_cells")]
EXAMPLE = Lab(Path(__file__).parents[1] / "example_lab" / "42-example")
JOB, FUNCTION = EXAMPLE.cell("42-mean-length"), EXAMPLE.cell("42-ties")
CHECK_JOB = 'mrlab.exercises.check("42-mean-length", MeanLength)'
CHECK = 'mrlab.exercises.check("42-ties", best)'
RUN = 'print(mrlab.run({}, mrlab.lines("ab")).pairs)'


@contextmanager
def kernel(folder, *options):
    """Gives a function that runs a cell as JupyterLab does, and returns its text."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    variables = {"MRLAB_LABS": str(EXAMPLE.folder.parent), **os.environ}
    variables["IPYTHONDIR"] = str(folder / ".ipython")
    manager.start_kernel(cwd=folder, env=variables, extra_arguments=list(options))
    client = manager.client()

    def run(code, cell_id=None):
        request = client.session.msg("execute_request", {"code": code, "silent": False})
        request["metadata"]["cellId"] = cell_id
        client.shell_channel.send(request)
        text = ""
        while True:
            message = client.get_iopub_msg(timeout=300)
            if message["parent_header"].get("msg_id") == request["msg_id"]:
                content = message["content"]
                text += content.get("text", "") + content.get("evalue", "")
                if content.get("execution_state") == "idle":
                    return text

    try:
        client.start_channels()
        client.wait_for_ready(timeout=300)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with kernel(tmp_path_factory.mktemp("kernel")) as run:
        yield run


@pytest.fixture
def run(shared, tmp_path):
    assert shared(f"%reset -f\nimport mrlab, os\nos.chdir({str(tmp_path)!r})") == ""
    return shared


@pytest.mark.parametrize("cell_id", ["answer", None])
@pytest.mark.parametrize("first", [FUNCTION.starter, FUNCTION.solution], ids=["starter", "solved"])
def test_a_function_whose_cell_has_a_syntax_error_is_incorrect(run, first, cell_id):
    run(first, cell_id)
    run(FUNCTION.solution.replace("[:n]", "[:n]]"), cell_id)
    said = run(CHECK)
    assert said.startswith("Incorrect") and "Line 3: SyntaxError" in said
    run(FUNCTION.solution, cell_id)
    assert run(CHECK).startswith("Correct")


@pytest.mark.parametrize(("cell", "check"), [(FUNCTION, CHECK), (JOB, CHECK_JOB)])
def test_a_renamed_answer_is_incorrect(run, cell, check):
    run(cell.solution, "answer")
    run(cell.solution.replace(cell.defines, "Other"), "answer")
    assert run(check).startswith(f"Incorrect: {cell.name} needs {cell.defines}, but")


def test_a_helper_counts_and_other_cells_do_not(run):
    run("def minus(n): return -n", "helper")
    answer = "def best(c, n): return sorted(c, key=lambda w: (minus(c[w]), w))[:n]"
    run(f"%%time\n{answer}\nbest(oops)", "answer")  # an error after the definition
    for code in "f = best", "f = best\n1 / 0", "def f(:":
        run(code, "scratch")
    assert run(CHECK).startswith("Correct")
    run("deff minus(n): return -n", "helper")
    assert "The cell that defines minus stopped with an error" in run(CHECK)


@pytest.mark.parametrize(
    ("old", "new", "cell_id"),
    [
        ("line):", "line)", None),
        ("import MRJob", "import Absent", None),
        ("%%job", "# Mine\n%%job", None),
        ("class MeanLength", "clas MeanLength", "answer"),
    ],
)
def test_a_failed_job_cell_leaves_no_job_to_run(run, tmp_path, old, new, cell_id):
    run(JOB.solution, cell_id)
    run(JOB.solution.replace(old, new), cell_id)
    assert run(CHECK_JOB).startswith("Incorrect: 42-mean-length can't be run")
    assert "The cell that defines MeanLength stopped" in run(RUN.format("MeanLength"))
    assert not list(tmp_path.glob("*.py"))
    run(JOB.solution, cell_id)
    assert (
        run(RUN.format("MeanLength")) == run(RUN.format("'mr_mean_length.py'")) == "[('a', 2.0)]\n"
    )


def test_a_failed_job_cell_removes_only_a_file_that_a_cell_wrote(run, tmp_path):
    run(JOB.solution.replace("%%job", "%%job written.py"))
    run("del MeanLength")  # as after a restart
    (tmp_path / "own.py").write_text("mine")
    for name in "written.py", "own.py":
        run(f"%%job {name}\nclass MeanLength(")
    assert [file.name for file in tmp_path.glob("*.py")] == ["own.py"]


def test_an_edited_file_outlives_a_typo_and_a_run_of_its_cell(run, tmp_path):
    run(JOB.solution, "answer")
    file = tmp_path / "mr_mean_length.py"
    file.write_bytes(edited := file.read_bytes() + b"# My work\n")
    run(JOB.solution.replace("line):", "line)"), "answer")
    assert file.read_bytes() == edited
    assert "kept as kept/mr_mean_length_1.py" in run(JOB.solution, "answer")
    assert (tmp_path / "kept/mr_mean_length_1.py").read_bytes() == edited


@pytest.mark.parametrize("magic", ["%%writefile", "%%file"])
def test_writefile_keeps_what_no_cell_wrote(run, tmp_path, magic):
    file, cell = tmp_path / "in put.txt", f'{magic} "in put.txt"\n'
    assert run(cell + "one") == "Writing in put.txt\n"
    assert run(cell.replace(" ", " -a ", 1) + "two") == "Appending to in put.txt\n"
    assert run(cell + "three") == "Overwriting in put.txt\n"
    file.write_text(f"{tmp_path}\n")  # no cell of any test has written this
    run(cell.replace(" ", " -a ", 1) + "four")
    assert "kept as kept/in put_1.txt" in run(cell + "five")
    assert (tmp_path / "kept/in put_1.txt").read_text() == f"{tmp_path}\nfour\n"
    assert file.read_text() == "five\n" and len(list(tmp_path.rglob("*.txt"))) == 2


def last_number(run):
    """What the notebook shows beside the cell that ran last."""
    return int(run("print(get_ipython().last_execution_result.execution_count)"))


@pytest.mark.parametrize(("cell", "check"), [(FUNCTION, CHECK), (JOB, CHECK_JOB)])
def test_a_verdict_shows_which_run_it_judged(run, cell, check):
    run(cell.starter, "answer")
    assert run(check) == run(check)  # a lab stores this output
    run(cell.solution, "answer")
    first, again = run(check), run(check)  # between them, the cell is edited and not run
    (number,) = re.findall(r"when you ran \[(\d+)\]\.\n\Z", first)
    assert first.startswith(f"Correct: {cell.name} ") and again.startswith(first)
    assert "any edit was NOT checked" in again
    assert again.endswith(f"[{number}]:\n" + re.sub("(?m)^", "    ", cell.solution) + "\n")


def test_a_verdict_names_the_runs_of_helpers_and_is_new_after_each(run):
    run("from operator import neg")
    run("def minus(n): return neg(n)", "helper")
    helper = last_number(run)
    answer = "def best(c, n): return sorted(c, key=lambda w: (minus(c[w]), w))[:n]"
    run(answer, "answer")
    assert run(CHECK).endswith(f"when you ran [{helper}], [{helper + 2}].\n")
    run("def minus(n): return n", "helper")
    said = run(CHECK)
    assert said.startswith("Incorrect") and said.endswith(f"[{helper + 2}], [{helper + 4}].\n")
    assert "when you ran" not in run(f"{answer}\n{CHECK}")  # the code is in the check's own cell


@pytest.mark.parametrize(
    "maker", ["partial(lambda c, n, k: [], k=1)", "(lambda: lambda c, n: [])()", "plain(len)"]
)
def test_a_verdict_shows_the_run_of_a_function_with_no_name_of_its_own(run, maker):
    run("from functools import partial\ndef plain(f):\n def inner(c, n): return []\n return inner")
    run(f"best = {maker}", "answer")
    number = last_number(run)
    assert run(CHECK).endswith(f"[{number}].\n")


@pytest.mark.parametrize(
    "magic", ["", "%%job", "%%mapper M", "%%reducer R", "%%time", "%%writefile a.py"]
)
def test_chinese_punctuation_is_named_in_any_cell(run, magic):
    cell = f"{magic or '# 你好，世界'}\nx = '你好：'\nprint（x, '；')  # 完。"
    said = run(cell)
    assert re.findall(r"character (.) \(U.*Type (.) in", said) == [("（", "(")]
    assert magic == "%%time" or "Line 3 has" in said


def test_chinese_punctuation_is_named_in_an_engines_cell_in_the_students_language(run):
    run("from mrlab.host.cells import run_body\nos.environ['MRLAB_LOCALE'] = 'zh_CN'")
    said = run("run_body('hadoop', 'x = 1\\n\\u3000y = 2', get_ipython())")
    run("del os.environ['MRLAB_LOCALE']")
    assert "第 3 行有全角空格" in said


def test_with_our_settings_a_job_cell_and_the_advice_on_punctuation_need_no_import(tmp_path):
    settings = Path(notebook.__file__).with_name("ipython_kernel_config.json")
    with kernel(tmp_path, f"--config={settings}") as run:
        assert run("print(1，2)").count("， (U+FF0C). Type , in its place.") == 1
        assert run(JOB.solution) + run("print(MeanLength.__name__)") == "MeanLength\n"
