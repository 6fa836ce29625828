# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Pieces of random programs that drive URND control, the masked adder and the KMAC link.

Single random accesses would seldom get past a unit's first state, so each scene follows a unit's
protocol, with random slips and with other instructions between its steps.
"""

import random
from collections.abc import Callable

from otbn_tools.isa import load_isa
from otbn_tools.operand import WDR_KINDS

Code = list[int]

_MAI_OPERATIONS = {"a2b": 11, "add_mod": 12, "b2a": 16, "add": 23}
_MAI_INPUTS = ("mai_in0_s0", "mai_in0_s1", "mai_in1_s0", "mai_in1_s1")
_MAI_RESULTS = ("mai_res_s0", "mai_res_s1")
# Just above a power of two, B2A skips every other cycle. Below 3, its mask is often 0.
_MODULI = (1, 2, 3, 17, 3329, 65537, 8380417, 1 << 31, (1 << 31) + 1, (1 << 32) - 5)

_LAUNCHES = ("sec.add", "sec.and", "sec.subq")
# Out of their order these are errors, so only a scene has them.
STREAM_INSNS = ("sec.put", "sec.get", *_LAUNCHES)

_KMAC_DATA = ("kmac_data_s0", "kmac_data_s1")
_START, _SEND, _PROCESS, _DONE, _CLOSE = (1 << bit for bit in range(5))
# Mode, strength and EN_XOF of each configuration that the KMAC block takes.
_KMAC_CONFIGURATIONS = (
    *((0, strength, 0) for strength in (1, 2, 3, 4)),
    *((mode, strength, xof) for mode in (1, 2) for strength in (0, 2) for xof in (0, 1, 1)),
    *((3, strength, 0) for strength in (0, 2)),
)
_PERMUTATION_CYCLES = 96


def word(mnemonic: str, **ops: int) -> int:
    """An instruction, with 0 for each operand that is not named."""
    insn = load_isa().insns[mnemonic]
    return insn.encode({op.name: 0 for op in insn.operands} | ops)


def constant(gpr: int, value: int) -> Code:
    low = (value + 2048) % 4096 - 2048
    return [
        word("lui", grd=gpr, imm=(value - low) >> 12 & 0xFFFFF),
        word("addi", grd=gpr, grs1=gpr, imm=low),
    ]


def read_csr(gpr: int, name: str) -> Code:
    return [word("csrrs", grd=gpr, csr=load_isa().csrs[name].address)]


def write_csr(gpr: int, name: str, value: int, mnemonic: str = "csrrw") -> Code:
    csr = load_isa().csrs[name].address
    return [*constant(gpr, value), word(mnemonic, grd=gpr, csr=csr, grs1=gpr)]


def repeat(times: int, body: Code) -> Code:
    return [word("loopi", iterations=times, bodysize=len(body)), *body]


class Scenes:
    """`filler` gives code to put between steps. It must leave the adder's operands alone while
    `mai_is_busy`. `streams` says that the core has the sec instructions.
    """

    def __init__(
        self,
        rng: random.Random,
        scratch: int,
        wdrs: list[int],
        filler: Callable[[], Code],
        streams: bool,
    ) -> None:
        self._rng, self._scratch, self._wdrs, self._filler = rng, scratch, wdrs, filler
        self._isa = load_isa()
        self._streams = streams
        self.mai_is_busy = False

    def any_scene(self) -> Code:
        streams = [self._stream] * 6 if self._streams else []
        return self._rng.choice((self._urnd, self._mai, self._mai, self._kmac, *streams))()

    def last_scene(self) -> Code:
        """A write that the accelerator may refuse, some time after it has started."""
        rng = self._rng
        code = self._launch() if self._streams and rng.random() < 0.5 else self._start_mai()
        code += [word("addi")] * rng.randrange(24)
        if self._streams and rng.random() < 0.5:
            steps = (self._launch, self._fetch, lambda: self._write_csr("sec_join_mask", 0))
            return code + [each for _ in range(3) for each in rng.choice(steps)()]
        if rng.random() < 0.5:
            return code + self._write_wsr(rng.choice(_MAI_INPUTS))
        # An operation that is accepted here would run on into careless words.
        refused = (rng.randrange(22), rng.randrange(32) << 1, 1 << rng.randrange(6, 32))
        return code + self._write_csr("mai_ctrl", rng.choice(refused))

    # Accesses

    def _read_csr(self, name: str) -> Code:
        return read_csr(self._scratch, name)

    def _write_csr(self, name: str, value: int, mnemonic: str = "csrrw") -> Code:
        return write_csr(self._scratch, name, value, mnemonic)

    def _read_wsr(self, name: str) -> Code:
        return [word("bn.wsrr", wrd=self._rng.choice(self._wdrs), wsr=self._isa.wsrs[name].address)]

    def _write_wsr(self, name: str) -> Code:
        return [word("bn.wsrw", wrs=self._rng.choice(self._wdrs), wsr=self._isa.wsrs[name].address)]

    def _maybe(self, chance: float, make: Callable[[], Code]) -> Code:
        return make() if self._rng.random() < chance else []

    # URND control

    def _urnd(self) -> Code:
        rng = self._rng
        code: Code = []
        for _ in range(rng.randrange(2, 12)):
            match rng.randrange(8):
                case 0 | 1:
                    code += self._write_csr("urnd_ctrl", rng.choice((1, 1, 5, *range(8))))
                case 2:
                    code += repeat(rng.choice((1, 5, 6, 7)), self._write_wsr("urnd_state"))
                case 3:
                    code += self._read_wsr("urnd_state") + self._read_csr("urnd_status")
                case 4:
                    code += rng.choice((self._read_wsr, self._read_csr))("urnd")
                case _:
                    code += self._filler() + self._maybe(0.5, lambda: self._read_wsr("urnd"))
        return code + self._read_wsr("urnd_state") + self._read_csr("urnd_status")

    # The masking accelerator

    def _start_mai(self) -> Code:
        rng = self._rng
        operation = rng.choice(list(_MAI_OPERATIONS))
        # With a modulus of 0, B2A never ends.
        modulus = rng.choice(_MODULI if operation == "b2a" else (0, *_MODULI))
        code = self._write_csr("mod0", modulus)
        for name in _MAI_INPUTS:
            code += self._write_wsr(name) if rng.random() < 0.7 else []
        command = _MAI_OPERATIONS[operation] << 1
        if rng.random() < 0.3:
            return (
                code
                + self._write_csr("mai_ctrl", command)
                + self._write_csr("mai_ctrl", 1, "csrrs")
            )
        return code + self._write_csr("mai_ctrl", command | 1)

    def _while_status(self, bit: int, is_set: bool) -> Code:
        test = [
            *self._read_csr("mai_status"),
            word("andi", grd=self._scratch, grs1=self._scratch, imm=bit),
        ]
        return [*test, word("bne" if is_set else "beq", grs1=self._scratch, offset=-4 * len(test))]

    def _mai(self) -> Code:
        rng = self._rng
        code = self._start_mai()
        self.mai_is_busy = True
        for _ in range(rng.randrange(5)):
            match rng.randrange(5):
                case 0:
                    code += repeat(rng.randrange(1, 24), self._read_csr("mai_status"))
                case 1:
                    access = rng.choice((self._read_wsr, self._read_wsr, self._write_wsr))
                    code += repeat(rng.randrange(1, 24), access(rng.choice(_MAI_RESULTS)))
                case 2:
                    code += self._while_status(2, False) + self._write_wsr(rng.choice(_MAI_INPUTS))
                case _:
                    code += self._filler()
        self.mai_is_busy = False
        code += self._while_status(1, True)
        return code + [each for name in _MAI_RESULTS for each in self._read_wsr(name)]

    # The stream through its adder

    def _with_any_operands(self, mnemonic: str, **fixed: int) -> Code:
        rng = self._rng
        ops = {
            op.name: rng.choice(self._wdrs if op.kind in WDR_KINDS else op.legal_values())
            for op in self._isa.insns[mnemonic].operands
        }
        return [word(mnemonic, **(ops | fixed))]

    def _gap(self) -> Code:
        match self._rng.randrange(8):
            case 0 | 1:
                return self._filler()
            case 2:
                return repeat(self._rng.randrange(1, 30), self._read_csr("mai_status"))
            case 3:
                return repeat(self._rng.randrange(1, 12), self._with_any_operands("sec.rndq"))
            case 4:
                name = self._rng.choice((*_MAI_RESULTS, "urnd"))
                return repeat(self._rng.randrange(1, 12), self._read_wsr(name))
            case _:
                return []

    def _launch(self) -> Code:
        put = self._maybe(0.9, lambda: self._with_any_operands("sec.put"))
        return put + self._with_any_operands(self._rng.choice(_LAUNCHES))

    def _fetch(self) -> Code:
        first = self._maybe(0.8, lambda: self._with_any_operands("sec.get", share=0))
        return first + self._with_any_operands("sec.get", share=1)

    def _stream(self) -> Code:
        rng = self._rng
        code = self._write_csr("sec_join_mask", rng.choice(((1 << 32) - 1, rng.getrandbits(32))))
        self.mai_is_busy = True
        left, opened = rng.randrange(1, 7), 0
        while left or opened:
            if left and (not opened or (opened < 2 and rng.random() < 0.8)):
                code += self._launch()
                left, opened = left - 1, opened + 1
            else:
                code += self._fetch()
                opened -= 1
            code += self._gap() + self._maybe(0.1, lambda: self._with_any_operands("sec.put"))
        self.mai_is_busy = False
        return code

    # The KMAC link

    def _kmac_slip(self) -> Code:
        rng = self._rng
        match rng.randrange(6):
            case 0:
                return self._write_csr("kmac_ctrl", rng.randrange(32))
            case 1:
                return self._write_csr(
                    "kmac_status", rng.randrange(32), rng.choice(("csrrs", "csrrw"))
                )
            case 2:
                return repeat(rng.randrange(1, 6), self._write_wsr(rng.choice(_KMAC_DATA)))
            case 3:
                return self._write_csr("kmac_strb", (1 << rng.randrange(33)) - 1)
            case _:
                return self._filler()

    def _kmac_step(self, command: int, cycles: int) -> Code:
        """A command, and about as long a look at the status as it takes."""
        rng = self._rng
        if rng.random() < 0.2:
            cycles = rng.randrange(1, cycles + 4)
        code = self._write_csr("kmac_ctrl", command, rng.choice(("csrrs", "csrrw")))
        code += self._maybe(0.15, self._kmac_slip)
        return code + repeat(cycles, self._read_csr("kmac_status"))

    def _kmac(self) -> Code:
        rng = self._rng
        mode, strength, xof = rng.choice(_KMAC_CONFIGURATIONS)
        low = mode << 4 | strength << 1 | xof if rng.random() < 0.85 else rng.randrange(64)
        high = low ^ (63 if rng.random() < 0.95 else rng.randrange(64))
        code = self._write_csr("kmac_cfg", high << 16 | low) + self._kmac_step(_START, 1)

        if full := rng.choice((0, 0, 1, 3, 6)):
            code += self._write_csr("kmac_strb", (1 << 32) - 1)
            body = self._write_wsr(rng.choice(_KMAC_DATA)) + self._kmac_step(_SEND, 4)
            code += repeat(full, [*body, word("addi")])
            code += self._maybe(0.5, self._wait)
        if rng.random() < 0.7:
            code += self._write_csr("kmac_strb", (1 << rng.randrange(32)) - 1)
            code += self._kmac_step(_SEND, 4)
        code += self._kmac_step(_PROCESS, _PERMUTATION_CYCLES + 2)

        for _ in range(rng.randrange(4)):
            names = rng.choice((_KMAC_DATA, _KMAC_DATA, _KMAC_DATA[::-1], _KMAC_DATA[:1]))
            body = [each for name in names for each in self._read_wsr(name)]
            body += self._maybe(0.5, lambda: self._read_csr("kmac_status"))
            code += repeat(rng.choice((1, 4, 9, 17, 22)), body)
            code += self._maybe(0.3, self._wait) + self._maybe(0.2, self._kmac_slip)
        return code + self._kmac_step(_DONE, 3) + self._kmac_step(_CLOSE, 1)

    def _wait(self) -> Code:
        return repeat(_PERMUTATION_CYCLES, self._read_csr("kmac_status"))
