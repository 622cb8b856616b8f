"""Run a teacher's commands, each in a fork of one process that has loaded nbgrader.

Loading it takes most of a short command's time. mrlab is not loaded, so a release can be run too.
"""

import gc
import json
import os
import runpy
import sys
import sysconfig
from pathlib import Path

import nbgrader.apps  # noqa: F401


def run(words, folder, variables, log):
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in 1, 2:
        os.dup2(output, stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.path[:1] = filter(None, variables.get("PYTHONPATH", "").split(os.pathsep))
    sys.argv = words
    if words[0] == "mrlab":  # each release names its entry point differently
        runpy.run_module("mrlab", run_name="__main__")
    else:  # a script's own path, or the name of an installed one
        runpy.run_path(str(Path(sysconfig.get_path("scripts"), words[0])), run_name="__main__")


gc.freeze()
for line in sys.stdin:
    if not (child := os.fork()):
        run(*json.loads(line))
        break
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
