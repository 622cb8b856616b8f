"""One search for both editions, since each has English and Chinese words.

Sphinx's own Chinese search cuts the pages with jieba but not the query, so it misses a phrase
that jieba cuts. Here Chinese is indexed by characters and by pairs of them, and any phrase is
found by its pairs.
"""

import re
from functools import cache
from itertools import pairwise

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish

CHINESE = re.compile(r"[\u3400-\u9fff]+")


class MixedSearch(SearchEnglish):
    lang = "mixed"
    js_splitter_code = r"""
        var splitQuery = (query) => {
          const chinese = /[\u3400-\u9fff]+/g;
          const pairs = (run) => [...run.slice(1)].map((second, at) => run[at] + second);
          const runs = query.match(chinese) ?? [];
          const words = query.replace(chinese, " ").match(/[\p{Letter}\p{Number}_]+/gu) ?? [];
          return [...words, ...runs.flatMap((run) => (run.length > 1 ? pairs(run) : [run]))];
        };
    """

    def __init__(self, options: dict[str, str]) -> None:
        super().__init__(options)
        self.stem = cache(self.stem)  # Sphinx stems the same words again for each page

    def split(self, input: str) -> list[str]:
        terms = super().split(CHINESE.sub(" ", input))
        for run in CHINESE.findall(input):
            terms += [*run, *map("".join, pairwise(run))]
        return terms


def setup(app: Sphinx) -> None:
    app.add_search_language(MixedSearch)
