# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""standalone.py gives the same dumps and cycles with `--backend rtl`."""

import json
import os
import signal
import threading
from pathlib import Path

import pytest

from otbn_tools import checkout
from otbn_tools.errors import ToolError
from otbnsim.cli.standalone import main

SIMPLE = Path(__file__).with_name("simple")


@pytest.mark.parametrize(
    "source",
    [
        *(
            (SIMPLE / f"{name}.s").read_text()
            for name in ("base", "control", "environment", "modular")
        ),
        "lw x2, 0(x0) | bn.broadcast w1, x2 | bn.st w1, 32(x0) | lw x3, 1(x0) | .data | a: .word 0",
    ],
    ids=["base", "control", "environment", "modular", "fault"],
)
@pytest.mark.parametrize("flags", [[], ["--no-extension"]])
def test_same_results(build, source, flags):
    elf = build(source)
    Path("case").write_text('{input: {dmem: {a: "0x1234"}}}' if " a:" in source else "{}")
    outcomes = []
    for backend in ("sim", "rtl"):
        dumps = ["--dump-regs=regs", "--dump-dmem=dmem", "--dump-stats=stats", "--testcase=case"]
        status = main(
            [f"--backend={backend}", "--follow-rtl", "--fail-on-fault", *dumps, *flags, elf]
        )
        time = Path("stats").read_text().splitlines()[:6]
        outcomes.append((status, Path("regs").read_text(), Path("dmem").read_bytes(), time))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize(
    "access", ["bn.movr x0, x2", "bn.movr x2, x0", "bn.lid x2, 0(x0)", "bn.sid x2, 0(x0)"]
)
@pytest.mark.parametrize("backend", ["sim", "rtl"])
def test_the_last_register_index_is_31(build, access, backend):
    for index, err_bits in ((31, 0), (32, 8)):
        elf = build(f"li x2, {index} | {access} | ecall | .data | .zero 32")
        main([f"--backend={backend}", "--dump-regs=regs", elf])
        assert f"ERR_BITS = {err_bits:#010x}" in Path("regs").read_text()


def test_urnd_flags(build):
    elf = build("bn.wsrr w0, urnd | bn.wsrr w1, urnd_state | csrrs x2, urnd_status, x0 | ecall")
    seen = set()
    for flags in ([], ["--urnd-seed=7"], ["--no-urnd-ctrl"]):
        for backend in ("sim", "rtl"):
            assert main([f"--backend={backend}", f"--dump-regs={backend}", *flags, elf]) == 0
        assert Path("sim").read_text() == Path("rtl").read_text()
        seen.add(Path("rtl").read_text())
    assert len(seen) == 3


@pytest.mark.parametrize("entry", ["0", "routine", "last"])
@pytest.mark.parametrize("flags", [[], ["--no-extension"]])
def test_entry_points_and_input_registers(build, entry, flags):
    elf = build(
        "addi x2, x2, 1 | ecall | routine: bn.add w0, w31, w1 | loop x2, 1 | add x3, x3, x31"
        " | bn.wsrr w2, urnd | last: ret"
    )
    registers = {"x2": "0x3", "x31": "0xfffffff0", "w1": "0x" + "89abcdef01" * 6, "w31": "0x77"}
    Path("case").write_text(json.dumps({"entrypoint": entry, "input": {"regs": registers}}))
    outcomes = []
    for backend in ("sim", "rtl"):
        dumps = ["--dump-regs=regs", "--dump-stats=stats", "--testcase=case", "--fail-on-fault"]
        assert main([f"--backend={backend}", *dumps, *flags, elf]) == 0
        outcomes.append((Path("regs").read_text(), Path("stats").read_text().splitlines()[:6]))
    assert outcomes[0] == outcomes[1]


def test_a_signal_ends_an_endless_run(build):
    elf = build("1: jal x0, 1b")
    main(["--backend=rtl", "--max-cycles=20", elf])  # so that the signal finds the model running
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGTERM]).start()
    assert main(["--backend=rtl", elf]) == 143


def test_only_the_model_that_is_needed_is_built(build, monkeypatch, capsys):
    def refuse(root, targets):
        raise ToolError(f"asked for {targets}")

    monkeypatch.setattr(checkout, "checkouts", lambda: iter([Path()]))
    monkeypatch.setattr(checkout, "build", refuse)
    assert main(["--backend=rtl", "--waveform=run.vcd", build("ecall")]) == 1
    assert "['//hw/ip/otbn/dv/verilator:extended_waves']" in capsys.readouterr().err


def test_limits(build, capsys):
    assert main(["--backend=rtl", "--max-cycles=100", build("1: jal x0, 1b")]) == 1
    assert "still running after 100 cycles" in capsys.readouterr().err
    assert main(["--backend=rtl", build("loopi 9, 1 | _loop_warp_1_8: nop | ecall")]) == 1
    assert "loop warps" in capsys.readouterr().err
    Path("case").write_text('{input: {regs: {x1: "0x4"}}}')
    assert main(["--backend=rtl", "--testcase=case", build("ecall")]) == 1
    assert "not in x1" in capsys.readouterr().err
