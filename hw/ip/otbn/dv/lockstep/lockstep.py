# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Compare the RTL with the simulator at every instruction of random programs."""

import argparse
import gc
import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import count, pairwise, product
from multiprocessing import Pool

from compare import Mismatch, machines_for, run_both
from generator import generate, with_other_data
from tqdm import tqdm

from otbn_campaigns.command import positive
from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim.errors import SimulatorError

_BATCH = 1000
# Traces are many small objects, and none of them is in a cycle.
_OBJECTS_PER_COLLECTION = 10**6
# Its monitor is a thread, which must not be running when the next pool forks.
tqdm.monitor_interval = 0


@dataclass
class Coverage:
    core: str
    programs: int = 0
    runs: int = 0
    insns: Counter[str] = field(default_factory=Counter)
    pairs: set[tuple[str, str]] = field(default_factory=set)
    special: set[tuple[str, str]] = field(default_factory=set)  # mnemonic, CSR or WSR
    errors: ErrBits = field(default_factory=lambda: ErrBits(0))

    def add(self, other: "Coverage") -> None:
        self.programs += other.programs
        self.runs += other.runs
        self.insns += other.insns
        self.pairs |= other.pairs
        self.special |= other.special
        self.errors |= other.errors

    def _kinds(self) -> set[str]:
        insns = load_isa().insns.values()
        units = {None, *(unit.key for unit in load_isa().units_of(self.core))}
        return {insn.mnemonic for insn in insns if insn.unit in units}

    def missed(self) -> set[str]:
        """The instructions that never retired."""
        return self._kinds() - set(self.insns)

    def missed_pairs(self) -> set[tuple[str, str]]:
        """The instructions that never retired in succession. Nothing can follow ecall."""
        return set(product(self._kinds() - {"ecall"}, self._kinds())) - self.pairs

    def __str__(self) -> str:
        kinds = len(self._kinds())
        possible = len(self.pairs) + len(self.missed_pairs())
        errors = ", ".join(str(bit.name) for bit in ErrBits if bit in self.errors)
        return (
            f"{self.insns.total():,} instructions agree, in {self.runs:,} runs of "
            f"{self.programs:,} programs: {len(self.insns)} of {kinds} kinds, "
            f"{len(self.pairs):,} of {possible:,} pairs "
            f"({len(self.pairs) / possible:.1%}); errors: {errors or 'none'}"
        )


@lru_cache(maxsize=4096)
def _names(word: int) -> tuple[str, str]:
    """The mnemonic, and the CSR or WSR if the word has one."""
    decoded = load_isa().decode(word)
    assert decoded, "an illegal word does not retire"
    regs = [
        load_isa().special_register(k, decoded.ops[k]) for k in ("csr", "wsr") if k in decoded.ops
    ]
    return decoded.insn.mnemonic, "".join(reg.name for reg in regs if reg)


def _run_program(seed: int, core: str, fpga: bool, data_sets: int) -> Coverage:
    first, coverage = generate(seed, core), Coverage(core, programs=1)
    machines = machines_for(first, core)
    for number in range(data_sets):
        case = with_other_data(first, f"{seed} {number}") if number else first
        try:
            trace, err_bits = run_both(case, core, fpga=fpga, machines=machines)
        except (Mismatch, SimulatorError) as cause:
            more = f" --data-sets {number + 1}" if number else ""
            raise Mismatch(f"--core {core} --seed {seed}{more}: {cause}") from None
        names = [_names(step.word) for step in trace]
        mnemonics = [mnemonic for mnemonic, _ in names]
        special = {(mnemonic, reg) for mnemonic, reg in names if reg}
        pairs = set(pairwise(mnemonics))
        coverage.add(Coverage(core, 0, 1, Counter(mnemonics), pairs, special, ErrBits(err_bits)))
    return coverage


def run(
    first_seed: int,
    instructions: int,
    core: str,
    jobs: int = 1,
    fpga: bool = False,
    data_sets: int = 1,
) -> Coverage:
    """Run programs from consecutive seeds until that many instructions have retired."""
    coverage = Coverage(core)
    run_program = partial(_run_program, core=core, fpga=fpga, data_sets=data_sets)
    with (
        Pool(jobs, gc.set_threshold, [_OBJECTS_PER_COLLECTION]) as pool,
        tqdm(total=instructions, unit_scale=True, leave=False, disable=None) as progress,
    ):
        batches = (range(seed, seed + _BATCH) for seed in count(first_seed, _BATCH))
        programs = (each for seeds in batches for each in pool.imap(run_program, seeds))
        while coverage.insns.total() < instructions:
            coverage.add(program := next(programs))
            progress.update(program.insns.total())
    return coverage


def main() -> None:
    cores = load_isa().configurations
    parser = argparse.ArgumentParser(prog="lockstep", description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="that of the first program")
    parser.add_argument(
        "--instructions", type=int, default=500_000, metavar="N", help="for each core, at least"
    )
    parser.add_argument("--core", choices=cores, help="only one configuration")
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count(), metavar="N", help="programs to run at once"
    )
    parser.add_argument(
        "--data-sets", type=positive, default=1, metavar="N", help="runs of each program"
    )
    parser.add_argument("--missed", action="store_true", help="list the pairs that did not occur")
    parser.add_argument("--fpga", action="store_true", help=argparse.SUPPRESS)  # for that target
    args = parser.parse_args()
    for core in [args.core] if args.core else cores:
        try:
            coverage = run(args.seed, args.instructions, core, args.jobs, args.fpga, args.data_sets)
        except Mismatch as mismatch:
            sys.exit(f"lockstep {mismatch}")
        if args.missed:
            print(*map(" ".join, sorted(coverage.missed_pairs())), sep="\n")
        print(f"{core}: {coverage}")


if __name__ == "__main__":
    main()
