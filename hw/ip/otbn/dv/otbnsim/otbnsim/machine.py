# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""One simulated OTBN with a program loaded."""

import itertools
import random
import sys
from collections.abc import Iterator
from enum import Enum
from typing import Protocol

from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim.bivium import STATE_BITS
from otbnsim.compiler import Block, Compiler, Trap
from otbnsim.dmem import Dmem
from otbnsim.emitter import DMEM_NAMES, STATE_NAMES
from otbnsim.errors import Fault, SimulatorError, error_names
from otbnsim.generator import DEFAULT_SEED, SEED_BITS, seed_from
from otbnsim.lanes import M32, mask, repeat
from otbnsim.probe import Probe
from otbnsim.program import Program
from otbnsim.snapshot import Snapshot, Stateful
from otbnsim.state import State
from otbnsim.units.unit import Fields

# What OpenTitan's standalone simulator adds to every run for starting and stopping.
OVERHEAD_CYCLES = 13

# The fixed environment of that simulator, on which its users' expected values depend.
DEFAULT_KEYS = (int("deadbeef" * 12, 16), int("baadf00d" * 12, 16))
DEFAULT_RND = repeat(0xAAAAAAAA99999999, 64)

_FATAL = ErrBits(sum(bit for bit in ErrBits if bit >= ErrBits.IMEM_INTG_VIOLATION))

# The return address of `call`. Its low 32 bits are a legal target, and its sign stops the run.
_RETURN_TO_HOST = -1 << 32

# Single steps take over this near to a cycle limit. No block takes as long.
_LIMIT_MARGIN = 10_000


class Stop(Enum):
    """Why `Machine.run` came back."""

    DONE = "done"  # at ecall
    PAUSED = "paused"  # after wfi
    FAULT = "fault"
    LIMIT = "limit"  # at the cycle limit
    BREAK = "break"  # an observer asked for it
    RETURNED = "returned"  # from the routine given to `enter`


class Observer(Protocol):
    """Watches a run. It sees blocks of one instruction if `single_step` is set, else any."""

    single_step: bool

    def retired(self, machine: "Machine", block: Block) -> bool | None:
        """Called after each block. Returning True stops the run.

        `machine.pc` is where the run goes on, and negative if the block has ended or paused it.
        """


class _NotLoadedError(Exception):
    """The program has no word at the next address."""


class Machine(Stateful):
    """DMEM and compiled code last from one run to the next.

    The environment is in these attributes, which may be changed at any time:
    `keys`, the two 384-bit sideload shares or None; `rnd`, which gives RND's 256-bit values;
    `rnd_error`, the error bits that a read of RND raises; `wfi_enabled` and `urnd_ctrl_enabled`,
    the bits of CTRL; and `urnd_seed`, the six words that the next `start` gives URND, if not None.
    With `zero_masks`, from the next `start` on, URND and all that it seeds give only zeros.

    Where OpenTitan's simulator and its RTL differ, `follow_rtl` chooses the RTL.
    """

    def __init__(
        self,
        program: Program,
        extension: bool = True,
        *,
        masked: bool = False,
        follow_rtl: bool = False,
        probe: Probe | None = None,
    ) -> None:
        if masked and not extension:
            raise SimulatorError("the masked configuration includes the extension")
        self.program = program
        self.keys: tuple[int, int] | None = DEFAULT_KEYS
        self.rnd: Iterator[int] = itertools.repeat(DEFAULT_RND)
        self.rnd_error = ErrBits(0)
        self.wfi_enabled = True
        self.urnd_seed: int | None = None
        self.zero_masks = False

        self.dmem = Dmem()
        self.state = state = State(follow_rtl)
        attached = load_isa().units_of("masked" if masked else "extended" if extension else "stock")
        self.units = tuple(unit.key for unit in attached)
        scope = {
            "host": self,
            "s": state,
            **{key: state.units[key] for key in self.units},
            **{name: getattr(state, name) for name in STATE_NAMES},
            **{name: getattr(self.dmem, name) for name in DMEM_NAMES},
        }
        self._compiler = Compiler(program.words, program.loop_warps(), scope, probe)
        self._blocks: dict[int, Block] = {}  # by address, compiled when they are first wanted
        self._steps: dict[int, Block] = {}
        self.reload()
        self.start()

    @property
    def urnd_ctrl_enabled(self) -> bool:
        return self.state.urnd_ctrl_enabled

    @urnd_ctrl_enabled.setter
    def urnd_ctrl_enabled(self, enabled: bool) -> None:
        self.state.urnd_ctrl_enabled = bool(enabled)

    # Memory and registers

    def reload(self) -> None:
        """Put DMEM back to the program's image, with all other words never written."""
        self.dmem.clear()
        self.dmem.write(0, self.program.dmem)

    def write(self, where: str | int, data: bytes) -> None:
        self.dmem.write(self.program.address(where), data)

    def read(self, where: str | int, size: int) -> bytes:
        return self.dmem.read(self.program.address(where), size)

    def write_word(self, where: str | int, value: int) -> None:
        if not -(1 << 31) <= value <= M32:
            raise SimulatorError(f"{value:#x} does not fit a word")
        self.write(where, (value & M32).to_bytes(4, "little"))

    def read_word(self, where: str | int) -> int:
        return int.from_bytes(self.read(where, 4), "little")

    def __getitem__(self, register: str) -> int:
        return self.state.get(register)

    def __setitem__(self, register: str, value: int) -> None:
        self.state.set(register, value)

    def inspect(self, unit: str) -> Fields:
        """The state of one of `units` by name, as the next instruction will find it."""
        if unit not in self.units:
            raise SimulatorError(f"there is no unit {unit!r}, only {', '.join(self.units)}")
        return self.state.units[unit].describe(self.state.cycle + 1)

    def read_rnd(self) -> int:
        value = next(self.rnd, None)
        if value is None:
            raise SimulatorError("the program reads RND more often than it was given values")
        return value

    # Results

    @property
    def cycles(self) -> int:
        return self.state.cycle + OVERHEAD_CYCLES

    @property
    def err_bits(self) -> ErrBits:
        return self.fault.bits if self.fault else ErrBits(0)

    @property
    def insn_cnt(self) -> int:
        """The INSN_CNT register, which a fatal error clears."""
        return 0 if self.err_bits & _FATAL else min(self.state.retired, M32)

    def explain(self) -> str:
        """Where the machine is, and why if it has a fault, with source lines and the callers."""
        program, fault = self.program, self.fault
        lines = [f"at {program.describe(self.pc)}"]
        if program.holds(self.pc):
            lines[0] += f": {program.disassemble(self.pc)}"
        if fault:
            lines.insert(0, f"{error_names(fault.bits)}: {fault.cause}")
            if fault.address is not None:
                word = self.dmem.first_unwritten(fault.address, 32) or fault.address
                lines[0] += f": {program.describe_data(word)}"
        callers = [address - 4 for address in reversed(self.state.stack)]
        lines += [f"called from {program.describe(pc)}" for pc in callers if program.holds(pc)]
        return "\n  ".join(lines)

    # Running

    def start(self, garbage_seed: int | None = None) -> None:
        """Prepare a new run from address 0.

        Registers are 0, as in OpenTitan's simulator. Given a seed they hold garbage instead, as
        they do in hardware, and URND gives other values unless there is a `urnd_seed`.
        """
        urnd_seed = self.urnd_seed
        if urnd_seed is None:
            urnd_seed = DEFAULT_SEED if garbage_seed is None else seed_from(garbage_seed)
        if not 0 <= urnd_seed < 1 << SEED_BITS or not urnd_seed & mask(STATE_BITS):
            raise SimulatorError(
                f"URND's seed has {SEED_BITS} bits, and a 1 in its low {STATE_BITS}"
            )
        self.state.zero_masks = self.zero_masks
        self.state.reset(garbage_seed, 0 if self.zero_masks else urnd_seed)  # Bivium stays at 0
        self.jump(0)

    def reseed(self, seed: int) -> None:
        """From here on, give random values that follow from `seed`: URND in this run, and RND."""
        if not self.state.zero_masks:
            self.state.generator.reseed(self.state.cycle + 1, seed_from(seed))
        draw = random.Random(f"RND {seed}").getrandbits
        self.rnd = map(draw, itertools.repeat(256))

    def snapshot(self) -> Snapshot:
        """The whole state, but for how far `rnd` has been read."""
        return Snapshot(self, *self.state.units.values())

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot of this machine, which may be used again."""
        if not snapshot.holds(self):
            raise SimulatorError("the snapshot is of another machine")
        snapshot.restore()

    def jump(self, where: str | int) -> None:
        """Carry on from another instruction."""
        self.pc = self.program.code_address(where)
        self.fault: Fault | None = None
        self._ended = False

    def enter(self, routine: str | int) -> None:
        """Prepare to run a routine on the present registers, until it returns."""
        self.jump(routine)
        self.state.unwind()
        self.state.stack.append(_RETURN_TO_HOST)

    def call(
        self,
        routine: str | int,
        *,
        max_cycles: int | None = None,
        observer: Observer | None = None,
        **registers: int,
    ) -> int:
        """Set registers, run a routine, and return the cycles that it took, its `ret` included."""
        self.enter(routine)
        for name, value in registers.items():
            self[name] = value
        before = self.cycles
        stop = self.run(None if max_cycles is None else before + max_cycles, observer)
        if stop is not Stop.RETURNED:
            raise SimulatorError(f"{routine} did not return ({stop.value}): {self.explain()}")
        return self.cycles - before

    def step(self, observer: Observer | None = None) -> Stop | None:
        """Run one instruction. Returns None if there is nothing to stop the next one."""
        return self._advance(self._steps, self.state.cycle + 1, observer)

    def skip(self) -> None:
        """Run a `nop` in place of the next instruction, as after a glitch."""
        self._require_running()
        state, pc = self.state, self.pc
        state.cycle += 1
        state.retired += 1
        state.late = 0
        self.pc = pc + 4
        if state.loop_end == pc and state.loop_left:
            state.loop_left -= 1
            self.pc = state.loop_start
        elif state.loop_end == pc:
            state.pop_loop()

    def run(self, max_cycles: int | None = None, observer: Observer | None = None) -> Stop:
        """Run until something stops it. No instruction starts once `cycles` is `max_cycles`."""
        limit = sys.maxsize if max_cycles is None else max_cycles - OVERHEAD_CYCLES
        stop = None
        if observer is None or not observer.single_step:
            stop = self._advance(self._blocks, limit - _LIMIT_MARGIN, observer)
        return stop or self._advance(self._steps, limit, observer) or Stop.LIMIT

    def _require_running(self) -> None:
        if self._ended:
            raise SimulatorError("the run has ended: start another")

    def _advance(
        self, blocks: dict[int, Block], limit: int, observer: Observer | None
    ) -> Stop | None:
        self._require_running()
        state, pc = self.state, self.pc
        state.waits.clear()
        retired = None if observer is None else observer.retired
        block = None
        try:
            while state.cycle < limit:
                try:
                    block = blocks[pc]
                except KeyError:
                    block = blocks[pc] = self._compile(pc, single_step=blocks is self._steps)
                pc = block.run()
                if retired is not None:
                    self.pc = pc
                    if retired(self, block) and pc >= 0:
                        return Stop.BREAK
                if pc < 0:
                    return self._halt(block, pc)
        except KeyboardInterrupt:
            self.pc = pc if pc >= 0 else self.pc  # for `explain`; the block may be half done
            raise
        except Trap as trap:
            assert block is not None
            return self._trap(block, trap, observer)
        except _NotLoadedError:
            self.pc = pc
            origin = f" after {self.program.describe(block.steps[-1].pc)}" if block else ""
            raise SimulatorError(
                f"IMEM address {pc:#x} is reached{origin}, "
                f"but the program ends at {len(self.program.imem):#x}"
            ) from None
        self.pc = pc
        return None

    def _halt(self, block: Block, result: int) -> Stop:
        last = block.steps[-1]
        if last.mnemonic == "wfi":
            self.pc = ~result
            return Stop.PAUSED
        self.pc = last.pc
        self._ended = True
        return Stop.RETURNED if result == _RETURN_TO_HOST else Stop.DONE

    def _trap(self, block: Block, trap: Trap, observer: Observer | None) -> Stop:
        done, step = block.steps[: trap.index], block.steps[trap.index]
        self.pc = step.pc
        fault, cycles = self._compiler.diagnose(step, trap)
        self.state.cycle += sum(each.cycles for each in done)
        self.state.retired += len(done)
        if observer is not None and done:
            observer.retired(self, Block(done, block.run))
        self.state.cycle += cycles
        self.fault = fault
        self._ended = True
        return Stop.FAULT

    def _compile(self, pc: int, single_step: bool) -> Block:
        if not self.program.holds(pc):
            raise _NotLoadedError
        return self._compiler.compile(pc, single_step)
