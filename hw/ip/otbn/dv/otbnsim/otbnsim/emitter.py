# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Collects the Python statements of one instruction.

An instruction's definition (in `semantics`) runs once, when its word is first reached, and says
here what to compute. Arguments and results of these methods are Python expressions as text. They
can use `s` (the `State`), `host` (the `Machine`), each unit's key, the names below, and the
instruction's own.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from otbn_tools.isa import Decoded, load_isa
from otbn_tools.registers import IMEM_WINDOW_BYTES, ErrBits
from otbnsim.bivium import RECORD_BYTES
from otbnsim.dmem import DMEM_BYTES, ROW_BYTES
from otbnsim.lanes import M32, M256
from otbnsim.state import CALL_STACK_DEPTH, Stall

# Attributes of the `State` and of the `Dmem` that expressions name directly, for speed.
STATE_NAMES = ("x", "w", "carry", "result", "stack", "generator")
DMEM_NAMES = ("rows", "unwritten", "store_word")

# The bits that are clear in the address of every instruction.
_NOT_IMEM = M32 ^ IMEM_WINDOW_BYTES - 4
_FROM_BYTES = int.from_bytes  # looking it up makes a new object each time


class Operands:
    """An instruction's operand values as attributes, under the table's names."""

    def __init__(self, decoded: Decoded) -> None:
        self._decoded = decoded
        self.__dict__.update(decoded.ops)

    def __getattr__(self, name: str) -> int:
        raise AttributeError(f"{self._decoded.insn.mnemonic} has no operand {name}")

    def spelling(self, name: str) -> str:
        """The text of an enumerated operand."""
        return self._decoded.insn.operand(name).items[self._decoded.ops[name]]


class Check(NamedTuple):
    """An error that is raised if `condition` holds. `cause` may format the `let` names."""

    condition: str
    bits: ErrBits | str  # or an expression that gives them
    cause: str
    address: str | None = None  # the DMEM address at fault
    delay: int = 0  # the cycles that pass before it is raised


class Known:
    """What the earlier instructions of a block tell a later one, which saves it work."""

    def __init__(self) -> None:
        self.parts: dict[str, int] = {}  # locals that hold a part of a WDR, with its index
        self.acc_limit = M256  # ACC is at most this


class Emitter:
    """The parts of an instruction, in the order in which they run.

    `setup` has no effects, so that an instruction that fails one of its `checks` changes nothing.
    `hardware_checks` are only reached by an instruction that passes those, and the first to fail
    is the only one.
    """

    def __init__(
        self, pc: int, index: int, offset: int, known: Known, scope: dict[str, Any], record: bool
    ) -> None:
        self.pc = pc
        self.index = index  # how many instructions of the block come before
        self.elapsed = f"s.cycle + {offset}"  # the cycles before its first
        self.cycle = f"s.cycle + {offset + 1}"  # the number of that one
        self.known = known
        self.checks_wait = False  # its checks come after a wait for the interlock
        self.defers_acc = False  # it leaves a `Later` there
        self.wdr_reads: list[int | str] = []
        self.writes: list[tuple[object, ...]] = []
        self.setup: list[str] = []
        self.checks: list[Check] = []
        self.hardware_checks: list[Check] = []
        self.effects: list[str] = []
        self.target: str | None = None  # where a jump or branch goes
        self.condition: str | None = None  # when a branch is taken
        self.halts = False
        self._scope = scope
        self._record_writes = record
        self._pops = False
        self._small: dict[int, str] = {}

    def let(self, name: str, value: str) -> str:
        self.setup.append(f"{name} = {value}")
        return name

    def do(self, statement: str) -> None:
        self.effects.append(statement)

    def call(self, function: Callable[..., object], *arguments: object) -> str:
        """The expression that calls a Python function."""
        name = f"function_{id(function):x}"
        self._scope[name] = function
        return f"{name}({', '.join(map(str, arguments))})"

    def fault_if(self, condition: str, bits: ErrBits | str, cause: str, *gprs: int) -> None:
        """Raise an error, unless its condition rests on one of `gprs` that could not be popped."""
        if 1 in gprs:
            condition = f"stack and ({condition})"
        self.checks.append(Check(condition, bits, cause))

    def illegal(self, cause: str) -> None:
        """The word is illegal whatever the state, and so raises no other error."""
        self.checks[:] = [Check("True", ErrBits.ILLEGAL_INSN, cause)]
        self.halts = True
        self.target = str(self.pc)

    def wrote(self, *place: object) -> None:
        """Note a write in `State.writes`, which only single steps keep."""
        self.writes.append(place)
        if self._record_writes:
            self.do(f"s.writes.append(({place[0]!r}, {', '.join(map(str, place[1:]))}))")

    # Units

    def attach(self, key: str, user: str) -> bool:
        """Say that an instruction or register belongs to a unit. It is illegal without that."""
        if key not in self._scope:
            needed = load_isa().units[key].configuration
            what = "the extension" if needed == "extended" else f"the {needed} configuration"
            self.illegal(f"{user} needs {what}")
        return key in self._scope

    def used(self, key: str) -> None:
        """Have traces show what is new in a unit's state."""
        self.wrote("unit", repr(key))

    def refuse(self, refusal: str, *gprs: int) -> None:
        """Raise the error of an expression that gives a `Refusal` or None, after the interlock."""
        self.checks_wait = True
        self.let("refusal", refusal)
        self.fault_if("refusal", "refusal.bits", "{refusal.cause}", *gprs)

    def draw_urnd(self, whole: bool = False, size: int = 32) -> str:
        """This cycle's URND: its low 256 bits, of which `size` bytes are used, or all 389."""
        if whole:
            self.do(f"drawn = generator.read_whole({self.cycle})")
        else:  # A call would take as long as the rest. Past the records' end, the slice gives 0.
            self.do(f"record = ({self.cycle}) * {RECORD_BYTES} + generator.ahead_at")
            ready = self.call(_FROM_BYTES, f"generator.ahead[record : record + {size}]", "'little'")
            self.do(f"drawn = {ready} or generator.read({self.cycle})")
        for key in load_isa().units:
            if hasattr(self._scope.get(key), "urnd_drawn"):
                self.do(f"{key}.urnd_drawn({self.cycle})")
        return "drawn"

    def unit(self, key: str) -> Any:
        """The unit itself, whose methods `call` takes."""
        return self._scope[key]

    def stall(self, cycles: str, cause: Stall) -> str:
        """The statement that makes the instruction take so many cycles more."""
        return f"s.stall({self.pc}, {cause.name}, {cycles})"

    def wait_until(self, elapsed: str, cause: Stall) -> None:
        """Stall until so many cycles of the run have ended."""
        self.do(f"if (wait := {elapsed} - ({self.elapsed})) > 0: {self.stall('wait', cause)}")

    # Registers

    def pop(self) -> str:
        """The top of the call stack, which is popped once however often it is named."""
        if not self._pops:
            self._pops = True
            self.let("top", "stack[-1] if stack else 0")
            self.fault_if("not stack", ErrBits.CALL_STACK, "the call stack is empty")
            self.effects.insert(0, "stack.pop()")
        return "top"

    def x(self, index: int) -> str:
        return f"({self.pop()} & {M32})" if index == 1 else f"x[{index}]" if index else "0"

    def set_x(self, index: int, value: str, loaded: bool = False) -> None:
        """Write a GPR. A `loaded` value is pushed onto x1 only in the cycle in which it arrives."""
        if index == 1:
            if not self._pops:
                condition = f"len(stack) == {CALL_STACK_DEPTH}"
                full = Check(condition, ErrBits.CALL_STACK, "the call stack is full", delay=loaded)
                (self.hardware_checks if loaded else self.checks).append(full)
            self.do(f"stack.append({value})")
        elif index:
            self.do(f"x[{index}] = {value}")
        if index:
            self.wrote("x", index)

    def advance(self, index: int, step: int) -> None:
        small = self._small.get(index)
        self.set_x(index, f"{small} + {step}" if small else f"{self.x(index)} + {step} & {M32}")

    def checked_small(self, index: int, local: str) -> None:
        """A local holds a GPR's value, and a check keeps that far from overflowing."""
        self._small[index] = local

    def w(self, index: int | str) -> str:
        self.wdr_reads.append(index)
        return f"w[{index}]"

    def part_of_w(self, index: int, name: str, formula: str) -> str:
        """A formula of a WDR, `{}`, that is computed once for all its uses in the block."""
        local, value = f"w{index}_{name}", formula.format(self.w(index))
        if local not in self.known.parts:
            self.known.parts[local] = index
            self.do(f"{local} = {value}")
        return local

    def set_w(self, index: int | str, value: str) -> None:
        self.do(f"w[{index}] = {value}")
        parts = self.known.parts.items() if isinstance(index, int) else ()
        self.known.parts = {local: wdr for local, wdr in parts if wdr != index}
        self.wrote("w", index)

    def set_special(self, place: str, value: str) -> None:
        """Write `s.acc`, `s.mod`, or one of a unit's `registers`, such as `pqc.tw`."""
        self.do(f"{place} = {value}")
        self.wrote(place.partition(".")[2])
        if place == "s.acc":
            self.known.acc_limit = M256

    def set_flags(self, group: int, result: str | None = None, carry: str | None = None) -> None:
        if carry is not None:
            self.do(f"carry[{group}] = {carry}")
        if result is not None:
            self.do(f"result[{group}] = {result}")
        self.wrote("fg", group)

    # Memory. An instruction makes at most one access, at `address`.

    def address(self, base: int, offset: int, alignment: int) -> None:
        pointer = self.x(base)
        self.let("address", f"{pointer} + {offset} & {M32}" if offset else pointer)
        cause = "address {address:#x} is outside DMEM"
        if alignment > 1:
            cause += f" or not a multiple of {alignment}"
        bad_bits = M32 ^ DMEM_BYTES - alignment
        self.fault_if(f"address & {bad_bits}", ErrBits.BAD_DATA_ADDR, cause, base)
        self.let("line", "address >> 5")
        if not offset:
            self.checked_small(base, "address")

    def _require_written(self, unwritten: str, start: str) -> None:
        cause = "it loads a DMEM word that was never written"
        self.hardware_checks.append(Check(unwritten, ErrBits.DMEM_INTG_VIOLATION, cause, start))

    def load_word(self) -> str:
        self._require_written("unwritten[line] >> (address >> 2 & 7) & 1", "address")
        return f"rows[line] >> (address & 31) * 8 & {M32}"

    def store_word(self, value: str) -> None:
        self.do(f"store_word(address, {value})")
        self.wrote("dmem", "address", 4)

    def load_row(self) -> str:
        """The row that holds `address`."""
        self._require_written("unwritten[line]", "address & -32")
        return "rows[line]"

    def store_row(self, value: str, condition: str | None = None) -> None:
        first = len(self.effects)
        self.do(f"rows[line] = {value}")
        self.do("unwritten[line] = 0")
        self.wrote("dmem", "address & -32", ROW_BYTES)
        if condition:
            self.effects[first:] = [f"if {condition}: {'; '.join(self.effects[first:])}"]

    # Control

    def jump(self, target: int | str, condition: str | None = None, *gprs: int) -> None:
        """Go to `target`, if there is no condition or it holds. Both may rest on `gprs`."""
        self.condition = condition and self.let("taken", condition)
        if isinstance(target, int):
            target &= M32
            if not target & _NOT_IMEM:
                self.target = str(target)
                return
        self.target = self.let("target", str(target))
        bad = f"{self.condition or True} and target & {_NOT_IMEM}"
        cause = "its target {target:#x} is outside IMEM or not a multiple of 4"
        self.fault_if(bad, ErrBits.BAD_INSN_ADDR, cause, *gprs)
