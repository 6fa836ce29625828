# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""List the lines of the extended core that the lockstep programs never run."""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

import otbn_bench
from compare import MAX_CYCLES
from generator import generate
from tqdm import trange

from otbnsim import Machine, Program

_RTL = "hw/ip/otbn/rtl/"


def _hits(programs: int, folder: Path) -> dict[tuple[str, int], int]:
    """How often each line of our RTL was run. Verilator counts procedural code only."""
    counts = [folder / f"{seed}.dat" for seed in range(programs)]
    for seed in trange(programs, leave=False, disable=None):
        case = generate(seed, "masked")
        machine = Machine(Program(case.imem, case.dmem))
        imem = machine.program.imem
        otbn_bench.run(
            imem, machine.dmem, masked=True, max_cycles=MAX_CYCLES, coverage=counts[seed]
        )
    merged = folder / "merged.info"
    subprocess.run(["verilator_coverage", "--write-info", merged, *counts], check=True)
    return {
        (record.partition("\n")[0], int(line)): int(count)
        for record in merged.read_text().split("SF:")
        if record.startswith(_RTL)
        for line, count in re.findall(r"^DA:(\d+),(\d+)", record, re.MULTILINE)
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="line_coverage", description=__doc__)
    parser.add_argument("--programs", type=int, default=150, metavar="N", help="from seed 0")
    with tempfile.TemporaryDirectory() as folder:
        hits = _hits(parser.parse_args().programs, Path(folder))
    missed = [f"{file}:{line}" for (file, line), count in hits.items() if not count]
    run = len(hits) - len(missed)
    print(*missed, f"{run:,} of {len(hits):,} lines were run ({run / len(hits):.1%})", sep="\n")


if __name__ == "__main__":
    main()
