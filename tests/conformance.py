"""One small job for each behaviour of Hadoop Streaming that the simulator models.

The simulator's tests hold it to `parts` and `counters`. The Hadoop tests run the same jobs, or
those of combined_cases.py, which have several of these behaviours each.
"""

from dataclasses import dataclass, field

import mrlab

LIB = "org.apache.hadoop.mapred.lib"


@dataclass
class Case:
    body: str
    inputs: list[str]
    parts: list[str]
    jobconf: dict = field(default_factory=dict)
    counters: dict = field(default_factory=dict)  # {name: count}, from any group
    files: dict = field(default_factory=dict)
    needs_unix_tools: bool = False
    rest_of_file: str = ""

    def run(self, job, **options):
        inputs = [mrlab.lines(text, name=f"文 {n}.txt") for n, text in enumerate(self.inputs)]
        path = job(self.body)
        path.write_text(path.read_text("utf-8") + self.rest_of_file, "utf-8")
        return mrlab.run(path, inputs, jobconf=self.jobconf, files=self.files, **options)


def by_fields(options, fields=2):
    return {
        "stream.num.map.output.key.fields": fields,
        "mapreduce.job.output.key.comparator.class": f"{LIB}.KeyFieldBasedComparator",
        "mapreduce.partition.keycomparator.options": options,
    }


def by_key_fields(options, reducers):
    return {
        "mapred.partitioner.class": f"{LIB}.KeyFieldBasedPartitioner",
        "mapreduce.partition.keypartitioner.options": options,
        "mapreduce.job.reduces": reducers,
    }


# Lines pass through as they are, so that the part files show what Hadoop did to them.
ECHO = """
INTERNAL_PROTOCOL = OUTPUT_PROTOCOL = TextValueProtocol
def mapper(self, _, line): yield None, line
def reducer(self, _, lines):
    for line in lines: yield None, line
"""
COUNT = """
def mapper(self, _, line):
    for word in line.split(): yield word, 1
def reducer(self, word, counts): yield word, sum(counts)
"""
SPLITS = """
OUTPUT_PROTOCOL = TextProtocol
def mapper(self, _, line): yield "line", line
def mapper_final(self):
    name = os.path.basename(os.environ["mapreduce_map_input_file"])
    yield name, "{mapreduce_map_input_start}+{mapreduce_map_input_length}".format(**os.environ)
"""

CASES = {
    "hash partitioner": Case(
        ECHO,
        ["a\nhello\n开心\ncounter\n\n"],
        ["a\t\n", "\t\nhello\t\n开心\t\n", "", "counter\t\n"],
        {"mapreduce.job.reduces": 4},
    ),
    "JSON quotes and escapes are part of the key": Case(
        COUNT,
        ["z 开 a b a"],
        ['"a"\t2\n', '"\\u5f00"\t1\n"b"\t1\n"z"\t1\n'],
        {"mapreduce.job.reduces": 2},
    ),
    "key field partitioner": Case(
        ECHO,
        ["x\t0a\ny\t1a\nz\t2开\nw\t1b\nshort\n"],
        ["short\t\nx\t0a\t\n", "w\t1b\t\ny\t1a\t\n", "z\t2开\t\n"],
        by_key_fields("-k 2.1,2.1", 3) | {"stream.num.map.output.key.fields": 2},
    ),
    "key field partitioner with no options": Case(
        ECHO,
        ["a\n开心\n😀\nhello\n"],
        ["", "a\t\nhello\t\n开心\t\n😀\t\n", ""],
        by_key_fields(None, 3),
    ),
    "the old count of partition fields, and their separator": Case(
        ECHO,
        ["a.1\nb.1\na.2\nb.2\n"],
        ["b.1\t\nb.2\t\n", "a.1\t\na.2\t\n"],
        by_key_fields("-k2,2", 2)
        | {"num.key.fields.for.partition": 1, "map.output.key.field.separator": "."},
    ),
    "keys sort by their bytes": Case(
        ECHO,
        ["10\n9\na b\tx\na\tz\nB\n😀\n～\né\n"],
        ["10\t\n9\t\nB\t\na\tz\na b\tx\né\t\n～\t\n😀\t\n"],
    ),
    "key field comparator": Case(
        ECHO,
        ["9\ta\n10\ta\n10\tab\n-1.5\tz\n.5\tz\n3000000000\tz\n-10\tz\n"],
        ["3000000000\tz\t\n10\tab\t\n10\ta\t\n9\ta\t\n.5\tz\t\n-1.5\tz\t\n-10\tz\t\n"],
        by_fields("-k1,1nr -k2,2r"),
    ),
    "global flags reach only the fields that have none": Case(
        ECHO,
        ["9\t9\n10\t9\n10\t10\n"],
        ["10\t9\t\n10\t10\t\n9\t9\t\n"],
        by_fields("-nr -k1,1 -k2,2n"),
    ),
    "-rn is ignored": Case(ECHO, ["9\n10\n"], ["10\t\n9\t\n"], by_fields("-rn", 1)),
    "keys that tie are still groups of their own": Case(
        """
        INTERNAL_PROTOCOL = TextValueProtocol
        def mapper(self, _, line): yield None, line
        def reducer(self, _, lines): yield None, sorted(lines)
        """,
        ["1\ta\n1.0\tb\n2\tc\n"],
        ['null\t["1\\ta\\t", "1.0\\tb\\t", "2\\tc\\t"]\n'],
        by_fields("-k1,1n"),
        {"Reduce input groups": 3},
    ),
    "1, 1.0 and True are three keys, which mrjob joins when they meet": Case(
        """
        def mapper(self, _, line):
            for key in (1, 1.0, True, 2, (1, 2)): yield key, 1
        def reducer(self, key, counts): yield key, sum(counts)
        """,
        ["x"],
        ["1\t2\n2\t1\n[1, 2]\t1\ntrue\t1\n"],
        counters={"Reduce input groups": 5},
    ),
    "a record is what it was when yielded": Case(
        """
        def mapper(self, _, line):
            seen = []
            for word in line.split():
                seen.append(word)
                yield "seen", seen
        def reducer(self, key, lists): yield key, sorted(lists)
        """,
        ["a b"],
        ['"seen"\t[["a"], ["a", "b"]]\n'],
    ),
    "SORT_VALUES": Case(
        """
        SORT_VALUES = True
        def mapper(self, _, line): yield line[0], int(line[1:])
        def reducer(self, key, values): yield key, list(values)
        """,
        ["a9\nb2\na10\na1\nb1\na1\n"],
        ['"b"\t[1, 2]\n', '"a"\t[1, 1, 10, 9]\n'],
        {"mapreduce.job.reduces": 2},
        {"Reduce input groups": 5},
    ),
    "any line break in a value ends the record": Case(
        """
        OUTPUT_PROTOCOL = TextProtocol
        def mapper(self, _, line): yield "k", "a\\rb\\r\\nc\\td\\n"
        """,
        ["x"],
        ["k\ta\nb\t\nc\td\n\t\n", ""],
        counters={"Map output records": 4},
    ),
    "other separators": Case(
        ECHO,
        ["b,1,x\na,2,y\nc\n"],
        ["a=2:y\nb=1:x\nc:=\n"],
        {
            "stream.map.output.field.separator": ",",
            "stream.num.map.output.key.fields": 2,
            "stream.reduce.input.field.separator": ":",
            "stream.reduce.output.field.separator": ",",
            "mapreduce.output.textoutputformat.separator": "=",
        },
    ),
    "keyonlytext adds no tab": Case(
        """
        OUTPUT_PROTOCOL = TextValueProtocol
        def mapper(self, _, line): yield line, 1
        def reducer(self, line, _): yield None, line
        """,
        ["b\na\tc\n"],
        ["a\tc\nb\n"],
        {"stream.reduce.output": "keyonlytext"},
    ),
    "keyonlytext in a map-only job": Case(
        ECHO.partition("def reducer")[0],
        ["b\na\tc\n"],
        ["b\na\tc\n"],
        {"stream.map.output": "keyonlytext", "mapreduce.job.maps": 1},
    ),
    "a combiner runs once for each map task's non-empty partition": Case(
        COUNT
        + """
def combiner_init(self): self.increment_counter("job", "combiners")
def combiner(self, word, counts): yield word, sum(counts)
""",
        ["a b a a", "a a"],
        ['"a"\t5\n', '"b"\t1\n'],
        {"mapreduce.job.reduces": 2, "mapreduce.job.maps": 1},
        {"combiners": 3, "Combine input records": 6, "Combine output records": 3},
    ),
    "a combiner's output is not sorted again": Case(
        COUNT + 'def combiner(self, word, counts): yield {"b": "z"}.get(word, "m"), sum(counts)',
        ["a b c"],
        ['"m"\t1\n"z"\t1\n"m"\t1\n'],
        counters={"Reduce input groups": 3},
    ),
    "a map-only job neither combines nor sorts": Case(
        COUNT.replace("def reducer", "def combiner"),
        ["b a b"],
        ['"b"\t1\n"a"\t1\n"b"\t1\n', ""],
    ),
    "reducers with no reducer sort": Case(
        COUNT.partition("def reducer")[0],
        ["b a b"],
        ['"a"\t1\n"b"\t1\n"b"\t1\n'],
        {"mapreduce.job.reduces": 1},
    ),
    "an empty reducer is not heard, an empty mapper is": Case(
        """
        def mapper_final(self): yield "a", 1
        def reducer(self, key, counts): yield key, sum(counts)
        def reducer_final(self):
            self.increment_counter("job", "reducers")
            yield "final", 0
        """,
        [""],
        ['"a"\t1\n"final"\t0\n', ""],
        {"mapreduce.job.reduces": 2},
        {"reducers": 1},
    ),
    "a line that starts on a boundary belongs to the earlier split": Case(
        SPLITS,
        ["aa\nbb\ncc\ndd\n"],
        ["line\taa\nline\tbb\nline\tcc\n文 0.txt\t0+6\n", "line\tdd\n文 0.txt\t6+6\n"],
    ),
    "splits stay in one file, and the longest comes first": Case(
        SPLITS,
        ["a\n", "", "bbbbbbbbbb\nccccccccc\n"],
        [
            "line\tccccccccc\n文 2.txt\t10+11\n",
            "line\tbbbbbbbbbb\n文 2.txt\t0+10\n",
            "line\ta\n文 0.txt\t0+2\n",
            "文 1.txt\t0+0\n",
        ],
        {"mapreduce.job.maps": 4, "mapreduce.input.fileinputformat.split.minsize": 10},
    ),
    "a later step with no mapper": Case(
        """
        def first(self, _, line): yield len(line), line
        def second(self, length, lines): yield length, sorted(lines)
        def steps(self): return [MRStep(mapper=self.first), MRStep(reducer=self.second)]
        """,
        ["bb\nc\naa\n"],
        ['1\t["c"]\n2\t["aa", "bb"]\n'],
    ),
    "the task's environment and side files": Case(
        """
        def tell(self):
            assert "mapred_reduce_tasks" not in os.environ
            names = "mapred_task_partition mapreduce_task_ismap mapreduce_job_reduces my_top"
            return " ".join(os.environ[name] for name in names.split())
        def mapper(self, _, line): pass
        def mapper_final(self): yield self.tell(), jobconf_from_env("mapreduce.job.maps")
        def reducer_final(self): yield self.tell(), len(open("停 用#.txt").read())
        """,
        ["aa\nbb\n"],
        ['"0 true 1 a b"\t"2"\n"1 true 1 a b"\t"2"\n"0 false 1 a b"\t2\n'],
        {"my.top": "a b"},
        files={"停 用#.txt": "的了".encode()},
    ),
    "no state passes between tasks": Case(
        """
        seen = []
        def mapper(self, _, line): self.seen.append(line)
        def mapper_final(self): yield "mapper", len(self.seen)
        def reducer(self, key, counts): yield key, [sorted(counts), len(self.seen)]
        """,
        ["a\nb\n", "c\n"],
        ['"mapper"\t[[1, 2], 0]\n'],
        {"mapreduce.job.maps": 1},
    ),
    "an empty setting is dropped": Case(
        "def mapper(self, _, line): yield os.getenv('my_empty'), os.getenv('my_words')",
        ["a\n"],
        ['null\t" two words "\n'],
        {"my.empty": "", "my.words": " two words ", "mapreduce.job.maps": 1},
    ),
    "bytes are counted with their lengths, which take more room past 127 and 255": Case(
        """
        INTERNAL_PROTOCOL = TextProtocol
        def mapper(self, _, line):
            for size in (0, 126, 127, 128, 253, 254, 256, 70_000): yield line * 130, "v" * size
        def combiner(self, key, values): yield key, max(values, key=len)[:255]
        def reducer(self, key, values): yield key[0], len(list(values))
        """,
        ["a\n开\n", "a\n"],
        ["", '"a"\t2\n"\\u5f00"\t1\n'],
        {"mapreduce.job.maps": 1, "mapreduce.job.reduces": 2},
        {"Map output bytes": 218_736, "Reduce shuffle bytes": 1_468},
    ),
    "commands in place of functions": Case(
        """
        def mapper_cmd(self): return "tr ' ' '\\\\n'"
        def combiner_cmd(self): return "uniq"
        def reducer_cmd(self): return ["awk", "{ n[$1]++ } END { print n[\\"a\\"], \\"it's\\" }"]
        """,
        ["a b a\n", "a a\n"],
        ["2 it's\t\n"],
        {"mapreduce.job.maps": 1},
        {"Map output records": 5, "Combine output records": 3},
        needs_unix_tools=True,
    ),
    "a pre-filter has a shell, and may find nothing": Case(
        COUNT
        + """
def mapper_pre_filter(self): return "grep '月' | tr a-z A-Z"
def reducer_pre_filter(self): return "grep -v B"
""",
        ["a b 月\nc\n", "d\n"],
        ['"A"\t1\n"\\u6708"\t1\n'],
        counters={"Map input records": 3, "Reduce input records": 3},
        needs_unix_tools=True,
    ),
    "mapper_raw gets each file whole": Case(
        """
        def mapper_raw(self, path, uri): yield os.path.basename(uri), [path[-4:], open(path).read()]
        def mapper_final(self): yield "final", 1
        """,
        ["a\nb\nc\nd\n", ""],
        [
            '"\\u6587 0.txt"\t[".txt", "a\\nb\\nc\\nd\\n"]\n"final"\t1\n',
            '"\\u6587 1.txt"\t[".txt", ""]\n"final"\t1\n',
        ],
        {"mapreduce.job.maps": 9},
        {"Map input records": 2},
    ),
    "a combiner takes the value back out of a SORT_VALUES key": Case(
        """
        SORT_VALUES = True
        def mapper(self, _, line): yield line[0], int(line[1])
        def combiner(self, key, values): yield key, list(values)
        def reducer(self, key, lists): yield key, sorted(lists)
        """,
        ["a5\na1\nb2\na3\n", "a4\na2\n"],
        ['"a"\t[[1, 3, 5], [2, 4]]\n"b"\t[[2]]\n'],
        {"mapreduce.job.maps": 1, "mrlab.allow.unsorted": True},
        {"Reduce input groups": 2},
    ),
    "every task runs the __main__ block, and its job is the one that the block runs": Case(
        """
        def mapper(self, _, line):
            if int(line[1]) > LIMIT: yield line[0], 1
        def reducer(self, key, ones): yield key + self.MARK, sum(ones)
        """,
        ["a1\nb5\na6\nb7\n"],
        ['"a!"\t1\n"b!"\t2\n'],
        {"mapreduce.job.maps": 1},
        {"after": 2},
        rest_of_file="""
class Other(Job):
    def reducer(self, key, ones): yield "other", 0
LIMIT = 0
if __name__ == "__main__":
    LIMIT, Job.MARK = 4, "!"
    Job.run()
    print("reporter:counter:block,after,1", file=sys.stderr)
""",
    ),
    "a number may end a JSON key": Case(
        """
        def mapper(self, _, line): yield "#".join(line.split()), None
        def reducer(self, key, _): yield key.split("#")
        """,
        ["b 9\na 1.5\nb 100\na -1\nb 12\na 1\na 0\na -1.25\na 0.5\na 1.25\nb 10\nb 1\n"],
        [
            "".join(f'"a"\t"{n}"\n' for n in (1.5, 1.25, 1, 0.5, 0, -1, -1.25))
            + "".join(f'"b"\t"{n}"\n' for n in (100, 12, 10, 9, 1))
        ],
        by_fields("-k1,1 -k2,2nr", 1) | {"mapreduce.map.output.key.field.separator": "#"},
    ),
    "partitions by a key's first item": Case(
        """
        JOBCONF = by_first_item(3)
        def mapper(self, _, line): yield (line[:-1], sortable(-int(line[-1]))), 1
        def reducer(self, key, _): yield key[0], -from_sortable(key[1])
        """,
        ["a1\nb2\nc,d3\na9\nb7\nc,d0\na0\n"],
        ["", '"a"\t9\n"a"\t1\n"a"\t0\n', '"b"\t7\n"b"\t2\n"c,d"\t3\n"c,d"\t0\n'],
    ),
    "partitions by sampled ranges, in a later step": Case(
        """
        def numbers(self, _, line): yield sortable(float(line)), "x" * 200
        def long_keys(self, key, tail): yield key + " " + tail, 1
        def back(self, key, ones): yield from_sortable(key.split()[0]), sum(ones)
        def steps(self):
            by_number = MRStep(mapper=self.long_keys, reducer=self.back, jobconf=by_ranges(3))
            return [MRStep(mapper=self.numbers), by_number]
        """,
        ["10\n2e-05\n-1.25\n9\n-1.2\n0\n"],
        ["-1.25\t1\n-1.2\t1\n", "0\t1\n2e-05\t1\n", "9\t1\n10\t1\n"],
    ),
    "ranges keep a SORT_VALUES key whole, and may be more than the keys": Case(
        """
        SORT_VALUES = True
        JOBCONF = by_ranges(4)
        def mapper(self, _, line): yield line[0], int(line[1])
        def reducer(self, key, values): yield key, list(values)
        """,
        ["b5\nb1\na2\nb3\nb4\n"],
        ['"a"\t[2]\n', "", "", '"b"\t[1, 3, 4, 5]\n'],
    ),
    "the job's own counters": Case(
        """
        def mapper(self, _, line):
            self.increment_counter("my job", "a, b", 2)
            self.increment_counter("my job", "zero", 0)
            self.increment_counter("my job", "负", -1)
            self.increment_counter("my job", "x" * 65)
            print("reporter:counter:my job,by hand,3", file=sys.stderr)
            print("reporter:counter:my job,by hand, 100", file=sys.stderr)
        """,
        ["a\nb\n"],
        ["", ""],
        counters={"a; b": 4, "zero": 0, "负": -2, "x" * 63: 2, "by hand": 6},
    ),
}


# Reducers, a counter's group and name, and how many of them Hadoop takes.
COUNTER_LIMITS = [(1, "n, 'c'", 47), (0, "n, 'c'", 48), (1, "'g', n", 112), (0, "'g', n", 118)]


def make_counters(job, reducers, name, count, **options):
    loop = f"for n in map(str, range({count})): self.increment_counter({name})"
    body = f"def mapper(self, _, x):\n {loop}"
    jobconf = {"mapreduce.job.reduces": reducers}
    return mrlab.run(job(body), mrlab.lines("a"), jobconf=jobconf, **options)


def check(case, result):
    assert [part.decode() for part in result.parts.values()] == case.parts
    counters = {name: n for group in result.counters.values() for name, n in group.items()}
    assert {name: counters.get(name) for name in case.counters} == case.counters
