# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Building small programs in a scratch folder, and running the commands as a user does."""

import struct
import subprocess
import sys
from pathlib import Path

from otbn_tools.build import build_elf
from otbn_tools.elf import read_program

UTIL = Path(__file__).absolute().parent.parent
ROOT = UTIL.parents[3]


def build(text, name="prog", **options):
    """Assemble and link NAME.s, in the current folder, to NAME.elf."""
    Path(f"{name}.s").write_bytes(text if isinstance(text, bytes) else text.encode())
    build_elf([f"{name}.s"], Path(f"{name}.elf"), **options)
    return read_program(f"{name}.elf")


def words(text, **options):
    return build(text, **options).words()


def data_words(text):
    return [word for (word,) in struct.iter_unpack("<I", build(text).dmem)]


def run(script, *args, stdin=""):
    """Run a script of hw/ip/otbn/util, or one at a path from the root."""
    path = ROOT / script if "/" in script else UTIL / script
    result = subprocess.run(
        [sys.executable, path, *args], input=stdin, capture_output=True, text=True, check=False
    )
    assert "Traceback" not in result.stderr
    return result
