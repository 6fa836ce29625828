# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Compiles runs of instructions to Python functions.

A block is a run that is entered only at its start and leaves only at its end. Its function
returns the next instruction's address, or the complement of it after `ecall` and `wfi`. Counters
are updated once a block. Only the stalls that depend on the run are added where they happen.
A single step is a block of one instruction.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from otbn_tools.isa import Decoded, load_isa
from otbn_tools.registers import IMEM_WINDOW_BYTES, ErrBits
from otbnsim import hazards
from otbnsim.emitter import Check, Emitter, Operands
from otbnsim.errors import Fault
from otbnsim.program import is_call
from otbnsim.semantics import DEFINITIONS
from otbnsim.state import Stall

MAX_BLOCK_LENGTH = 256


class Step(NamedTuple):
    """One instruction of a block."""

    pc: int
    decoded: Decoded | None  # None for an illegal word
    interlock: int  # cycles that it always waits for the instruction before it in the block
    cycles: int  # with those
    checks: tuple[Sequence[Check], Sequence[Check]]  # for software, then for hardware errors

    @property
    def mnemonic(self) -> str:
        return self.decoded.insn.mnemonic if self.decoded else "(illegal)"


class Block:
    """Instructions that run as one. Observers outside this package rely on `addresses` alone."""

    __slots__ = ("calls", "run", "start", "steps")

    def __init__(self, steps: Sequence[Step], run: Callable[[], int]) -> None:
        self.steps = steps
        self.run = run
        self.start = steps[0].pc
        self.calls = is_call(steps[-1].decoded)

    @property
    def addresses(self) -> range:
        return range(self.start, self.start + 4 * len(self.steps), 4)


class Trap(Exception):
    """Compiled code found that some check of an instruction fails."""

    def __init__(self, index: int, names: dict[str, Any]) -> None:
        super().__init__()
        self.index = index
        self.names = names


class Compiler:
    """Compiles a program's words against one machine's state, which `scope` names."""

    def __init__(
        self,
        words: Sequence[int],
        warps: Mapping[int, Mapping[int, int]],
        extension: bool,
        scope: dict[str, Any],
    ) -> None:
        self._isa = load_isa()
        self._words = words
        self._warps = warps
        self._extension = extension
        self._scope = {**scope, "Trap": Trap, "INTERLOCK": Stall.INTERLOCK}
        # Loop bodies have fixed lengths, so only these addresses need the loop stack watched.
        self._loop_ends = {
            4 * (index + loop.operand("bodysize").decode(word))
            for loop in (self._isa.insns["loop"], self._isa.insns["loopi"])
            for index, word in enumerate(words)
            if word & loop.mask == loop.match
        }

    def compile(self, start: int, single_step: bool) -> Block:
        lines = ["s.begin_step()"] if single_step else []
        steps: list[Step] = []
        cycles = pending = 0
        end = min(start + 4 * (1 if single_step else MAX_BLOCK_LENGTH), 4 * len(self._words))
        for index, pc in enumerate(range(start, end, 4)):
            decoded = self._isa.decode(self._words[pc // 4], self._extension)
            e = Emitter(pc, index, self._scope, record_writes=single_step)
            self._define(e, decoded)
            interlock = int(bool(decoded and pending & hazards.sensitive(decoded)))
            lines += self._statements(e, decoded, cycles + interlock)
            step_cycles = interlock + (decoded.insn.cycles if decoded else 1)
            steps.append(Step(pc, decoded, interlock, step_cycles, (e.checks, e.hardware_checks)))
            cycles += step_cycles
            pending = hazards.pending(decoded) if decoded else 0
            if not decoded or not decoded.insn.straight_line or e.halts or pc in self._loop_ends:
                break
        lines += [f"s.cycle += {cycles}", f"s.retired += {len(steps)}", f"s.late = {pending}"]
        lines += self._exit(e)
        source = "def block():\n    " + "\n    ".join(lines)
        exec(compile(source, f"<OTBN block at {start:#x}>", "exec"), self._scope)
        return Block(steps, self._scope.pop("block"))

    def diagnose(self, step: Step, trap: Trap) -> Fault:
        """Find which of a step's checks fail."""

        def evaluate(expression: str) -> Any:
            return eval(expression, self._scope, trap.names)

        software, hardware = step.checks
        failed = [check for check in software if evaluate(check.condition)]
        failed = failed or [check for check in hardware if evaluate(check.condition)]
        bits = ErrBits(sum({check.bits.value for check in failed}))
        cause = ", and ".join(check.cause.format_map(trap.names) for check in failed)
        return Fault(step.pc, bits, cause, evaluate(failed[0].address or "None"))

    def _define(self, e: Emitter, decoded: Decoded | None) -> None:
        """Run the instruction's definition, and add the errors that depend on its address."""
        if decoded is None:
            word = self._words[e.pc // 4]
            extended = self._isa.decode(word)
            e.illegal(
                f"{extended.insn.mnemonic} needs the extension"
                if extended
                else f"{word:#010x} is not an instruction"
            )
            return
        DEFINITIONS[decoded.insn.mnemonic](e, Operands(decoded))
        if e.halts and e.target:
            return
        if e.pc in self._loop_ends and not decoded.insn.straight_line:
            cause = "a loop's body ends in a branch, jump or loop"
            e.fault_if(f"s.loop_end == {e.pc}", ErrBits.LOOP, cause)
        if e.pc + 4 == IMEM_WINDOW_BYTES and (e.condition or not e.target):
            falls = f"not ({e.condition or False} or s.loop_end == {e.pc} and s.loop_left)"
            gprs = [decoded.ops[name] for name in decoded.insn.names_of("grs") if e.condition]
            e.fault_if(falls, ErrBits.BAD_INSN_ADDR, "it runs off the end of IMEM", *gprs)

    def _statements(self, e: Emitter, decoded: Decoded | None, offset: int) -> list[str]:
        """An instruction's code. It starts `offset` cycles after `s.cycle`."""
        lines = list(e.setup)
        if conditions := [f"({check.condition})" for check in e.checks + e.hardware_checks]:
            lines.append(f"if {' or '.join(conditions)}: raise Trap({e.index}, locals())")
        if decoded is None:
            return lines
        if e.index == 0 and self._extension and (sensitive := hazards.sensitive(decoded)):
            lines.append(f"if s.late & {sensitive}: s.cycle += 1; s.waits[{e.pc}, INTERLOCK] += 1")
        if decoded.insn.sponge:
            lines.append(f"sponge.now = now = s.cycle + {offset}")
        lines += e.effects
        if decoded.insn.sponge:
            lines.append(f"if extra := sponge.now - now - 1: s.wait_for_sponge({e.pc}, extra)")
        if e.pc in self._warps:
            lines.append(f"s.warp_loop({dict(self._warps[e.pc])})")
        return lines

    def _exit(self, e: Emitter) -> list[str]:
        """The statements that leave a block after its last instruction."""
        leave = "return ~" if e.halts else "return "
        if e.condition:
            return [f"return {e.target} if {e.condition} else {e.pc + 4}"]
        if e.target:
            return [leave + e.target]
        if e.pc not in self._loop_ends:
            return [f"{leave}{e.pc + 4}"]
        return [
            f"if s.loop_end == {e.pc}:",
            f"    if s.loop_left: s.loop_left -= 1; {leave}s.loop_start",
            "    s.pop_loop()",
            f"{leave}{e.pc + 4}",
        ]
