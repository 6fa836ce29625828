# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import pytest

from lint import LICENCE_LINES, text_findings

HEAD = "".join(f"# {line}\n" for line in LICENCE_LINES).encode()


@pytest.mark.parametrize(
    ("data", "findings"),
    [
        (HEAD + b"fine\n", []),
        (HEAD + b"caf\xc3\xa9\n", ["a.s:3: not ASCII"]),
        (HEAD + b"spare \n", ["a.s:3: white space at the end of the line"]),
        (HEAD + 100 * b"x" + b"\n" + 101 * b"x" + b"\n", ["a.s:4: more than 100 columns"]),
        (HEAD + b"cut", ["a.s:3: no newline at the end of the file"]),
        (b"bare\n", ["a.s:1: no copyright and licence lines"]),
    ],
)
def test_text_findings(data, findings):
    assert list(text_findings("a.s", data)) == findings
