# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Checks that a mapped module still has the redundant logic of its countermeasures."""

from collections.abc import Iterator
from typing import Any

# How the names of a register and of its second copy end: in otbn_dup_flop and in prim_count.
_COPIES = {
    "value_q": "inverse_q",
    "gen_cnts[0].cnt_unforced_q": "gen_cnts[1].cnt_unforced_q",
}


def lost_redundancy(netlist: Any) -> Iterator[str]:
    """Describes each loss in a module of Yosys's JSON, where a net is a number and 0 or 1 text."""
    for name, port in netlist["ports"].items():
        if name.endswith("err_o") and all(isinstance(bit, str) for bit in port["bits"]):
            yield f"{name} is constant"

    # Each bit that is a flop in the first copy must be another flop in the second.
    flops = {
        cell["connections"]["Q"][0]
        for cell in netlist["cells"].values()
        if "Q" in cell["connections"]
    }
    nets = {name: net["bits"] for name, net in netlist["netnames"].items()}
    for name, bits in nets.items():
        for first, second in _COPIES.items():
            if name.endswith(first):
                copy = nets.get(name.removesuffix(first) + second, [None] * len(bits))
                pairs = [pair for pair in zip(bits, copy, strict=True) if pair[0] in flops]
                if any(twin not in flops or twin == bit for bit, twin in pairs):
                    yield f"{name} has lost its copy"
