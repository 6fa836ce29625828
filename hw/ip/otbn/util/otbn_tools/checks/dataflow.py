# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Which state one instruction computes from which, according to the table's `iflow` rules.

A node is a piece of state, such as `x5`, `fg0-c` or `tw`. The node `x1` is the top of the call
stack. In a rule, `dmem` stands for the bytes that the instruction loads or stores.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from otbn_tools.insn import Flow
from otbn_tools.isa import Decoded, SpecialReg, load_isa
from otbn_tools.operand import GPR_KINDS, WDR_KINDS

_UNITS = load_isa().units.values()
# Every run starts with the same values in these.
CONTROL_NODES = tuple(node for unit in _UNITS for node in unit.control)
SPECIAL_NODES = (
    *("acc", "mod", "dmem", "rnd", "urnd", "key"),
    *(node for unit in _UNITS for node in unit.data),
)
NODES = [
    *(f"x{i}" for i in range(32)),
    *(f"w{i}" for i in range(32)),
    *(f"fg{group}-{flag}" for group in (0, 1) for flag in "cmlz"),
    *SPECIAL_NODES,
    *CONTROL_NODES,
]

# In a rule, the WDR that a GPR chooses, as long as that GPR's value is not known.
CHOSEN = "chosen"

ADDRESS, INDEX = "DMEM address", "register index"


class Rule(NamedTuple):
    """`writes` gives the sources of each node that is replaced. `reveals` gives those of each thing
    that an observer of time and addresses learns. `index_in` and `index_out` are the GPRs that
    choose a WDR to read and to write."""

    writes: dict[str, set[str]]
    reveals: dict[str, set[str]]
    index_in: int | None
    index_out: int | None


def expand_flags(name: str) -> list[str]:
    """The four flags for `fg0-all` or `fg1-all`, and any other name as it is."""
    return [name[:-3] + flag for flag in "cmlz"] if name.endswith("-all") else [name]


def register_nodes(name: str) -> list[str]:
    """The flags for `fg0`, `fg1` or `flags`, and any other name as `expand_flags` gives it."""
    groups = {"fg0": ["fg0-all"], "fg1": ["fg1-all"], "flags": ["fg0-all", "fg1-all"]}
    return [node for part in groups.get(name, [name]) for node in expand_flags(part)]


def special_register(decoded: Decoded) -> SpecialReg | None:
    """The CSR or WSR that an instruction names, if it names one that exists."""
    kind = "csr" if "csr" in decoded.ops else "wsr"
    return load_isa().special_register(kind, decoded.ops[kind]) if kind in decoded.ops else None


def pointer(decoded: Decoded) -> str | None:
    """The GPR operand that holds a DMEM address, to which the operand `offset` may add."""
    insn = decoded.insn
    terms = insn.access.target if insn.access and insn.access.kind.startswith("mem-") else ()
    return next((name for name in terms if name in insn.names_of("grs")), None)


def packed_bytes(decoded: Decoded) -> int | None:
    """How many bytes a packed load or store moves. None for any other instruction."""
    insn, ops = decoded
    if not insn.mnemonic.startswith(("bn.ldp", "bn.stp")):
        return None
    return ops["width"] * (2 if insn.mnemonic.endswith(".16h") else 1)


def uses_kmac_key(configuration: int) -> bool:
    """Whether a value of `kmac_cfg` selects KMAC, whose key comes from the key manager."""
    return configuration >> 4 & 3 == 3


def active_flows(decoded: Decoded) -> Iterator[Flow]:
    """The table's rules that hold for these operands."""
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


def _nodes(names: Iterable[str], decoded: Decoded, gprs: Sequence[int] | None) -> set[str]:
    """The nodes that some names in a rule stand for."""
    insn, ops = decoded
    nodes = set()
    for name in names:
        if name.startswith("wref-"):
            nodes.add(CHOSEN if gprs is None else f"w{gprs[ops[name[5:]]] % 32}")
        elif name.startswith("flags-"):
            nodes.update(expand_flags(f"fg{ops['flag_group']}-{name[6:]}"))
        elif name not in ops:
            nodes.update(expand_flags(name))
        elif (kind := insn.operand(name).kind) in WDR_KINDS:
            nodes.add(f"w{ops[name]}")
        elif kind in GPR_KINDS:
            nodes.add(f"x{ops[name]}")
        elif register := special_register(decoded):
            nodes.update(node for part in register.state for node in expand_flags(part))
    return nodes - {"x0"}


def _special_write(register: SpecialReg, value: set[str]) -> Iterator[tuple[str, set[str]]]:
    for flow in register.on_write:
        sources = {n for part in flow.sources for n in expand_flags(part)}
        for target in (node for part in flow.targets for node in expand_flags(part)):
            yield target, sources - {"value"} | value if "value" in sources else sources


def rule(decoded: Decoded, gprs: Sequence[int] | None = None) -> Rule:
    """An instruction's rule. Given the GPRs' values, it names the WDRs that they choose."""
    insn, ops = decoded

    def nodes(*names: str | None) -> set[str]:
        return _nodes(filter(None, names), decoded, gprs)

    def index(names: Iterable[str]) -> str | None:
        return next((name[5:] for name in names if name.startswith("wref-")), None)

    writes: defaultdict[str, set[str]] = defaultdict(set)
    reveals: defaultdict[str, set[str]] = defaultdict(set)
    index_in = index_out = None
    if not insn.straight_line:
        what = "loop count" if "bodysize" in ops else "control flow"
        reveals[what] = nodes(*insn.names_of("grs"))
    reveals[ADDRESS] = nodes(pointer(decoded))
    for flow in active_flows(decoded):
        index_in, index_out = index(flow.sources) or index_in, index(flow.targets) or index_out
        indices = nodes(index(flow.sources), index(flow.targets))
        reveals[INDEX] |= indices
        sources = nodes(*flow.sources) | indices
        if "dmem" in flow.sources + flow.targets:
            sources |= reveals[ADDRESS]
        if "sponge-pos" in flow.targets:
            reveals["sponge position"] |= nodes(*(name for name in flow.sources if name in ops))
        for name in flow.targets:
            register = special_register(decoded) if name in ("csr", "wsr") else None
            plain = ((node, sources) for node in nodes(name))
            for node, parts in _special_write(register, sources) if register else plain:
                writes[node] |= parts
    return Rule(
        dict(writes),
        {what: sources for what, sources in reveals.items() if sources},
        ops[index_in] if index_in else None,
        ops[index_out] if index_out else None,
    )
