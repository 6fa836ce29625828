# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Every experiment by name, and the arguments that choose some."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial

import revealing_gadgets
from experiment import Experiment
from operations import DSA_SETS, KEM_SETS, decapsulation, sideloading, signing


def experiments() -> Iterator[tuple[str, Callable[[], Experiment]]]:
    for name in KEM_SETS:
        yield f"{name} decaps: s and z", partial(decapsulation, name)
    for name in DSA_SETS:
        yield f"{name} sign: K, to the first w1", partial(signing, name, {"K"}, "sign")
        yield (
            f"{name} sign: s1 and s2, to the first verdict",
            partial(signing, name, {"s1", "s2"}, "check_low_bits"),
        )
        yield f"{name} sign: s1, to z's first verdict", partial(signing, name, {"s1"}, "check_z")
    for name in list(DSA_SETS)[1:]:
        yield (
            f"{name} sign: s1, to the first verdict on a pair",
            partial(signing, name, {"pairs"}, "multiply_pair"),
        )
    for name in ("ML-KEM-768", "ML-DSA-65"):
        yield f"{name} keygen: the sideloaded key, to rho", partial(sideloading, name)
    for d in (4, 5, 10, 11):
        yield f"gadget Compress, d = {d}", partial(revealing_gadgets.compress, d)
    for m in (16, 44):
        yield f"gadget HighBits, m = {m}", partial(revealing_gadgets.high_bits, m)
    for eta in (2, 4):
        yield f"gadget ExpandS, eta = {eta}", partial(revealing_gadgets.expand_s, eta)


def parse_choice(
    parser: argparse.ArgumentParser,
) -> tuple[argparse.Namespace, list[tuple[str, Callable[[], Experiment]]]]:
    """Add the arguments that choose experiments and a seed, and read the command line."""
    parser.add_argument("words", nargs="*", help="only the experiments whose name has them all")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chosen = [each for each in experiments() if all(word in each[0] for word in args.words)]
    if not chosen:
        parser.error("no experiment has those words")
    return args, chosen
