"""`mrlab hadoop`: control the cluster on this machine."""

import argparse

from mrlab.cli.arguments import Add
from mrlab.cli.output import show
from mrlab.errors import InputError
from mrlab.messages import deferred, tr

HADOOP_ACTIONS = deferred("""\
  start   start it, unless it runs. A job starts it too
  status  show its web pages; exit status 1 if it is not running
  stop    stop it and its jobs. HDFS keeps its files
  env     eval "$(mrlab hadoop env)" gives a shell hadoop, hdfs, yarn and mapred
  exec    run one such command, as in `mrlab hadoop exec -- hdfs dfs -ls`
  fetch   only download it, as for a room with no internet""")


def add_to(add: Add) -> None:
    parser = add(
        "hadoop",
        hadoop,
        tr("control the cluster on this machine"),
        epilog=tr(HADOOP_ACTIONS),
    )
    parser.add_argument("action", choices=["start", "status", "stop", "env", "exec", "fetch"])
    parser.add_argument("--nodes", type=int, metavar="N", help=tr("start with 1, 2 or 3 nodes"))
    parser.add_argument("--node", metavar="N", help=tr("crash one node, or start it again"))
    parser.add_argument(
        "--during",
        choices=["map", "reduce"],
        help=tr("delay the crash until that phase of a job. Then --node may also be `master`"),
    )


def hadoop(options: argparse.Namespace, words: list[str]) -> int:
    from mrlab.hadoop.commands import exec_command
    from mrlab.hadoop.local import cluster, jars, shell

    given = _node_options(options)
    if options.action == "exec":
        exec_command(words)
    elif options.action == "env":
        show([shell.shell_setup()])
    elif options.action == "fetch":
        jars.fetch_jars()
        jars.fetch_compiler()
        show([jars.jar_folder()])
    else:
        status = getattr(cluster, options.action)(**given)
        show([status])
        return int(options.action == "status" and not status)
    return 0


def _node_options(options: argparse.Namespace) -> dict[str, int | str]:
    allowed = {"start": ("nodes", "node"), "stop": ("node", "during")}.get(options.action, ())
    given = {n: v for n in ("nodes", "node", "during") if (v := getattr(options, n)) is not None}
    if wrong := [name for name in given if name not in allowed]:
        raise InputError.tr(
            "`mrlab hadoop {action}` does not take --{option}.",
            action=options.action,
            option=wrong[0],
        )
    return {name: int(value) if str(value).isdecimal() else value for name, value in given.items()}
