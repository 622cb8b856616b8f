"""The terminal's door: read the command line, run the command, and report how it ended.

Each command has a file, and imports what it needs only when it runs, so that `--help` is instant.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import Any

from mrlab import messages
from mrlab.cli import corpus, course, doctor, hadoop, init, lab, pack, run, streaming, teach, update
from mrlab.cli.clashes import Ours
from mrlab.cli.output import show
from mrlab.cli.signals import Terminated, signals_interrupt
from mrlab.errors import MrlabError
from mrlab.host.arguments import argparse_translated
from mrlab.host.patching import swapped
from mrlab.language import choose_locale
from mrlab.messages import VARIABLE, deferred, tr

RECIPES = deferred("""\
Any job also takes these, as often as needed:

  --files A,B           files for each task to find in its working folder. PATH#NAME renames one
  --jobconf NAME=VALUE  a setting of Hadoop's, such as mapreduce.job.reduces=3. Also written -D

JOB is a file that holds an MRJob, a .java file, or a recipe:

  JOB          input           options
  wordcount    text            --language auto|en|zh|spaces, --stopwords FILE, --user-dict FILE
  topn         text            those, and --top N (50), --min-length N (1)
  topn-counts  word<TAB>count  --top N (10)
  index        id<TAB>title
  tfidf        id<TAB>text     --language zh|auto|en|spaces, --user-dict FILE

After --, every word goes to the job. A Java job's main gets the words after --args.""")

# How its messages spell an option. What the other commands write is read in notebooks.
DOORS = dict.fromkeys([run.run, run.audit, hadoop.hadoop, doctor.doctor], "run")
DOORS |= dict.fromkeys([streaming.streaming, streaming.audit], "streaming")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    with argparse_translated():
        options, rest = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        if locale := getattr(options, "locale", None) or os.environ.get(VARIABLE, "").strip():
            choose_locale(locale)
        # JupyterLab handles signals itself.
        signals = nullcontext() if options.command is lab.lab else signals_interrupt()
        with signals, swapped(messages, "door", DOORS.get(options.command, messages.PYTHON)):
            status = options.command(options, rest)
            show([])  # flush what a command printed
        return status or 0
    except BrokenPipeError:  # as in `mrlab run ... | head`
        return 0
    except (MrlabError, OSError) as error:
        return _failed(str(error), 1)
    except Terminated as signal:
        return _failed(tr("stopped by a signal"), signal.status)
    except KeyboardInterrupt:
        return _failed(tr("interrupted"), 130)


def program() -> int:
    """`main`, for a process of our own.

    mrjob imports distutils. Where setuptools is installed, it answers that import with the whole
    of itself, which doubles the time to start.
    """
    sys.meta_path[:] = [f for f in sys.meta_path if type(f).__module__ != "_distutils_hack"]
    return main()


def _failed(message: str, status: int) -> int:
    with suppress(OSError):  # the terminal may be gone
        print(f"mrlab: {message}", file=sys.stderr)
    return status


def _parse(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Our own options, and the words that are left for a job or for JupyterLab."""
    end = words.index("--") if "--" in words else len(words)
    parser = _parser(audits_scripts=words[:1] == ["audit"] and _names_scripts(words[1:end]))
    options, rest = parser.parse_known_args(words[:end])
    options.words = words[:end]
    rest += words[end + 1 :]
    if rest and options.command not in (run.run, run.audit, lab.lab):
        parser.error(tr("unrecognized arguments: {words}", words=" ".join(rest)))
    return options, rest


def _names_scripts(words: list[str]) -> bool:
    """Streaming's line has no JOB. After a JOB, even -input is that job's own option."""
    words = words[2:] if words[:1] == ["--encoding"] else words
    flags = {word.lstrip("-").partition("=")[0] for word in words if word.startswith("-")}
    return bool(flags & {"input", "mapper", "reducer"}) and words[0].startswith("-")


def _parser(audits_scripts: bool) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mrlab", description=tr("A MapReduce course."), allow_abbrev=False
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: Any, summary: str, **more: Any) -> argparse.ArgumentParser:
        sub = subparsers.add_parser(
            name,
            help=summary,
            description=summary,
            allow_abbrev=False,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            **more,
        )
        sub.set_defaults(command=command)
        return sub

    usage = tr("mrlab run JOB INPUT... [options] [the job's own options]")
    job = add("run", run.run, tr("run a job and print its table"), usage=usage, epilog=tr(RECIPES))
    usage = tr("mrlab audit JOB INPUT... [--encoding E] [the job's own options]")
    audit = add(
        "audit",
        streaming.audit if audits_scripts else run.audit,
        tr("rerun a job under other legal schedules"),
        usage=f"{usage}\n       {streaming.AUDIT_USAGE}",
    )
    about = {"usage": streaming.USAGE, "epilog": tr(streaming.ABOUT)}
    scripts = add("streaming", streaming.streaming, tr("run plain scripts as a job"), **about)
    for sub in (job, audit, scripts):
        if sub is scripts or (sub is audit and audits_scripts):
            streaming.add_options(sub)
        else:
            sub.add_argument("job", metavar="JOB")
            sub.set_defaults(taken=[])
        sub.add_argument(
            "--encoding", action=Ours, default="utf-8", metavar="E", help=tr("of the input (utf-8)")
        )
    for sub in (job, scripts):
        # Its value is checked later, once it is known not to be meant for the job.
        sub.add_argument("--engine", action=Ours, metavar="{sim,hadoop}", default="sim")
    job.add_argument(
        "--output",
        action=Ours,
        metavar="DIR",
        help=tr("a new folder, or hdfs:// one, for the parts"),
    )

    for command in (hadoop, doctor, corpus, init, update, lab, pack, course, teach):
        command.add_to(add)
    return parser
