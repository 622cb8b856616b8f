"""The exercises of lab 01."""

from mrlab.exercises import Case, Complaint, Exercise, Result


def combines(result: Result) -> str | None:
    if not result.counters["Map-Reduce Framework"].get("Combine input records"):
        return Complaint("But no combiner ran. Is there a method named combiner?")
    return None


EXERCISES = [
    Exercise(
        "01-word-lengths",
        hints=[
            "Words of the same length must meet in one place. So what is the key?",
            "Yield len(word), 1. The combiner has the same two lines as the reducer.",
        ],
        cases=[
            Case(
                "the example",
                "To be, or not to be",
                expect={2: 5, 3: 1},
                tip="Is the key len(word), with words from words(line)? Are the values summed?",
                rule=combines,
            ),
            Case(
                "two files, one with an empty line",
                {"one.txt": "the cat sat\n\nthe end", "two.txt": "a cat\nran after a butterfly"},
                tip="Does the reducer add up the totals that the combiners send?",
            ),
            Case(
                "a word with an apostrophe",
                "the queen's crown",
                tip="Do you find the words with words(line)? It keeps queen's as one word.",
            ),
        ],
        hidden=[Case("a longer text", "The king's a thing,\n\nA thing, my lord!\nOf nothing.")],
    ),
    Exercise(
        "01-word-pairs",
        hints=[
            "With found = words(line), a pair is found[i] and found[i + 1]. Where must i stop?",
            "A combiner sees only its own map task. Can it know that a pair is rare?",
            "The combiner only sums. The reducer stores sum(counts) in a variable, then tests it.",
        ],
        cases=[
            Case(
                "the example",
                "To be, or not to be",
                expect={"to be": 2},
                tip=(
                    "Is the key one string, and are pairs that occur once left out? "
                    "You can loop over counts only once: a second sum(counts) gives 0."
                ),
                rule=combines,
            ),
            Case(
                "pairs that overlap",
                "never never never never",
                tip="Does every word but the last start a pair?",
            ),
            Case(
                "a pair that occurs once in each of two files",
                {"one.txt": "yes my lord", "two.txt": "my lord no"},
                tip="Does your combiner drop rare pairs? Only the reducer knows a pair's total.",
            ),
            Case(
                "short and empty lines",
                "good night sweet good night\n\nsweet\ngood night\nsweet",
                tip="Do your pairs stay within one line?",
            ),
        ],
        hidden=[
            Case(
                "three files",
                {"a.txt": "A horse! A horse!", "b.txt": "my kingdom\n\nfor", "c.txt": "My kingdom"},
            )
        ],
    ),
    Exercise(
        "01-anagrams",
        hints=[
            "Anagrams must meet in one reducer call. What do listen and silent have in common?",
            'Let the mapper yield the key "".join(sorted(word)), with the word as the value.',
            "The reducer may yield a new key. Start from sorted(set(values)).",
        ],
        cases=[
            Case(
                "the example",
                "Listen, be silent and enlist",
                expect={"enlist": ["listen", "silent"]},
                tip="Do you sort each group, and leave out the words that have no anagram?",
            ),
            Case(
                "repeated words",
                "the cat the act\nthe cat",
                tip="Is a word an anagram of itself? Keep each word of a group once.",
            ),
            Case(
                "words with doubled letters",
                "to too\nmeet met teem",
                tip="Does your key keep a doubled letter? A set of letters loses it.",
            ),
            Case(
                "two files",
                {"one.txt": "evil heart\nlive", "two.txt": "vile earth\n\nveil stone"},
                tip="Anagrams can be in different files. Does only the reducer drop words?",
            ),
        ],
        hidden=[Case("a longer text", "Stop, stop the POST!\nno tops on pots\n\nnoon spot")],
    ),
]
