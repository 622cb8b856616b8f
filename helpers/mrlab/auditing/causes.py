"""The mistakes that an audit can name, and its notes, in a student's words."""

from typing import NamedTuple

from mrlab.messages import deferred


class Cause(NamedTuple):
    """A kind of mistake. Several kinds share one `name`, which the manual lists."""

    name: str
    what: str  # {job} is the job or its step
    fix: str
    in_scripts: str = ""  # the fix for plain scripts, where it differs


COMBINER = Cause(
    "combiner",
    deferred(
        "The combiner of {job} changes the answer. Hadoop may run a combiner zero or more times, "
        "on any part of a key's values and on its own output. A sum of sums is the sum, but a "
        "mean of means is not the mean."
    ),
    deferred(
        "Combine only what can be regrouped freely (what is associative), such as sums, maxima or "
        "(sum, count) pairs. Leave dividing and filtering to the reducer. Count with sum(), never "
        "with len(): after a combiner, one value may stand for many."
    ),
)
COMBINER_KEY = Cause(
    "combiner",
    deferred(
        "The combiner of {job} changes the key. Hadoop may run a combiner zero or more times, and "
        "does not sort or partition its output again."
    ),
    deferred(
        "Yield the key that the combiner was given. Change keys in the mapper or the reducer."
    ),
)
COMBINER_SHAPE = Cause(
    "combiner",
    deferred(
        "The combiner of {job} yields another type or shape of value than it is given. Hadoop may "
        "run a combiner zero or more times, so the reducer, and the combiner itself, may get "
        "either."
    ),
    deferred(
        "Let the mapper yield the same shape as the combiner, such as (value, 1) for (sum, "
        "count): the same type, the same length and nesting of a list, and the same names in a "
        "dict."
    ),
)
COMBINER_RETURNS = Cause(
    "combiner",
    deferred("The combiner of {job} uses `return`, so its result is not passed on as a record."),
    deferred("Write `yield key, value` where you have `return`."),
)
COMBINER_REREADS = Cause(
    "combiner",
    deferred(
        "The combiner of {job} reads its values twice. They come only once, so the second time "
        "there are none."
    ),
    deferred("Keep them first, with values = list(values), or do all the work in one loop."),
)
COMBINER_FAILS = Cause(
    "combiner",
    deferred("The combiner of {job} fails, and the job works without it."),
    deferred(
        "Correct the error in the combiner. It must be able to read what the mapper writes, and "
        "also what it writes itself."
    ),
)
SORT_UNDONE = Cause(
    "combiner",
    deferred(
        "The combiner of {job} undoes SORT_VALUES. Hadoop does not sort a combiner's output by "
        "value, so the values of different map tasks reach the reducer in any order."
    ),
    deferred("Keep SORT_VALUES and remove the combiner, or sort the values in the reducer."),
)
VALUE_ORDER = Cause(
    "value-order",
    deferred(
        "The answer of {job} depends on the order of a key's values. Hadoop sorts the keys, but "
        "the values arrive in any order."
    ),
    deferred(
        "Sort the values in the reducer. Or set SORT_VALUES = True, which sorts them as text: 10 "
        "comes before 9, unless you write numbers with mrlab.keys.sortable. When you pick the "
        "best, break ties by a rule, such as the word itself."
    ),
    deferred(
        "Sort a key's values in the reducer. When you pick the best, break ties by a rule, such "
        "as the word itself."
    ),
)
TIED_KEYS = Cause(
    "value-order",
    deferred(
        "The output of {job} has keys that tie under its comparator, and Hadoop may put those in "
        "any order."
    ),
    deferred("Add a field that breaks the ties, as in -k1,1nr -k2,2."),
)
RECORD_ORDER = Cause(
    "value-order",
    deferred(
        "The steps after {job} depend on the order in which it writes its records, and on which "
        "part file holds each. Both change with the number of reducers."
    ),
    deferred(
        "When you pick the best, break ties by a rule, such as the word itself. To bring records "
        "together, give them one key."
    ),
)
STATE = Cause(
    "state",
    deferred(
        "The answer of {job} depends on where the input is split. Each map task is a process of "
        "its own: a global, a class attribute or self knows only the lines of that task's split."
    ),
    deferred(
        "Let the mapper yield what each line says, and count, number or compare in the reducer. "
        "What a mapper gathers is only a partial result, which a reducer must finish."
    ),
    deferred(
        "Let the mapper print what each line says, and count, number or compare in the reducer. "
        "Recognise a header by its text: only one task's first line is the file's first line."
    ),
)
NOT_SHARED = Cause(
    "state",
    deferred(
        "One phase of {job} sets {names}, and a later one reads it. Each task is a process of its "
        "own, with fresh globals and attributes, so what was set never arrives."
    ),
    deferred(
        "Only yielded records reach the next phase, so yield it. Set up what a reducer needs in "
        "reducer_init."
    ),
)
OUTSIDE = Cause(
    "state",
    deferred(
        "Run twice in the same way, {job} gives two answers, so something remains after its tasks "
        "or changes between them, such as a file. Hadoop reruns a task that fails or is slow."
    ),
    deferred(
        "Let a task depend only on its input and side files, and change nothing but its output."
    ),
)
PRUNING = Cause(
    "pruning",
    deferred(
        "The mapper of {job} drops records before they are summed. It sees only its own split, "
        "and what is rare in each split may still be the most frequent of all."
    ),
    deferred(
        "Add up in one step, and keep the best or apply the threshold in the reducer or a later "
        "step."
    ),
)
PER_REDUCER = Cause(
    "one-reducer",
    deferred(
        "The answer of {job} is right only with one reducer. Each reducer sees only its own keys, "
        "so each makes its own Top-N, total or numbering."
    ),
    deferred(
        'Give that step `jobconf={"mapreduce.job.reduces": 1}`, or send what belongs together to '
        "one key."
    ),
    deferred("For one result over all keys, set mapreduce.job.reduces to 1."),
)
PARTITION = Cause(
    "one-reducer",
    deferred(
        "The answer of {job} depends on which keys share a reducer. It runs with several "
        "reducers, and each sees only the keys that the partitioner sends to it. So a total and "
        "its parts may go to different reducers, and each reducer makes its own Top-N or "
        "numbering."
    ),
    deferred(
        'For one result over all keys, set "mapreduce.job.reduces" to 1. To keep keys such as '
        '[word, "*"] and [word, other] together, partition on their first item: set JOBCONF = '
        "by_first_item(3), from mrlab.keys. Reset the total for each new word."
    ),
    deferred(
        "For one result over all keys, use one reducer. To keep keys together by their first "
        "field, use KeyFieldBasedPartitioner with the options -k1,1."
    ),
)
TOTAL_SORT = Cause(
    "one-reducer",
    deferred(
        "The output of {job} is sorted only with one reducer. Each reducer sorts its own part "
        "file, and the parts together are not in order."
    ),
    deferred(
        'Give that step `jobconf={"mapreduce.job.reduces": 1}`, or by_ranges(3) from mrlab.keys.'
    ),
    deferred("Set mapreduce.job.reduces to 1, or use TotalOrderPartitioner."),
)
LAST_KEY = Cause(
    "last-key",
    deferred(
        "The reducer of {job} loses its last key. It writes a key's result only when the next key "
        "arrives, and nothing comes after the last one."
    ),
    deferred(
        "Write the last key's result when the input ends: after the loop in a script, or in "
        "reducer_final in an MRJob."
    ),
    deferred("After the loop, print the last key's result too, if there was any input."),
)
COMBINER_LAST_KEY = Cause(
    "last-key",
    deferred(
        "The combiner of {job} loses its last key. It writes a key's result only when the next key "
        "arrives, and nothing comes after the last one."
    ),
    LAST_KEY.in_scripts,
)
NO_INPUT = Cause(
    "no-input",
    deferred(
        "The reducer of {job} fails when it gets no input. With several reducers, one of them may "
        "get no key. Hadoop starts it anyway, and its failure ends the whole job."
    ),
    deferred(
        "Give each variable a value before the first record is read. At the end, write a result "
        "only if there was a record."
    ),
)
NO_TAB = Cause(
    "separator",
    deferred(
        "The mapper of {job} writes {names} after the key, and no tab. Hadoop then takes the whole "
        "line for the key, so the lines of one key go to different reducers."
    ),
    deferred(
        'Write a tab between key and value, as in print(key, value, sep="\\t"), and split at the '
        "tab in the reducer."
    ),
)
FULL_PATH = Cause(
    "side-file",
    deferred(
        "A task of {job} opens {names} by its full path on this machine. On a cluster, tasks run "
        "on other machines, which don't have that file."
    ),
    deferred(
        "Send the file with the job: list it in FILES, and open it by its name alone. If an option "
        "names it, declare that option with add_file_arg."
    ),
)
HASH = Cause(
    "hash",
    deferred(
        "The answer of {job} depends on Python's hash(), which differs from one process to the "
        "next, and so from task to task. The order of a set's items comes from hash() too."
    ),
    deferred("Use zlib.crc32(text.encode()) in place of hash(text), and sorted(...) around a set."),
)
RANDOMNESS = Cause(
    "randomness",
    deferred(
        "Run twice in the same way, {job} gives two answers: it uses unseeded random numbers or "
        "the clock. Hadoop reruns a task that fails or is slow, and may keep either attempt."
    ),
    deferred("Seed from the record, as in random.Random(line), and pass a time in as an option."),
)
PRINT = Cause(
    "print",
    deferred(
        "The {names} of {job} prints to standard output. On Hadoop that is where a task's records "
        "go, so each printed line becomes a record, which changes the answer or crashes the next "
        "task."
    ),
    deferred(
        "Use print(..., file=sys.stderr) or self.increment_counter(...). Yield what is output."
    ),
)
PRINT_OUTSIDE = Cause(
    "print",
    deferred(
        "The file of {job} prints to standard output outside the job's methods. Every task runs "
        "the whole file, with its `__main__` block, so on Hadoop each printed line becomes a "
        "record."
    ),
    deferred("Use print(..., file=sys.stderr), or remove the line."),
)

# Notes are not findings: only the job's author knows whether it is intended.
SEEDED = deferred(
    "The job seeds its random numbers once per task, so which record gets which number "
    "changes with the tasks. That is not counted as a problem, but it can hide one. To be "
    "sure, seed from the record, as in random.Random(line)."
)
NO_REPEATS = deferred(
    "In {job}, no key had two values, so there was nothing to combine or to put in another order. "
    "If keys can repeat, audit an input in which they do."
)
FEW_REPEATS = deferred(
    "In {job}, no key had three values. A combiner's mistake often needs three to show, so audit "
    "an input in which keys repeat more."
)
NAMED_PATH = deferred(
    "A command of {job} names {path}, a file of this machine. On a cluster, tasks run on other "
    "machines. If a task needs the file, send it with the job, and use its name alone."
)
AS_TEXT = deferred(
    "Check the order in {job}: Hadoop sorts its numbers as text, so {first} comes before "
    "{second}. That is the same in every run, so it is not counted as a problem. To sort by "
    "size, write the numbers with mrlab.keys.sortable, or pad them with zeros to one width."
)
