# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Write the list of reveals in docs/masking.md, from the `reveal` marks in the source."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from otbn_pqc.abi import SOURCES, Application

PAGE = "docs/masking.md"
START = "<!-- From here to the next comment: ./bazel.sh run //util/reveals -->\n"
END = "<!-- End of the generated list. -->\n"

_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# An .include or a mark, after any labels, with the rest of its statement.
_STATEMENT = re.compile(r"(?:^|[;:])[ \t]*(\.include|reveal)[ \t]+(.*?)[ \t]*$", re.MULTILINE)
_LITERAL = re.compile(r'"([^"\\]+)"')
_TITLES = {Application.MLKEM_MASKED: "ML-KEM", Application.MLDSA_MASKED: "ML-DSA"}


def marks(folder: Path, name: str) -> Iterator[tuple[str, str]]:
    """Yield the reason and the file of each mark, in a file and in all that it includes."""
    for keyword, operand in _STATEMENT.findall(_COMMENT.sub(" ", (folder / name).read_text())):
        if not (literal := _LITERAL.fullmatch(operand)):
            raise ValueError(f"{name}: `{keyword} {operand}` needs a plain string, to be listed")
        if keyword == "reveal":
            yield literal[1], name
        else:
            yield from marks(folder, literal[1])


def table() -> str:
    lines = ["| Application | What is revealed, and why | Marked in |", "|---|---|---|"]
    for application, title in _TITLES.items():
        for reason, name in dict.fromkeys(marks(SOURCES, application.value)):
            link = f"[`{Path(name).name}`](../sw/otbn/crypto/{name})"
            lines.append(f"| {title} | {reason.replace('|', '&#124;')} | {link} |")
    return "\n".join(lines) + "\n"


def updated(page: str) -> str:
    before, rest = page.split(START)
    _, after = rest.split(END)
    return f"{before}{START}\n{table()}\n{END}{after}"


def main() -> None:
    page = Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], PAGE)
    page.write_text(updated(page.read_text()))


if __name__ == "__main__":
    main()
