"""What a word is in each script, and the word lists that change it."""

import sys
import unicodedata

import jieba
import jieba.analyse
import pytest

import mrlab
from mrlab.host.folders import bundled
from mrlab.planning.isolation import kept_dictionary
from mrlab.text import read_stopwords, tokenizer


@pytest.mark.parametrize(
    "words",
    [
        "किताब पानी हिन्दी",
        "தமிழ் புத்தகம்",
        "كَتَبَ الْوَلَدُ",
        "שָׁלוֹם",
        "น้ำ ที่นี่",
        "می\u200cخواهم ශ්\u200dරී র\u200d্যাব",
        "ọ̀rọ̀ за́мок",
    ],
)
def test_a_word_keeps_its_marks(words):
    words = unicodedata.normalize("NFC", words).split()
    assert tokenizer()("।, ".join(words)) == words


def test_every_vowel_sign_of_every_script_stays_in_its_word():
    characters = map(chr, range(sys.maxunicode))
    marks = [c for c in characters if unicodedata.category(c) in ("Mn", "Mc")]
    signs = [c for c in marks if "VARIATION SELECTOR" not in unicodedata.name(c)]
    assert len(signs) > 2000
    assert [sign for sign in signs if len(tokenizer()(f"क{sign}क")) != 1] == []


def test_emoji_and_loose_marks_are_no_part_of_a_word():
    assert tokenizer()("love❤️you 1️⃣ \u0301a_é\u200d") == ["love", "you", "1", "a", "é"]


@pytest.mark.parametrize(
    "text",
    [
        "the, and, don't",
        "the;and;don’t;",
        "the，and、don't",
        '["the", "and", "don\'t"]',
        "{'the','and', \"don't\"}",
        "# My stop words\nthe\nand\ndon't",
    ],
)
def test_a_stop_list_as_people_type_it(tmp_path, text):
    (tmp_path / "stop.txt").write_text(text, "utf-8")
    assert read_stopwords(tmp_path / "stop.txt") == {"the", "and", "don't"}


def test_a_stop_list_keeps_the_punctuation_that_it_lists(tmp_path):
    (tmp_path / "stop.txt").write_text("#\n，\n,\n\"\n'll\n的", "utf-8")
    assert read_stopwords(tmp_path / "stop.txt") == {"#", "，", ",", '"', "'ll", "的"}


@pytest.mark.parametrize("option", ["--stopwords", "--user-dict"])
@pytest.mark.parametrize(("encoding", "line"), [("gbk", 2), ("utf-16", 1), ("utf-16-le", 1)])
def test_a_word_list_in_another_encoding_is_named(cli, option, encoding, line):
    files = {"a.txt": "月亮", "list.txt": "a\n月亮".encode(encoding)}
    words = ["run", "wordcount", "a.txt", "--language", "zh", option, "list.txt"]
    status, _, message = cli(*words, files=files)
    assert status == 1
    assert message.startswith(f"mrlab: list.txt, line {line}: this is not utf-8 text. Save")


@pytest.mark.parametrize("call", ["read_stopwords('list.txt')", "tokenizer('zh', 'list.txt')"])
def test_a_students_own_job_names_the_word_list_too(job, call):
    path = job(f"from mrlab import text\ndef mapper_init(self): self.text.{call}")
    with pytest.raises(mrlab.MrlabError, match="list.txt, line 1: this is not utf-8") as caught:
        mrlab.run(path, mrlab.lines("a"), files={"list.txt": "月亮".encode("gbk")})
    assert "codec" not in str(caught.value)


OWN_JOB = """
    def configure_args(self):
        super().configure_args()
        self.add_file_arg("--user-dict")
    def mapper(self, _, line):
        import jieba
        jieba.load_userdict(self.options.user_dict)
        yield line, 1
"""


@pytest.mark.parametrize("own", [False, True])
def test_a_dictionary_with_entries_that_jieba_ignores_is_refused(cli, job, own):
    ignored = ["云雾茶糕 n 1000", "孔明,1000", "孔明、玄德", "孔明 玄德", "孔明 1000 NR"]
    files = {"a.txt": "月亮", "d": "\n".join([*ignored, "", "孔明\t5\tnr", "C++"])}
    command = [job(OWN_JOB)] if own else ["wordcount", "--language", "zh"]
    status, _, message = cli("run", *command, "a.txt", "--user-dict", "d", files=files)
    assert status == 1
    assert message.splitlines()[:-1] == [
        "mrlab: d: jieba would ignore these entries. Correct or delete them.",
        *(f"  line {number}: {entry!r}" for number, entry in enumerate(ignored, 1)),
    ]


def test_a_dictionarys_words_may_hold_any_character(cli, job):
    text, entries = (
        "艾琳·沃克的I/O和Deep Sea课程 AI/OS cafés",
        "I/O 2000\n艾琳·沃克\nDeep Sea课程 9\ncafé",
    )
    words = ["a.txt", "--user-dict", "d"]
    files = {"a.txt": text, "d": entries}
    _, rows, _ = cli("run", "wordcount", *words, "--language", "zh", files=files)
    expected = {"艾琳·沃克", "的", "i/o", "和", "deep sea课程", "ai", "os", "cafés"}
    assert {word for word, _ in rows} == expected
    status, _, message = cli("run", job(OWN_JOB), *words)
    assert status == 1
    assert "line 1: 'I/O 2000'" in message


def test_a_user_dictionary_belongs_to_one_tokenizer(tmp_path, monkeypatch):
    text = "他来到了网易杭研大厦"
    (tmp_path / "d").write_text("杭研 0", "utf-8")
    plain, splitting = tokenizer("zh"), tokenizer("zh", tmp_path / "d")
    assert "杭研" in plain(text)
    assert "杭研" in jieba.lcut(text)
    monkeypatch.setattr(jieba.finalseg, "Force_Split_Words", {"杭研"})  # as jieba.del_word does
    assert "杭研" in tokenizer("zh")(text)
    assert "杭研" not in jieba.lcut(text)
    assert "杭研" not in splitting(text)


def test_a_jobs_own_tags_stay_in_the_job(job):
    path = job("""
        def mapper(self, _, line):
            import jieba.posseg
            jieba.add_word("月亮", 100_000, "mine")
            yield line, jieba.posseg.lcut(line)[0].flag
    """)
    for _ in range(2):  # the job may be the first to import jieba.posseg
        assert mrlab.run(path, mrlab.lines("月亮")).pairs == [("月亮", "mine")]
        assert sys.modules["jieba.posseg"].dt.word_tag_tab["月亮"] == "n"


def counted(cli, text, *options):
    status, rows, message = cli("run", "topn", "a.txt", *options, files={"a.txt": text})
    return status, {word: int(count) for word, count in rows}, message


@pytest.mark.parametrize("recipe", ["wordcount", "topn"])
def test_chinese_is_cut_into_words_by_default(cli, recipe):
    text = "我们学习数据，我们学习算法。"
    rows = [["学习", "2"], ["我们", "2"], ["数据", "1"], ["算法", "1"]]
    assert cli("run", recipe, "a.txt", files={"a.txt": text}) == (0, rows, "")


def test_chinese_is_found_anywhere_in_an_english_file(cli):
    text = "don't " * 12_000 + "\nDon't say 我们喜欢Python"
    words = {"don't": 12_001, "say": 1, "我们": 1, "喜欢": 1, "python": 1}
    assert counted(cli, text) == (0, words, "")


@pytest.mark.parametrize("language", ["auto", "zh"])
@pytest.mark.parametrize("word", ["café", "müller", "don't", "오늘", "москва", "किताब", "１２"])
def test_jieba_breaks_no_word_of_another_alphabet(language, word):
    words = tokenizer(language)
    assert words(f"{word.upper()}, {word}") == [word, word]
    assert words(unicodedata.normalize("NFD", f"我们喜欢{word}和月亮")) == [
        "我们",
        "喜欢",
        word,
        "和",
        "月亮",
    ]


def test_the_index_keeps_words_with_accents_whole(cli):
    files = {"in.txt": "1\tCafé Müller\n2\t月亮之上\n3\t月亮Cafe\u0301\n"}
    status, rows, message = cli("run", "index", "in.txt", files=files)
    assert (status, message) == (0, "")
    found = [f"{token} {name}" for token, name, *_ in rows]
    assert sorted(found) == ["Café 1", "Café 3", "Müller 1", "之上 2", "月亮 2", "月亮 3"]
    assert jieba.analyse.extract_tags("Café") == ["Caf"]  # jieba's own extractor is as it was


def test_the_java_index_is_given_whole_words_too():
    cutter = bundled("notebooks") / "java" / "cut_words.py"
    result = mrlab.run(cutter, mrlab.lines("1\tCafé Müller"), args=["--layout", "titles"])
    assert b"".join(result.parts.values()).decode().split("\t")[2:6:2] == ["Café", "Müller"]


def test_the_index_keeps_every_token_of_a_long_title():
    tokens = [f"w{number}" for number in range(30)]
    result = mrlab.run("index", mrlab.lines("1\t" + " ".join(tokens)))
    assert sorted(dict(result.pairs)) == sorted(tokens)


@pytest.mark.parametrize(
    ("text", "language", "cause"),
    [
        ("今天天气很好", "en", "looks Chinese"),
        ("今日はいい天気ですね", "zh", "no spaces between words"),
        ("今日はいい天気ですね", "auto", "no spaces between words"),
        ("วันนี้อากาศดี", "en", "no spaces between words"),
    ],
)
def test_phrases_are_counted_as_words_only_on_request(cli, text, language, cause):
    status, words, message = counted(cli, text, "--language", language)
    assert (status, words) == (1, {})
    assert cause in message
    assert "spaces" in message.rpartition("--language")[2]
    assert counted(cli, text, "--language", "spaces") == (0, {text: 1}, "")


def test_english_may_quote_a_chinese_word(cli):
    words = {"kongming": 1, "孔明": 1, "laughed": 1}
    assert counted(cli, "Kongming (孔明) laughed", "--language", "en") == (0, words, "")


def test_the_kept_dictionary_is_jiebas_even_if_its_file_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("MRLAB_CACHE", str(tmp_path))
    load = kept_dictionary.__wrapped__
    built = load()
    (file,) = tmp_path.glob("*/*")
    assert load() == built and load() is not built and built[0]["月亮"] > 0
    file.write_bytes(file.read_bytes()[:1000])
    assert load() == built
