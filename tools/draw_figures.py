"""Draw the figures in docs/images again: `python tools/draw_figures.py`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib.pyplot as plt

import mrlab
from mrlab import charts
from mrlab.language import choose_locale
from mrlab.trace.views.style import png
from mrlab.trace.views.trace import Trace

IMAGES = Path(__file__).parent.parent / "docs" / "images"
WORD_COUNT = """\
from mrjob.job import MRJob

class WordCount(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)
"""


def tiny_trace(job: Path) -> Trace:
    return mrlab.run(job, mrlab.corpus("tiny"), jobconf={"mapreduce.job.reduces": 2}).trace


def draw_traces(job: Path) -> None:
    choose_locale("zh_CN")
    tiny_trace(job).save(IMAGES / "flow.zh_CN.png")
    choose_locale("en")
    tiny_trace(job).save(IMAGES / "flow.png")
    tiny_trace(job).follow("cat").save(IMAGES / "follow.png")
    play = mrlab.run("wordcount", hamlet(), jobconf={"mapreduce.job.reduces": 3})
    play.trace.steps[0].save(IMAGES / "volumes.png")


def draw_charts(job: Path) -> None:
    stopwords = ["--stopwords", mrlab.corpus("stopwords-en")]
    counts = mrlab.run("wordcount", hamlet(), args=stopwords)
    weights = mrlab.run("tfidf", mrlab.corpus("posts"))
    job.write_text(WORD_COUNT.replace("combiner", "unused"), encoding="utf-8")
    uncombined = mrlab.run(job, hamlet(), jobconf={"mapreduce.job.reduces": 8})
    figure, axes = plt.subplots(4, 2, figsize=(16, 17), layout="constrained")
    figure.get_layout_engine().set(h_pad=0.15, w_pad=0.15)
    charts.top_words(counts, 10, ax=axes[0, 0])
    charts.word_cloud(counts, 60, ax=axes[0, 1])
    charts.rank_frequency(counts, ax=axes[1, 0])
    charts.reducer_skew(uncombined, ax=axes[1, 1])
    charts.keywords(weights, "p01", ax=axes[2, 0])
    charts.heat_map(weights, ax=axes[2, 1])
    charts.tf_idf(weights, ax=axes[3, 0])
    charts.postings(mrlab.run("index", mrlab.corpus("songs")), ax=axes[3, 1])
    (IMAGES / "charts.png").write_bytes(png(figure)[0])


def hamlet() -> Path:
    return mrlab.corpus("shakespeare") / "hamlet.txt"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        job = Path(folder, "word_count.py")
        job.write_text(WORD_COUNT, encoding="utf-8")
        draw_traces(job)
        draw_charts(job)
