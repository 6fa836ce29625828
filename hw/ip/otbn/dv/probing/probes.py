# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Exact first-order probing of a pipelined gadget, with glitches and transitions.

A glitch on a wire may show any flop or input that the wire is computed from, and a transition
shows those in two cycles running. So a probe sees all of them at once. It is harmless if their
joint distribution is the same for all values of the secrets, which is decided by enumeration.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from netlist import Net, Netlist
from numpy.typing import NDArray


class Variable(NamedTuple):
    """A uniformly random bit, or a bit of a secret."""

    secret: bool
    name: str


# What an input bit carries: a constant, or the XOR of some variables.
Value = bool | frozenset[Variable]
Stimulus = Callable[[str, int, int], Value]  # of a port, a bit and a cycle

_MAX_VARIABLES = 24


class _Unrolled:
    """The nets of a pipeline in the cycles up to 0, as functions of the variables."""

    def __init__(self, netlist: Netlist, stimulus: Stimulus) -> None:
        self._netlist, self._stimulus = netlist, stimulus
        self._ports = {
            net: (name, bit)
            for name, nets in netlist.inputs.items()
            for bit, net in enumerate(nets)
        }
        self.term = cache(self._term)
        self.leaves = cache(self._leaves)

    def _leaves(self, net: Net) -> frozenset[Net]:
        """The flops and inputs that a net is computed from."""
        if net in self._netlist.gates:
            return frozenset().union(*map(self.leaves, self._netlist.gates[net]))
        return frozenset() if isinstance(net, str) else frozenset([net])

    def _term(self, net: Net, cycle: int) -> "_Term":
        if isinstance(net, str):
            return net == "1"
        if net in self._ports:
            return self._stimulus(*self._ports[net], cycle)
        if net in self._netlist.flops:
            return self.term(self._netlist.flops[net], cycle - 1)
        # A constant operand ends the search, or a flop that can hold would lead back for ever.
        operands = sorted(self._netlist.gates[net], key=self._reads_flops)
        if len(operands) == 1:
            inner = self.term(operands[0], cycle)
            return not inner if isinstance(inner, bool) else (inner,)
        if (first := self.term(operands[0], cycle)) is False:
            return False
        second = self.term(operands[1], cycle)
        if first is True or second is False:
            return second
        return first if second is True else (first, second)

    def _reads_flops(self, net: Net) -> bool:
        return not self.leaves(net).isdisjoint(self._netlist.flops)


# A value, the inverse of one term, or the AND of two.
_Term = Value | tuple["_Term", ...]


@cache
def _support(term: _Term) -> frozenset[Variable]:
    if isinstance(term, tuple):
        return frozenset().union(*map(_support, term))
    return frozenset() if isinstance(term, bool) else term


def _depends_on_secrets(terms: list[_Term]) -> bool:
    variables = sorted(frozenset().union(*map(_support, terms)))
    randoms = sum(not variable.secret for variable in variables)
    if randoms == len(variables):
        return False
    if len(variables) > _MAX_VARIABLES:
        raise ValueError(f"a probe depends on {len(variables)} bits, too many to enumerate")
    cases = np.arange(1 << len(variables))

    @cache
    def table(term: _Term) -> NDArray[np.bool_]:
        if isinstance(term, tuple):
            return ~table(term[0]) if len(term) == 1 else table(term[0]) & table(term[1])
        column = np.full(len(cases), term is True)
        for variable in _support(term):
            column ^= cases >> variables.index(variable) & 1 == 1
        return column

    seen = np.zeros(len(cases), np.int64)
    for term in terms:
        seen = seen << 1 | table(term)
    # The secrets are the top bits of a case, so each row has one value of them.
    rows = np.sort(seen.reshape(-1, 1 << randoms), axis=1)
    return bool((rows != rows[0]).any())


def leaking_wires(netlist: Netlist, stimulus: Stimulus, transitions: bool = True) -> Iterator[str]:
    """Any other wire sees less than the flop input or output that it feeds, so those are probed."""
    unrolled = _Unrolled(netlist, stimulus)
    probes = {f"D of {netlist.names.get(q, q)}": d for q, d in netlist.flops.items()}
    for name, nets in netlist.outputs.items():
        probes |= {f"{name}[{bit}]": net for bit, net in enumerate(nets)}
    for name, net in probes.items():
        cycles = (-1, 0) if transitions else (0,)
        terms = {unrolled.term(leaf, cycle) for leaf in unrolled.leaves(net) for cycle in cycles}
        if _depends_on_secrets([term for term in terms if not isinstance(term, bool)]):
            yield name
