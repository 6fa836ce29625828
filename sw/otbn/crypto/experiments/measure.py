# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Print, as JSON, the cycles of each experiment that EXPERIMENT_ELFS lists.

A figure is that of the whole program: loading, the transform, storing, and the simulator's fixed
13 cycles. It is the same for every input.
"""

import json
import os
from pathlib import Path

from otbnsim import Machine, Program, SimulatorError, Stop

# The buffer that each kind of experiment works on, and its size in whole rows.
BUFFERS = {"ntt": ("poly", 512), "keccak": ("state", 224)}


def run(elf: Path, data: bytes) -> tuple[bytes, int]:
    """What a program named KIND_VARIANT makes of `data`, and its cycles.

    The variant `stock` runs on an OTBN without the extension.
    """
    kind, variant = elf.stem.split("_")
    buffer, size = BUFFERS[kind]
    machine = Machine(Program.load(elf), extension=variant != "stock")
    machine.write(buffer, data.ljust(size, b"\0"))
    machine.start(garbage_seed=0)
    if machine.run() is not Stop.DONE:
        raise SimulatorError(f"{elf}: {machine.explain()}")
    return machine.read(buffer, len(data)), machine.cycles


def main() -> None:
    elfs = map(Path, os.environ["EXPERIMENT_ELFS"].split(":"))
    print(json.dumps({elf.stem: run(elf, b"")[1] for elf in elfs}, indent=2))


if __name__ == "__main__":
    main()
