# %% [markdown]
# # 00 · Start here
#
# **Which words does Shakespeare use most in *Hamlet*?** You will answer that with a MapReduce job.
# Run each cell with **Shift+Enter**.

# %%
import mrlab

hamlet = mrlab.corpus("shakespeare") / "hamlet.txt"
print(hamlet.read_text(encoding="utf-8")[:160])

# %% [markdown]
# That is the start of the play. The first call fetched it; from now on it is on your disk.
#
# A MapReduce job is two small functions. The **mapper** gets one line, and yields `(word, 1)` for
# each word in it. The **reducer** gets one word with all its ones, and adds them up.
# `%%job` saves the cell as a file of its own, as a cluster would need it.

# %%
# %%job
import re

from mrjob.job import MRJob


class WordCount(MRJob):
    def mapper(self, _, line):
        for word in re.findall(r"[a-z']+", line.lower()):
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)


# %%
counts = mrlab.run(WordCount, hamlet)
counts.to_frame().nlargest(5, "value")

# %% [markdown]
# *The* wins, as it does in almost any English text. Such **stop words** say nothing about the play.
# The course's own `wordcount` job can leave them out, and it sorts its result.

# %%
stopwords = mrlab.corpus("stopwords-en")
mrlab.run("wordcount", hamlet, args=["--stopwords", stopwords])

# %% [markdown]
# Now the words are those of this play: its prince, his king and his friend.
#
# **Your turn.** Change `hamlet.txt` to `macbeth.txt` and run the cells again. For a text of your
# own, drag it into the file list on the left and give its name: `mrlab.run(WordCount, "mine.txt")`.
