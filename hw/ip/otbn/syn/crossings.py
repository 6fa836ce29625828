# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""List the paths between the clock domains of the block's netlist, and fail if one is unsafe."""

import sys

import flow
from gates.clock_domains import Kind, crossings
from synthesis import Synthesis
from tabulate import tabulate


def main() -> None:
    args = flow.parser("crossings", __doc__).parse_args()
    unsafe = 0
    with flow.work_folder("crossings", args.keep) as folder:
        synthesis = Synthesis(flow.osu018(), folder)
        for variant in flow.chosen(args):
            found = crossings(flow.map_block(synthesis, variant, args.jobs).circuit())
            rows = [[*crossing[:4], crossing.kind.value] for crossing in found]
            print(tabulate(rows, [f"From ({variant})", "in", "To", "in", "By"]), end="\n\n")
            unsafe += sum(crossing.kind is Kind.UNSAFE for crossing in found)
    if unsafe:
        sys.exit(f"crossings: {unsafe} are unsafe")


if __name__ == "__main__":
    main()
