"""From a Java stack trace to the student's own lines."""

import re

from mrlab.messages import deferred, tr
from mrlab.planning.javafile import JavaFile

FRAME = re.compile(r"(?m)^\tat (?:\S*/)?([\w$.]+)\.[\w$<>]+\(([^:()]+):(\d+)\)")
FRAMES_SHOWN = 5
HINTS = {
    ".main([Ljava.lang.String;)": deferred(
        "A main must be `public static void main(String[] args)`."
    ),
    ".<init>()": deferred(
        "Hadoop makes each Mapper, Reducer and Writable itself. So such a class needs a "
        "constructor with no arguments and, inside another class, the word `static`."
    ),
    "Type mismatch in": deferred(
        "Tell the Job what the mapper writes, with setMapOutputKeyClass and "
        "setMapOutputValueClass. Check too that setMapperClass is called, and that map has "
        "@Override."
    ),
}


def quote_line(file: JavaFile, number: int) -> str:
    text = "".join(file.source.split("\n")[number - 1 : number]).strip()
    return f'  File "{file.path.name}", line {number}\n    {text[:200]}'


def explain(trace: str, sources: list[JavaFile]) -> str:
    """The job's own frames, innermost last as in Python, and then the exception and its causes."""
    sections = trace.split("\nCaused by: ")
    deepest = next(filter(None, (_own_frames(each, sources) for each in reversed(sections))), [])
    messages = [each.partition("\n\t")[0].strip()[:1000] for each in sections]
    exception = "\nCaused by: ".join(messages)
    hints = [tr(hint) for sign, hint in HINTS.items() if sign in exception]
    return "\n".join([*reversed(deepest[:FRAMES_SHOWN]), exception, *hints])


def _own_frames(trace: str, sources: list[JavaFile]) -> list[str]:
    """The quoted lines of the frames that are in the job's own files."""
    files = {(".".join(file.package), f"{file.path.stem}.java"): file for file in sources}
    frames = [
        (file, int(number))
        for owner, name, number in FRAME.findall(trace)
        if (file := files.get((owner.rpartition(".")[0], name)))
    ]
    # A bridge method, which the compiler adds for generic types, claims to be on line 1.
    return [quote_line(*frame) for frame in [f for f in frames if f[1] > 1] or frames[:1]]


def trace_after(mark: str, log: str) -> str | None:
    """The stack trace that follows the first match of the pattern `mark`."""
    found = re.search(rf"{mark}(.*\n(?:(?!\d{{4}}-|\d\d/\d\d/).*\n)*)", f"{log}\n")
    return found[1] if found else None
