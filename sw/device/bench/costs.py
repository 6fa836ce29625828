# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Prints the tables of flash, stack and cycle costs in docs/firmware.md."""

import os
import struct
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile
from tabulate import tabulate

from otbn_pqc import DETERMINISTIC, ML_DSA_87, ML_KEM_1024, Family, Otbn, PrivateKey
from otbn_pqc.abi import CHUNK_SIZE
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.backends.soc import SocBackend
from otbn_pqc.bench import workload
from otbn_pqc.parameters import ParameterSet, sets_of

FOOTPRINTS = {
    "verify": "`pqc_mldsa_verify`",
    "mldsa": "ML-DSA: key generation, signing, verification",
    "mlkem": "ML-KEM: key generation, encapsulation, decapsulation",
    "sha3": "`pqc_sha3`",
    "both": "ML-DSA and ML-KEM",
    "combined": "ML-DSA and ML-KEM, in the combined image",
    "everything": "All three, with the pairwise tests and the self-test",
}


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(tabulate(rows, headers, tablefmt="pipe", intfmt=","), end="\n\n")


def footprint(name: str) -> tuple[int, int, int]:
    """Return a program's bytes of code, of constants, and of RAM."""
    paths = {Path(path).stem: path for path in os.environ["FOOTPRINTS"].split(":")}
    with open(paths[f"footprint_{name}"], "rb") as file:
        sizes = {section.name: section["sh_size"] for section in ELFFile(file).iter_sections()}
    return sizes[".text"], sizes.get(".rodata", 0), sizes.get(".data", 0) + sizes.get(".bss", 0)


def footprints() -> list[list[object]]:
    runtime = footprint("nothing")
    return [
        [calls, *(size - base for size, base in zip(footprint(name), runtime, strict=True))]
        for name, calls in FOOTPRINTS.items()
    ]


class Meter:
    """An OTBN that remembers the deepest stack of the calls whose cycles were asked for."""

    def __init__(self, *, cold: bool = False, checked: bool = False) -> None:
        self.otbn = Otbn(SocBackend(*soc_files(), cold=cold, checked=checked))
        self.stack_bytes = 0

    def cycles(self) -> int:
        self.stack_bytes = max(self.stack_bytes, self.otbn.cost.stack_bytes or 0)
        return self.otbn.cost.ibex_cycles or 0


def deepest_stack(*, checked: bool) -> int:
    meter = Meter(cold=True, checked=checked)
    with meter.otbn as otbn:
        for parameters in (ML_KEM_1024, ML_DSA_87):
            private, public = otbn.generate_key(parameters)
            meter.cycles()
            if parameters.family is Family.ML_KEM:
                ciphertext = otbn.encapsulate(public).ciphertext
                meter.cycles()
                otbn.decapsulate(private, ciphertext)
            else:
                signature = otbn.sign(private, bytes(CHUNK_SIZE))
                meter.cycles()
                otbn.verify(public, bytes(CHUNK_SIZE), signature)
            meter.cycles()
    return meter.stack_bytes


def cycles_per_chunk(*, checked: bool) -> int:
    meter, cycles = Meter(checked=checked), []
    with meter.otbn as otbn:
        for chunks in (2, 10):
            otbn.shake256(bytes(chunks * CHUNK_SIZE), 64)
            cycles.append(meter.cycles())
    return (cycles[1] - cycles[0]) // 8


def signing(parameters: ParameterSet) -> list[object]:
    """Return the cycles of signing in one pass, from each form of key."""
    meter, cycles = Meter(), []
    text = workload.message(parameters, workload.MESSAGES_BY_PASSES[parameters.name][1][0])
    with meter.otbn as otbn:
        private = otbn.generate_key(parameters, workload.seed(parameters, 0)).private
        for key in (private, PrivateKey(parameters, private.seed)):
            otbn.sign(key, text, randomness=DETERMINISTIC)
            cycles.append(meter.cycles())
            if key is private:
                on_otbn = otbn.cost.otbn_cycles
    return [parameters.name, *cycles, on_otbn]


def main() -> None:
    print_table(["Calls linked", "Code", "Images and constants", "RAM"], footprints())
    print_table(
        ["Transfers", "Deepest stack of a blocking call", "Cycles per KiB of a long message"],
        [
            [name, deepest_stack(checked=checked), cycles_per_chunk(checked=checked)]
            for name, checked in (("Plain", False), ("Checked", True))
        ],
    )
    print_table(
        ["Signing in one pass", "Expanded key", "From a seed", "Bound on each further pass"],
        map(signing, sets_of(Family.ML_DSA)),
    )
    output = subprocess.check_output([soc_files()[0], os.environ["SELF_TEST"]])
    print_table(["", "Cycles", "Stack"], [["`pqc_self_test`", *struct.unpack("<2I", output)]])


if __name__ == "__main__":
    main()
