# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masked instructions as the manual words them, a cycle and a lane at a time."""

from dataclasses import dataclass, field

from formulas import DSA_Q, KEM_Q, bank
from plain_sponge import joined

from otbnsim import bivium
from otbnsim.generator import DEFAULT_SEED

RINGS = [(KEM_Q, 16, 12), (DSA_Q, 32, 23)]
LATE = ("sec.rndq", "sec.keep")


def split(value, bits, count=None):
    return [value >> bits * i & 2**bits - 1 for i in range(count or 256 // bits)]


def rotated(lane, count):
    return (lane << count | lane >> 64 - count) % 2**64


def linear(a):
    column = [a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20] for x in range(5)]
    a = [lane ^ column[(i - 1) % 5] ^ rotated(column[(i + 1) % 5], 1) for i, lane in enumerate(a)]
    b, x, y = [a[0]] + [0] * 24, 1, 0
    for t in range(24):
        b[y + 5 * ((2 * x + 3 * y) % 5)] = rotated(a[x + 5 * y], (t + 1) * (t + 2) // 2 % 64)
        x, y = y, (2 * x + 3 * y) % 5
    return b


class Refused(Exception):
    """MAI_SOFTWARE_ERROR."""


@dataclass
class Operation:
    words: list
    join: bool
    n: int
    launched: int
    step: int = -1  # the last one that it has had
    randoms: list = field(default_factory=list)


class PlainMasked:
    def __init__(self, w, constants):
        self.w, self.x, self.constants = w, [0] * 32, constants
        self.cycle, self.late = 1, []
        self.urnd_registers = bivium.registers_of(DEFAULT_SEED % 2**177)
        self.urnd, self.urnd_registers = bivium.keystream(self.urnd_registers, 389)
        self.inputs, self.results = [[0, 0], [0, 0]], [[0] * 8, [0] * 8]
        self.open, self.join_mask, self.left = [], 0, []
        self.shares, self.generator, self.permuted = [[0] * 25, [0] * 25], bytes(32), 0

    def is_held(self):
        return len(self.open) == 2 and self.open[1].step + 1 == self.open[1].n

    def moving(self):
        """The operations that have a step in this cycle, if it is one."""
        return [
            op
            for before, op in zip([None, *self.open], self.open, strict=False)
            if op.launched < self.cycle and (not before or before.step >= before.n - 1)
        ]

    def tick(self, drawn=False):
        for op in [] if drawn or self.is_held() else self.moving():
            op.step += 1
            if op.step >= op.n - 1:
                op.randoms.append(self.urnd >> 322 & 2**32 - 1)
            if 0 <= (i := op.step - op.n) < 8:
                v, r = op.words[i], op.randoms[i]
                shares = (0, v & self.join_mask) if op.join else (r, v ^ r)
                self.results[0][i], self.results[1][i] = shares
        self.urnd, self.urnd_registers = bivium.keystream(self.urnd_registers, 389)
        self.cycle += 1

    def mask(self):
        blocks = []
        for _ in range(4):
            block, self.generator = bivium.keystream(self.generator, 400)
            blocks.append(split(block, 16, 25))
        return [joined(parts, 16) for parts in zip(*blocks, strict=True)]

    def permute(self):
        r = self.mask()
        s0, s1 = ([lane ^ r[i] for i, lane in enumerate(share)] for share in self.shares)
        for constant in self.constants:
            a0, a1, r = linear(s0), linear(s1), self.mask()
            for i in range(25):
                b, c = i // 5 * 5 + (i + 1) % 5, i // 5 * 5 + (i + 2) % 5
                s0[i] = a0[i] ^ ~a0[b] & (a0[c] ^ a1[c]) ^ r[i] ^ constant * (i == 0)
                s1[i] = a1[i] ^ a1[b] & (a0[c] ^ a1[c]) ^ r[i]
        self.shares, self.permuted = [s0, s1], self.cycle + 125

    def launch(self, name, op):
        a, b = (s0 ^ s1 for s0, s1 in self.inputs)
        if name == "sec.subq":
            q, bits, width = RINGS[op["ring"]]
            pairs = zip(split(a, bits), split(b, bits), strict=True)
            pairs = [(x % 2**width, y % 2**width) for x, y in pairs]
            words = split(joined([(x - y + q * (x < y)) % 2**width for x, y in pairs], bits), 32)
        else:
            pairs = zip(split(a, 32), split(b, 32), strict=True)
            words = [(x + y) % 2**32 if name == "sec.add" else x & y for x, y in pairs]
        self.open.append(
            Operation(words, op["joined"], 16 if name == "sec.subq" else 8, self.cycle)
        )

    def run(self, name, op):
        """Besides the new instructions: `nop`, and reads and writes of some special registers."""
        w, written = self.w, [op["wrd"]] if "wrd" in op else []
        reads = [op[key] for key in ("wrs", "wrs1", "wrs2") if key in op]
        banks = [] if name in LATE else map(bank, written)
        if (
            {*reads} & {*self.late}
            or {*banks} & {*map(bank, self.late)}
            or (name == "sec.clear" and self.late)
        ):
            self.tick()
        self.late = written if name in LATE else []
        if name in ("mk.permute", "mk.xor", "mk.read"):
            while self.cycle <= self.permuted:
                self.tick()
        match name:
            case "sec.put" | "sec.add" | "sec.and" | "sec.subq":
                share = int(name != "sec.put")
                if share and len(self.open) == 2:
                    raise Refused
                while any(each.step + (each in self.moving()) < 7 for each in self.open):
                    self.tick()
                self.inputs[0][share], self.inputs[1][share] = w[op["wrs1"]], w[op["wrs2"]]
                if share:
                    self.launch(name, op)
            case "sec.get":
                if not self.open:
                    raise Refused
                while self.open[0].step < self.open[0].n + 7:
                    self.tick()
                w[op["wrd"]] = joined(self.results[op["share"]], 32)
                self.open = self.open[op["share"] :]
            case "sec.rndq":
                q, bits, _ = RINGS[op["ring"]]
                fields = split(self.urnd, bits * 3 // 2, 256 // bits)
                w[op["wrd"]] = joined([value % 2**46 % q for value in fields], bits)
            case "sec.keep":
                pairs = zip(split(w[op["wrs1"]], 16), split(w[op["wrs2"]], 16), strict=True)
                self.left += [lane % 2**12 for lane, chosen in pairs if chosen & 1]
                w[op["wrd"]], full = joined(self.left[:16], 16), len(self.left) >= 16
                self.x[op["grd"]], self.left = 32 * full, self.left[16 * full :]
            case "sec.clear":
                w[:] = [0 if op["halves"] in (i // 16, 2) else w[i] for i in range(32)]
            case "mk.init":
                self.shares, self.permuted = [[0] * 25, [0] * 25], 0
                self.generator = bivium.registers_of(self.urnd % 2**177)
            case "mk.permute":
                self.permute()
            case "mk.xor":
                for lane, part in zip(
                    range(4 * op["row"], 25), split(w[op["wrs"]], 64), strict=False
                ):
                    self.shares[op["share"]][lane] ^= part
            case "mk.read":
                w[op["wrd"]] = joined(self.shares[op["share"]][4 * op["row"] :][:4], 64)
            case "bn.wsrr":
                shown = {2: self.urnd % 2**256, 10: joined(self.results[0], 32)}
                w[op["wrd"]] = shown.get(op["wsr"], joined(self.results[1], 32))
            case "bn.wsrw":
                self.results[op["wsr"] - 10] = split(w[op["wrs"]], 32)
        self.tick(name in ("sec.rndq", "mk.init") or op.get("wsr") == 2)
