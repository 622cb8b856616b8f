"""A pre-filter's command line, which fails if any command of its pipeline does."""

import re

QUOTED = r"""'[^']*' | "(?:[^"\\`$] | \\. | \$(?!\())*" | \\."""
SIMPLE = rf"""(?:{QUOTED} | >& | [^'"\\`|&;()\#\n])+"""  # one command, with its redirections
GREP = re.compile(r"(?<![\w.-])([a-z]{0,3}grep|rg)\s")
NOTHING_FOUND, CLOSED_PIPE = 1, 141  # grep's status, and that of `sort` in `sort | head`


def filter_words(text: str) -> list[str]:
    """The words of a shell that runs `text`, and ends with the status of a command that failed."""
    is_pipeline = re.fullmatch(rf"{SIMPLE}(?:\|{SIMPLE})+", text.strip(), re.VERBOSE)
    commands = re.findall(SIMPLE, text.strip(), re.VERBOSE) if is_pipeline else [text]
    pipeline = " | ".join(_watched(number, each) for number, each in enumerate(commands, 1))
    # The output goes round the $(...) as stream 3, and the statuses into it as stream 4.
    script = f"exec 3>&1; set -- $({{ {pipeline}; }} 4>&1 >&3); exit ${{1:-0}}"
    return ["sh", "-c", script, "sh", *commands, text]


def _watched(number: int, command: str) -> str:
    fine = f"{NOTHING_FOUND}|{CLOSED_PIPE}" if GREP.search(command) else CLOSED_PIPE
    run = f'sh -c "${{{number}}}" 3>&- 4>&-'
    return f"{{ {run} || {{ s=$?; case $s in ({fine}) ;; (*) echo $s >&4;; esac; }}; }}"
