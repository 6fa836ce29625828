# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""One run of a campaign, with inputs and randomness that follow from a seed."""

import random
from collections.abc import Callable

from otbn_tools.errors import ToolError
from otbnsim import Machine, Observer, Program, Stop

# Writes a run's inputs. It draws whatever it needs from the generator that it is given.
Prepare = Callable[[Machine, random.Random], None]

MAX_CYCLES = 20_000_000


def begin(machine: Machine, prepare: Prepare, seed: str) -> None:
    """Set up a run with fresh shares, RND and URND. The same seed gives the same run."""
    rng = random.Random(seed)
    machine.reload()
    machine.start()
    machine.reseed(rng.getrandbits(128))
    prepare(machine, rng)


def run_until(machine: Machine, cycle: int, observer: Observer | None = None) -> Stop:
    """Run, and go on at once from each `wfi`."""
    while (stop := machine.run(cycle, observer)) is Stop.PAUSED:
        pass
    return stop


def finish(machine: Machine, max_cycles: int, observer: Observer | None = None) -> bool:
    """Take an undisturbed run to its end, and return whether that is an `ecall`."""
    stop = run_until(machine, max_cycles, observer)
    if stop is Stop.LIMIT:
        raise ToolError(f"no end after the limit of {max_cycles} cycles: {machine.explain()}")
    return stop is Stop.DONE


def locate(program: Program, pc: int) -> str:
    """An instruction's label, source line and text."""
    return f"{program.describe(pc)}: {program.disassemble(pc)}"
