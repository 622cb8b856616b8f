"""A file that is read in blocks gives what it gives when it is read whole."""

import gzip
import io
import os
from importlib import import_module

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mrlab.errors import InputError
from mrlab.inputs import compression, in_memory, large_file, read_file, stored_blocks
from mrlab.recipes import RECIPES
from mrlab.runner.gather import Reading

gather = import_module("mrlab.runner.gather")  # its package has a function of that name
ENCODINGS = ["utf-8", "utf-8-sig", "gb18030", "utf-16"]
TEXTS = st.text("a\r\n\ufeff月😀\t", max_size=20)


def outcome(read):
    try:
        file = in_memory(read())
    except InputError as error:
        return str(error)
    return file.name, file.uri, file.data, file.splittable


@settings(max_examples=300)
@given(
    TEXTS, st.sampled_from([b"", b"\xff", b"\0\0"]), TEXTS, st.sampled_from(ENCODINGS), st.data()
)
def test_blocks_may_end_anywhere(tmp_path, monkeypatch, start, fault, end, encoding, data):
    monkeypatch.setattr(compression, "BLOCK", data.draw(st.integers(2, 9)))
    path = tmp_path / "a.txt"
    path.write_bytes(start.encode(encoding) + fault + end.encode(encoding))
    found = outcome(lambda: read_file(path, encoding))
    assert found == outcome(lambda: large_file(path, encoding, 1))
    text = path.read_bytes().decode(encoding, "replace")
    if faults := [text.index(mark) for mark in "\ufffd\0" if mark in text]:
        assert any(f"line {len(text[:at].split(chr(10)))}: " in found for at in faults)
    else:
        lines = io.StringIO(text.lstrip("\ufeff"), newline=None)
        assert found[2].decode() == "".join(line.removesuffix("\n") + "\n" for line in lines)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
@pytest.mark.parametrize(("mark", "order"), [("", "le"), ("\ufeff", "le"), ("\ufeff", "be")])
def test_a_large_file_needs_no_byte_order_mark_either(tmp_path, encoding, mark, order):
    (tmp_path / "a.txt").write_bytes(f"{mark}月".encode(f"{encoding}-{order}"))
    assert in_memory(large_file(tmp_path / "a.txt", encoding, 1)).data == "月\n".encode()


def test_a_refused_file_is_closed_while_a_notebook_keeps_the_error(tmp_path):
    (tmp_path / "refused.txt").write_bytes(b"\xff")
    with pytest.raises(InputError) as kept:
        read_file(tmp_path / "refused.txt", "utf-8")
    assert kept.tb and "refused.txt" not in str(psutil.Process().open_files())


def test_a_gz_file_is_stored_at_the_size_from_which_the_simulator_plans(tmp_path):
    path, text = tmp_path / "a.txt.gz", b"a line\n" * 400_000
    path.write_bytes(gzip.compress(text))
    stored = b"".join(stored_blocks(large_file(path, "utf-8", 1)))
    assert gzip.decompress(stored) == text and len(stored) == read_file(path, "utf-8").stored_size


def test_a_file_that_has_changed_is_refused(tmp_path):
    (tmp_path / "a.txt").write_text("a")
    file = large_file(tmp_path / "a.txt", "utf-8", 1)
    os.utime(tmp_path / "a.txt", (0, 0))
    with pytest.raises(InputError, match="a.txt has changed"):
        in_memory(file)


@pytest.mark.parametrize(
    ("recipe", "text"),
    [
        ("topn-counts", "a\t1.0\n\n\ufeffe\u0301\t2\ntotal\t3"),
        ("topn-counts", "a\t1\nb\t1,000\n"),
        ("tfidf", "name\ttitle\n1\ta\tb\n2\t\n"),
        ("index", "1\ta\n2\tb\n1\tc\n"),
        ("index", '"1"\ta\n\n"2"\tb\n'),
        ("tfidf", "id\ttext\n1\ta\tb\n2\t\n"),
    ],
)
def test_a_recipe_checks_a_large_file_as_it_does_a_small_one(
    recipe, text, tmp_path, monkeypatch, capsys
):
    def checked(reading):
        return gather.gather(tmp_path / "a.txt", "utf-8", RECIPES[recipe], reading)[0]

    (tmp_path / "a.txt").write_bytes(text.encode())
    monkeypatch.setattr(gather, "IN_MEMORY", 0)
    small = outcome(lambda: checked(Reading.LIMITED)), capsys.readouterr().err
    assert small == (outcome(lambda: checked(Reading.STREAMED)), capsys.readouterr().err)
    assert isinstance(small[0], str) or small[1]
