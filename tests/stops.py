"""Jobs that Hadoop itself would finish with a wrong result, or fail for an unclear reason."""

ON_BOTH_ENGINES = {
    "a pre-filter fails": (
        """
        def mapper_pre_filter(self): return "grep -E '(cat' | tr a-z A-Z"
        def mapper(self, _, line): yield line, 1
        """,
        r"failed in the command `grep -E '\(cat' \| tr a-z A-Z`.*\nIt ended with the exit status 2",
    ),
    "a protocol writes text": (
        """
        class Commas:
            def write(self, key, value):
                return f"{key},{value}"
            def read(self, line): return line.split(b",")
        OUTPUT_PROTOCOL = Commas
        def mapper(self, _, line): yield line, 1
        """,
        "line 9, in write\n.*\nThe protocol Commas wrote 'cat sat,1', but",
    ),
    "a key has one item": (
        """
        JOBCONF = by_first_item(3)
        def mapper(self, _, line): yield (line[:3],), 1
        def reducer(self, key, ones): yield key, sum(ones)
        """,
        r"(?s)line 1: 'cat sat'.*The key \('cat',\) has only one item",
    ),
}
