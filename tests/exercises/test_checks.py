"""check, hint and solution, on a lab that only the tests have."""

import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace
from functools import reduce
from pathlib import Path
from types import ModuleType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mrlab import MrlabError
from mrlab.exercises import Call, Case, Exercise, answer_process, check, check_cases, hint, solution
from mrlab.exercises.answers import KeptBackCell
from mrlab.exercises.attempts import Attempt, defined
from mrlab.exercises.catalogue import Lab
from mrlab.exercises.feedback import fault
from mrlab.exercises.judge import judge, with_expectation
from mrlab.exercises.pickling import pickled
from mrlab.exercises.values import pair_differences, plain, same, value_differences

EXAMPLE = Lab(Path(__file__).parents[1] / "example_lab" / "42-example")


def verdict(lab, name, code, exercise=None):
    with defined(code, lab.cell(name).defines) as answer:
        return judge(exercise or lab.exercise(name), lab.cell(name), answer)


def edited(code, edits):
    for old, new in edits.items():
        assert code.count(old) == 1, f"{old!r} must be in the solution just once"
        code = code.replace(old, new)
    return code


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setenv("MRLAB_LABS", str(EXAMPLE.folder.parent))


def test_a_check_says_what_differs(example, capsys):
    code = edited(EXAMPLE.cell("42-mean-length").solution, {"line.lower()": "line"})
    with defined(code, "MeanLength") as job:
        check("42-mean-length", job)
    assert capsys.readouterr() == (
        "Incorrect: 42-mean-length fails on capital letters.\n"
        "Input:\n    An ant\n"
        "Expected:\n    'a' → 2.5\n"
        "Yours:\n    'A' → 2.0\n    'a' → 3.0\n"
        "The key 'A' should not be there.\n"
        "Tip: Are A and a the same letter to your mapper?\n",
        "",
    )


def test_a_half_filled_starter_is_incorrect_and_a_new_comment_is_no_try():
    starter = EXAMPLE.cell("42-mean-length").starter
    found = verdict(EXAMPLE, "42-mean-length", starter.replace("...", "yield line, 1", 1))
    assert found.state == "Incorrect" and "still has a ... to fill in" in found.details
    noted = starter.replace("your code here", "hmm")
    assert verdict(EXAMPLE, "42-mean-length", noted).state == "Not tried yet"


def test_a_function_can_neither_spoil_the_cases_nor_leave_the_kernel(example, capsys):
    check("42-ties", lambda counts, n: counts.clear())
    check("42-ties", lambda counts, n: sys.exit(3))
    check("42-ties", lambda counts, n: iter(sorted(sorted(counts), key=lambda w: -counts[w])[:n]))
    out = capsys.readouterr().out
    assert "returned None" in out and "{'to': 2, 'be': 2, 'or': 1}" in out
    assert "SystemExit: 3" in out
    assert out.endswith("Correct: 42-ties passed 2 inputs.\n")


def test_a_strict_check_raises(example):
    with pytest.raises(MrlabError, match="Incorrect: 42-ties"):
        check("42-ties", lambda counts, n: [], strict=True)


def test_a_view_takes_out_what_does_not_count():
    exercise = replace(EXAMPLE.exercise("42-ties"), view=sorted)
    backwards = edited(EXAMPLE.cell("42-ties").solution, {"[:n]": "[:n][::-1]"})
    assert verdict(EXAMPLE, "42-ties", backwards, exercise).state == "Correct"
    found = verdict(EXAMPLE, "42-ties", "def best(counts, n): return 7", exercise)
    assert "Its type is int, not list." in found.details


def test_the_audit_looks_through_the_view():
    code = """%%job
from mrjob.job import MRJob
class Words(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word[0], word
    def reducer(self, letter, words):
        yield letter, list(words)
"""
    case = Case("it", "ab b\nac\nad aa", expect={"a": ["aa", "ab", "ac", "ad"], "b": ["b"]})
    exercise = Exercise("42-x", cases=[case], view=lambda pairs: [(k, sorted(v)) for k, v in pairs])
    assert verdict(EXAMPLE, "42-mean-length", code, exercise).is_correct
    first_two = code.replace("list(words)", "list(words)[:2]")
    of_two = replace(exercise, cases=[replace(case, expect={"a": ["ab", "ac"], "b": ["b"]})])
    assert "fails the audit" in verdict(EXAMPLE, "42-mean-length", first_two, of_two).details


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True:\n  try:\n   while True: pass\n  except: pass", "stopped after 1 second"),
        ("import itertools; sum(itertools.count())", "stopped after 1 second"),
        ("import time\n while True: print(); time.sleep(0.01)", "stopped after 1 second"),
        ("input()", "EOFError"),
        ("import os; os._exit(0)", "It ended Python"),
        ("return counts[n]", "Line 3: return counts[n]\n    KeyError: 2"),
    ],
)
def test_a_function_that_never_answers_gets_a_verdict(example, monkeypatch, capsys, body, message):
    monkeypatch.setattr(answer_process, "CALL_SECONDS", 1 if "stopped" in message else 120)
    with defined(f"def best(counts, n):\n print('n is', n)\n {body}", "best") as best:
        check("42-ties", best)
    out = capsys.readouterr().out
    assert out.startswith("Incorrect: 42-ties fails on the example.") and message in out
    assert "Printed on the example:\n    n is 2\n" in out


@pytest.mark.slow
def test_an_endless_job_and_a_greedy_function_are_stopped(example, monkeypatch, capsys):
    monkeypatch.setattr(answer_process, "JOB_SECONDS", 2)
    endless = EXAMPLE.cell("42-mean-length").starter.replace("...", "while True: print(1)", 1)
    with defined(endless, "MeanLength") as job:
        check("42-mean-length", job)
    out = capsys.readouterr().out
    assert "stopped after 2 seconds" in out and len(out) < 1000
    monkeypatch.setattr(answer_process, "CALL_SECONDS", 120)
    monkeypatch.setattr(answer_process, "MEGABYTES", 300)
    with defined("def best(c, n):\n held = b'x' * 400_000_000\n while True: pass", "best") as best:
        check("42-ties", best)
    assert "stopped at 300 MB" in capsys.readouterr().out


def test_what_a_right_answer_prints_is_shown(example, capsys):
    noisy = {"    ranked =": "    print(len(counts), 'words')\n    ranked ="}
    with defined(edited(EXAMPLE.cell("42-ties").solution, noisy), "best") as best:
        check("42-ties", best)
    shown = "Correct: 42-ties passed 2 inputs.\nPrinted on the example:\n    3 words\n"
    assert capsys.readouterr().out == shown


def test_what_else_reaches_the_standard_output_of_its_process_does_no_harm(
    example, tmp_path, monkeypatch
):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    noisy = {"    ranked =": "    import os; os.write(1, b'(\\n')\n    ranked ="}
    with defined(edited(EXAMPLE.cell("42-ties").solution, noisy), "best") as best:
        check("42-ties", best, strict=True)


def test_a_rule_takes_no_hidden_case_along_to_the_process_of_the_answer():
    exercise = EXAMPLE.exercise("42-mean-length")
    assert exercise.cases[0].rule and b"The thin cat" in pickled(exercise)
    assert b"The thin cat" not in pickled(replace(exercise, hidden=[]))


def test_an_exercise_whose_cases_all_expect_something_needs_no_solution():
    exercise, cell = EXAMPLE.exercise("42-mean-length"), EXAMPLE.cell("42-mean-length")
    exercise = replace(exercise, cases=[with_expectation(c, cell) for c in exercise.cases])
    kept_back = KeptBackCell(cell.name, cell.starter, checked=cell.defines)
    wrong = edited(cell.solution, {"line.lower()": "line"})
    for code, state in (cell.solution, "Correct"), (wrong, "Incorrect"), (cell.starter, "Not"):
        with defined(code, cell.defines) as job:
            assert judge(exercise, kept_back, job).state.startswith(state)


CACHED = """\
from functools import cache
@cache
def minus(n): return n and minus(n - 1) - 1
def best(c, n): return sorted(c, key=lambda w: (minus(c[w]), w, held))[:n]"""


def test_an_answer_with_a_lock_and_a_cached_helper_is_checked_within_limits(
    example, monkeypatch, capsys
):
    with defined(CACHED, "best") as best:
        best.__globals__["held"] = threading.RLock()
        check("42-ties", best)
    assert capsys.readouterr().out.startswith("Correct")
    monkeypatch.setattr(answer_process, "CALL_SECONDS", 1)
    with defined(CACHED.replace("n - 1", "sum(iter(int, 1))"), "best") as best:
        best.__globals__["held"] = threading.Lock()
        check("42-ties", best)
    assert "stopped after 1 second" in capsys.readouterr().out


def test_an_answer_that_cant_be_copied_is_not_run_and_the_cause_is_named(example):
    with defined(CACHED.replace("n and", "next(held) and"), "best") as best:
        best.__globals__["held"] = held = (n for n in [7])
        with pytest.raises(MrlabError, match="held can't be copied there: .*generator"):
            check("42-ties", best)
    assert next(held) == 7


def test_an_answer_that_cant_be_loaded_in_the_other_process_names_the_cause(example, monkeypatch):
    monkeypatch.setitem(sys.modules, "gone", module := ModuleType("gone"))
    exec("def best(c, n): return []", vars(module))
    with pytest.raises(MrlabError, match="can't be copied: .*No module named 'gone'"):
        check("42-ties", module.best)


@pytest.mark.parametrize("name", ["42-ties", "42-mean-length"])
def test_a_private_exercises_starter_is_not_tried(name):
    cell, exercise = EXAMPLE.cell(name), EXAMPLE.exercise(name)
    exercise = replace(exercise, cases=exercise.cases[:1])
    touched = cell.starter.replace("...", "1", 1).replace("[:n]", "[:1]")
    for code, said in (cell.starter, "Not tried yet"), (touched, "Incorrect"):
        with defined(code, cell.defines) as answer, pytest.raises(MrlabError, match=f"^{said}"):
            check_cases(exercise, answer, starter=cell.starter)


@pytest.mark.parametrize(
    ("code", "is_refused"),
    [
        ("def best(c, n): return sorted(c)", True),
        ("order = sorted\ndef best(c, n): return order(c)", True),
        (
            "import functools\n@functools.cache\ndef f(c): return sorted(c)\n"
            "def best(c, n): return f(c)",
            True,
        ),
        ("def sorted(c): return list(c)\ndef best(c, n): return sorted(c)", False),
        ("def best(sorted, n): return list(sorted)  # Not sorted()", False),
    ],
)
def test_a_call_can_forbid_a_function(code, is_refused):
    case = Call("it", ["a", 1], expect=["a"], forbids=["sorted"])
    found = verdict(EXAMPLE, "42-ties", code, Exercise("42-x", cases=[case]))
    assert ("says not to use sorted" in found.details) == is_refused != found.is_correct


def test_arguments_are_shown_as_they_are_passed():
    arguments = [{"b", "a"}, ["a"], frozenset("a"), iter("ab"), Counter("a"), ("a",)]
    exercise = Exercise("42-x", cases=[Call("it", arguments, expect=[])])
    for _ in range(2):
        with pytest.raises(MrlabError) as raised:
            check_cases(exercise, lambda *given: [type(given[0]).__name__, *given[3]])
        assert str(raised.value).startswith(
            "Incorrect: 42-x fails on it.\nArguments:\n    {'a', 'b'}\n    ['a']\n"
            "    frozenset({'a'})\n    iter(['a', 'b'])\n    Counter({'a': 1})\n    ('a',)\n"
            "Expected:\n    []\nYours:\n    ['set', 'a', 'b']\n"
        )


def test_a_case_gives_the_job_its_options_files_and_settings():
    code = """%%job
from mrjob.compat import jobconf_from_env
from mrjob.job import MRJob
class Echo(MRJob):
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--words")
    def mapper(self, _, line):
        yield open(self.options.words, encoding="utf-8").read(), jobconf_from_env("my.n")
"""
    more = {"args": ["--words", "w.txt"], "files": {"w.txt": "悟空"}, "jobconf": {"my.n": 3}}
    case = Case("it", "x", expect={"悟空": 3}, **more)
    found = verdict(EXAMPLE, "42-mean-length", code, Exercise("42-x", hints=["h"], cases=[case]))
    assert "Side file w.txt:\n    悟空\nOptions:\n    --words w.txt\n" in found.details
    assert found.details.endswith("'悟空', expected 3 but got '3'. Its type is str, not int.")


def test_hints_come_one_at_a_time_and_solutions_are_whole(example, capsys):
    hint("42-mean-length")
    assert "(sum, count)" not in capsys.readouterr().out
    hint("42-mean-length", 2)
    solution("42-ties")
    solution("42-why-pairs")
    assert capsys.readouterr().out == (
        "Hint 2 of 2: Send (sum, count) pairs.\n"
        "def best(counts, n):\n"
        "    ranked = sorted(counts, key=lambda word: (-counts[word], word))\n"
        "    return ranked[:n]\n"
        "A mean of means gives each map task the same weight, however many words it saw.\n"
        "Sums and counts can be added in any grouping.\n"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hint("42-tie"), "Lab 42 has 42-mean-length, 42-ties"),
        (lambda: hint("42-ties", 2), "has 1 hint"),
        (lambda: hint("77-x"), "no lab 77"),
        (lambda: check(len, "42-ties"), "First give the name"),
        (lambda: check("42-ties", ["be"]), "Give the check best itself"),
        (lambda: check("42-mean-length", len), "Give the check MeanLength itself"),
        (lambda: check("42-why-pairs", len), "answered in words"),
        (lambda: Exercise("42-x", hints="h", cases=[]), "hints is a list"),
        (lambda: Exercise("42-x", hints=["h"], cases=[Case("a", "b")]), "needs expect"),
        (lambda: Exercise("42-x", hints=["h"], cases=[Call("a", "b", expect=1)]), "list of arg"),
    ],
)
def test_misuse_gets_a_clear_error(example, call, message):
    with pytest.raises(MrlabError, match=message):
        call()


def test_a_student_needs_no_jupytext(example):
    code = "import sys; sys.modules['jupytext'] = None; import mrlab; e = mrlab.exercises; "
    code += "e.hint('42-ties'); e.solution('42-ties'); e.check('42-ties', lambda c, n: [])"
    assert "is missing" in subprocess.check_output([sys.executable, "-c", code], text=True)


@pytest.mark.parametrize(
    ("got", "message"),
    [
        ([("a", 1), ("b", 0.1 + 0.2)], None),
        ([], "Your job wrote nothing."),
        ([("a", 1), ("B", 0.3)], "The key 'b' is missing. The key 'B' should not be there."),
        ([("a", 1), ("a", 1), ("b", 0.3)], "The key 'a' has 2 records, not 1."),
        ([("a", 2), ("b", 0.3)], "For the key 'a', expected 1 but got 2."),
        ([("a", True), ("b", 0.3)], "Its type is bool, not int."),
        ([("b", 0.3), ("a", 1)], "order is not: record 1 should be ('a', 1), and is ('b', 0.3)"),
    ],
)
def test_differences_between_records(got, message):
    found = next(pair_differences([("a", 1), ("b", 0.3)], got, ordered=True), None)
    assert found is None if message is None else message in found


def test_a_float_in_a_key_may_differ_in_its_last_digits():
    expected = [(0.3, "a"), (["b", 0.3], 1)]
    assert not list(pair_differences(expected, [(0.1 + 0.2, "a"), (["b", 0.1 + 0.2], 1)], True))
    found = next(pair_differences(expected, [(0.3001, "a"), (["b", 0.3], 1)], True))
    assert found == "The key 0.3 is missing. The key 0.3001 should not be there."


def test_a_view_that_gives_a_dict_still_compares_the_values():
    case = Case("one word", "to", expect={"to": 1})
    exercise = Exercise("count", cases=[case], view=dict)
    assert not fault(exercise, case, Attempt([("to", 1)]))
    assert "For the key 'to', expected 1 but got 7." in fault(exercise, case, Attempt([("to", 7)]))


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda n: reduce(lambda a, b: (a, b), range(n)), "nested too deeply"),
        (lambda n: 10 ** (n * n), "Expected 1 but got '<1000"),
    ],
)
def test_a_result_that_python_cannot_read_back_gets_a_verdict(answer, said):
    with pytest.raises(MrlabError, match=said):
        check_cases(Exercise("grow", cases=[Call("a number", [250], expect=1)]), answer)


def test_big_counts_are_compared_exactly():
    assert not same(3_000_000_000, 3_000_000_001)
    assert same(3_000_000_000, 3_000_000_001.0) and not same(10**400, 1.0)


atoms = st.none() | st.booleans() | st.integers(0, 2) | st.floats() | st.sampled_from("ab")
values = st.recursive(
    atoms | st.sets(atoms, max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(atoms, inner, max_size=2),
    max_leaves=5,
).map(plain)


@given(values, values)
def test_any_two_values_are_the_same_or_have_a_difference(a, b):
    assert bool(next(value_differences(a, b), "")) != same(a, b)
    assert not list(pair_differences([(a, b), (b, a)], [(b, a), (a, b)], ordered=False))


@pytest.mark.parametrize(
    ("expected", "got", "said"),
    [
        ([0, 5], [0, 0, 5], "The item 0 is there too many times."),
        ([0, 5], [0, 7, 5], "The item 7 should not be there."),
        ((["a"], {"b": 1}), (["a"], {"b": 2}), "Item 2 should be {'b': 1}, and is {'b': 2}."),
    ],
)
def test_a_repeated_item_and_a_tuples_wrong_field_are_named(expected, got, said):
    assert next(value_differences(expected, got)) == said
