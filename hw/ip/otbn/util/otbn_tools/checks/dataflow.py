# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What one instruction does to what is known statically: constants in GPRs, and dependencies.

A node is a piece of state, such as `x5`, `fg0-c` or `dmem`. The table's `iflow` rules say which
nodes an instruction computes from which. The node `x1` is the top of the call stack.
"""

import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple

from otbn_tools.insn import Flow
from otbn_tools.isa import Decoded, load_isa
from otbn_tools.operand import GPR_KINDS, WDR_KINDS

_WDRS = [f"w{i}" for i in range(32)]
SPECIAL_NODES = ("acc", "mod", "dmem", "rnd", "urnd", "key", "tw", "sb", "sponge", "sponge-pos")
NODES = [
    *(f"x{i}" for i in range(32)),
    *_WDRS,
    *(f"fg{group}-{flag}" for group in (0, 1) for flag in "cmlz"),
    *SPECIAL_NODES,
]
_INDEX = {name: i for i, name in enumerate(NODES)}

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "sll": lambda a, b: a << b % 32,
    "srl": lambda a, b: a >> b % 32,
}
_CONDITIONS = {"beq": operator.eq, "bne": operator.ne, "bltu": operator.lt, "bgeu": operator.ge}


class State(NamedTuple):
    """For each node, the set of secrets that it may depend on, as bits; and each GPR's value."""

    secrets: tuple[int, ...]
    constants: tuple[int | None, ...]

    def join(self, other: "State | None") -> "State":
        """What holds whichever of the two did."""
        if other is None or other == self:
            return self
        return State(
            tuple(map(operator.or_, self.secrets, other.secrets)),
            tuple(
                a if a == b else None for a, b in zip(self.constants, other.constants, strict=True)
            ),
        )

    def secrets_in(self, nodes: Iterable[str]) -> int:
        """The secrets that any of the nodes may depend on."""
        secrets = 0
        for node in nodes:
            secrets |= self.secrets[_INDEX[node]]
        return secrets


def expand_flags(name: str) -> list[str]:
    """The four flags for `fg0-all` or `fg1-all`, and any other name as it is."""
    return [name[:-3] + flag for flag in "cmlz"] if name.endswith("-all") else [name]


def _nodes(name: str, decoded: Decoded, state: State, write: bool) -> tuple[list[str], bool]:
    """The nodes that a name in a rule stands for, and whether a write replaces them entirely."""
    insn, ops = decoded
    if name.startswith("wref-"):
        index = state.constants[ops[name[5:]]]
        return (_WDRS, False) if index is None else (_WDRS[index : index + 1], True)
    if name.startswith("flags-"):
        return expand_flags(f"fg{ops['flag_group']}-{name[6:]}"), True
    if name not in ops:
        return [name], name != "dmem"
    kind = insn.operand(name).kind
    if kind in WDR_KINDS:
        return [f"w{ops[name]}"], True
    if kind in GPR_KINDS:
        return [f"x{ops[name]}"] if ops[name] else [], True
    register = load_isa().special_register(kind, ops[name])
    assert register is not None  # An instruction with an unknown one only ever faults.
    nodes = [node for part in register.state for node in expand_flags(part)]
    return [] if write and register.read_only else nodes, kind == "wsr" or nodes != ["mod"]


def _flows(decoded: Decoded) -> Iterable[Flow]:
    insn, ops = decoded
    cancels = (
        insn.mnemonic.removeprefix("bn.") in ("xor", "sub")
        and len({ops[name] for name in insn.names_of("grs", "wrs")}) == 1
        and not ops.get("shift_bits")
    )
    for flow in insn.flows:
        tests = (test.split() for test in flow.tests)
        if all((ops[name] == int(value)) == (relation == "==") for name, relation, value in tests):
            yield flow._replace(sources=()) if cancels else flow


def _pointers(decoded: Decoded) -> list[str]:
    """The GPR operands that make up the DMEM address."""
    insn = decoded.insn
    terms = insn.access.target if insn.access and insn.access.kind.startswith("mem-") else ()
    return [name for name in terms if name in insn.names_of("grs")]


def _indices(flow: Flow) -> list[str]:
    """The GPR operands that choose a flow's WDRs."""
    return [name[5:] for name in flow.sources + flow.targets if name.startswith("wref-")]


def _secrets(names: Iterable[str], decoded: Decoded, state: State) -> int:
    groups = (_nodes(name, decoded, state, write=False)[0] for name in names)
    return state.secrets_in(node for group in groups for node in group)


def _constant(decoded: Decoded, name: str, state: State) -> int | None:
    """The value that the instruction writes to the GPR operand `name`, if that is known."""
    insn, ops = decoded
    if insn.mnemonic == "lui":
        return ops["imm"] << 12
    if name != "grd" or "grd_inc" in ops:
        old = state.constants[ops[name]]
        is_index = insn.access is None or name not in insn.access.target
        return old + 1 if old is not None and is_index else None
    if function := _ARITHMETIC.get(insn.mnemonic.removesuffix("i")):
        a = state.constants[ops["grs1"]]
        b = state.constants[ops["grs2"]] if "grs2" in ops else ops.get("imm", ops.get("shamt"))
        if a is not None and b is not None:
            return function(a, b) % (1 << 32)
    return None


def step(decoded: Decoded, state: State, mark: int = 0) -> State:
    """The state after an instruction. What it writes gains the bits of `mark`."""
    written: dict[str, int] = {}
    constants = list(state.constants)
    for flow in _flows(decoded):
        pointers = _pointers(decoded) if "dmem" in flow.sources + flow.targets else []
        incoming = _secrets([*flow.sources, *pointers, *_indices(flow)], decoded, state) | mark
        for name in flow.targets:
            nodes, replaces = _nodes(name, decoded, state, write=True)
            for node in nodes:
                kept = 0 if replaces else state.secrets_in([node])
                written[node] = written.get(node, 0) | incoming | kept
                if node[0] == "x" and node != "x1":
                    constants[int(node[1:])] = _constant(decoded, name, state)
    secrets = list(state.secrets)
    for node, value in written.items():
        secrets[_INDEX[node]] = value
    return State(tuple(secrets), tuple(constants))


def is_taken(decoded: Decoded, state: State) -> bool | None:
    """Whether a branch is taken, if constants decide that."""
    a, b = (state.constants[decoded.ops[name]] for name in ("grs1", "grs2"))
    return None if a is None or b is None else bool(_CONDITIONS[decoded.insn.mnemonic](a, b))


def observables(decoded: Decoded, state: State) -> Iterable[tuple[str, int]]:
    """What an observer of time and addresses learns here, and the secrets that it depends on."""
    insn, ops = decoded
    if not insn.straight_line:
        what = "loop count" if "bodysize" in ops else "control flow"
        yield what, _secrets(insn.names_of("grs"), decoded, state)
    yield "DMEM address", _secrets(_pointers(decoded), decoded, state)
    for flow in _flows(decoded):
        yield "register index", _secrets(_indices(flow), decoded, state)
        if "sponge-pos" in flow.targets:
            operands = (name for name in flow.sources if name in ops)
            yield "sponge position", _secrets(operands, decoded, state)
