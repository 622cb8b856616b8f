# %% [markdown]
# # 42 · An example lab
#
# **Which word is the most frequent?** This is the course's own job for that.

# %%
import mrlab

# %% job="wordcount"

# %%
mrlab.run(WordCount, mrlab.lines("to be or not to be")).pairs[0]

# %% [markdown]
# *Be* ties with *to*, and comes first in the alphabet. A bare string is a path, so this fails:

# %% tags=["raises-exception"]
mrlab.run("wordcount", "to be or not to be")

# %% [markdown]
# ### Exercise 1: the mean length of words
#
# For each first letter, give the mean length of the words that start with it, in lower case.
# `An ant bit` gives `"a" → 2.5` and `"b" → 3`. Use a combiner.

# %% exercise="42-mean-length"
# %%job
from mrjob.job import MRJob


class MeanLength(MRJob):
    def mapper(self, _, line):
        # BEGIN SOLUTION
        for word in line.lower().split():
            yield word[0], (len(word), 1)
        # END SOLUTION

    def combiner(self, letter, values):
        # BEGIN SOLUTION
        lengths, counts = zip(*values, strict=True)
        yield letter, (sum(lengths), sum(counts))
        # END SOLUTION

    def reducer(self, letter, values):
        # BEGIN SOLUTION
        lengths, counts = zip(*values, strict=True)
        yield letter, sum(lengths) / sum(counts)
        # END SOLUTION


# %% [markdown]
# ### Exercise 2: break the ties
#
# `best` returns the `n` most frequent words of `{word: count}`. Make ties come in alphabetical
# order: `best({"to": 2, "be": 2, "or": 1}, 2)` is `["be", "to"]`.


# %% exercise="42-ties"
def best(counts, n):
    # BEGIN SOLUTION
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    # STARTER: ranked = sorted(counts, key=lambda word: -counts[word])
    # END SOLUTION
    return ranked[:n]


# %% [markdown]
# ### Question
#
# Why can't a combiner yield the mean of its values?

# %% [markdown] question="42-why-pairs"
# A mean of means gives each map task the same weight, however many words it saw.
# Sums and counts can be added in any grouping.
