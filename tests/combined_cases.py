"""Jobs that each carry several cases of conformance.py, since a job on Hadoop takes seconds.

Hadoop must give the simulator's bytes and counters for each.
"""

from itertools import chain

from conformance import CASES, COUNT, ECHO, SPLITS, Case


def echo(*names, more=""):
    """Cases whose settings are independent, with all their lines and `more`."""
    cases = [CASES[name] for name in names]
    jobconf = {name: value for case in cases for name, value in case.jobconf.items()}
    lines = ("".join(case.inputs[0] for case in cases) + more).splitlines(True)
    by_key = {line.partition("\t")[0].strip(): line for line in lines}  # values have no order
    return {names: Case(ECHO, ["".join(by_key.values())], [], jobconf)}


# With these endings, each of four reducers gets a key of each kind to sort.
EACH_KIND = "".join(f"{key}{end}\n" for key in ["10", "9", "a", "a b", *"B😀～é"] for end in "0123")

COMBINED = {
    **echo("hash partitioner", "keys sort by their bytes", more=EACH_KIND),
    **echo(
        "key field partitioner with no options",
        "-rn is ignored",
        more="".join(f"{number}\n" for number in range(5, 15)),
    ),
    (
        "1, 1.0 and True are three keys, which mrjob joins when they meet",
        "a record is what it was when yielded",
        "the task's environment and side files",
        "no state passes between tasks",
        "an empty setting is dropped",
        "every task runs the __main__ block, and its job is the one that the block runs",
        "the job's own counters",
    ): Case(
        """
        lines = []
        def tell(self):
            assert "mapred_reduce_tasks" not in os.environ
            names = "mapred_task_partition mapreduce_task_ismap mapreduce_job_reduces"
            return [os.environ[name] for name in names.split()]
        def mapper(self, _, line):
            for key in (1, 1.0, True, 2, (1, 2)): yield key, 1
            self.lines.append(line)
            yield "when yielded", self.lines
            for name, count in [("a, b", 2), ("zero", 0), ("负", -1), ("x" * 65, 1)]:
                self.increment_counter("job", name, count)
            print("reporter:counter:job,by hand,3", file=sys.stderr)
            print("reporter:counter:job,by hand, 100", file=sys.stderr)
        def mapper_final(self):
            yield "environment", self.tell() + [jobconf_from_env("mapreduce.job.maps")]
            yield "empty setting", [os.getenv("my_empty", "dropped"), os.getenv("my_words")]
            yield "state", len(self.lines)
            yield "main block", LIMIT
        def reducer(self, key, values): yield key, sorted(values)
        def reducer_final(self):
            yield "reducer's environment", self.tell()
            yield "reducer's side file", open("停 用#.txt").read()
            yield "reducer's state", self.lines
            yield "reducer's main block", self.MARK
        """,
        ["aa\nbb\ncc\ndd\n"],
        [],
        {"my.empty": "", "my.words": " two words "},
        files={"停 用#.txt": "的了".encode()},
        rest_of_file=CASES[
            "every task runs the __main__ block, and its job is the one that the block runs"
        ].rest_of_file.replace(":block,", ":job,"),
    ),
    (
        "JSON quotes and escapes are part of the key",
        "a combiner runs once for each map task's non-empty partition",
        "a combiner's output is not sorted again",
        "a pre-filter has a shell, and may find nothing",
    ): Case(
        COUNT
        + """
def mapper_pre_filter(self): return "grep '月' | tr A-Z a-z"
def combiner_init(self): self.increment_counter("job", "combiners")
def combiner(self, word, counts): yield {"c": "z", "e": "a"}.get(word, word), sum(counts)
def reducer_pre_filter(self): return "grep -v b"
""",
        ["z 开 A b a c d e g 月\nleft out\n", "nothing\n", "月 月\n"],
        [],
        {"mapreduce.job.reduces": 2, "mapreduce.job.maps": 1},
    ),
    (
        "any line break in a value ends the record",
        "a map-only job neither combines nor sorts",
        "a line that starts on a boundary belongs to the earlier split",
        "splits stay in one file, and the longest comes first",
    ): Case(
        SPLITS
        + """
INTERNAL_PROTOCOL = TextProtocol
def mapper_init(self): yield "z", "a\\rb\\r\\nc\\td\\n"
def combiner(self, key, values): yield key, "combined"
""",
        ["a\n", "", "bbbbbbbbb\ncccc\nddddd\n"],
        [],
        {"mapreduce.job.maps": 4, "mapreduce.input.fileinputformat.split.minsize": 10},
    ),
    (
        "an empty reducer is not heard, an empty mapper is",
        "bytes are counted with their lengths, which take more room past 127 and 255",
    ): Case(
        """
        INTERNAL_PROTOCOL = TextProtocol
        def mapper(self, _, line):
            for size in (0, 126, 127, 128, 253, 254, 256, 70_000): yield line * 130, "v" * size
        def mapper_final(self): yield "aa", "heard"
        def combiner(self, key, values): yield key, max(values, key=len)[:255]
        def reducer(self, key, values): yield key[:3], len(list(values))
        def reducer_final(self):
            self.increment_counter("job", "reducers")
            yield "final", 0
        """,
        ["a\n开\n", "a\n", ""],
        [],
        {"mapreduce.job.maps": 1, "mapreduce.job.reduces": 2},
    ),
}
ALONE = list(CASES)
for name in chain(*COMBINED):
    ALONE.remove(name)
