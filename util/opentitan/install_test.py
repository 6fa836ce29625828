# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The command that copies our files into an OpenTitan checkout, tried on a skeleton of one."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import skeleton

from otbn_tools.assembler.gas import Text, run_gas
from otbn_tools.build import build_elf
from otbn_tools.elf import read_program
from otbn_tools.registers import DMEM_WINDOW_BYTES

REPLACED = {
    "hw/ip/otbn/data/otbn.hjson",
    "hw/ip/otbn/otbn.core",
    "hw/ip/otbn/rtl/otbn.sv",
    "sw/device/lib/dif/dif_otbn.c",
}


@pytest.fixture
def tree(tmp_path):
    top = tmp_path / "open titan"
    skeleton.add_own_files(top)
    return top


def snapshot(tree):
    return {str(p.relative_to(tree)): p.read_bytes() for p in tree.rglob("*") if p.is_file()}


def listed(result, verb):
    assert result.returncode == 0, result.stderr
    return set(re.findall(rf"^{verb} +(\S+)$", result.stdout, re.MULTILINE))


def test_it_replaces_the_block_and_leaves_the_rest_alone(install, tree):
    before = snapshot(tree)
    result = install(tree.name, cwd=tree.parent)
    after = snapshot(tree)
    assert {name for name in before if after[name] != before[name]} == REPLACED
    assert listed(result, "replace") == REPLACED
    added = {name for name in after.keys() - before.keys() if not name.startswith(".")}
    assert listed(result, "add") == added
    assert {"hw/ip/otbn/rtl/pqc/otbn_pqc.sv", "sw/device/lib/pqc/abi.h"} < added
    assert not [name for name in added if name.endswith(".bazel") or "standins" in name]
    assert all(after[f".otbn-pqc-backup/1/{name}.orig"] == before[name] for name in REPLACED)
    assert "make -C hw" in result.stdout.partition("by hand")[2]


def test_otcrypto_comes_with_an_mlkem_header_unless_the_tree_has_one(install, tree):
    header = "sw/device/lib/crypto/include/mlkem.h"
    added = listed(install("--dry-run", tree), "add")
    assert "sw/device/lib/pqc/otcrypto/mldsa87.c" in added
    assert {name for name in added if "lib/crypto/" in name} == {header}
    (tree / header).parent.mkdir(parents=True, exist_ok=True)
    (tree / header).write_text("theirs")
    assert listed(install(tree), "add") == added - {header}
    assert (tree / header).read_text() == "theirs"


def test_a_dry_run_lists_the_same_and_changes_nothing(install, tree):
    before = snapshot(tree)
    dry = install("--dry-run", tree)
    assert snapshot(tree) == before
    real = install(tree)
    assert all(listed(dry, verb) == listed(real, verb) != set() for verb in ("add", "replace"))


def test_a_second_run_keeps_an_edited_file_and_the_first_backups(install, tree):
    install(tree)
    first = snapshot(tree)
    assert not listed(install(tree), "(?:add|replace)")
    assert snapshot(tree) == first
    name = "sw/device/lib/pqc/mlkem.c"
    (tree / name).write_bytes(edited := first[name] + b"// mine\n")
    assert listed(install(tree), "replace") == {name}
    assert snapshot(tree) == first | {f".otbn-pqc-backup/2/{name}.orig": edited}


@pytest.mark.parametrize(
    ("folder", "message"),
    [
        ("missing", "is not a folder"),
        ("util/regtool.py", "is not a folder"),
        ("hw", "is not the top of an OpenTitan checkout"),
        ("..", "is not the top of an OpenTitan checkout"),
        (skeleton.ROOT, "is not the top of an OpenTitan checkout"),
    ],
    ids=["missing", "file", "below", "above", "this project"],
)
def test_what_is_no_checkout_is_refused(install, tree, folder, message):
    before = snapshot(tree.parent)
    result = install(tree / folder)
    assert (result.returncode, result.stdout, snapshot(tree.parent)) == (1, "", before)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hw/ip/prim/rtl/prim_ram_1p_pkg.sv", "is too old"),
        ("sw/device/lib/pqc/mlkem.c", "is not ours"),
        ("sw/otbn/pqc", "is not a folder"),
        ("sw/otbn/pqc/mlkem.s/notes", "Is a directory"),
    ],
)
def test_a_checkout_that_does_not_fit_is_left_as_it_was(install, tree, name, message):
    (tree / name).parent.mkdir(parents=True, exist_ok=True)
    (tree / name).write_text("someone else's\n")
    before = snapshot(tree)
    result = install(tree)
    assert (result.returncode, snapshot(tree)) == (1, before)
    assert message in result.stderr


def test_nothing_outside_the_checkout_is_changed_through_a_link(install, tree, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    link = tree / "hw/ip/otbn/rtl/otbn.sv"
    link.rename(outside / "otbn.sv")
    link.symlink_to(outside / "otbn.sv")
    (tree / "sw/otbn").symlink_to(outside)
    before = snapshot(outside)
    assert "is not a folder of the checkout" in install(tree).stderr
    (tree / "sw/otbn").unlink()
    assert (install(tree).returncode, snapshot(outside)) == (0, before)


def exported(program):
    return {
        name: (symbol.address, symbol.in_imem)
        for name, symbol in program.symbols.items()
        if symbol.is_global and (symbol.is_absolute or symbol.address < DMEM_WINDOW_BYTES)
    }


def test_the_applications_need_only_gnu_as_and_give_the_same_images(install, tree):
    install(tree)
    for source in tree.glob("sw/otbn/pqc/*.s"):
        paths = os.environ[f"OTBN_APPLICATION_{source.stem.upper()}"].split(":")
        original = read_program(Path(next(path for path in paths if path.endswith(".elf"))))
        text = Text()
        text.add(None, source.read_text())
        assert run_gas(text, ["-o", tree / "copy.o"]).returncode == 0
        build_elf([source], tree / "copy.elf")
        copy = read_program(tree / "copy.elf")
        assert (copy.imem, copy.dmem) == (original.imem, original.dmem)
        assert exported(copy).items() >= exported(original).items()
    wanted = re.findall(r"//sw/otbn/pqc:(\w+)", (tree / "sw/device/lib/pqc/BUILD").read_text())
    assert sorted(wanted) == sorted(path.stem for path in tree.glob("sw/otbn/pqc/*.s")) != []
    library = "".join(path.read_text() for path in tree.glob("sw/device/lib/pqc/*.c"))
    named = re.findall(r"(?:OTBN_IMAGE\(|#define APP )([a-z]\w*)", library)
    assert set(named) - {"combined"} == set(wanted), "see APPLICATIONS in BUILD.bazel"


def test_the_copied_c_includes_only_what_the_tree_has(install, tree):
    install(tree)
    generated_or_unlisted = {
        "hw/top/dt/otbn.h",
        "hw/top/otbn_regs.h",
        "sw/device/lib/base/random_order.h",
    }
    included = {
        name
        for path in tree.glob("sw/**/*.[ch]")
        for name in re.findall(r'#include "(.*)"', path.read_text())
    }
    assert {name for name in included if not (tree / name).exists()} == generated_or_unlisted


def test_the_helpers_rule_depends_on_each_header_that_they_include():
    labels = {
        "hw/top/dt/otbn.h": "//hw/top/dt",
        "hw/top/otbn_regs.h": "//hw/top:otbn_c_regs",
        "sw/device/lib/base/hardened.h": "//sw/device/lib/base:hardened",
        "sw/device/lib/base/macros.h": "//sw/device/lib/base:macros",
    }
    included = {
        name
        for path in skeleton.ROOT.glob("sw/device/lib/otbn/*.[ch]")
        if path.name != "platform_opentitan.c"
        for name in re.findall(r'#include "(?!sw/device/lib/otbn/)(.*)"', path.read_text())
    }
    rules = (skeleton.ROOT / "util/opentitan/packages/otbn.BUILD").read_text()
    deps = re.findall(r'"(//(?:hw|sw)/.*)"', rules.partition('name = "platform"')[0])
    assert set(deps) == {labels[name] for name in included}


def test_the_tools_run_from_the_tree(install, tree):
    table = (tree / "hw/ip/otbn/data/insns.yml").read_text()
    scripts = {"hw/ip/otbn/util/otbn_as.py", "hw/ip/otbn/dv/otbnsim/standalone.py"}
    assert listed(install("--tools", tree), "replace") == REPLACED | scripts
    assert (tree / "hw/ip/otbn/data/insns.yml").read_text() == table
    assert all(os.access(tree / script, os.X_OK) for script in scripts)
    (tree / "a.s").write_text(".section .text.start\nbn.qmul.kem w0, w1, w2\nli x2, 7\necall\n")
    for script, *args in (
        ("util/otbn_as.py", "-o", "a.o", "a.s"),
        ("util/otbn_ld.py", "-o", "a.elf", "a.o"),
        ("dv/otbnsim/standalone.py", "--dump-regs", "-", "a.elf"),
    ):
        command = [sys.executable, "-E", f"hw/ip/otbn/{script}", *args]
        output = subprocess.check_output(command, cwd=tree, text=True)
    assert "x2  = 0x00000007" in output
