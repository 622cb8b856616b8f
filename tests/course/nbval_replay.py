"""Let nbval judge what a kernel has already sent, so that a lab need not run a second time.

nbval's own test items read the messages and compare them with a stored notebook. Only the kernel
is replaced, by a recording. test_labs.py holds these verdicts equal to those of `pytest --nbval`.
"""

from collections import defaultdict
from functools import partialmethod

from nbclient import NotebookClient
from nbval.plugin import IPyNbFile, NbCellError, get_sanitize_patterns

from build_notebooks import NOTEBOOKS


class Recording:
    """Keeps the messages of each cell that nbclient runs from now on."""

    def __init__(self, request):
        self.request, self.patch = request, request.getfixturevalue("monkeypatch")
        self.messages, self.cells = defaultdict(list), []
        process = NotebookClient.process_message

        def keep(client, message, cell, index):
            self.cells.append(cell)  # so that no later cell gets its id
            self.messages[id(cell)].append(message)
            return process(client, message, cell, index)

        self.patch.setattr(NotebookClient, "process_message", keep)

    def run_cells_as_nbval_does(self):
        execute = partialmethod(NotebookClient.execute_cell, store_history=False)
        self.patch.setattr(NotebookClient, "execute_cell", execute)

    def differences(self, stored, cells, change=lambda cell: None):
        """nbval's complaint for each cell that differs from the one in the file `stored`."""
        file = IPyNbFile.from_parent(self.request.session, path=stored, nodeid=stored.name)
        patterns = (NOTEBOOKS / "nbval.cfg").read_text(encoding="ascii")
        file.sanitize_patterns.update(get_sanitize_patterns(patterns))
        found = {}
        for item, cell in zip(file.collect(), cells, strict=True):
            assert item.cell.source == cell.source
            change(item.cell)
            file.kernel = Replay(self.messages[id(cell)])
            try:
                item.runtest()
            except NbCellError as error:
                found[item.cell_num] = f"{error}\n{error.source}\n{error.inner_traceback}"
        return found


class Replay:
    """nbval's kernel, for one cell."""

    def __init__(self, messages):
        self.id, self.messages = messages[0]["parent_header"]["msg_id"], iter(messages)

    def is_alive(self):
        return True

    def execute_cell_input(self, source, allow_stdin):
        return self.id

    def await_reply(self, message_id, timeout):
        pass

    await_idle = await_reply

    def get_message(self, stream, timeout):
        return next(self.messages)
