# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The campaigns' secrets and workers, and what both commands do about bad input."""

import contextlib
import io
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import UTIL, build, run

from otbn_campaigns import Secret, workers
from otbn_campaigns.faults.command import main as faults
from otbn_campaigns.leakage.command import main as leakage
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program

Q = 0xFFF1
SOURCE = """
f: bn.lid x0, 0(x0); bn.sid x0, 32(x0); ecall
.data
a: .zero 32
b: .zero 32
c: .byte 1
d: .byte 2, 3, 4, 5, 6, 7, 8
.bss
e: .zero 4
"""


@pytest.fixture
def machine():
    build(SOURCE)
    return Machine(Program.load("prog.elf"))


@pytest.mark.parametrize(("symbols", "second"), [("a,b", 32), ("a", 4)])
@pytest.mark.parametrize(
    ("mode", "modulus", "join", "bound"),
    [
        ("boolean", "", lambda a, b: a ^ b, 1 << 32),
        ("additive", ":0xfff1", lambda a, b: (a + b) % Q, Q),
        ("additive", "", lambda a, b: (a + b) % 2**32, 1 << 32),
        ("subtractive", ":65521", lambda a, b: (a - b) % Q, Q),
        ("scalar_blind", ":0xfff1", lambda a, b: a % Q + Q * (b % Q), Q << 16),
    ],
)
def test_shares(machine, symbols, second, mode, modulus, join, bound):
    secret, rng = Secret.parse(f"{symbols}={mode}:4:0x739{modulus}"), random.Random(1)

    def written(**options):
        secret.write(machine, rng, **options)
        return machine.read_word(0), machine.read_word(second)

    pairs = [written() for _ in range(50)]
    assert {join(*pair) for pair in pairs} == {0x739}
    for shares in zip(*pairs, strict=True):
        assert len(set(shares)) > 45
        assert bound // 2 < max(shares) < bound
    values = {join(*written(randomised=True)) for _ in range(50)}
    assert len(values) > 45
    assert max(values) < (Q if modulus else 1 << 32)


@pytest.mark.parametrize("mode", ["const", "unmasked"])
def test_a_plain_value_changes_its_own_bytes_alone(machine, mode):
    for text in (f"d={mode}:4:aabbccdd", f"e={mode}:1:0x9", f"b={mode}:32:{1 << 255:#x}"):
        Secret.parse(text).write(machine, random.Random(1))
    assert machine.read("b", 40).hex() == "00" * 31 + "8001ddccbbaa060708"
    assert machine.read_word("e") == 9


FI = "--attack corruption --result b"


@pytest.mark.parametrize(
    ("command", "flags", "message"),
    [
        (leakage, "", "no secret is named"),
        (leakage, "--secret a", "expected SYMBOLS=MODE:BYTES:HEX"),
        (leakage, "--secret a=xor:4:1", "a: expected one of the modes const,"),
        (leakage, "--secret a=const:0:0", "a: expected a size"),
        (leakage, "--secret a=const:4:0xg", "a: expected a number such as 0x739, found '0xg'"),
        (leakage, "--secret a=const:4:-1", "found '-1'"),
        (leakage, "--secret a=const:1:0x100", "does not fit 1 bytes"),
        (leakage, "--secret a=additive:1:0:0x101", "expected a modulus from 2 to 2^8"),
        (leakage, "--secret a=scalar_blind:4:0", "needs a modulus"),
        (leakage, "--secret a,b,c=boolean:4:0", "expected one symbol or two"),
        (leakage, "--secret z=const:4:0", "no symbol 'z'"),
        (leakage, "--secret f=const:4:0", "a label of code"),
        (leakage, "--secret b=boolean:16384:0", "does not fit DMEM"),
        (leakage, "--secret a=const:33:0 --fixed-background b=const:4:0", "a and of b overlap"),
        (leakage, "--secret a=const:4:0 --experiments 3", "at least 4 experiments"),
        (leakage, "--secret a=const:4:0 --threshold nan", "a threshold above 0"),
        (leakage, "--secret a=const:4:0 --max-cycles 14", "no end after the limit of 14 cycles"),
        (faults, "", "needs the symbol of the result"),
        (faults, "--result b", "collide even without a fault"),
        (faults, "--attack bypass", "nothing to bypass"),
        (faults, f"{FI} --ok a", "input A is not OK even without a fault: its flag"),
        (faults, f"{FI} --ok e", "never written"),
        (faults, f"{FI} --ok a --ok-size 1", "0x739 does not fit 1 bytes"),
        (faults, f"{FI} --ok a --ok-value yes", "found 'yes'"),
        (faults, f"{FI} --result-mode additive", "need a modulus"),
        (faults, f"{FI} --threshold 90", "at most 1"),
        (faults, f"{FI} --input-a a=const:4:0 --input-a a=const:4:1", "overlap"),
    ],
)
def test_a_campaign_that_would_mean_nothing_is_refused(machine, capsys, command, flags, message):
    assert command(["prog.elf", *flags.split()]) == 2
    printed = capsys.readouterr()
    assert (printed.out, message in printed.err) == ("", True), printed.err


@pytest.mark.parametrize(
    ("command", "flags"), [(leakage, "--secret c=const:1:0 --experiments 4"), (faults, FI)]
)
def test_the_configuration(machine, monkeypatch, command, flags):
    def refuse(program, masked, **_):
        raise ToolError(masked)

    module = command.__module__.replace("command", "campaign")
    monkeypatch.setattr(f"{module}.Machine", refuse)
    for more, masked in ([], False), (["--masked"], True):
        with contextlib.redirect_stderr(io.StringIO()) as printed:
            command(["prog.elf", *flags.split(), *more])
        assert printed.getvalue() == f"{masked}\n"


@pytest.mark.parametrize("script", ["otbn_tvla.py", "otbn_fi.py"])
def test_bad_usage_and_files(script):
    assert run(script, "prog.elf", "--jobs", "0").returncode == 2
    result = run(script, "none.elf")
    assert (result.returncode, result.stderr) == (2, "none.elf: No such file or directory\n")


def test_each_task_is_done_once_and_progress_shows(monkeypatch, capsys):
    monkeypatch.setattr(workers, "_LOG_SECONDS", 0.01)

    def work(tasks):
        return [time.sleep(0.01) or task for task in tasks]

    parts = workers.spread(work, 40, 3, "naps")
    assert (len(parts), sorted(task for part in parts for task in part)) == (3, list(range(40)))
    assert "naps: 100%" in capsys.readouterr().err
    assert len(workers.spread(list, 1000, None, None)) == len(os.sched_getaffinity(0))


def test_a_worker_that_dies_is_reported():
    with pytest.raises(ToolError, match="a worker was killed"):
        workers.spread(lambda _: os._exit(1), 4, 2, None)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command(machine, number):
    flags = ["--secret=a=const:4:0", "--experiments=1000000000", "--jobs=2", "--quiet"]
    command = [sys.executable, UTIL / "otbn_tvla.py", "prog.elf", *flags]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while process.poll() is None and len(children.read_text().split()) < 2:
            time.sleep(0.05)
        process.send_signal(number)
        try:  # The pipe closes only when the last worker is gone.
            assert process.communicate(timeout=120)[1] == b""
        finally:
            process.kill()
    assert process.returncode in (128 + number, -number)
