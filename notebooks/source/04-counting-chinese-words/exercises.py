"""The exercises of lab 04."""

from typing import Any

from mrlab.exercises import Call, Case, Exercise

ALIASES: dict[str, Any] = {
    "args": ["--aliases", "aliases.txt"],
    "files": {"aliases.txt": "诸葛亮 孔明\n曹操\n刘备 玄德 皇叔\n马超\n"},
}
PEOPLE: dict[str, Any] = {
    "args": ["--people", "people.txt"],
    "files": {"people.txt": "玄德 1000000\n孔明 1000000\n曹操 1000000\n马超 500\n"},
}
HORSE = "这匹马超过了曹操"
HORSE_TIP = (
    "Do you search the line for a name, instead of segmenting it? In 这匹马超过了曹操 "
    "(this horse passed Cao Cao), 马超 (Ma Chao) is only the halves of two other words."
)


def with_endings(*words: str) -> list[Any]:
    """A text of these words, and a dictionary that also holds every ending of each.

    A set's order differs from run to run. With so many words that fit, an answer that takes the
    first of them can't pass by luck.
    """
    return ["".join(words), {word[start:] for word in words for start in range(len(word))}]


WIDEST = "Which Chinese encoding has every character?"

EXERCISES = [
    Exercise(
        "04-backward",
        hints=[
            "Make all four lines work from the end. What is the opposite of startswith?",
            "text[:-2] is the text without its last two characters. You find the last word first, "
            "so each new word belongs at the front of the list.",
        ],
        cases=[
            Call(
                "the example",
                ["研究生命", {"研究", "研究生", "生命"}],
                expect=["研究", "生命"],
                tip="Do you cut from the end, and still return the words in reading order?",
            ),
            Call(
                "characters that are not in the dictionary",
                ["我看月亮去", {"月亮"}],
                tip="When no word fits, do you cut off the last character, not the first?",
            ),
            Call(
                "two words that fit",
                ["我是大学生", {"学生", "大学生", "大学"}],
                tip="Of the words that fit, do you take the longest?",
            ),
            Call(
                "long words, with many shorter ones that fit",
                with_endings("北京师范大学", "计算机专业", "学生会主席", "诸葛孔明", "三顾茅庐"),
                tip="Of the words that fit, do you take the longest, however long it is?",
            ),
            Call("a word that occurs twice", ["月亮圆月亮", {"月亮"}]),
            Call("an empty text", ["", {"月亮"}]),
        ],
        hidden=[
            Call("a longer text", ["他们研究生命科学", {"研究生", "研究", "生命科学", "科学"}])
        ],
    ),
    Exercise(
        "04-to-text",
        hints=[
            "data.decode(encoding) raises UnicodeDecodeError when the bytes don't fit.",
            "Try UTF-8 first: other bytes are rarely valid UTF-8. "
            "Then try the largest GB encoding.",
        ],
        cases=[
            Call("the example in GBK", ["孔明".encode("gbk")], expect="孔明"),
            Call(
                "the example in UTF-8",
                ["孔明".encode()],
                tip="Which encoding do you try first? UTF-8 bytes are often valid GBK too.",
            ),
            Call(
                "a byte-order mark",
                ["曹操".encode("utf-8-sig")],
                tip="Is the byte-order mark still at the start of your text?",
            ),
            Call("a character that GB2312 lacks", ["张郃".encode("gbk")], tip=WIDEST),
            Call("a character that only GB18030 has", ["月亮🌙".encode("gb18030")], tip=WIDEST),
            *(
                Call(
                    about, [" 玄德\nXuande\n".encode(encoding)], tip="Do you keep all of the text?"
                )
                for about, encoding in [("lines in GBK", "gbk"), ("lines in UTF-8", "utf-8")]
            ),
        ],
        hidden=[
            Call("two lines of GBK", ["夏侯惇\n荀彧 2\n".encode("gbk")]),
            Call("two lines of UTF-8", ["月亮\nmoon\n".encode()]),
        ],
    ),
    Exercise(
        "04-aliases",
        hints=[
            "In mapper_init, read the file self.options.aliases into a dict from every name to "
            "its main name.",
            "The main name must map to itself, too. The mapper yields (main name, 1).",
        ],
        cases=[
            Case(
                "the example",
                "孔明就是诸葛亮",
                expect={"诸葛亮": 2},
                tip="Do all of a person's names count, the main one too, under the main name?",
                **ALIASES,
            ),
            Case(
                "a person with three names",
                "刘备，玄德，皇叔。\n曹操，曹操！",
                tip="Do you read every name on a line of the file, and count every mention?",
                **ALIASES,
            ),
            Case("a name that is not a word", HORSE, tip=HORSE_TIP, **ALIASES),
            Case(
                "another file of names, and an empty line",
                "周瑜，吕布。\n\n吕布，温侯。",
                args=["--aliases", "wu.txt"],
                files={"wu.txt": "周瑜 公瑾\n孙权\n吕布 温侯\n"},
                tip="Do you read every line of the file that self.options.aliases names?",
            ),
        ],
        hidden=[
            Case(  # 云长 and 关公 are one man, Guan Yu (关羽)
                "other people",
                {"one.txt": "关羽，云长。\n\n张飞", "two.txt": "关公与曹操"},
                args=["--aliases", "other.txt"],
                files={"other.txt": "关羽 云长 关公\n张飞 翼德\n"},
            )
        ],
    ),
    Exercise(
        "04-together",
        hints=[
            "In mapper_init, make the tokenizer, and read the first field of each line of the "
            "file self.options.people.",
            "In the mapper, list the people among the line's words, each once, and sort them. "
            "combinations(names, 2) gives every pair. The reducer sums, as in a word count.",
        ],
        cases=[
            Case(
                "the example",
                "玄德问孔明曰",
                expect=[(("孔明", "玄德"), 1)],
                tip="Does your tokenizer get the user dictionary? Is each pair sorted?",
                **PEOPLE,
            ),
            Case(
                "a name twice in a paragraph",
                "孔明见玄德，玄德问孔明",
                tip="Does a paragraph count only once for a pair?",
                **PEOPLE,
            ),
            Case(
                "three people, and several paragraphs",
                "曹操与玄德、孔明\n孔明见玄德\n曹操大笑\n玄德问孔明曰",
                tip="Three people make three pairs. Do you yield them all, and add them up?",
                **PEOPLE,
            ),
            Case("a name that is not a word", HORSE, tip=HORSE_TIP, **PEOPLE),
            Case(
                "another file of names, and an empty line",
                "周瑜见孙权\n\n孙权问鲁肃",
                args=["--people", "wu.txt"],
                files={"wu.txt": "周瑜 1000000\n孙权 1000000\n鲁肃 1000000\n"},
                tip="Do you read every line of the file that self.options.people names?",
            ),
        ],
        hidden=[
            Case(
                "other people",
                {"one.txt": "云长与翼德\n\n翼德见子龙，子龙见云长", "two.txt": "翼德问云长"},
                args=["--people", "other.txt"],
                files={"other.txt": "翼德 1000000\n云长 1000000\n子龙 1000000\n"},
            )
        ],
        points=3,
    ),
]
