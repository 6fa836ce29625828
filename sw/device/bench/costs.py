# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Measures flash, stack and cycle costs, and rewrites their tables in docs/firmware.md."""

import math
import os
import struct
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from elftools.elf.elffile import ELFFile
from tabulate import tabulate

from otbn_pqc import ML_DSA_44, ML_KEM_512, Family, Otbn, PrivateKey
from otbn_pqc.abi import CHUNK_SIZE
from otbn_pqc.backends.checkout import soc_files
from otbn_pqc.backends.soc import SocBackend
from otbn_pqc.bench import workload
from otbn_pqc.parameters import ParameterSet, sets_of

PAGE = Path("docs/firmware.md")
BEGIN, END = "<!-- Written by //sw/device/bench:costs. -->\n", "<!-- End of its tables. -->\n"
MAX_PASSES = 1000
# The means of FIPS 204, table 1, as NIST's errata correct them.
MEAN_PASSES = {"ML-DSA-44": 4.36, "ML-DSA-65": 5.14, "ML-DSA-87": 3.91}
# Lengths above one chunk at which the benchmark's first key signs a row of zeros in one pass.
ONE_PASS_STREAMS = {"ML-DSA-44": 1031, "ML-DSA-65": 1028, "ML-DSA-87": 1026}

FOOTPRINTS = {
    "verify": "`pqc_mldsa_verify`",
    "mldsa": "ML-DSA: key generation, signing, verification",
    "mlkem": "ML-KEM: key generation, encapsulation, decapsulation",
    "slhdsa_verify": "`pqc_slhdsa_verify`",
    "slhdsa": "SLH-DSA: key generation, signing, verification",
    "sha3": "`pqc_sha3`",
    "both": "ML-DSA and ML-KEM",
    "combined": "ML-DSA and ML-KEM, in the combined image",
    "checked": "ML-DSA and ML-KEM, with checked transfers",
    "everything": "Those and SHA-3, with the pairwise tests and the self-test",
}
MASKED_FOOTPRINTS = {
    "masked_mldsa": "ML-DSA: key generation, signing",
    "masked_mlkem": "ML-KEM: key generation, encapsulation, decapsulation",
}


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], floats: str = ".1f") -> str:
    return tabulate(rows, headers, tablefmt="pipe", intfmt=",", floatfmt=floats)


def compiler() -> str:
    version = subprocess.check_output(["riscv32-unknown-elf-gcc", "-dumpversion"], text=True)
    return f"GCC {version.strip()}"


def footprint(name: str) -> tuple[int, int, int]:
    """Return a program's bytes of code, of constants, and of RAM."""
    paths = {Path(path).stem: path for path in os.environ["FOOTPRINTS"].split(":")}
    with open(paths[f"footprint_{name}"], "rb") as file:
        sizes = {section.name: section["sh_size"] for section in ELFFile(file).iter_sections()}
    return sizes[".text"], sizes.get(".rodata", 0), sizes.get(".data", 0) + sizes.get(".bss", 0)


def footprints(programs: dict[str, str]) -> list[list[object]]:
    runtime = footprint("nothing")
    return [
        [calls, *(size - base for size, base in zip(footprint(name), runtime, strict=True))]
        for name, calls in programs.items()
    ]


def on_soc(*, cold: bool = False, checked: bool = False) -> Otbn:
    return Otbn(SocBackend(*soc_files(), cold=cold, checked=checked))


def waited(otbn: Otbn) -> int:
    """Return Ibex's cycles in the last call."""
    assert otbn.cost.ibex_cycles is not None
    return otbn.cost.ibex_cycles


def one_pass_message(parameters: ParameterSet) -> bytes:
    """Return a message that the benchmark's first key signs in one pass."""
    return workload.message(parameters, workload.MESSAGES_BY_PASSES[parameters.name][1][0])


def each_operation(otbn: Otbn) -> Iterator[None]:
    """Run the operations one at a time. The stack that they use is the same for every set."""
    pair = otbn.generate_key(ML_KEM_512)
    yield
    sent = otbn.encapsulate(pair.public)
    yield
    otbn.decapsulate(pair.private, sent.ciphertext)
    yield
    pair = otbn.generate_key(ML_DSA_44, workload.seed(ML_DSA_44, 0))
    yield
    text = one_pass_message(ML_DSA_44)
    signature = otbn.sign(PrivateKey(ML_DSA_44, pair.private.seed), text, randomness=bytes(32))
    yield
    otbn.verify(pair.public, text, signature=signature)
    yield


def deepest_stack(*, checked: bool) -> int:
    with on_soc(cold=True, checked=checked) as otbn:
        return max(otbn.cost.stack_bytes or 0 for _ in each_operation(otbn))


def cycles_per_chunk(*, checked: bool) -> int:
    cycles = []
    with on_soc(checked=checked) as otbn:
        for chunks in (2, 3):
            otbn.shake256(bytes(chunks * CHUNK_SIZE), 64)
            cycles.append(waited(otbn))
    return cycles[1] - cycles[0]


def transfers() -> list[list[object]]:
    """Return the cycles per word in and out, for each kind of transfer and of buffer."""
    output = subprocess.check_output([soc_files()[0], os.environ["TRANSFERS"]])
    names = [f"{kind}, {at}" for kind in ("Plain", "Checked") for at in ("aligned", "unaligned")]
    return [
        [name, *(cycles / (CHUNK_SIZE // 4) for cycles in both)]
        for name, both in zip(names, struct.iter_unpack("<2I", output), strict=True)
    ]


def rare_passes(mean: float) -> int:
    """Return the fewest passes that signing exceeds with a probability below 2^-32."""
    return math.ceil(-32 / math.log2(1 - 1 / mean))


def signing(parameters: ParameterSet) -> list[object]:
    """Return the cycles of signing in one pass from each form of key, and the bounds on more."""
    with Otbn("sim") as otbn:
        private = otbn.generate_key(parameters, workload.seed(parameters, 0)).private
        # A whole signature outlasts any one pass. Streaming encrypts the key, which slows each.
        otbn.sign(private, bytes(ONE_PASS_STREAMS[parameters.name]), randomness=bytes(32))
        bound = otbn.cost.otbn_cycles
    cycles = []
    with on_soc() as otbn:
        for key in (private, PrivateKey(parameters, private.seed)):
            otbn.sign(key, one_pass_message(parameters), randomness=bytes(32))
            cycles.append(waited(otbn))
    return [parameters.name, *cycles, bound, max(cycles) + (MAX_PASSES - 1) * bound]


def self_test() -> list[object]:
    output = subprocess.check_output([soc_files()[0], os.environ["SELF_TEST"]])
    return ["`pqc_self_test`", *struct.unpack("<2I", output)]


def refreshed(page: str) -> str:
    parts = [
        f"The compiler is {compiler()}, for RV32IMC.",
        table(["Calls linked", "Code", "Images and constants", "RAM"], footprints(FOOTPRINTS)),
        table(
            ["Masked calls linked, besides their image", "Code", "RAM"],
            [[calls, code, ram] for calls, code, _, ram in footprints(MASKED_FOOTPRINTS)],
        ),
        table(["Cycles per word of a KiB", "In", "Out"], transfers()),
        table(
            ["Transfers", "Deepest stack of a blocking call", "Cycles per KiB of a long message"],
            [
                [name, deepest_stack(checked=checked), cycles_per_chunk(checked=checked)]
                for name, checked in (("Plain", False), ("Checked", True))
            ],
        ),
        table(
            ["Signing", "One pass", "From a seed", "Bound on a further pass", "On 1,000 passes"],
            map(signing, sets_of(Family.ML_DSA)),
        ),
        table(
            ["Passes", "Mean", "Exceeded with a probability below 2^-32"],
            [[name, mean, rare_passes(mean)] for name, mean in MEAN_PASSES.items()],
            ".2f",
        ),
        table(["", "Cycles", "Stack"], [self_test()]),
    ]
    start, end = page.index(BEGIN) + len(BEGIN), page.index(END)
    return page[:start] + "".join(f"\n{part}\n" for part in parts) + "\n" + page[end:]


if __name__ == "__main__":
    path = os.environ["BUILD_WORKSPACE_DIRECTORY"] / PAGE
    path.write_text(refreshed(path.read_text()))
