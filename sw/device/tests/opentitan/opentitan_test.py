# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The libraries under OpenTitan's warnings, from C++, and in a skeleton of its tree.

The skeleton has our libraries, and stand-ins that offer only what OpenTitan's own files do. The
compiler is GCC, or the Clang that CLANG names.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path("sw/device/tests/opentitan")
LIB = Path("sw/device/lib")
RUNTIME = Path("sw/device/runtime")

WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wsign-conversion", "-Wswitch-default", "-Werror"]
LANGUAGES = {".c": ["-std=gnu11", "-Wstrict-prototypes"], ".cc": ["-std=c++14", "-fno-exceptions"]}
MACHINE = ["-march=rv32imc", "-mabi=ilp32", "-ffreestanding", "-ffunction-sections", "-Os"]
GCC = ["riscv32-unknown-elf-gcc", "-misa-spec=2.2", *MACHINE]
CLANG = os.environ.get("CLANG")
FOR_IBEX = [CLANG, "--target=riscv32-unknown-elf", *MACHINE] if CLANG else GCC
FOR_HOST = [CLANG or "gcc"]

OURS = ["otbn/*.[ch]", "pqc/*.[ch]", "dif/dif_otbn.[ch]", "crypto/drivers/otbn.[ch]"]
OURS += ["pqc/otcrypto/*.[ch]"]
# These of ours offer no more than OpenTitan's.
ALIKE = [
    "base/hardened.h",
    "base/macros.h",
    "dif/dif_base.h",
    "dif/autogen/*",
    "crypto/include/*.h",
]
STAND_INS = {
    LIB / "base/status.h": HERE / "stand_ins/status.h",
    LIB / "base/mmio.h": HERE / "stand_ins/mmio.h",
    LIB / "base/random_order.h": HERE / "stand_ins/random_order.h",
    LIB / "crypto/impl/status.h": HERE / "stand_ins/crypto_status.h",
    Path("hw/top/dt/otbn.h"): HERE / "stand_ins/dt_otbn.h",
    Path("hw/top/otbn_regs.h"): Path("hw/ip/otbn/data/otbn_regs.h"),
}
DIF = ["dif/dif_otbn.c", "dif/autogen/dif_otbn_autogen.c"]


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, f"exit status {done.returncode}\n{done.stdout}"


class Tree:
    """Compiles with one folder as its whole include path."""

    def __init__(self, root, scratch):
        self.root, self.scratch = root, scratch

    def compile(self, source, compiler=FOR_IBEX, flags=WARNINGS):
        output = self.scratch / f"{len(os.listdir(self.scratch))}-{source.stem}.o"
        language = LANGUAGES.get(source.suffix, [])
        run(*compiler, *language, *flags, f"-I{self.root}", "-c", source, "-o", output)
        return output

    def library(self, *patterns, compiler=FOR_IBEX):
        sources = [path for pattern in patterns for path in sorted((self.root / LIB).glob(pattern))]
        assert len(sources) >= len(patterns)
        return [self.compile(source, compiler) for source in sources]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return Tree(Path.cwd(), tmp_path_factory.mktemp("ours"))


@pytest.fixture(scope="module")
def skeleton(tmp_path_factory):
    root = tmp_path_factory.mktemp("tree")
    copied = [path for pattern in OURS + ALIKE for path in LIB.glob(pattern)] + [RUNTIME / "soc.h"]
    for to, source in ({path: path for path in copied} | STAND_INS).items():
        (root / to).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, root / to)
    return Tree(root, tmp_path_factory.mktemp("skeleton"))


@pytest.fixture(scope="module")
def shared(skeleton):
    """What both the driver and the post-quantum library need in the skeleton."""
    return [*skeleton.library("otbn/*.c"), skeleton.compile(HERE / "stand_ins/chip.c")]


@pytest.fixture(scope="module")
def run_firmware(ours):
    runtime = [ours.compile(RUNTIME / name, GCC, []) for name in ("start.S", "soc.c", "string.c")]

    def link_and_run(*inputs):
        elf, image = ours.scratch / "firmware.elf", ours.scratch / "firmware.bin"
        flags = ["-nostdlib", "-Wl,--gc-sections", "-T", RUNTIME / "soc.ld"]
        run(*GCC, *flags, "-o", elf, *runtime, *inputs, "-lgcc")
        run("riscv32-unknown-elf-objcopy", "-O", "binary", elf, image)
        run(os.environ["SOC"], "--max-cycles", "1000000", image)

    return link_and_run


def embedded(application):
    return next(path for path in os.environ[application].split(":") if path.endswith("embed.o"))


def test_the_library_survives_the_wipes_of_opentitans_driver(skeleton, shared, run_firmware):
    programs = [skeleton.compile(HERE / name) for name in ("beside.c", "stand_ins/driver.c")]
    images = [embedded(name) for name in ("MLKEM", "SHA3")]
    run_firmware(*programs, *skeleton.library("pqc/*.c"), *shared, *images)


def test_the_otcrypto_calls_compile_there(skeleton):
    skeleton.library("pqc/otcrypto/*.c")


def test_transfers_leave_nothing_on_the_stack(skeleton, shared, run_firmware):
    run_firmware(skeleton.compile(HERE.parent / "residue_test.c"), *shared)


def test_a_processor_without_misaligned_accesses_is_served_too(ours, run_firmware):
    flags = [*WARNINGS, "-DOTBN_STRICT_ALIGNMENT"]
    sources = [LIB / "otbn/copy.c", LIB / "otbn/checked.c", HERE / "beside.c"]
    objects = [ours.compile(source, flags=flags) for source in sources]
    objects += [
        ours.compile(path) for path in (HERE / "stand_ins/driver.c", RUNTIME / "platform.c")
    ]
    run_firmware(*objects, LIB / "pqc/libpqc.a")


def test_all_of_our_archive_links_beside_that_driver(ours, skeleton, run_firmware):
    programs = [skeleton.compile(HERE / name) for name in ("beside.c", "stand_ins/driver.c")]
    archive = ["-Wl,--whole-archive", LIB / "pqc/libpqc.a", "-Wl,--no-whole-archive"]
    chip = [skeleton.compile(HERE / "stand_ins/chip.c"), ours.compile(RUNTIME / "platform.c")]
    run_firmware(*archive, *programs, *chip)


def test_our_driver_serves_opentitans_callers(skeleton, shared, run_firmware):
    # OpenTitan's tools give an image's size in bytes alone.
    image = skeleton.scratch / "stock.o"
    flags = ["--wildcard", "--strip-symbol=*_uncompressed_words"]
    run("riscv32-unknown-elf-objcopy", *flags, embedded("STOCK"), image)
    caller = skeleton.compile(HERE / "caller.c")
    run_firmware(caller, *skeleton.library("crypto/drivers/otbn.c"), *shared, image)


def test_undeclared_symbols_can_be_had_outside_that_tree(ours):
    source = ours.scratch / "undeclared.c"
    source.write_text(
        f'#include "{LIB}/crypto/drivers/otbn.h"\n'
        "otbn_addr_t f(void) { return OTBN_ADDR_T_INIT(stock, result); }"
    )
    ours.compile(source, flags=[*WARNINGS, "-DOTBN_CONSTANT_SYMBOLS=0"])


def test_the_dif_makes_exactly_opentitans_accesses(skeleton):
    program = skeleton.scratch / "dif_accesses"
    objects = skeleton.library(*DIF, compiler=FOR_HOST)
    run("g++", "-o", program, skeleton.compile(HERE / "dif_accesses.cc", FOR_HOST), *objects)
    run(program)


def test_a_cpp_program_uses_the_libraries(ours, run_firmware):
    sources = ours.library(*DIF, "base/mmio.c", "crypto/drivers/otbn.c")
    program, platform = ours.compile(HERE / "from_cpp.cc"), ours.compile(RUNTIME / "platform.c")
    run_firmware(program, platform, *sources, LIB / "pqc/libpqc.a")


def test_every_header_compiles_as_cpp(ours, skeleton):
    headers = [LIB / "crypto/drivers/otbn.h", LIB / "dif/dif_otbn.h", *LIB.glob("pqc/*.h")]
    headers += [*LIB.glob("crypto/include/*.h"), LIB / "pqc/otcrypto/sha2.h"]
    for tree in (ours, skeleton):
        source = tree.scratch / "headers.cc"
        source.write_text(
            "".join(f'#include "{h}"\n' for h in headers if "// Internal." not in h.read_text())
        )
        tree.compile(source)


def test_the_skeleton_refuses_code_that_needs_our_own_base(skeleton):
    with pytest.raises(AssertionError, match="mmio_region_word"):
        skeleton.compile(LIB / "base/mmio.c")
