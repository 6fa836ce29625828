# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`soc --waveform` shows Ibex and OTBN at work. Its model takes minutes to build."""

import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from otbn_pqc.abi import Operation
from otbn_pqc.backends.interface import Request
from otbn_pqc.backends.soc import SocBackend


def soc(*arguments, stdin=b""):
    return subprocess.run(
        [os.environ["SOC"], *arguments, "firmware"], input=stdin, capture_output=True, check=False
    )


@pytest.fixture(autouse=True)
def firmware(tmp_path, monkeypatch):
    shutil.copyfile(os.environ["FIRMWARE"], tmp_path / "firmware")
    monkeypatch.chdir(tmp_path)


def read_waveform():
    """Return the times, and a function that gives the values of a signal by its path's end."""
    definitions, changes = Path("run.vcd").read_text().split("$enddefinitions")
    scopes, codes = [], {}
    for words in map(str.split, definitions.splitlines()):
        if words[:1] == ["$scope"]:
            scopes.append(words[2])
        elif words[:1] == ["$upscope"]:
            scopes.pop()
        elif words[:1] == ["$var"]:
            codes[".".join([*scopes, words[4]])] = words[3]

    def values(name):
        code = re.escape(next(code for path, code in codes.items() if path.endswith(name)))
        found = re.findall(rf"^(?:b([01]+) |([01])){code}$", changes, re.MULTILINE)
        return [int(vector or bit, 2) for vector, bit in found]

    return [int(time) for time in re.findall(r"^#(\d+)$", changes, re.MULTILINE)], values


def test_a_hash_from_reset_to_the_end():
    request = Request(Operation.SHA3_256, None, message=[b""], digest_size=32)
    header = SocBackend(Path(), Path())._encode(request)
    done = soc("--waveform", "run.vcd", stdin=header + bytes(8))
    assert (done.returncode, done.stdout[-32:]) == (0, hashlib.sha3_256(b"").digest())

    times, values = read_waveform()
    assert times == list(range(len(times))) and len(times) > 2000
    assert values("soc.clk_i")[:4] == [1, 0, 1, 0]
    assert len(set(values("pc_id_o"))) > 300  # Ibex's
    assert len(values("u_otbn.idle_o")) > 2


def test_a_window():
    assert soc("--waveform=run.vcd", "--waveform-from=30", "--max-cycles=40").returncode == 3
    assert read_waveform()[0] == list(range(60, 80))


@pytest.mark.parametrize(
    ("name", "cause"), [("no/run.vcd", b"No such file"), ("./firmware", b"overwrite the firmware")]
)
def test_a_file_that_cannot_be_written(name, cause):
    done = soc("--waveform", name)
    assert done.returncode == 2 and cause in done.stderr
