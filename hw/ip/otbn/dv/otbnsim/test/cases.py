# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Seeded programs for the extension: each instruction alone, all of them mixed, and errors."""

import random
import struct

from formulas import DSA_Q, KEM_Q, bank
from plain_sponge import joined

from otbn_tools.isa import load_isa
from otbnsim import Program

ISA = load_isa()
EXTENSION = [mnemonic for mnemonic, insn in ISA.insns.items() if insn.pqc]
SPONGE = [mnemonic for mnemonic in EXTENSION if mnemonic.startswith("kc.")]

DATA_ROWS = 256
RESULTS = 0x4000

# GPRs: x2..x5 hold values, x6 a WDR's number, and these hold addresses.
ROWS_IN, ROWS_OUT, BYTES_IN, BYTES_OUT, RECORD = range(10, 15)

FLAGS_CSR = 0x7C8


def around(*values):
    return [value + step for value in values for step in (-1, 0, 1)]


EDGES = {
    12: around(1, KEM_Q, 2**12 - 2),
    16: around(1, KEM_Q // 2, KEM_Q, 2**12, 2**15, 2**16 - 2),
    24: around(1, DSA_Q, 2**23, 2**23 + DSA_Q, 2**24 - 2),
    32: around(1, 2**15, 2**16, DSA_Q // 2, DSA_Q, 2**23, 2**31, 2**32 - 2),
}


def data_row(rng):
    """Random bits, reduced coefficients, or edge values as lanes or as a sampler's candidates."""
    match rng.randrange(8):
        case 0 | 1:
            return rng.getrandbits(256)
        case 2:
            q, bits = rng.choice([(KEM_Q, 16), (DSA_Q, 32)])
            return joined([rng.randrange(q) for _ in range(256 // bits)], bits)
        case _:
            bits = rng.choice([12, 16, 16, 24, 32, 32])
            return joined(rng.choices(EDGES[bits], k=22), bits) % 2**256


class Case:
    """A program as a list of (mnemonic, operands), and its data."""

    def __init__(self, seed, rows=None):
        self.rng = random.Random(seed)
        rows = rows or [data_row(self.rng) for _ in range(DATA_ROWS)]
        self.data = b"".join(row.to_bytes(32, "little") for row in rows)
        self.code = []
        self.set(RECORD, RESULTS)

    def program(self):
        words = [ISA.insns[mnemonic].encode(operands) for mnemonic, operands in self.code]
        return Program(struct.pack(f"<{len(words)}I", *words), self.data)

    def add(self, mnemonic, **operands):
        """Append an instruction whose other operands are 0."""
        defaults = {operand.name: 0 for operand in ISA.insns[mnemonic].operands}
        self.code.append((mnemonic, defaults | operands))

    def set(self, gpr, value):
        self.add("lui", grd=gpr, imm=(value + 2048) % 2**32 >> 12)
        self.add("addi", grd=gpr, grs1=gpr, imm=(value + 2048) % 4096 - 2048)

    def load(self, *wdrs):
        for wdr in wdrs:
            self.add("bn.ld", wrd=wdr, offset=32 * self.rng.randrange(DATA_ROWS))

    def record(self, *wdrs):
        for wdr in wdrs:
            self.add("bn.st", wrs=wdr, grs=RECORD, grs_inc=1)

    def record_gpr(self, gpr):
        self.add("bn.broadcast", wrd=31, grs=gpr)
        self.record(31)

    def record_flags(self):
        self.add("csrrw", grd=7, csr=FLAGS_CSR)
        self.record_gpr(7)

    def reset_pointers(self):
        self.set(ROWS_IN, 32 * self.rng.randrange(32, 96))
        self.set(BYTES_IN, self.rng.randrange(2048))
        self.set(ROWS_OUT, 0x7000)
        self.set(BYTES_OUT, 0x2000 + self.rng.randrange(0x1000))

    def new_values(self):
        for gpr in range(2, 6):
            rng = self.rng
            small, shifted = rng.randrange(40), rng.getrandbits(32) << rng.randrange(33)
            self.set(gpr, rng.choice([small, shifted, *rng.sample(EDGES[16] + EDGES[32], 2)]))

    def random_operands(self, mnemonic, wdrs):
        rng, insn = self.rng, ISA.insns[mnemonic]
        op = {operand.name: rng.choice(operand.legal_values()) for operand in insn.operands}
        for operand in insn.operands:
            if operand.kind in ("wrs", "wrd", "wrb"):
                op[operand.name] = rng.choice(wdrs)
            elif operand.kind in ("grs", "grd"):
                op[operand.name] = rng.choice([0, 2, 3, 4, 5, 2, 3, 4, 5])
        if "wr2" in op:
            op["wr2"] = rng.choice([wdr for wdr in wdrs if bank(wdr) != bank(op["wr1"])])
        if "tw_sel" in op or mnemonic == "bn.usehint":
            op["grs"] = rng.choice([0, ROWS_IN])
        elif mnemonic in ("bn.ld", "bn.ldt", "bn.st"):
            op["grs"] = ROWS_OUT if mnemonic == "bn.st" else ROWS_IN
            op["offset"] = 32 * rng.randrange(-32, 8)
        elif mnemonic.startswith(("bn.ldp", "bn.stp")):
            op["grs"] = BYTES_OUT if "stp" in mnemonic else BYTES_IN
        elif mnemonic == "bn.lid":
            op = {"grd": 6, "grs1": ROWS_IN}
        elif mnemonic == "bn.sid":
            op = {"grs2": 6, "grs1": ROWS_OUT}
        elif mnemonic in ("bltu", "bgeu"):
            op["offset"] = 8
        elif mnemonic == "kc.pad":
            op["domain"] = rng.choice([0x1F, 0x06, op["domain"]])
        return op

    def add_random(self, mnemonic, wdrs):
        operands = self.random_operands(mnemonic, wdrs)
        self.add(mnemonic, **operands)
        if mnemonic in ("bltu", "bgeu"):
            self.add("addi", grd=8, grs1=8, imm=1)  # what the branch skips
            self.add("addi")  # so that no loop's end is skipped

    def finish(self):
        """Bring the state that no dump shows into DMEM, and stop."""
        self.record_flags()
        for ring in range(2):
            self.add("bn.broadcast", wrd=31)
            self.add("bn.qaddt", ring=ring, wrd=31, wrs=31, tw_sel=3)
            self.record(31)
        self.set(7, 0x7FFF)
        self.add("bn.stp.8s", wrs=31, width=1, grs=7)
        for row in range(7):
            self.add("kc.save", wrd=31, row=row)
            self.record(31)
        self.add("kc.uniform", wrd=31)
        self.add("ecall")
        return self


def alone(mnemonic, repeats=96):
    """One instruction many times, on fresh operands, with every result recorded."""
    case = Case(mnemonic)
    for repeat in range(repeats):
        if repeat % 16 == 0:
            case.reset_pointers()
            case.add("bn.ldt", offset=32 * repeat)
        if mnemonic in SPONGE and repeat % 8 == 0:
            _fresh_sponge(case)
        op = case.random_operands(mnemonic, range(31))
        if any(op.get(name) in range(2, 6) for name in ("grs", "grs1", "grs2")):
            case.new_values()
        case.load(*(op[name] for name in ISA.insns[mnemonic].wdr_reads))
        case.add(mnemonic, **op)
        if mnemonic in ("bltu", "bgeu"):
            case.add("addi", grd=8, grs1=8, imm=repeat)
        if mnemonic in ("bn.ldt", "bn.movt"):
            case.add("bn.qmult", ring=repeat % 2, wrd=31, wrs=30, tw_sel=3)
            case.record(31)
            case.load(30)
        case.record(*(op[name] for name in ISA.insns[mnemonic].wdr_writes))
        if "grd" in op:
            case.record_gpr(op["grd"])
        if "flag_group" in op:
            case.record_flags()
        if mnemonic in SPONGE and not op.keys() & {"wrd", "grd"} and repeat % 2:
            case.add("kc.save", wrd=31, row=case.rng.randrange(7))
            case.record(31)
    return case.finish()


def _fresh_sponge(case):
    """Start an ordinary hash, or set a state whose candidates are at the edge of rejection."""
    mode = case.rng.randrange(6)
    case.add("kc.init", mode=mode)
    case.load(0)
    if case.rng.randrange(2):
        for _ in range(case.rng.randrange(7)):
            case.add("kc.absorb", size=case.rng.randint(1, 32))
        case.add("kc.pad", domain=0x1F if mode < 2 else 0x06)
    else:
        for row in range(case.rng.choice([6, 7])):
            case.add("kc.restore", row=row)
            case.load(0)


def mixed(seed, mnemonics=(*EXTENSION, "bn.mov", "bn.lid", "bn.sid", "addi", "wfi")):
    """Instructions back to back on five WDRs, in and out of loops: every hazard and stall."""
    case = Case(seed)
    rng = case.rng
    wdrs = [rng.choice([wdr for wdr in range(31) if bank(wdr) == i % 2]) for i in range(5)]
    for _ in range(12):
        case.reset_pointers()
        case.new_values()
        case.set(6, rng.choice(wdrs))
        case.load(*wdrs)
        for _ in range(4):
            loop = len(case.code)
            for mnemonic in rng.choices(mnemonics, k=rng.randint(1, 6)):
                case.add_random(mnemonic, wdrs)
            if rng.randrange(2):
                operands = {"iterations": rng.randint(1, 3), "bodysize": len(case.code) - loop}
                case.code.insert(loop, ("loopi", operands))
        case.record(*wdrs)
    return case.finish()


def sweep(mnemonic, operand, value):
    """A rounding instruction on every 12-bit value, or on both sides of every boundary."""
    if operand == "bits":
        bits, inputs = 16, range(4096)
    else:
        gamma2 = (DSA_Q - 1) // (2 * value)
        bits, inputs = 32, [r % 2**23 for r in around(*range(0, DSA_Q, gamma2), DSA_Q + 1, -2)]
    count = 256 // bits
    rows = [joined(inputs[i : i + count], bits) for i in range(0, len(inputs), count)]
    case = Case(0, rows)
    case.set(2, 1)
    case.add("bn.broadcast", wrd=2, grs=2)
    case.add("bn.movt", wrs=2)
    case.add("loopi", iterations=len(rows), bodysize=3)
    case.add("bn.ld", grs=ROWS_IN, grs_inc=1)
    case.add(mnemonic, wrd=1, **{operand: value})
    case.record(1)
    return case.finish()


def sponge_limits(mode):
    """A restored position round every rate, and counts round 32 with and without upper bits."""
    positions = around(1, 72, 104, 136, 144, 168, 254)
    case = Case(mode, [position << 64 | 0xA5 for position in positions])
    for row in range(len(positions)):
        case.add("kc.init", mode=mode)
        case.add("bn.ld", wrd=0, offset=32 * row)
        case.add("kc.restore", row=6)
        case.add("kc.save", wrd=1, row=6)
        case.record(1)
    for count in around(1, 32, 64, 256, 2**16, 2**31):
        case.set(2, count)
        case.add("kc.absorbn", grs=2)
        case.add("kc.save", wrd=1, row=6)
        case.record(1)
    return case.finish()


def at_address(mnemonic, address):
    """An access that may be outside DMEM or misaligned, straight after a load that it waits for."""
    case = Case(f"{mnemonic} {address}")
    case.load(0, 1)
    case.set(7, 0x7FE0)
    case.add("bn.st", grs=7)
    case.set(ROWS_IN, address)
    operands = case.random_operands(mnemonic, [0, 1]) | {"grs": ROWS_IN}
    case.load(*(operands[name] for name in ISA.insns[mnemonic].wdr_reads))
    case.add(mnemonic, **operands | ({"offset": 0} if "offset" in operands else {}))
    case.add("ecall")
    return case


def same_bank(mnemonic):
    case = Case(mnemonic)
    case.load(1, 2)
    case.add(mnemonic, wr1=1, wr2=2, grs=ROWS_IN)
    case.add("ecall")
    return case
