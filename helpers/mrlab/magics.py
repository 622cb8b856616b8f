"""The notebook's door: `import mrlab` adds the cell magic %%job."""

from IPython.core.getipython import get_ipython


def register() -> None:
    shell = get_ipython()
    if shell is None:
        return

    def job(line: str, cell: str) -> None:
        """Define an MRJob in a file of its own. `%%job name.py` chooses the file's name."""
        from mrlab.cells import define_job

        job_class = define_job(cell, line.strip())
        shell.user_ns[job_class.__name__] = job_class

    shell.register_magic_function(job, "cell")
