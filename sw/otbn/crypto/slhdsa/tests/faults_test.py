# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""One instruction of a signing run is skipped, or gets a bit of its result wrong.

What grafting needs is a chain's value from before the step that the key's one true signature shows.
So each run's parts are searched for those, for all the one-time keys of a small hypertree.
OTBN_FAULTS=N sets the number of runs. With 0, every instruction is faulted in both ways.
"""

import contextlib
import os
import random
from collections import Counter, defaultdict
from functools import cache

import pytest
from slhdsa.lowlevel import slhdsa as package
from slhdsa.lowlevel.addresses import Address, FORSTreeAddress, WOTSHashAddress
from slhdsa.lowlevel.fors import FORS
from slhdsa.lowlevel.wots import WOTS, WOTSParameter
from slhdsa.lowlevel.xmss import XMSS
from slhdsa_cases import Set, case_of, pure, split
from slhdsa_host import signing

from otbnsim import SimulatorError, Stop, Watchpoint

PARAMS = Set("128f", 27, n=16, d=3, hp=1, a=2, k=2)
RUNS = int(os.environ.get("OTBN_FAULTS", "120"))
BLOCK_CYCLES = 400  # `run` stops only between blocks, and none takes as long
VISITS = 10  # of an instruction that runs more often, so many are chosen
REGISTERS = [f"x{i}" for i in range(2, 32)] + [f"w{i}" for i in range(32)]


def signed_value(key, layer, tree, leaf):
    p, seeds = key.params, (key.sk_seed, key.pk_seed)
    if layer:
        below = Address(layer - 1, tree << p.hp | leaf)
        return XMSS(p.reference).node(key.sk_seed, 0, p.hp, key.pk_seed, below)
    fors, address = FORS(p.reference), FORSTreeAddress(0, tree)
    address.keypair = leaf
    sig, md = memoryview(bytearray(p.part_sizes[1])), bytes(p.reference.m)
    fors.sign(md, *seeds, address, sig)
    return fors.publickey_from_sign(sig, md, key.pk_seed, address)


@cache
def forbidden(key):
    """The seeds, and the values of the chains that no signature shows."""
    p = key.params
    wots, values = WOTS(WOTSParameter(p.reference), p.reference), {key.sk_seed, key.sk_prf}
    for layer in range(p.d):
        for position in range(2 ** (p.hp * (p.d - layer))):
            tree, leaf = divmod(position, 2**p.hp)

            def chains(message, layer=layer, tree=tree, leaf=leaf):
                address, sig = WOTSHashAddress(layer, tree), memoryview(bytearray(p.len * p.n))
                address.keypair = leaf
                wots.sign(message, key.sk_seed, key.pk_seed, address, sig)
                return split(bytes(sig), [p.n] * 2 * p.n)

            digits = signed_value(key, layer, tree, leaf).hex()
            for step in range(15):
                at_step = zip(chains(bytes([0x11 * step]) * p.n), digits, strict=True)
                values |= {value for value, digit in at_step if step < int(digit, 16)}
    return values


class Visits:
    """The cycles at which each instruction is next."""

    single_step = True

    def __init__(self):
        self.cycles = defaultdict(list)

    def retired(self, machine, block):
        if machine.pc >= 0:
            self.cycles[machine.pc].append(machine.cycles)


def spoil_result(machine, rng):
    before = [machine[name] for name in REGISTERS]
    stop = machine.step()
    for name, old in zip(REGISTERS, before, strict=True):
        if machine[name] != old:
            machine[name] ^= 1 << rng.randrange(8 if name[0] == "x" else 256)
    return stop


def faulty_run(host, case, operation, cycle, inject, patience):
    """Returns the status, or None if the run crashes or hangs, and the parts that came out."""
    machine, parts = host.machine, []
    machine.reload()
    host.fill_with_garbage()
    signing(host, case, operation, "RANDOM_GIVEN")

    def noted(stop):
        """A host can read what is there, whatever the length says."""
        if stop is Stop.PAUSED:
            parts.append(host.read("sig", max(case.params.part_sizes)))
        return stop

    while machine.cycles < cycle - BLOCK_CYCLES:
        noted(machine.run(cycle - BLOCK_CYCLES))
    while machine.cycles < cycle:
        noted(machine.step())
    stop = noted(inject(machine))
    with contextlib.suppress(SimulatorError):  # it runs off the program's end
        while stop in (None, Stop.PAUSED):
            stop = noted(machine.run(patience))
    return machine.read_word("status") if stop is Stop.DONE else None, parts


def campaign(host, operation, runs):
    """Yields the place of each fault, and what faulty_run returns."""
    case, rng = case_of(PARAMS), random.Random(0)
    clean = signing(host, case, operation, "RANDOM_GIVEN")
    clean.observer = visits = Visits()
    assert (clean.finish(), clean.signature) == ("OK", case.sig)
    patience = 3 * host.machine.cycles
    kinds = [lambda machine: machine.skip(), lambda machine: spoil_result(machine, rng)]
    faults = [
        (pc, cycle, kind)
        for pc, cycles in sorted(visits.cycles.items())
        for cycle in rng.sample(cycles, min(len(cycles), VISITS))
        for kind in kinds
    ]
    for pc, cycle, inject in rng.sample(faults, runs) if runs else faults:
        status, parts = faulty_run(host, case, operation, cycle, inject, patience)
        yield f"{host.machine.program.describe(pc)}, cycle {cycle}", status, parts


def leaks(parts):
    values = split(b"".join(parts), [PARAMS.n] * (sum(map(len, parts)) // PARAMS.n))
    return not forbidden(case_of(PARAMS)).isdisjoint(values)


def test_signing_twice_releases_nothing_to_graft_with(host):
    statuses, leaking = Counter(), []
    for place, status, parts in campaign(host, "OP_SIGN_TWICE", RUNS):
        leaking += [place] * leaks(parts)
        statuses[status] += 1
    print(statuses)
    assert leaking == []
    assert statuses[host.symbols["STATUS_FAULT"]] > statuses.total() / 10


def test_plain_signing_does_and_verifying_afterwards_does_not_tell(host):
    case = case_of(PARAMS)
    for _, status, parts in campaign(host, "OP_SIGN", 200):
        if status == host.symbols["STATUS_OK"] and leaks(parts):
            sig = b"".join(p[:size] for p, size in zip(parts, PARAMS.part_sizes, strict=True))
            public = case.pk_seed, case.pk_root
            if package.verify(pure(case.msg, case.ctx), sig, public, PARAMS.reference):
                return
    pytest.fail("no fault gave a valid signature that shows too much")


@pytest.mark.parametrize("record", ["position", "signer_position"])
def test_each_role_counts_its_own_layers(host, record):
    """A rare fault, which sampling would miss: one of the zeros that a position begins with."""
    machine = host.machine
    run = signing(host, case_of(PARAMS), "OP_SIGN_TWICE", "RANDOM_GIVEN")
    assert machine.run(observer=Watchpoint(machine.program, record, 4)) is Stop.BREAK
    machine.write_word(record, 1)
    assert (run.finish(), len(run.parts)) == ("FAULT", 1)


@pytest.mark.parametrize("name", ["x_n", "x_len", "x_hp", "x_d", "x_a", "x_k"])
def test_a_wrong_parameter_is_noticed_before_any_part_goes_out(host, name):
    """Both roles would use it, and agree."""
    run = signing(host, case_of(PARAMS), "OP_SIGN_TWICE", "RANDOM_GIVEN")
    while host.machine.pc != host.symbols["sign_twice"]:
        host.machine.step()
    host.machine[host.register(name)] += 1
    assert (run.finish(), run.parts) == ("FAULT", [])
