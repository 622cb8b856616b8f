"""Every passage has a translation of today's English, with the same placeholders and figures."""

import ast
import re
import shutil
from string import Formatter

import pytest

import update_catalogues
from manual import add_the_example_lab
from mrlab.course.editions import student_edition
from mrlab.exercises.catalogue import Lab, course_labs
from mrlab.host.folders import write_files
from mrlab.language import choose_locale
from mrlab.passages import in_code, in_markdown
from translate_pages import PAGES, ROOT, translated, translation_of
from translation_rules import CHINESE, faults, glossary
from update_catalogues import PACKAGE, load, passages, templates

each_lab = pytest.mark.parametrize("lab", course_labs(), ids=lambda lab: lab.name)


def last(forms):
    return forms if isinstance(forms, str) else (forms or [""])[-1]


def problems(domain, template):
    entries = {entry.id: entry for entry in load("zh_CN", domain) if entry.id}
    wanted = {entry.id for entry in template if entry.id}
    found = dict.fromkeys(wanted - entries.keys(), ["new or changed: run `make catalogues`"])
    found |= dict.fromkeys(entries.keys() - wanted, ["no longer used"])
    for english, entry in entries.items():
        if wrong := ["fuzzy"] * entry.fuzzy + faults(last(english), last(entry.string)):
            found[english] = wrong
    return found


def test_each_catalogue_translates_todays_english():
    found = {domain: problems(domain, template) for domain, template in templates()}
    assert len(found) > len(course_labs())
    assert {domain: wrong for domain, wrong in found.items() if wrong} == {}


def test_a_changed_passage_is_found_and_a_rewrapped_one_is_not(tmp_path):
    (lab,) = [lab for lab in course_labs() if lab.number == "11"]
    copy = shutil.copytree(lab.folder, tmp_path / lab.name)
    text = lab.source.read_text(encoding="utf-8")

    def after(old, new):
        assert old in text
        Lab(copy).source.write_text(text.replace(old, new), encoding="utf-8")
        return problems(f"labs/{lab.name}", passages(Lab(copy)))

    assert after("flights are lost", "flights\n# are lost") == {}
    assert len(after("flights are lost", "flights are kept")) == 2


def test_a_labs_catalogue_keeps_a_passage_that_was_reworded(tmp_path, monkeypatch):
    lab = add_the_example_lab(tmp_path)
    monkeypatch.setattr(update_catalogues, "course_labs", lambda: [lab])
    domain, hint = f"labs/{lab.name}", "Make the first letter the key."
    write_files(lab.folder, {"zh_CN.po": f'msgid "{hint}"\nmsgstr "旧"'.encode()})
    lab.definitions.write_bytes(lab.definitions.read_bytes().replace(b"the key.", b"your key."))
    for _ in range(2):
        catalogue = load("zh_CN", domain)
        catalogue.update(passages(lab))
        update_catalogues.save(catalogue, "zh_CN", domain)
    saved = load("zh_CN", domain)
    assert {english: entry.string for english, entry in saved.obsolete.items()} == {hint: "旧"}
    assert saved["Make the first letter your key."].fuzzy


@pytest.mark.parametrize(
    ("english", "chinese", "fault"),
    [
        ("Copied {count} labs.", "", "untranslated"),
        ("It is the same as before.", "It is the same as before.", "untranslated"),
        ("Copied {count} labs.", "已复制 {number} 个实验。", "other placeholders"),
        ("All 27,004 flights.", "共 27,040 个航班。", "other figures"),
        ("1.2 million words", "12 万个词", "other figures"),
        ("Use `sorted`.", "使用 `sort`。", "other code"),
        ("It is $a^b$.", "它是 $a_b$。", "other formulas"),
        ("See [it](a.md).", "见[此处](b.md)。", "other links"),
        ("An inverted index.", "反向索引。", "反向索引 for 倒排索引"),
    ],
)
def test_a_faulty_translation_is_found(english, chinese, fault):
    assert [found for found in faults(english, chinese) if found.startswith(fault)]


def test_only_prose_is_translated():
    code = 'x = "a  # b c"  # Why not\nprint("sum:", d["sum:"], f(1, "left"))\n'
    code += 'plot(title="Two", color="red")'
    assert in_code(code, str.upper) == code.replace("Why not", "WHY NOT")
    assert in_code(code, str.upper, []).splitlines()[1:] == [
        'print("SUM:", d["sum:"], f(1, "left"))',
        'plot(title="TWO", color="red")',
    ]
    page = "One\nline.\n\n- an\n- item\n\n```python\nlow = 1  # Low\n\nlow\n```"
    upper = "ONE LINE.\n\n- AN\n- ITEM\n\n```python\nlow = 1  # LOW\n\nlow\n```"
    assert in_markdown(page, str.upper) == upper


def editions(lab):
    english = student_edition(lab).cells
    choose_locale("zh_CN")
    return english, student_edition(lab).cells


@each_lab
def test_a_labs_key_terms_are_the_glossarys(lab):
    terms = {(english.partition(" (of")[0], chinese) for english, chinese, _ in glossary()}
    english, chinese = ("\n".join(cell.source for cell in cells) for cells in editions(lab))
    in_english = table_under("Key terms", english)
    in_chinese = table_under("关键术语", chinese)
    assert in_english and [term for _, term in in_chinese] == [term for term, _ in in_english]
    assert {row[::-1] for row in in_chinese} - terms == set()
    # Where Chinese keeps the English name, the English lab says in Chinese what it means.
    kept = {term for term, chinese in terms if not CHINESE.search(chinese)}
    assert {row for row in in_english if row[0] not in kept} - terms == set()


def table_under(heading, text):
    table = re.search(rf"## {heading}\n\n((?:\|.*\n?)+)", text)[1]
    return re.findall(r"(?m)^\| (.+?) \| (.+?) \|", table)[1:]


@each_lab
def test_the_chinese_has_no_english_gloss_and_no_bold_that_stays_open(lab):
    prose = "\n".join(cell.source for cell in editions(lab)[1] if cell.cell_type == "markdown")
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "code", prose)
    assert re.findall(r"[\u4e00-\u9fff]+ \([A-Za-z*][^)]*\)", prose) == []
    bold = re.findall(r"\*\*(.+?)\*\*(\w?)", prose)
    assert [text for text, after in bold if after and not text[-1].isalnum()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_chinese_page_is_written_from_todays_english(page):
    choose_locale("zh_CN")
    assert translation_of(page).read_text(encoding="utf-8") == translated(page)


def called(call):
    """The name of a function, or of a method such as InputError.tr."""
    return getattr(call.func, "id", getattr(call.func, "attr", ""))


def calls(*names):
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and called(node) in names:
                yield f"{path.relative_to(PACKAGE).as_posix()}:{node.lineno}", node


def test_each_message_is_given_its_placeholders():
    """Many messages are for faults that no test causes."""
    wrong = []
    for place, call in calls("tr", "plural"):
        texts = call.args[1:] if called(call) == "plural" else call.args
        given = {keyword.arg for keyword in call.keywords}
        if all(isinstance(text, ast.Constant) for text in texts) and given and None not in given:
            wanted = {name for text in texts for _, name, _, _ in Formatter().parse(text.value)}
            counted = {"count"} if called(call) == "plural" else set()
            wrong += [place] * (wanted - counted - {None} != given)
        wrong += [place] * any(isinstance(text, ast.JoinedStr) for text in texts)
    assert wrong == []


def test_no_error_or_warning_has_a_bare_english_sentence():
    errors = ["InputError", "JobError", "NotModelledError", "HadoopError", "MrlabError", "warn"]
    bare = [
        place
        for place, call in calls(*errors, "HadoopUnavailableError")
        for text in call.args
        if isinstance(text, ast.Constant | ast.JoinedStr)
        and re.search("[a-z]+ [a-z]+ [a-z]+", ast.unparse(text))
        and "tr(" not in ast.unparse(text)
    ]
    assert bare == []
