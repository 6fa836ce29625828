# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The table's `iflow` rules hold for what the simulator does.

The static checks and the taint mode both rest on them. Each instruction runs on a random state,
and again with all state changed that a result is said not to depend on. The result must stay.
"""

import itertools
import random
import struct

import pytest

from otbn_tools.checks import dataflow
from otbn_tools.checks.dataflow import NODES
from otbn_tools.constraints import broken_constraint
from otbn_tools.isa import Decoded, load_isa
from otbnsim import Machine, Program, Stop

ISA = load_isa()
ROWS = 8
FLAGS = [[f"fg{group}-{flag}" for flag in "cmlz"] for group in (0, 1)]
PLAIN = [node for node in NODES if node[0] in "xw" or node in ("acc", "mod", "tw", "sb")][2:]

# Their time and the sponge's position show which candidates they discard, which counts as public.
REJECTING = ("kc.uniform", "kc.bounded")


def random_instruction(insn, rng):
    """Few registers, so that operands often coincide, and no operand that makes it fault."""
    while True:
        ops = {}
        for operand in insn.operands:
            values = operand.legal_values()
            if operand.kind in ("csr", "wsr"):
                known = ISA.csrs if operand.kind == "csr" else ISA.wsrs
                values = [reg.address for reg in known.values() if not reg.unit]
            elif operand.kind[:2] in ("gr", "wr"):
                values = [0, 2, 3, 4, 5]
            elif operand.name == "offset":
                values = [0, 32]
            ops[operand.name] = rng.choice([values[0], *rng.choices(values, k=3)])
        if not broken_constraint(insn, ops):
            return Decoded(insn, ops)


def random_state(decoded, rng):
    def number(bits):  # Comparisons and carries need the extremes.
        return rng.choice([0, 2**bits - 1, *(rng.getrandbits(bits) for _ in range(3))])

    state = {node: number(32 if node[0] == "x" else 256) for node in PLAIN}
    state |= {flag: rng.getrandbits(1) for group in FLAGS for flag in group}
    state |= {"rnd": number(256), "urnd": number(256), "key": number(384)}
    state["dmem"] = [rng.getrandbits(256) for _ in range(ROWS)]
    state["sponge"] = (rng.getrandbits(1600), rng.getrandbits(12), 16)
    state["sponge-pos"] = rng.choice([0, 50, 167])
    insn, ops = decoded
    pointers = insn.access.target if insn.access else ()
    for name in insn.names_of("grs"):
        if name in pointers or insn.mnemonic == "jalr":
            packed = insn.mnemonic.startswith(("bn.ldp", "bn.stp"))
            state[f"x{ops[name]}"] = rng.randrange(0, 32 * (ROWS - 2), 1 if packed else 32)
        elif insn.constraint == "one-increment" or insn.mnemonic in ("loop", "kc.absorbn"):
            state[f"x{ops[name]}"] = rng.randint(1, 31)
    return state | {"x0": 0, "x1": 0}


def step(machine, state):
    """The state after the instruction, with what an observer sees, or None if it faults."""
    machine.start()
    for node in PLAIN:
        machine[node] = state[node]
    for group, flags in enumerate(FLAGS):
        machine[f"fg{group}"] = sum(state[flag] << bit for bit, flag in enumerate(flags))
    machine.write(0, b"".join(row.to_bytes(32, "little") for row in state["dmem"]))
    machine.rnd, machine.keys = itertools.repeat(state["rnd"]), (state["key"],) * 2
    machine.state.generator.reseed(1, state["urnd"] | 1)
    sponge = machine.state.units["pqc"].sponge
    sponge.realise()
    sponge.value, sponge.left, sponge.left_bits = state["sponge"]
    sponge.pos = state["sponge-pos"]
    if machine.step() is Stop.FAULT:
        return None
    after = state | {node: machine[node] for node in PLAIN}
    for group, flags in enumerate(FLAGS):
        after |= {flag: machine[f"fg{group}"] >> bit & 1 for bit, flag in enumerate(flags)}
    return after | {
        "dmem": machine.dmem.rows[:ROWS],
        "sponge": (sponge.value, sponge.left, sponge.left_bits),
        "sponge-pos": sponge.pos,
        "time": (machine.cycles, machine.pc, machine.state.loop_count),
    }


def claims(decoded, state):
    """The nodes that the rules say are written, and the sources of each node and of the time."""
    rule = dataflow.rule(decoded, [state[f"x{index}"] for index in range(32)])
    sources = {node: rule.writes.get(node, {node}) for node in NODES}
    sources["dmem"] |= {"dmem"}  # a store leaves the other rows as they are
    sources["time"] = set().union(*rule.reveals.values())
    return set(rule.writes), sources


def violations(insn, samples):
    rng = random.Random(insn.mnemonic)
    ran = 0
    for _ in range(samples):
        decoded = random_instruction(insn, rng)
        machine = Machine(Program(struct.pack("<I", insn.encode(decoded.ops))))
        state = random_state(decoded, rng)
        if not (after := step(machine, state)):
            continue
        ran += 1
        written, sources = claims(decoded, state)
        changed = {node for node in state if after[node] != state[node]} - {"sponge-pos"}
        yield from (f"{node} is written" for node in changed - written)
        timing = set() if insn.mnemonic in REJECTING else {"time", "sponge-pos"}
        for target in sorted(written | timing):
            # A secret position is a finding where it arises, so the rules take it to be public.
            kept = {node: state[node] for node in (*sources[target], "sponge-pos")}
            other = step(machine, random_state(decoded, rng) | kept)
            if other and other[target] != after[target]:
                yield f"{target} depends on more than {sorted(sources[target])} in {decoded.ops}"
    assert ran > samples // 3


@pytest.mark.parametrize("mnemonic", ISA.insns_of("extended"))
def test_the_rules_leave_out_no_dependency(mnemonic):
    samples = 60 if ISA.insns[mnemonic].names_of("csr", "wsr") else 12
    assert not list(violations(ISA.insns[mnemonic], samples))


@pytest.mark.parametrize(
    ("mnemonic", "name"),
    [("bn.addc", "flags-c"), ("bn.ct", "tw"), ("bn.stp.8s", "sb"), ("kc.absorbn", "sponge-pos")],
)
def test_a_forgotten_name_is_noticed(monkeypatch, mnemonic, name):
    insn = ISA.insns[mnemonic]

    def without(names):
        return tuple(other for other in names if other != name)

    flows = [f._replace(sources=without(f.sources), targets=without(f.targets)) for f in insn.flows]
    monkeypatch.setitem(insn.__dict__, "flows", flows)
    assert list(violations(insn, 12))
