"""Mistakes in one line of the job: the finding names the real cause, and shows the line."""

import re

import pytest

import mrlab
from auditing.snippets import PRICES, SUM, TEXT, WORDS, audited, case, found, text, write_job

PAIRS = """
def mapper(self, _, line): yield line[0], (float(line[2:]), 1)
def reducer(self, key, pairs): total, count = map(sum, zip(*pairs)); yield key, total / count
"""
HELPER = "def column(pairs, n): return sum(pair[n] for pair in pairs)"


def combiner(*lines):
    return "\n  ".join(["def combiner(self, key, values):", *lines])


def shows_line(report, path, code):
    lines = path.read_text(encoding="utf-8").splitlines()
    (number,) = [n for n, line in enumerate(lines, 1) if code in line]
    return f"    {path.name}, line {number}: {lines[number - 1].strip()}\n" in str(report)


# A name is the words of the explanation, and a part of the line.
COMBINERS = {
    "uses `return`|return key": case(WORDS, SUM, combiner("return key, sum(values)")),
    "uses `return`|return sum": case(WORDS, SUM, combiner("return sum(values)")),
    "uses `return`|return two": case(WORDS, SUM, combiner("two = key, sum(values)", "return two")),
    "uses `return`|return key, n": case(
        WORDS, SUM, combiner("n = sum(values)", "if n > 1: return key, n", "yield key, n")
    ),
    "values twice|count = sum": case(
        PAIRS,
        combiner(
            "total = sum(t for t, _ in values)",
            "count = sum(n for _, n in values)",
            "yield key, (total, count)",
        ),
        inputs=PRICES,
    ),
    "values twice|len(list": case(
        WORDS, SUM, combiner("if len(list(values)): yield key, sum(values)")
    ),
    "values twice|def column": case(
        PAIRS,
        combiner("yield key, (column(values, 0), column(values, 1))"),
        top=HELPER,
        inputs=PRICES,
    ),
    "values twice|max(values)": case(
        WORDS, SUM, combiner("n = sum(values)", "yield key, n * max(values) // max(1, 1)")
    ),
    "works without it|len(values)": case(WORDS, SUM, combiner("yield key, len(values)")),
}  # fmt: skip


@pytest.mark.parametrize("name", COMBINERS)
def test_a_combiners_own_mistake_is_not_blamed_on_means(name, tmp_path):
    words, code = name.split("|")
    report = audited(tmp_path, COMBINERS[name])
    assert found(report) == ["combiner"], report
    assert words in text(report)
    assert "mean of means" not in text(report)
    assert shows_line(report, tmp_path / "job.py", code), report


@pytest.mark.parametrize(
    ("body", "is_right"),
    [
        (["return [(key, sum(values))]"], True),
        (["values = list(values)", "if len(values): yield key, sum(values)"], True),
        (["return [(key, len(list(values)))]"], False),
        (["values = list(values)", "yield key, sum(values) / len(values)"], False),
    ],
)
def test_a_combiner_may_return_a_list_and_keep_its_values(body, is_right, tmp_path):
    report = audited(tmp_path, case(WORDS, SUM, combiner(*body)))
    assert bool(report) == is_right
    assert is_right or "mean of means" in text(report)


TIMED = """
if __name__ == "__main__":
    began = time.time()
    Job.run()
    print("seconds:", round(time.time() - began)%s)
"""


@pytest.mark.parametrize(
    "rest",
    [
        TIMED % "",
        "if __name__ == '__main__':\n  print('start')\n  Job.run()",
        "def main():\n  Job.run()\n  print('done')\nif __name__ == '__main__': main()",
        "print('loaded')",
    ],
)
def test_a_print_outside_the_job_is_found(rest, tmp_path):
    path = write_job(tmp_path, WORDS + SUM)
    path.write_text(f"{path.read_text()}\n{rest}")
    report = mrlab.audit(path, TEXT)
    assert found(report) == ["print"]
    assert "outside the job's methods" in text(report)
    assert shows_line(report, path, "print(")


def test_a_main_block_may_print_to_standard_error(tmp_path):
    path = write_job(tmp_path, WORDS + SUM)
    path.write_text(path.read_text() + TIMED % ", file=sys.stderr")
    assert mrlab.audit(path, TEXT)


def test_a_print_in_a_helper_belongs_to_its_phase(tmp_path):
    job = case(SUM, "def mapper(self, _, line): yield show(line), 1", top="def show(x): print(x)")
    report = audited(tmp_path, job)
    assert "The mapper of Job prints" in text(report)
    assert shows_line(report, tmp_path / "job.py", "print(")


STOP = """
def configure_args(self):
    super().configure_args()
    self.%s("--stop")
def mapper_init(self):
    self.stop = %s.split()
def mapper(self, _, line):
    yield from ((word, 1) for word in line.split() if word not in self.stop)
"""


def audit_with_stop_list(folder, reads, declares="add_passthru_arg", more=""):
    stop = folder / "stop.txt"
    stop.write_text("the\nand\n")
    body = STOP % (declares, reads.format(stop=str(stop), folder=str(folder))) + SUM + more
    path = write_job(folder, body, top="from pathlib import Path")
    return mrlab.audit(path, TEXT, args=["--stop", stop])


@pytest.mark.parametrize(
    "reads",
    [
        "open(self.options.stop).read()",
        "Path(self.options.stop).read_text()",
        "open({stop!r}).read()",
        "open(os.path.join({folder!r}, 'stop' + '.txt')).read()",
        "Path(__file__).with_name('stop.txt').read_text()",
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_file_that_is_opened_by_its_full_path_is_found(reads, tmp_path):
    report = audit_with_stop_list(tmp_path, reads)
    assert found(report) == ["side-file"], report
    assert "opens stop.txt by its full path" in text(report)
    assert re.search(r"job\.py, line \d+: self\.stop = ", str(report))


@pytest.mark.parametrize(
    "options",
    [
        {"reads": "Path(self.options.stop).read_text()", "declares": "add_file_arg"},
        {"reads": "Path('stop.txt').read_text()", "more": "FILES = ['stop.txt']"},
        {"reads": "Path(os.__file__).read_text()[:9]"},
    ],
)
def test_a_file_that_every_worker_has_is_no_finding(options, tmp_path):
    report = audit_with_stop_list(tmp_path, **options)
    assert report, report
