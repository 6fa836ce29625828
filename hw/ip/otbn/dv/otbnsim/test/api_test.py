# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The public Python interface keeps its names, and the names of its parameters."""

import inspect
import io
import re

import pytest

import otbnsim
from otbnsim import Block, Machine, Program, Stop

# Later releases may add to this, and only at the end of a list of parameters.
SIGNATURES = """
Program(imem, dmem)  Program.load(path)  Program.address(where)  Program.code_address(where)
Program.describe(pc)
Machine(program, extension, masked, follow_rtl)
Machine.reload()  Machine.read(where, size)  Machine.write(where, data)
Machine.read_word(where)  Machine.write_word(where, value)  Machine.start(garbage_seed)
Machine.jump(where)  Machine.enter(routine)  Machine.run(max_cycles, observer)
Machine.step(observer)  Machine.call(routine, max_cycles, observer)  Machine.explain()
Machine.inspect(unit)  Machine.reseed(seed)  Machine.snapshot()  Machine.restore(snapshot)
Machine.skip()
Breakpoint(program, places)  Watchpoint(program, where, size)  Observers(observers)
SourceTrace(program, out, routine, lane_bits)  Observer.retired(machine, block)
Profile(program)  Profile.table()  Profile.listing(function)  Profile.folded_stacks()
Profile.functions()  Profile.instructions()
Taint(program)  Taint.set_register(register, secret)  Taint.set_dmem(where, size, secret)
Taint.set_results(where)
Taint.findings(outputs)  Taint.secret_ranges(outputs)  Taint.unused_marks()
ShareChecker(program, shares, stored, inputs)  ShareChecker.findings()
"""


@pytest.mark.parametrize(("name", "listed"), re.findall(r"([\w.]+)\((.*?)\)", SIGNATURES))
def test_signature(name, listed):
    owner, _, member = name.partition(".")
    assert owner in otbnsim.__all__
    function = getattr(getattr(otbnsim, owner), member or "__init__")
    actual = [each for each in inspect.signature(function).parameters if each != "self"]
    expected = re.findall(r"\w+", listed)
    assert actual[: len(expected)] == expected


def test_an_observer_of_ones_own_beside_the_others(build):
    class Addresses(list):
        single_step = False

        def retired(self, machine: Machine, block: Block):
            self.extend(block.addresses)

    program = Program.load(build("nop | jal x1, f | ecall | f: nop | lw x2, 1(x0)"))
    machine, seen, profile = Machine(program), Addresses(), otbnsim.Profile(program)
    assert machine.run(observer=seen) is Stop.FAULT
    assert seen == [0, 4, 12]
    assert (machine.fault.pc, machine.fault.bits) == (16, otbnsim.ErrBits.BAD_DATA_ADDR)

    machine.start()
    out = io.StringIO()
    machine.run(observer=otbnsim.Observers(seen, profile, otbnsim.SourceTrace(program, out, "f")))
    assert seen == 2 * [0, 4, 12] and out.getvalue().count("\n") == 1
    cost = profile.instructions()[4]
    assert (cost.cycles, cost.instructions, cost.stalls[otbnsim.Stall.MULTICYCLE]) == (2, 1, 1)
