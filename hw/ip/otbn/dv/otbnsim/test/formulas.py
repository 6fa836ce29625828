# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The extension as plain formulas on lists of lanes, with its timing rules.

This is the third opinion beside the simulator and the RTL, so it shares nothing with either, and
takes nothing from the instruction table. It knows only the stock instructions that the cases use.
"""

from plain_sponge import PlainSponge, fields, joined

KEM_Q, DSA_Q = 3329, 8380417
BAD_DATA_ADDR, ILLEGAL_INSN = 1, 8
BIT_PACK_BOUND = {3: 2, 4: 4, 13: 2**12, 18: 2**17, 20: 2**19}

LATE = (
    *("bn.ld", "bn.ldp.8s", "bn.ldp.16h", "bn.ldps", "bn.qadd", "bn.qsub", "bn.qmul", "bn.qaddt"),
    *("bn.qsubt", "bn.qmult", "bn.qmac", "bn.qmsub", "bn.ct", "bn.gs", "bn.compress"),
    *("bn.decompress", "bn.highbits", "bn.usehint", "kc.squeeze", "kc.save", "kc.mask", "kc.cbd"),
    *("kc.uniform", "kc.bounded"),
)
CYCLES = {"bltu": 2, "bgeu": 2, "bn.lid": 2, "bn.sid": 2, "bn.mulvec": 4, "bn.mulvec32": 4}


class SoftwareError(Exception):
    pass


def bank(register):
    return bin(register).count("1") % 2


def signed(value, bits):
    value %= 2**bits
    return value - 2**bits if value >= 2 ** (bits - 1) else value


def decompose(r, gamma2):
    """FIPS 204, algorithm 36."""
    r %= DSA_Q
    r0 = r % (2 * gamma2)
    if r0 > gamma2:
        r0 -= 2 * gamma2
    return (0, r0 - 1) if r - r0 == DSA_Q - 1 else ((r - r0) // (2 * gamma2), r0)


def use_hint(h, r, m):
    """FIPS 204, algorithm 40."""
    r1, r0 = decompose(r, (DSA_Q - 1) // (2 * m))
    return r1 if not h else (r1 + 1) % m if r0 > 0 else (r1 - 1) % m


class Ring:
    def __init__(self, suffix):
        self.q, self.bits, self.w = (DSA_Q, 32, 23) if suffix == 1 else (KEM_Q, 16, 12)

    def lanes(self, value):
        return [lane % 2**self.w for lane in fields(value, self.bits)]

    def addq(self, x, y):
        return (x + y - self.q if x + y >= self.q else x + y) % 2**self.w

    def subq(self, x, y):
        return (x - y + self.q if x < y else x - y) % 2**self.w

    def mulq(self, x, y):
        return x * y % self.q


class Formulas:
    """Runs a list of (mnemonic, operands). DMEM is a dictionary of the rows that were written."""

    def __init__(self, data, permutation_cycles):
        self.x, self.w, self.carry = [0] * 32, [0] * 32, [0, 0]
        self.tw = self.sb = 0
        self.rows = dict(enumerate(fields(int.from_bytes(data, "little"), 256, len(data) // 32)))
        self.sponge = PlainSponge(permutation_cycles)
        self.pc = self.cycle = self.retired = self.err_bits = 0
        self.loop = None

    def run(self, program):
        late = []
        while True:
            mnemonic, op = program[self.pc]
            reads, writes = self.named_registers(mnemonic, op)
            clash = mnemonic not in LATE and {*map(bank, writes)} & {*map(bank, late)}
            self.sponge.cycle = start = self.cycle + bool(clash or {*reads} & {*late})
            self.next = self.pc + 1
            try:
                self.execute(mnemonic, type("Operands", (), op))
            except SoftwareError as error:
                self.err_bits, self.cycle = error.args[0], self.cycle + 1
                return
            self.x[0] = 0
            self.cycle = max(self.sponge.cycle, start + CYCLES.get(mnemonic, 1))
            self.retired += 1
            late = writes if mnemonic in LATE else []
            if mnemonic == "ecall":
                return
            if self.loop and self.loop["end"] == self.pc:
                self.loop["passes"] -= 1
                if self.loop["passes"]:
                    self.next = self.loop["start"]
                else:
                    self.loop = None
            self.pc = self.next

    @staticmethod
    def named_registers(mnemonic, op):
        reads = ["wrs", "wrs2", "wr1", "wr2"]
        reads += [] if mnemonic == "bn.lshi" else ["wrs1"]
        reads += ["wrd"] if mnemonic in ("bn.qmac", "bn.qmsub") else []
        return ([op[n] for n in names if n in op] for names in (reads, ("wrd", "wr1", "wr2")))

    def execute(self, mnemonic, op):
        groups = (self.scalar, self.memory, self.vector, self.lattice, self.keccak)
        assert any(group(mnemonic, op) is not NotImplemented for group in groups), mnemonic

    def scalar(self, mnemonic, op):
        x = self.x
        if mnemonic == "lui":
            x[op.grd] = op.imm * 4096
        elif mnemonic == "addi":
            x[op.grd] = (x[op.grs1] + op.imm) % 2**32
        elif mnemonic == "ctz":
            x[op.grd] = next((i for i in range(32) if x[op.grs1] >> i & 1), 32)
        elif mnemonic in ("bltu", "bgeu"):
            if (x[op.grs1] < x[op.grs2]) == (mnemonic == "bltu"):
                self.next = self.pc + op.offset // 4
        elif mnemonic == "loopi":
            self.loop = {"start": self.next, "end": self.pc + op.bodysize, "passes": op.iterations}
        elif mnemonic == "csrrw":  # of `flags`, in which the cases only ever set C
            old = self.carry[0] + 16 * self.carry[1]
            self.carry = [x[op.grs1] % 2, x[op.grs1] // 16 % 2]
            x[op.grd] = old
        elif mnemonic not in ("ecall", "wfi"):
            return NotImplemented

    def row(self, address, alignment=32):
        address %= 2**32
        if address >= 2**15 or address % alignment:
            raise SoftwareError(BAD_DATA_ADDR)
        return address // 32

    def memory(self, mnemonic, op):
        if mnemonic in ("bn.ld", "bn.st", "bn.ldt"):
            row = self.row(self.x[op.grs] + op.offset)
            if mnemonic == "bn.ld":
                self.w[op.wrd] = self.rows[row]
            elif mnemonic == "bn.st":
                self.rows[row] = self.w[op.wrs]
            else:
                self.tw = self.rows[row]
            self.x[op.grs] = (self.x[op.grs] + 32 * op.grs_inc) % 2**32
        elif mnemonic == "bn.lid":
            self.w[self.x[op.grd]] = self.rows[self.row(self.x[op.grs1] + op.offset)]
        elif mnemonic == "bn.sid":
            self.rows[self.row(self.x[op.grs1] + op.offset)] = self.w[self.x[op.grs2]]
        elif mnemonic.startswith(("bn.ldp", "bn.stp")):
            bits = 16 if mnemonic.endswith("16h") else 32
            n, address = 256 // bits * op.width // 8, self.x[op.grs]
            if "stp" in mnemonic:
                self.store_packed(address, joined(fields(self.w[op.wrs], bits), op.width), n)
            else:
                lanes = fields(self.load_packed(address, n), op.width, 256 // bits)
                if mnemonic == "bn.ldps":
                    lanes = [(BIT_PACK_BOUND[op.width] - lane) % DSA_Q for lane in lanes]
                self.w[op.wrd] = joined(lanes, bits)
            self.x[op.grs] = (address + n) % 2**32
        else:
            return NotImplemented

    def load_packed(self, address, n):
        o, row = address % 32, fields(self.rows[self.row(address + n - 1, 1)], 8)
        data = row[o : o + n] if o + n <= 32 else fields(self.sb, 8)[o:] + row[: o + n - 32]
        self.sb = joined(row, 8)
        return joined(data, 8)

    def store_packed(self, address, value, n):
        row, o, buffer = self.row(address, 1), address % 32, fields(self.sb, 8)
        for i, byte in enumerate(fields(value, 8, n)):
            buffer[(o + i) % 32] = byte
            if o + i == 31:
                self.rows[row] = joined(buffer, 8)
        self.sb = joined(buffer, 8)

    def vector(self, mnemonic, op):
        bits = 16 if mnemonic.endswith(".16h") or getattr(op, "elen", 0) == 1 else 32
        a = fields(self.w[getattr(op, "wrs1", getattr(op, "wrs", 0))], bits)
        b = fields(self.w[getattr(op, "wrs2", 0)], bits)
        if mnemonic == "bn.anyv":
            low, high = self.x[op.grs1] % 2**bits, self.x[op.grs2] % 2**bits
            self.carry[op.flag_group] |= any(low <= lane < high for lane in a)
            return None
        if mnemonic == "bn.lshi":
            both = self.w[op.wrs1] * 2**256 + self.w[op.wrs2]
            self.w[op.wrd] = both * 2**op.imm % 2**256
            return None
        formula = {
            "bn.mov": lambda i: a[i],
            "bn.addv.16h": lambda i: a[i] + b[i],
            "bn.subv.16h": lambda i: a[i] - b[i],
            "bn.shv.16h": lambda i: (
                a[i] >> op.shift_bits if op.shift_type else a[i] << op.shift_bits
            ),
            "bn.trn1.16h": lambda i: b[i - 1] if i % 2 else a[i],
            "bn.trn2.16h": lambda i: b[i] if i % 2 else a[i + 1],
            "bn.shva": lambda i: signed(a[i], bits) // 2**op.shift_bits,
            "bn.cmpltv": lambda i: -1 if a[i] < b[i] else 0,
            "bn.mulvec": lambda i: signed(a[i], 16) * signed(b[i], 16),
            "bn.mulvec32": lambda i: a[i] * b[i],
            "bn.broadcast": lambda i: self.x[op.grs],
        }.get(mnemonic)
        if formula is None:
            return NotImplemented
        self.w[op.wrd] = joined(map(formula, range(256 // bits)), bits)

    def lattice(self, mnemonic, op):
        if mnemonic == "bn.movt":
            self.tw = self.w[op.wrs]
            return None
        if mnemonic.startswith("kc."):
            return NotImplemented
        if mnemonic in ("bn.ct", "bn.gs") and bank(op.wr1) == bank(op.wr2):
            raise SoftwareError(ILLEGAL_INSN)
        reload = self.rows[self.row(self.x[op.grs])] if getattr(op, "grs", 0) else None
        if mnemonic in ("bn.ct", "bn.gs"):
            self.butterfly(mnemonic, op)
        elif mnemonic.startswith("bn.q"):
            self.arithmetic(mnemonic, op)
        else:
            self.rounding(mnemonic, op)
        if reload is not None:
            self.tw = reload
            self.x[op.grs] += 32

    def twiddles(self, op):
        first, count, words = op.tw_sel // 4, 2 ** (op.tw_sel % 4), fields(self.tw, 32)
        return joined([words[first - first % count + i % count] for i in range(8)], 32)

    def arithmetic(self, mnemonic, op):
        r = Ring(op.ring)
        with_twiddle = hasattr(op, "tw_sel")
        a = r.lanes(self.w[op.wrs if with_twiddle else op.wrs1])
        b = r.lanes(self.twiddles(op) if with_twiddle else self.w[op.wrs2])
        d = r.lanes(self.w[op.wrd])
        if op.ring >= 2:  # .kem.even, .kem.odd, .kem.swap
            pair = ((0, 0), (1, 1), (1, 0))[op.ring - 2]
            a = [a[i - i % 2 + pair[i % 2]] for i in range(16)]
        formula = {
            "bn.qadd": lambda i: r.addq(a[i], b[i] % r.q),
            "bn.qsub": lambda i: r.subq(a[i], b[i] % r.q),
            "bn.qmul": lambda i: r.mulq(a[i], b[i]),
            "bn.qmac": lambda i: r.addq(d[i], r.mulq(a[i], b[i])),
            "bn.qmsub": lambda i: r.subq(d[i], r.mulq(a[i], b[i])),
        }[mnemonic.removesuffix("t")]
        self.w[op.wrd] = joined(map(formula, range(len(a))), r.bits)

    def butterfly(self, mnemonic, op):
        r, a, b = Ring(op.ring), self.w[op.wr1], self.w[op.wr2]
        t = r.lanes(self.twiddles(op))
        if mnemonic == "bn.gs":
            if op.zip:
                words = fields(a, 32) + fields(b, 32)
                a, b = joined(words[0::2], 32), joined(words[1::2], 32)
            lanes = list(zip(r.lanes(a), r.lanes(b), t, strict=True))
            a = joined([r.addq(x, y) for x, y, _ in lanes], r.bits)
            b = joined([r.subq(0, r.mulq(r.subq(y, x), z)) for x, y, z in lanes], r.bits)
        else:
            lanes = list(zip(r.lanes(a), r.lanes(b), t, strict=True))
            a = joined([r.addq(x, r.mulq(y, z)) for x, y, z in lanes], r.bits)
            b = joined([r.subq(x, r.mulq(y, z)) for x, y, z in lanes], r.bits)
            if op.zip:
                words = [fields(v, 32)[i] for i in range(8) for v in (a, b)]
                a, b = joined(words[:8], 32), joined(words[8:], 32)
        self.w[op.wr1], self.w[op.wr2] = a, b

    def rounding(self, mnemonic, op):
        r = Ring("compress" not in mnemonic)
        a, hints = r.lanes(self.w[op.wrs]), fields(self.tw, 32)
        formula = {
            "bn.compress": lambda i: (2 * a[i] * 2**op.bits + KEM_Q) // (2 * KEM_Q) % 2**op.bits,
            "bn.decompress": lambda i: (2 * (a[i] % 2**op.bits) * KEM_Q // 2**op.bits + 1) // 2,
            "bn.highbits": lambda i: decompose(a[i], (DSA_Q - 1) // (2 * op.parts))[0],
            "bn.usehint": lambda i: use_hint(hints[i] % 2, a[i], op.parts),
        }[mnemonic]
        self.w[op.wrd] = joined(map(formula, range(len(a))), r.bits)

    def keccak(self, mnemonic, op):
        sponge, w, x = self.sponge, self.w, self.x
        if mnemonic == "kc.init":
            sponge.init((168, 136, 144, 136, 104, 72)[op.mode])
        elif mnemonic == "kc.absorb":
            sponge.transfer(fields(w[op.wrs], 8, op.size))
        elif mnemonic == "kc.absorbn":
            sponge.transfer(fields(w[op.wrs], 8, min(x[op.grs], 32)))
        elif mnemonic == "kc.absorbx":
            sponge.transfer(fields(x[op.grs], 8, op.size))
        elif mnemonic == "kc.pad":
            sponge.pad(op.domain)
        elif mnemonic == "kc.squeeze":
            w[op.wrd] = sponge.take(op.size)
        elif mnemonic == "kc.squeezex":
            x[op.grd] = sponge.take(1)
        elif mnemonic == "kc.save":
            w[op.wrd] = sponge.save(op.row)
        elif mnemonic == "kc.restore":
            sponge.restore(op.row, w[op.wrs])
        elif mnemonic == "kc.mask":
            lanes = fields(sponge.take(op.width), op.width, 8)
            w[op.wrd] = joined([(2 ** (op.width - 1) - lane) % DSA_Q for lane in lanes], 32)
        elif mnemonic == "kc.cbd":
            ones = [bin(v).count("1") for v in fields(sponge.take(4 * op.eta), op.eta, 32)]
            w[op.wrd] = joined([(ones[2 * i] - ones[2 * i + 1]) % KEM_Q for i in range(16)], 16)
        elif mnemonic == "kc.uniform" and op.ring == 0:
            w[op.wrd] = joined(sponge.sample(24, 12, lambda c: [c] if c < KEM_Q else []), 16)
        elif mnemonic == "kc.uniform":
            self.sample_wide(op, 24, 24, lambda c: c % 2**23 if c % 2**23 < DSA_Q else None)
        elif mnemonic == "kc.bounded" and op.eta == 2:
            self.sample_wide(op, 4, 4, lambda b: b % 5 if b < 15 else None)
        elif mnemonic == "kc.bounded":
            self.sample_wide(op, 4, 4, lambda b: b if b < 9 else None)
        else:
            return NotImplemented

    def sample_wide(self, op, chunk_bytes, width, accept):
        def two_slots(candidate):
            value = accept(candidate)
            return [] if value is None else fields(value, 12, 2)

        slots = self.sponge.sample(chunk_bytes, width, two_slots)
        self.w[op.wrd] = joined([slots[2 * i] + 4096 * slots[2 * i + 1] for i in range(8)], 32)
