"""The terminal's door: read the command line, run the command, and report how it ended."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from mrlab import messages
from mrlab.cli import commands, streaming
from mrlab.cli.clashes import Ours
from mrlab.cli.output import show
from mrlab.cli.signals import Terminated, signals_interrupt
from mrlab.errors import MrlabError
from mrlab.grading.commands import add_commands
from mrlab.host.arguments import argparse_translated
from mrlab.host.patching import swapped
from mrlab.lessons.language import choose_locale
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
HADOOP_ACTIONS = deferred("""\
  start   start it, unless it runs. A job starts it too
  status  show its web pages; exit status 1 if it is not running
  stop    stop it and its jobs. HDFS keeps its files
  env     eval "$(mrlab hadoop env)" gives a shell hadoop, hdfs, yarn and mapred
  fetch   only download it, as for a room with no internet""")
LAB = deferred("""\
Without DIR, it opens this folder if it holds labs, else a copy in ./mrlab-course.
Any other option, such as --no-browser or --port 8899, goes to JupyterLab.""")

# How its messages spell an option. What the other commands write is read in notebooks.
DOORS = dict.fromkeys([commands.run, commands.audit, commands.hadoop, commands.doctor], "run")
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
        signals = nullcontext() if options.command is commands.lab else signals_interrupt()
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
    if rest and options.command not in (commands.run, commands.audit, commands.lab):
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
    run = add(
        "run", commands.run, tr("run a job and print its table"), usage=usage, epilog=tr(RECIPES)
    )
    usage = tr("mrlab audit JOB INPUT... [--encoding E] [the job's own options]")
    audit = add(
        "audit",
        streaming.audit if audits_scripts else commands.audit,
        tr("rerun a job under other legal schedules"),
        usage=f"{usage}\n       {streaming.AUDIT_USAGE}",
    )
    about = {"usage": streaming.USAGE, "epilog": tr(streaming.ABOUT)}
    scripts = add("streaming", streaming.streaming, tr("run plain scripts as a job"), **about)
    for sub in (run, audit, scripts):
        if sub is scripts or (sub is audit and audits_scripts):
            streaming.add_options(sub)
        else:
            sub.add_argument("job", metavar="JOB")
            sub.set_defaults(taken=[])
        sub.add_argument(
            "--encoding", action=Ours, default="utf-8", metavar="E", help=tr("of the input (utf-8)")
        )
    for sub in (run, scripts):
        # Its value is checked later, once it is known not to be meant for the job.
        sub.add_argument("--engine", action=Ours, metavar="{sim,hadoop}", default="sim")
    run.add_argument(
        "--output",
        action=Ours,
        metavar="DIR",
        help=tr("a new folder, or hdfs:// one, for the parts"),
    )

    hadoop = add(
        "hadoop",
        commands.hadoop,
        tr("control the cluster on this machine"),
        epilog=tr(HADOOP_ACTIONS),
    )
    hadoop.add_argument("action", choices=["start", "status", "stop", "env", "fetch"])
    hadoop.add_argument("--nodes", type=int, metavar="N", help=tr("start with 1, 2 or 3 nodes"))
    hadoop.add_argument("--node", metavar="N", help=tr("crash one node, or start it again"))
    hadoop.add_argument(
        "--during",
        choices=["map", "reduce"],
        help=tr("delay the crash until that phase of a job. Then --node may also be `master`"),
    )

    add("doctor", commands.doctor, tr("check the whole set-up"))

    corpus = add("corpus", commands.corpus, tr("list the corpora, or print the path of one"))
    corpus.add_argument("name", nargs="?", metavar="NAME")

    init = add("init", commands.init, tr("copy the labs to a folder, keeping any that are there"))
    init.add_argument("folder", type=Path, metavar="DIR")

    usage = tr("mrlab lab [DIR] [JupyterLab's options]")
    add("lab", commands.lab, tr("open the labs in JupyterLab"), usage=usage, epilog=tr(LAB))

    pack = add("pack", commands.pack, tr("pack the course for a room with no internet"))
    pack.add_argument("folder", type=Path, metavar="DIR")
    pack.add_argument("--spark", action="store_true", help=tr("with PySpark, for lab 18"))

    add_commands(add)
    for name in ("init", "lab", "pack", "teach"):
        subparsers.choices[name].add_argument(
            "--locale", metavar="L", help=tr("the labs' language: en, or zh_CN for Chinese")
        )
    return parser
