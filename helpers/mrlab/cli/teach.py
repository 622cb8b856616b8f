"""`mrlab teach`: make a marking folder for nbgrader."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from mrlab.cli.arguments import Add, add_course, add_locale
from mrlab.messages import deferred, plural, tr

ROUND = deferred("""\
Then, in that folder, with a lab's number for NN:

  nbgrader generate_assignment assignment-NN   hand out release/assignment-NN/assignment-NN.ipynb
  nbgrader autograde assignment-NN             mark submitted/STUDENT/assignment-NN/
  nbgrader export                              write grades.csv""")


def add_to(add: Add) -> None:
    summary = tr("make a marking folder for nbgrader, keeping any assignments that are there")
    teach = add("teach", _teach, summary, epilog=tr(ROUND))
    teach.add_argument("folder", type=Path, metavar="DIR")
    add_course(teach)
    about = tr("a folder of further labs, such as an exam")
    teach.add_argument("--private", type=Path, metavar="DIR", help=about)
    about = tr("mark these assignments by their labs as they are now, and keep a backup")
    teach.add_argument("--update", nargs="+", default=[], metavar="NN", help=about)
    add_locale(teach)


def _teach(options: argparse.Namespace, _: list[str]) -> None:
    from mrlab.errors import MrlabError

    if not find_spec("nbgrader"):
        raise MrlabError.tr(
            "Grading needs nbgrader. Install mrlab with its extra, in an "
            "environment that students don't use: pip install '.[grading]'"
        )
    from mrlab.grading.layout import lay_out

    added, kept = lay_out(options.folder, options.private, options.course, options.update)
    print(
        plural(
            added,
            "Added 1 assignment to {folder}.",
            "Added {count} assignments to {folder}.",
            folder=options.folder,
        )
    )
    if kept:
        print(plural(kept, "Kept 1 that was there.", "Kept {count} that were there."))
    if not options.update:
        print(tr(ROUND))
