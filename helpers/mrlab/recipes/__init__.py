"""The ready-made jobs: how each reads its input, which jobs it chains, and its tidy table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from pathlib import Path
from typing import Any, NamedTuple

from mrlab.errors import warn
from mrlab.host.streams import Blocks
from mrlab.inputs import HdfsInput, Input, InputFile, LargeFile, Text, join_cells, lines
from mrlab.messages import plural, tr
from mrlab.recipes.counts import check_counts
from mrlab.recipes.documents import check_documents
from mrlab.recipes.headers import ID_AND_TEXT, ID_AND_TITLE, WORD_AND_COUNT, Layout
from mrlab.recipes.rows import RESULT
from mrlab.recipes.tables import read_input
from mrlab.result.finished import FinishedStep, Pairs, Table

JOBS = Path(__file__).parents[1] / "jobs"


class Sequel(NamedTuple):
    """A second job, and what it is given."""

    job: Path
    inputs: list[Text]
    files: dict[str, bytes]


@dataclass(frozen=True)
class Recipe:
    """A ready-made job, with how it reads its input and tabulates its result."""

    job: Path
    table: Table
    layout: Layout | None = None  # None: plain text
    review: Callable[[FinishedStep], None] | None = None  # warns of what its first step lost
    sequel: Callable[[FinishedStep], Sequel] | None = None

    def read(self, path: Path, encoding: str) -> InputFile:
        return read_input(path, encoding, self.layout)

    def read_result(self, step: FinishedStep) -> list[Text]:
        """An earlier result as input. Rows are decoded, so that no JSON quote joins a word."""
        if not self.layout:
            return step.as_inputs()
        if step.is_fetched:
            return [lines(map(join_cells, step.pairs), name=RESULT)]
        return [LargeFile(RESULT, f"file:///{RESULT}", partial(_decoded, step), step.output_size)]

    def checked(self, inputs: Sequence[Input]) -> Sequence[Input]:
        if not self.layout:
            return inputs
        check = check_counts if self.layout is WORD_AND_COUNT else check_documents
        files = check([each for each in inputs if isinstance(each, Text)])
        return [*files, *(each for each in inputs if isinstance(each, HdfsInput))]


def _decoded(step: FinishedStep) -> Blocks:
    return (lines(map(join_cells, pairs)).data for pairs in step.batches())


def find_recipe(job: Any) -> Recipe | None:
    return RECIPES.get(job) if isinstance(job, str) else None


def _report_lost_titles(weighed: FinishedStep) -> None:
    if count := weighed.counters.get("Index", {}).get("Titles with no token"):
        lost = (title for pairs in weighed.batches() for _, (title, tags) in pairs if not tags)
        titles = [*map(repr, nsmallest(5, lost)), *(["..."] if count > 5 else [])]
        problem = plural(
            count,
            "{count} title has no token, so no search can find it: {titles}.",
            "{count} titles have no token, so no search can find them: {titles}.",
            titles=", ".join(titles),
        )
        warn(tr("{problem} jieba's extract_tags drops words of one character.", problem=problem))


def _weigh_terms(counts: FinishedStep) -> Sequel:
    """TF-IDF's second job. It needs one, as a step can't cache an earlier step's output."""
    totals = {name: bytes(counts.output[name]) for name in ("part-00002", "part-00003")}
    return Sequel(JOBS / "tfidf_weights.py", counts.as_inputs()[:2], totals)


def _postings(pairs: Pairs) -> list[Any]:
    return [(token, *posting) for token, postings in sorted(pairs) for posting in postings]


def _weights(pairs: Pairs) -> list[Any]:
    return [(doc_id, *term) for doc_id, weights in sorted(pairs) for term in weights.items()]


COUNTS = Table(("word", "count"))
WEIGHTS = Table(("id", "word", "weight"), _weights)
RECIPES = {
    "wordcount": Recipe(JOBS / "wordcount.py", COUNTS),
    "topn": Recipe(JOBS / "topn.py", COUNTS),
    "topn-counts": Recipe(JOBS / "topn_counts.py", COUNTS, WORD_AND_COUNT),
    "index": Recipe(
        JOBS / "inverted_index.py",
        Table(("token", "id", "title", "weight"), _postings),
        ID_AND_TITLE,
        review=_report_lost_titles,
    ),
    "tfidf": Recipe(JOBS / "tfidf_counts.py", WEIGHTS, ID_AND_TEXT, sequel=_weigh_terms),
}
