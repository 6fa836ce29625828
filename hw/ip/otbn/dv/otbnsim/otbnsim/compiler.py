# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Compiles runs of instructions to Python functions.

A block is a run that is entered only at its start and leaves only at its end. Its function
returns the next instruction's address, or the complement of it after `ecall` and `wfi`. Counters
are updated once a block. Only the stalls that depend on the run are added where they happen.
A single step is a block of one instruction.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple

from otbn_tools.insn import Insn
from otbn_tools.isa import Decoded, load_isa
from otbn_tools.registers import IMEM_WINDOW_BYTES, ErrBits
from otbnsim import hazards
from otbnsim.dead_flags import without_dead_flags
from otbnsim.emitter import Check, Emitter, Known, Operands
from otbnsim.errors import Fault
from otbnsim.probe import Probe, Probed
from otbnsim.program import is_call
from otbnsim.semantics import DEFINITIONS
from otbnsim.state import Stall
from otbnsim.units import UNITS

MAX_BLOCK_LENGTH = 256


class Step(NamedTuple):
    """One instruction of a block."""

    pc: int
    decoded: Decoded | None  # None for an illegal word
    interlock: int  # cycles that it always waits for the instruction before it in the block
    cycles: int  # with those
    checks: tuple[Sequence[Check], Sequence[Check]]  # for software, then for hardware errors
    fault_cycles: int  # those that it takes if it fails one

    @property
    def mnemonic(self) -> str:
        return self.decoded.insn.mnemonic if self.decoded else "(illegal)"


class Block:
    """Instructions that run as one. Observers outside this package rely on `addresses` alone."""

    __slots__ = ("calls", "length", "run", "start", "steps")

    def __init__(self, steps: Sequence[Step], run: Callable[[], int]) -> None:
        self.steps = steps
        self.run = run
        self.start = steps[0].pc
        self.length = len(steps)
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


@cache
def _units_shown(insn: Insn) -> list[str]:
    """The units whose state, beside their `registers`, an instruction's `iflow` rules name."""
    named = {node for flow in insn.flows for node in flow.sources + flow.targets}
    return [
        key
        for key, unit in load_isa().units.items()
        if named & {*unit.data, *unit.control} - {*UNITS[key].registers}
    ]


class Compiler:
    """Compiles a program's words against one machine's state, which `scope` names."""

    def __init__(
        self,
        words: Sequence[int],
        warps: Mapping[int, Mapping[int, int]],
        scope: dict[str, Any],
        probe: Probe | None,
    ) -> None:
        self._isa = load_isa()
        self._words = words
        self._warps = warps
        self._probe = probe
        late = {insn.match & 0x7F for insn in self._isa.insns.values() if insn.late}
        self._has_late = any(word & 0x7F in late for word in words)  # as far as opcodes tell
        self._scope = {**scope, "Trap": Trap, **Stall.__members__}
        # Loop bodies have fixed lengths, so only these addresses need the loop stack watched.
        self._loop_ends = {
            4 * (index + loop.operand("bodysize").decode(word))
            for loop in (self._isa.insns["loop"], self._isa.insns["loopi"])
            for index, word in enumerate(words)
            if word & loop.mask == loop.match
        }

    def compile(self, start: int, single_step: bool) -> Block:
        steps: list[Step] = []
        emitters: list[Emitter] = []
        known = Known()
        cycles = pending = 0
        end = min(start + 4 * (1 if single_step else MAX_BLOCK_LENGTH), 4 * len(self._words))
        for index, pc in enumerate(range(start, end, 4)):
            decoded = self._isa.decode(self._words[pc // 4])
            interlock = int(bool(decoded and pending & hazards.sensitive(decoded)))
            e = Emitter(pc, index, cycles + interlock, known, self._scope, record=single_step)
            decoded = self._define(e, decoded)
            step_cycles = interlock + (decoded.insn.cycles if decoded else 1)
            checks, fault_cycles = (e.checks, e.hardware_checks), 1 + interlock * e.checks_wait
            steps.append(Step(pc, decoded, interlock, step_cycles, checks, fault_cycles))
            emitters.append(e)
            cycles += step_cycles
            pending = hazards.pending(decoded) if decoded else 0
            if not decoded or not decoded.insn.straight_line or e.halts or pc in self._loop_ends:
                break
        if self._probe:
            self._instrument(self._probe, steps, emitters)
        lines = ["s.begin_step()"] if single_step else []
        for step, each in zip(steps, emitters, strict=True):
            lines += self._statements(each, step.decoded)
        if not self._probe:
            lines = without_dead_flags(lines)
        lines += [f"s.cycle += {cycles}", f"s.retired += {len(steps)}"]
        if self._has_late:
            lines.append(f"s.late = {pending}")
        lines += self._exit(e)
        source = "def block():\n    " + "\n    ".join(lines)
        exec(compile(source, f"<OTBN block at {start:#x}>", "exec"), self._scope)
        return Block(steps, self._scope.pop("block"))

    def _instrument(self, probe: Probe, steps: list[Step], emitters: list[Emitter]) -> None:
        insns = [
            Probed(step.pc, step.decoded, e.wdr_reads, e.writes)
            for step, e in zip(steps, emitters, strict=True)
        ]
        for e, (before, after) in zip(emitters, probe.instrument(insns), strict=True):
            plain_acc = ["s.acc = int(s.acc)"] if e.defers_acc else []
            e.effects[:] = [*before, *e.effects, *plain_acc, *after]
        self._scope.update(probe.scope)

    def diagnose(self, step: Step, trap: Trap) -> tuple[Fault, int]:
        """Find which of a step's checks fail, and the cycles that it has then taken."""

        def evaluate(expression: str) -> Any:
            return eval(expression, self._scope, trap.names)

        software, hardware = step.checks
        failed = [check for check in software if evaluate(check.condition)]
        failed = failed or [check for check in hardware if evaluate(check.condition)][:1]
        each = (evaluate(c.bits) if isinstance(c.bits, str) else c.bits for c in failed)
        bits = ErrBits(reduce(operator.or_, each))
        cause = ", and ".join(check.cause.format_map(trap.names) for check in failed)
        fault = Fault(step.pc, bits, cause, evaluate(failed[0].address or "None"))
        return fault, step.fault_cycles + failed[0].delay

    def _define(self, e: Emitter, decoded: Decoded | None) -> Decoded | None:
        """Run the instruction's definition. Returns None if this machine has no such one."""
        if decoded is None:
            e.illegal(f"{self._words[e.pc // 4]:#010x} is not an instruction")
            return None
        insn = decoded.insn
        if insn.unit and not e.attach(insn.unit, insn.mnemonic):
            return None
        for key in _units_shown(insn):
            e.used(key)
        DEFINITIONS[insn.mnemonic](e, Operands(decoded))
        if not (e.halts and e.target):
            self._check_place(e, decoded)
        return decoded

    def _check_place(self, e: Emitter, decoded: Decoded) -> None:
        """Add the errors that depend on the instruction's address."""
        if e.pc in self._loop_ends and not decoded.insn.straight_line:
            cause = "a loop's body ends in a branch, jump or loop"
            e.fault_if(f"s.loop_end == {e.pc}", ErrBits.LOOP, cause)
        if e.pc + 4 == IMEM_WINDOW_BYTES and (e.condition or not e.target):
            falls = f"not ({e.condition or False} or s.loop_end == {e.pc} and s.loop_left)"
            gprs = [decoded.ops[name] for name in decoded.insn.names_of("grs") if e.condition]
            e.fault_if(falls, ErrBits.BAD_INSN_ADDR, "it runs off the end of IMEM", *gprs)

    def _statements(self, e: Emitter, decoded: Decoded | None) -> list[str]:
        lines = list(e.setup)
        if conditions := [f"({check.condition})" for check in e.checks + e.hardware_checks]:
            lines.append(f"if {' or '.join(conditions)}: raise Trap({e.index}, locals())")
        if decoded is None:
            return lines
        if e.index == 0 and self._has_late and (sensitive := hazards.sensitive(decoded)):
            wait = f"if s.late & {sensitive}: {e.stall('1', Stall.INTERLOCK)}"
            lines.insert(0 if e.checks_wait else len(lines), wait)
        lines += e.effects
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
