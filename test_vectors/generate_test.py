# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

from pathlib import Path

from generate import generate


def test_the_files_are_what_the_script_writes():
    files = {path.name: path.read_text() for path in Path(__file__).parent.glob("*.json")}
    assert files == dict(generate()), "run: ./bazel.sh run //test_vectors:generate test_vectors"
