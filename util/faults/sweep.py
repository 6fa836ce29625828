# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Flip every stored bit of the RTL in every cycle of the windows in which an operation decides.

The exit status is 1 if a flip outside the RAM primitive was silent or hung, or if any flip made the
bad signature pass.
"""

import argparse
import os
import sys
from collections import Counter
from functools import cache, partial
from multiprocessing import Pool

from decisions import WINDOWS, Finding, Sweep
from locations import location_of
from tabulate import tabulate
from target import Outcome
from tqdm import tqdm

from otbn_campaigns.command import positive

PARTS = 64


@cache
def _sweep(window: int) -> Sweep:
    return Sweep(WINDOWS[window])


def sweep_part(window: int, part: int) -> tuple[Counter[Outcome], list[Finding]]:
    return _sweep(window).run(_sweep(window).bits[part::PARTS])


def is_failure(finding: Finding) -> bool:
    return finding.outcome.fails(location_of(finding.register))


def main() -> int:
    parser = argparse.ArgumentParser(prog="sweep", description=__doc__)
    parser.add_argument("starts", nargs="*", metavar="NAME", help="how some windows' names begin")
    parser.add_argument("--jobs", type=positive, default=os.cpu_count(), metavar="N")
    args = parser.parse_args()
    chosen = [i for i, w in enumerate(WINDOWS) if w.name.startswith(tuple(args.starts) or "")]
    if not chosen:
        parser.error(f"the windows are: {'; '.join(window.name for window in WINDOWS)}")

    rows, failed = [], False
    tqdm.monitor_interval = 0  # its thread must not be running when the next pool forks
    for index in chosen:
        name, cycles, counts = WINDOWS[index].name, _sweep(index).cycles, Counter[Outcome]()
        with Pool(args.jobs) as pool:
            parts = pool.imap(partial(sweep_part, index), range(PARTS))
            for more, findings in tqdm(parts, name, PARTS, disable=None):
                counts += more
                for register, bit, when, outcome in findings:
                    where = f"bit {bit} of {register}, cycles {when.start} to {when[-1]}"
                    print(f"{outcome.value}: {where} of {name}", file=sys.stderr)
                failed |= any(map(is_failure, findings))
        rows.append([name, len(cycles), *(counts[outcome] for outcome in Outcome)])
    headers = ["Window", "Cycles", *(outcome.value for outcome in Outcome)]
    print(tabulate(rows, headers, tablefmt="pipe", intfmt=","))
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
