"""`mrlab.run`, and the named exercises: which jobs each chains, and its tidy table."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from mrlab import tables
from mrlab.errors import InputError, warn
from mrlab.inputs import HdfsInput, Input, InputFile, decode, join_cells, lines, read_file
from mrlab.jobfile import JobFile, locate
from mrlab.options import parse
from mrlab.plan import make_plan
from mrlab.result import Pairs, Result, Table
from mrlab.rows import check_counts, check_documents
from mrlab.runner import Request, gather, run_job
from mrlab.sidefiles import Source

JOBS = Path(__file__).parent / "jobs"


def run(
    job: Any,
    inputs: Any,
    *,
    args: Sequence[Any] = (),
    encoding: str = "utf-8",
    engine: str = "sim",
    files: Mapping[str, Source] | None = None,
    jobconf: Mapping[str, Any] | None = None,
) -> Result:
    """Run a MapReduce job.

    job       an MRJob subclass, a file that holds one, or an exercise: "wordcount", "topn",
              "topn-counts", "index" or "tfidf"
    inputs    a file, a folder, an earlier result, mrlab.lines(...), or a list of these
    args      the job's own options, such as ["--top", "5"]
    encoding  that of the input files. An hdfs:// input is read in place, so it must be UTF-8
    engine    "sim", the simulator, or "hadoop"
    files     {name: path or bytes}, for each task to find in its working folder
    jobconf   Hadoop settings, such as {"mapreduce.job.reduces": 3}
    """
    if isinstance(args, str):
        raise InputError(f"args is a list of words, such as {args.split()}.")
    request = Request([str(arg) for arg in args], files or {}, jobconf or {}, engine)
    if isinstance(job, str) and job in RECIPES:
        return RECIPES[job].run(inputs, encoding, request)
    file, read = find_job(job), partial(read_file, encoding=encoding)
    return run_job(file, gather(inputs, read, engine=engine), request)


def find_job(job: Any) -> JobFile:
    """The file of the job, or of an exercise's first job, which takes its options."""
    if isinstance(job, str) and job in RECIPES:
        return locate(JOBS / RECIPES[job].job)
    if isinstance(job, str | os.PathLike) and not Path(job).expanduser().is_file():
        raise InputError(f"{str(job)!r} is neither a file nor one of {', '.join(RECIPES)}.")
    return locate(job)


@dataclass(frozen=True)
class Recipe:
    job: str
    table: Table
    check_rows: Callable[[list[InputFile]], list[InputFile]] | None = None  # None: plain text
    finish: Callable[[Result, Request], Result] = lambda result, request: result

    def run(self, inputs: Any, encoding: str, request: Request) -> Result:
        file = locate(JOBS / self.job)
        _check_options(file, request)
        result = run_job(file, self._read(inputs, encoding, request.engine), request)
        return replace(self.finish(result, request), _table=self.table)

    def _read(self, inputs: Any, encoding: str, engine: str = "sim") -> Sequence[Input]:
        if not self.check_rows:
            return gather(inputs, partial(tables.read_text, encoding=encoding), engine=engine)
        read = partial(tables.read_table, encoding=encoding)
        found = gather(inputs, read, _pairs_as_rows, engine=engine)
        checked = self.check_rows([each for each in found if isinstance(each, InputFile)])
        return [*checked, *(each for each in found if isinstance(each, HdfsInput))]


def _pairs_as_rows(result: Result) -> list[InputFile]:
    """Decoded, so that the quotes of a job's JSON output don't become part of its words."""
    return [lines(map(join_cells, result.pairs), name="result.txt")]


def _check_options(file: JobFile, request: Request) -> None:
    """Say now, and plainly, what would otherwise fail in every task."""
    program = make_plan(file, request.args, request.files, request.jobconf)[0].program
    with file.loaded() as module:
        options = vars(parse(getattr(module, file.class_name), program.args).options)
    if options.get("top", 0) < 0:
        raise InputError(f"--top can't be negative, but is {options['top']}.")
    if options.get("user_dict") and options["language"] != "zh":
        raise InputError("--user-dict is for Chinese: add --language zh.")
    for name in filter(None, [options.get("stopwords"), options.get("user_dict")]):
        if name not in program.side_files:
            raise InputError(f"{name} is a folder. A word list is one file.")
        advice = "Save it in the encoding UTF-8: --encoding does not cover word lists."
        decode(program.side_files[name], name, "utf-8", advice)


def _report_lost_titles(result: Result, request: Request) -> Result:
    if count := result.steps[0].counters.get("Index", {}).get("Titles with no token"):
        lost = [title for _, (title, tags) in result.steps[0].pairs if not tags]
        warn(
            f"{count:,} title(s) have no token, so no search can find them: "
            f"{', '.join(map(repr, sorted(lost)[:5]))}{', ...' * (count > 5)}. "
            "jieba's extract_tags drops words of one character."
        )
    return result


def _weigh_terms(counts: Result, request: Request) -> Result:
    """A step can't cache an earlier step's output, so TF-IDF needs a second job."""
    terms = counts.steps[-1]._as_inputs()[:2]
    totals = {name: counts.parts[name] for name in ("part-00002", "part-00003")}
    second = replace(request, args=[], files=totals)
    weights = run_job(locate(JOBS / "tfidf_weights.py"), terms, second)
    return replace(weights, steps=counts.steps + weights.steps)


def _postings(pairs: Pairs) -> list[Any]:
    return [(token, *posting) for token, postings in sorted(pairs) for posting in postings]


def _weights(pairs: Pairs) -> list[Any]:
    return [(doc_id, *term) for doc_id, weights in sorted(pairs) for term in weights.items()]


COUNTS = Table(("word", "count"))
RECIPES = {
    "wordcount": Recipe("wordcount.py", COUNTS),
    "topn": Recipe("topn.py", COUNTS),
    "topn-counts": Recipe("topn_counts.py", COUNTS, check_counts),
    "index": Recipe(
        "inverted_index.py",
        Table(("token", "id", "title", "weight"), _postings),
        check_documents,
        _report_lost_titles,
    ),
    "tfidf": Recipe(
        "tfidf_counts.py",
        Table(("id", "word", "weight"), _weights),
        check_documents,
        _weigh_terms,
    ),
}
