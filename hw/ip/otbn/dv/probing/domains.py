# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Checks the structure round the gadgets: where shares meet, and that no random bit serves twice.

A share's *domain* is every net that it can reach, through gates and flops, short of a gadget.
It also ends at a parity's stored verdict, which is zero unless there is a fault.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from netlist import Net, Netlist


def _share(nets: list[Net], index: int) -> list[Net]:
    half = len(nets) // 2
    return nets[index * half : (index + 1) * half]


def _readers(netlist: Netlist) -> dict[Net, list[Net]]:
    readers = defaultdict(list)
    for net, operands in netlist.gates.items():
        for operand in operands:
            readers[operand].append(net)
    for q, d in netlist.flops.items():
        readers[d].append(q)
    return {net: each for net, each in readers.items() if net not in netlist.verdicts}


def _reach(readers: dict[Net, list[Net]], starts: Iterable[Net]) -> set[Net]:
    reached: set[Net] = set()
    pending: list[Net] = [net for net in starts if isinstance(net, int)]
    while pending:
        if (net := pending.pop()) not in reached:
            reached.add(net)
            pending += readers.get(net, [])
    return reached


def meetings(
    netlist: Netlist, shared: set[str], joins: set[str], registers: Sequence[str] = ()
) -> Iterator[str]:
    """What both shares reach, or what gives a gadget the wrong one.

    `shared` names the ports, of the module and of its gadgets, whose lower half is share 0 and
    whose upper half is share 1. Only logic that feeds nothing but `joins` may see both.
    `registers` hold shares 0 and 1 by turns.
    """
    ports = [(name, nets, True) for name, nets in netlist.inputs.items()]
    ports += [(name, nets, False) for name, nets in netlist.outputs.items()]
    for box in netlist.boxes:
        ports += [(name, nets, name.endswith("_o")) for name, nets in box.ports.items()]
    readers, domains = _readers(netlist), []
    for i in (0, 1):
        sources = [_share(nets, i) for name, nets, drives in ports if drives and name in shared]
        sources += [netlist.signals[name] for name in registers[i::2]]
        domains.append(_reach(readers, (net for nets in sources for net in nets)))
    if not all(domains):
        raise ValueError("no port carries shares")

    for q in netlist.flops.keys() & domains[0] & domains[1]:
        yield f"both shares reach the flop {netlist.names.get(q, q)}"
    for name, nets, drives in ports:
        if drives or name in joins:
            continue
        for i in (0, 1):
            foreign = _share(nets, 1 - i) if name in shared else nets
            if not domains[i].isdisjoint(foreign):
                yield f"share {i} reaches the wrong part of {name}"


def reused_randomness(netlist: Netlist, source: list[Net], ports: set[str]) -> Iterator[str]:
    """Each bit of the gadgets' `ports` must come from a bit of its own of `source`."""
    wanted = Counter(
        net for box in netlist.boxes for p in ports & box.ports.keys() for net in box.ports[p]
    )
    others = {
        net for box in netlist.boxes for p in box.ports.keys() - ports for net in box.ports[p]
    }
    others -= set(source)
    readers = _readers(netlist)
    fed: Counter[Net] = Counter()
    for bit, net in enumerate(source):
        reached = _reach(readers, [net])
        fed.update(reached & wanted.keys())
        if sum(wanted[each] for each in reached) > 1 or reached & others:
            yield f"random bit {bit} has two uses"
    for net in wanted:
        if fed[net] != 1:
            yield f"{netlist.names.get(net, net)} is not one random bit"
