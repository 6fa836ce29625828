# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What a build other than ours relies on: the archives' symbols, and the public headers."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

LIB = Path("sw/device/lib")
ARCHIVES = ["pqc/libpqc.a", "pqc/libcombined.a", "pqc/libmasked.a"]
ARCHIVES += ["crypto/drivers/libotbn.a", "dif/libotbn.a"]
PREFIXES = ("pqc_", "otbn_", "_otbn_", "dif_otbn_", "mmio_region_")
IMPORTS = {"memcpy", "memset", "otbn_platform_random_word", "otbn_platform_wait_for_irq"}

# Released values, which never change: the first of each run of consecutive enumerators.
RELEASED = [
    (0x739, "Ok"),
    (0x80C1, "ErrArgument ErrLength ErrContext ErrKey ErrSignature ErrNoSideloadKey ErrEntropy"),
    (0x80C8, "ErrGaveUp ErrBusy ErrSequence ErrReplaced ErrTransfer ErrTimeout ErrFault ErrLocked"),
    (1, "KeyExpanded KeySeed KeySideload"),
    (1, "Sha3_256 Sha3_512 Shake128 Shake256"),
    (2, "Mlkem512 Mlkem768 Mlkem1024"),
    (4, "Mldsa44"),
    (6, "Mldsa65"),
    (8, "Mldsa87"),
    (0, "MldsaPure MldsaSha2_256 MldsaSha2_384 MldsaSha2_512 MldsaSha2_224 MldsaSha2_512_224"),
    (6, "MldsaSha2_512_256 MldsaSha3_224 MldsaSha3_256 MldsaSha3_384 MldsaSha3_512"),
    (11, "MldsaShake128 MldsaShake256"),
    (0x100, "MldsaMu MldsaInternal"),
    (0x80C0, "ErrMessageChanged"),
    (0x80D0, "ErrUnsupported"),
    (4, "KeyMaskedExpanded KeyMaskedSeed"),
    (5, "Sha3_224 Sha3_384"),
    (26, "SlhdsaShake128s SlhdsaShake128f SlhdsaShake192s SlhdsaShake192f"),
    (30, "SlhdsaShake256s SlhdsaShake256f"),
    (0, "SlhdsaPure SlhdsaSha2_256 SlhdsaSha2_384 SlhdsaSha2_512 SlhdsaSha2_224"),
    (5, "SlhdsaSha2_512_224 SlhdsaSha2_512_256 SlhdsaSha3_224 SlhdsaSha3_256 SlhdsaSha3_384"),
    (10, "SlhdsaSha3_512 SlhdsaShake128 SlhdsaShake256"),
    (0x101, "SlhdsaInternal"),
    (0x35C, "SlhdsaOnce"),
    (0x6A3, "SlhdsaTwice"),
]


def symbols(archive, *options):
    command = ["riscv32-unknown-elf-nm", "--extern-only", "-j", *options, LIB / archive]
    return set(subprocess.check_output(command, text=True).split())


def complaints(source, *flags):
    command = "riscv32-unknown-elf-gcc -std=c11 -pedantic -Wall -Wextra -ffreestanding -I."
    words = [*command.split(), *flags, "-fsyntax-only", "-xc", "-"]
    return subprocess.run(words, input=source, text=True, capture_output=True).stderr


def public_headers():
    """As the manual's table lists them."""
    section = Path("docs/firmware.md").read_text().split("## What later releases keep")[1]
    for folder, names in re.findall(r"^\| `(\w+)/` \| (.*) \|$", section, re.MULTILINE):
        for name in re.findall("`(.*?)`", names):
            yield from sorted((LIB / folder).glob(name + "*.h" * name.endswith("/")))


@pytest.mark.parametrize("archive", ARCHIVES)
def test_an_archive_keeps_to_its_prefixes_and_needs_little(archive):
    defined = symbols(archive, "--defined-only")
    assert defined
    assert {name for name in defined if not name.startswith(PREFIXES)} == set()
    assert symbols(archive, "--undefined-only") - defined <= IMPORTS


def test_only_the_masked_archive_has_the_masked_images():
    for archive in ARCHIVES:
        images = {name for name in symbols(archive) if name.endswith("_masked__imem_start")}
        assert bool(images) == (archive == "pqc/libmasked.a")


@pytest.mark.parametrize(
    "header",
    [
        *("mldsa.h", "mlkem.h", "pqc.h", "self_test.h", "sha3.h", "slhdsa.h"),
        *("masked_mldsa.h", "masked_mlkem.h", "masked_self_test.h", "shares.h"),
    ],
)
def test_a_header_stands_alone(header):
    assert complaints(f'#include "{LIB}/pqc/{header}"') == ""


def test_enumerators_keep_their_values():
    lines = [f'#include "{LIB}/pqc/{name}.h"' for name in ("mldsa", "mlkem", "sha3", "slhdsa")]
    for first, names in RELEASED:
        for value, name in enumerate(names.split(), first):
            lines.append(f'_Static_assert(kPqc{name} == {value}, "{name}");')
    assert complaints("\n".join(lines)) == ""


def test_functions_keep_their_types(tmp_path):
    source = "".join(f'#include "{path}"\n' for path in public_headers())
    assert complaints(source, "-aux-info", tmp_path / "found") == ""
    found = re.findall(r"\*/ extern (.*)", (tmp_path / "found").read_text())
    released = yaml.safe_load(Path("sw/device/tests/released_functions.yml").read_text())
    assert released and set(released) - set(found) == set()


def test_an_images_symbols_may_be_declared_one_by_one():
    source = f"""#include "{LIB}/crypto/drivers/otbn.h"
        OTBN_DECLARE_SYMBOL_PTR(app, _imem_start);
        OTBN_DECLARE_SYMBOL_PTR(app, _imem_end);
        OTBN_DECLARE_SYMBOL_PTR(app, _dmem_data_start);
        OTBN_DECLARE_SYMBOL_PTR(app, _dmem_data_end);
        OTBN_DECLARE_SYMBOL_ADDR(app, _dmem_data_start);
        OTBN_DECLARE_SYMBOL_ADDR(app, _checksum);
        otbn_plain_app_t f(void) {{ return OTBN_PLAIN_APP_T_INIT(app); }}"""
    assert complaints(source) == ""


def test_the_manuals_code_compiles():
    examples = re.findall(r"```c\n(.*?)```", Path("docs/firmware.md").read_text(), re.DOTALL)
    assert examples
    assert complaints("".join(examples)) == ""


@pytest.mark.parametrize("macro", ["PQC_IN", "PQC_OUT"])
def test_a_pointer_is_not_taken_for_an_array(macro):
    source = f'#include "{LIB}/pqc/pqc.h"\nsize_t f(uint8_t *p) {{ return {macro}(p).len; }}'
    assert "not an array" in complaints(source)


def test_any_array_is_a_buffer():
    source = f"""#include "{LIB}/pqc/pqc.h"
        size_t f(void) {{
          uint32_t words[3] = {{0}};
          char text[] = "boot";
          pqc_in_t in[] = {{PQC_IN(words), PQC_IN(text), PQC_IN("boot"), PQC_TEXT("boot")}};
          pqc_out_t out[] = {{PQC_OUT(words), PQC_OUT(text)}};
          return in[0].len + out[0].len;
        }}"""
    assert complaints(source) == ""


@pytest.mark.parametrize(
    ("use", "complaint"), [("PQC_OUT(constant)", "discards"), ("PQC_TEXT(pointer)", "expected")]
)
def test_a_misused_buffer_macro_does_not_compile(use, complaint):
    source = f"""#include "{LIB}/pqc/pqc.h"
        extern const uint8_t constant[4], *pointer;
        size_t f(void) {{ return {use}.len; }}"""
    assert complaint in complaints(source)
