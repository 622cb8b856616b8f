"""The explorer, and the figures' display, in real JupyterLab."""

import re

import pytest
from playwright.sync_api import expect

from browser import CHROMIUM, jupyterlab

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("explorer"),
    pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH"),
]
expect.set_options(timeout=30_000)

MARKUP = "<img/src=x/onerror=document.title='run'>"
CELLS = [
    "import mrlab",
    """%%job
from mrjob.job import MRJob
class Count(MRJob):
    JOBCONF = {"mapreduce.job.reduces": 2}
    def mapper(self, _, line):
        yield from ((word, 1) for word in line.split())
    def reducer(self, word, counts):
        yield word, sum(counts)""",
    f"""small = mrlab.run(Count, mrlab.lines(["cat $x$ cat 月亮", "{MARKUP} cat"]))
small.trace.explore()""",
    'mrlab.run("wordcount", mrlab.lines(f"w{n} all" for n in range(300))).trace.explore()',
    'small.trace.follow("月亮")',
    "mrlab.charts.top_words(small)",
    "ax = mrlab.charts.top_words(small)",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab"), height=1500) as lab:
        lab.write("explore.ipynb", CELLS)
        lab.open("explore.ipynb")
        lab.run_all()
        yield lab


@pytest.fixture
def small(lab):
    return lab.page.locator(".mrlab-explorer").first


def test_the_keyboard_and_buttons_step_through_stages(lab, small):
    current, records = small.locator("[aria-current]"), small.locator(".chip:visible")
    small.locator(".caption").click()
    for key, stage, shown in [
        ("Home", "Split", 0),
        ("ArrowRight", "Map", 6),
        ("End", "Output", 6 + 6 + 4 + 4),
        ("ArrowLeft", "Reduce", 6 + 6 + 4),
    ]:
        lab.page.keyboard.press(key)
        expect(current).to_contain_text(stage)
        expect(records).to_have_count(shown)
    small.get_by_role("button", name="Back").click()
    expect(small.locator(".caption")).to_contain_text("hash(key) % 2")


def test_clicking_a_record_follows_its_key(lab, small):
    small.get_by_role("button", name="Output").click()
    small.locator(".chip", has_text="cat").first.click()
    expect(small.locator(".story")).to_contain_text("63075021 % 2 = 1, so it goes to reducer 1")
    expect(small.locator(".chip:not(.dim) .key")).to_have_text(["cat"] * 7 + ['"cat"'])
    lab.page.keyboard.press("Escape")
    expect(small.locator(".dim")).to_have_count(0)


def test_typing_a_key_beyond_the_sample_and_changing_step(lab):
    big = lab.page.locator(".mrlab-explorer").nth(1)
    big.get_by_label("Key to follow").press_sequentially("w299\n")
    expect(big.locator(".stage-input .line")).to_have_text(["300w299 all"])
    lab.page.keyboard.press("ArrowRight")
    expect(big.locator("option:checked")).to_have_text("Step 2 of 2: WordCount")
    expect(big.locator(".story")).to_contain_text("No mapper yielded the key w299")


def test_text_stays_text(small):
    expect(small.locator(".stage-map .key", has_text="<img")).to_have_text(MARKUP)
    expect(small.locator(".stage-map .key", has_text="$")).to_have_text("$x$")
    expect(small.locator("img, mjx-container")).to_have_count(0)


def test_it_follows_the_theme_and_needs_no_network(lab, small):
    expect(small).to_have_css("background-color", "rgb(255, 255, 255)")
    lab.set_theme("JupyterLab Dark")
    expect(small).to_have_css("color", "rgb(255, 255, 255)")
    expect(small).not_to_have_css("background-color", "rgb(255, 255, 255)")
    assert [url for url in lab.requests if not url.removeprefix("blob:").startswith(lab.url)] == []


def test_a_figure_shows_once_as_a_plain_image(lab):
    outputs = lab.outputs()[-3:]
    assert [[sorted(o["data"]) for o in cell] for cell in outputs] == [
        [["image/png", "text/plain"]]
    ] * 3
    assert [cell[0]["data"]["text/plain"] for cell in outputs[:2]] == [
        "<Trace of the key 月亮>",
        "<Chart: Top 4>",
    ]


def test_jupyters_own_shortcuts_work_inside_it_and_plain_letters_do_not(lab, small):
    notebook = "jupyterapp.shell.currentWidget"
    small.locator(".caption").click()
    lab.page.keyboard.type("dd")
    lab.page.keyboard.press("Control+s")
    lab.page.wait_for_function(f"!{notebook}.model.dirty")
    assert len(lab.outputs()) == len(CELLS)
    lab.page.keyboard.press("Shift+Enter")
    lab.page.wait_for_function(f"{notebook}.content.activeCellIndex === 3")


BROKEN_KEYS = """keys => keys.filter(key => {
    const range = document.createRange();
    range.selectNodeContents(key);
    return range.getClientRects().length > 1;
}).map(key => key.textContent)"""


def test_a_small_window_breaks_no_key_and_a_restart_is_explained(lab):
    lab.page.set_viewport_size({"width": 1000, "height": 720})
    text = "unquestionably internationalization 齐天大圣孙悟空 unquestionably"
    run = f"mrlab.run('wordcount', mrlab.lines({text!r}), args=['--language', 'spaces'])"
    explore = f"{run}.trace.explore()"
    lab.write("small.ipynb", [f"import mrlab\n{explore}"])
    lab.open("small.ipynb")
    lab.run_all()
    explorer = lab.page.locator(".mrlab-explorer")
    explorer.get_by_role("button", name="Output").click()
    assert explorer.locator(".stage-map .key").count() == 4
    assert explorer.locator(".chip .key").evaluate_all(BROKEN_KEYS) == []
    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    explorer.locator(".chip").first.click()
    expect(explorer.locator(".story")).to_contain_text("run this cell again")
    expect(explorer).to_have_attribute("aria-busy", "false")


def test_a_reload_shows_the_explorer_while_its_kernel_lives_and_then_its_picture(lab):
    def shown_after_a_reload():
        lab.command("docmanager:save")
        lab.open("saved.ipynb")
        return lab.page.locator(".jp-OutputArea-output:visible")

    explore = "mrlab.run('topn', mrlab.lines('a')).trace.explore()"
    lab.write("saved.ipynb", [f"import mrlab\n{explore}"])
    lab.open("saved.ipynb")
    lab.run_all()
    shown = shown_after_a_reload()
    expect(shown.locator(".mrlab-explorer")).to_be_visible()
    expect(shown).to_have_count(1)

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    shown = shown_after_a_reload()
    expect(lab.page.get_by_text("model not found")).to_be_attached()
    expect(shown.locator("img")).to_be_visible()
    expect(shown).to_have_text(["", re.compile("run the cell again")], use_inner_text=True)


SLOW_JOB = """%%job
import os, time
from mrjob.job import MRJob
class Slow(MRJob):
    def mapper(self, _, line):
        time.sleep(0 if os.path.exists({seen!r}) else 0.01)"""


def test_a_progress_bar_shows_and_leaves_nothing_to_save(lab):
    seen = lab.folder / "seen"
    run = "result = mrlab.run(Slow, mrlab.lines('\\n' * 9000))"
    start = "import mrlab, os\nos.environ.pop('MRLAB_PROGRESS', None);"
    lab.write("slow.ipynb", [start, SLOW_JOB.format(seen=str(seen)), run, "'done'"])
    lab.open("slow.ipynb")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    outputs = lab.page.locator(".jp-OutputArea-output")
    expect(outputs.first).to_contain_text("Simulating step 1 of Slow")
    seen.touch()
    expect(outputs.last).to_have_text("'done'")
    assert [output["data"] for output in lab.outputs()[2]] == [{}]
