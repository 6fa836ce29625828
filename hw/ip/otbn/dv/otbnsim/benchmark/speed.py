# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Measure the simulator's speed, and exit with 1 if it misses a target.

All times are processor time, and rates include the compiling of blocks. Other work on the machine
still slows a run, so each figure is the best of several. The ELF files are named by MODEXP_ELF,
MODINV_ELF, MLKEM_ELF and MLDSA_ELF.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from modexp import exponentiate
from modinv import invert

from otbn_tools.build import build_elf
from otbnsim import Machine, Observer, Program, Stop
from otbnsim.statistics import Statistics
from otbnsim.text import table

Workload = Callable[[Machine, Observer | None], int]

_ATTEMPTS = 3
_MAX_START_UP_SECONDS = 0.3
_MIN_SHARE_WITH_STATISTICS = 1 / 3
_MAX_SHORT_BLOCKS_RATIO = 1.5  # of the times for a cycle
_MAX_URND_RATIO = 2

_EXPONENTIATION, _SHORT_BLOCKS = "2048-bit exponentiation", "1023-bit inversion"

# A masked copy, whose mask is fresh or is not.
_MASKING_LOOP = """
li x2, 500000
li x3, 3
loop x2
  {}
  bn.lid x0, 0(x0)
  bn.xor w3, w0, w1
  bn.sid x3, 32(x0)
endloop
ecall
.data
.rept 16
.word 0x9e3779b9
.endr
"""


def _operate(machine: Machine, observer: Observer | None, k: int, op: str, **inputs: bytes) -> int:
    symbols = machine.program.symbols
    for name, data in inputs.items():
        machine.write(name, data + bytes(-len(data) % 32))
    machine.write_word("mode", symbols[op] | k << symbols["SET_SHIFT"])
    machine.start()
    stop = machine.run(observer=observer)
    if stop is not Stop.DONE or machine.read_word("status") != symbols["STATUS_OK"]:
        raise AssertionError(f"{op} failed {machine.explain()}")
    return machine.cycles


def _mlkem(machine: Machine, observer: Observer | None) -> int:
    cycles = 0
    for k in [2, 3, 4] * 40:
        cycles += _operate(machine, observer, k, "OP_KEYGEN")
        ek, dk = machine.read("ek", 384 * k + 32), machine.read("dk", 768 * k + 96)
        cycles += _operate(machine, observer, k, "OP_ENCAPS", ek=ek)
        ct = machine.read("ct", {2: 768, 3: 1088, 4: 1568}[k])
        cycles += _operate(machine, observer, k, "OP_DECAPS", dk=dk, ct=ct)
    return cycles


def _mldsa(machine: Machine, observer: Observer | None) -> int:
    def message() -> dict[str, bytes]:
        for name, value in (("ctx_len", 0), ("msg_len", 32), ("msg_next", last)):
            machine.write_word(name, value)
        return {"msg": bytes(32)}

    last = machine.program.symbols["NEXT_LAST"]
    sizes = {4: (1312, 2560, 2420), 6: (1952, 4032, 3309), 8: (2592, 4896, 4627)}
    cycles = 0
    for k in [4, 6, 8] * 8:
        pk_bytes, sk_bytes, sig_bytes = sizes[k]
        cycles += _operate(machine, observer, k, "OP_KEYGEN")
        pk, sk = machine.read("pk", pk_bytes), machine.read("sk", sk_bytes)
        cycles += _operate(machine, observer, k, "OP_SIGN", sk=sk, **message())
        sig = machine.read("sig", sig_bytes)
        cycles += _operate(machine, observer, k, "OP_VERIFY", pk=pk, sig=sig, **message())
    return cycles


# Each workload's variable, its function, and the least rate that it must reach.
_WORKLOADS: dict[str, tuple[str, Workload, int]] = {
    _EXPONENTIATION: ("MODEXP_ELF", lambda m, o: exponentiate(m, 8, o), 1_000_000),
    _SHORT_BLOCKS: ("MODINV_ELF", lambda m, o: invert(m, 20, o), 1_000_000),
    "ML-KEM": ("MLKEM_ELF", _mlkem, 200_000),
    "ML-DSA": ("MLDSA_ELF", _mldsa, 200_000),
}


def _elf(variable: str) -> str:
    return next(path for path in os.environ[variable].split(":") if path.endswith(".elf"))


def _rate(elf: str, workload: Workload, with_statistics: bool) -> tuple[int, int]:
    began = time.process_time()
    machine = Machine(Program.load(elf))
    rng = random.Random(0)
    machine.rnd = iter(lambda: rng.getrandbits(256), None)
    statistics = Statistics(machine.program) if with_statistics else None
    cycles = workload(machine, statistics)
    if statistics:
        statistics.report(machine)
    return cycles, round(cycles / (time.process_time() - began))


def _run(machine: Machine, observer: Observer | None) -> int:
    if machine.run(observer=observer) is not Stop.DONE:
        raise AssertionError(machine.explain())
    return machine.cycles


def _urnd_ratio() -> float:
    """How many times longer a short loop takes if it reads URND."""
    rates = []
    with tempfile.TemporaryDirectory() as folder:
        source, elf = Path(folder, "loop.s"), Path(folder, "loop.elf")
        for mask in ("bn.not w1, w1", "bn.wsrr w1, urnd"):
            source.write_text(_MASKING_LOOP.format(mask))
            build_elf([source], elf)
            rates.append(max(_rate(str(elf), _run, False)[1] for _ in range(_ATTEMPTS)))
    return rates[0] / rates[1]


def _start_up() -> float:
    """The mean time of a standalone.py that loads ML-DSA and a test case with no operation."""
    runs = 5
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "case.hjson")
        case.write_text('{input: {dmem: {mode: "0x0"}}}')
        script = Path(__file__).parents[1] / "standalone.py"
        command = [sys.executable, script, "--fail-on-fault", "--testcase", case, _elf("MLDSA_ELF")]
        before = os.times()
        for _ in range(runs):
            subprocess.run([str(word) for word in command], check=True)
        after = os.times()
    user = after.children_user - before.children_user
    return (user + after.children_system - before.children_system) / runs


def main() -> int:
    rows, missed, rates = [], [], {}
    for name, (variable, workload, floor) in _WORKLOADS.items():
        print(f"running {name}", file=sys.stderr)
        elf, attempts = _elf(variable), range(_ATTEMPTS)
        cycles, plain = max(_rate(elf, workload, with_statistics=False) for _ in attempts)
        _, counted = max(_rate(elf, workload, with_statistics=True) for _ in attempts)
        rows.append([name, cycles, plain, counted, floor])
        rates[name] = plain
        if plain < floor or counted < floor * _MIN_SHARE_WITH_STATISTICS:
            missed.append(name)
    print(table(["workload", "cycles", "a second", "with statistics", "target"], rows))
    for name, ratio, limit in (
        ("short blocks", rates[_EXPONENTIATION] / rates[_SHORT_BLOCKS], _MAX_SHORT_BLOCKS_RATIO),
        ("reading URND", _urnd_ratio(), _MAX_URND_RATIO),
    ):
        print(f"\n{name}: {ratio:.2f} times as long for a cycle (target {limit})")
        if ratio > limit:
            missed.append(name)
    seconds = min(_start_up() for _ in range(_ATTEMPTS))
    print(f"\nstart-up: {seconds:.2f} s (target {_MAX_START_UP_SECONDS} s)")
    if seconds >= _MAX_START_UP_SECONDS:
        missed.append("start-up")
    if missed:
        print(f"too slow: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
