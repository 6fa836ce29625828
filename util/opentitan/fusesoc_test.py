# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""FuseSoC builds the copied block, alone and in a chip, against OpenTitan's interfaces."""

import os
import shutil
import subprocess

import hjson
import pytest
import skeleton

BLOCK = "lowrisc:ip:otbn:0.1"

# What OpenTitan's chip benches name below u_otbn.
PATHS = (
    "u_imem.u_prim_ram_1p_adv.gen_ram_inst[0].u_mem.cfg_i",
    "u_dmem.u_prim_ram_1p_adv.gen_ram_inst[0].u_mem.cfg_i",
    "u_otbn_core.u_otbn_start_stop_control.u_state_regs.state_o",
)

# The ports and parameters that topgen gives every block, from its other lists.
COMMON_PORTS = {
    **dict.fromkeys(("clk_i", "clk_edn_i", "clk_otp_i", "rst_ni", "rst_edn_ni"), "logic"),
    **dict.fromkeys(("rst_otp_ni", "intr_done_o"), "logic"),
    "tl_i": "tlul_pkg::tl_h2d_t",
    "tl_o": "tlul_pkg::tl_d2h_t",
    "alert_rx_i": "prim_alert_pkg::alert_rx_t [1:0]",
    "alert_tx_o": "prim_alert_pkg::alert_tx_t [1:0]",
}
COMMON_PARAMETERS = {"AlertAsyncOn": "2'b11", "AlertSkewCycles": "3"}
CHOICES = {"RegFile": "otbn_pkg::RegFileFPGA", "PqcEn": "0"}


@pytest.fixture(scope="module")
def tree(install, tmp_path_factory):
    top = tmp_path_factory.mktemp("opentitan")
    skeleton.add_own_files(top)
    skeleton.add_libraries(top)
    assert install(top).returncode == 0
    return top


def fusesoc(tree, *args, beside=()):
    """Returns what went wrong, or nothing."""
    roots = [f"--cores-root={root}" for root in (tree, *beside)]
    command = ["fusesoc", *roots, "run", f"--mapping={skeleton.MAPPING}"]
    done = subprocess.run(
        [*command, f"--build-root={tree.parent / 'build'}", *args],
        env=os.environ | {"XDG_DATA_HOME": str(tree.parent / "data")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return done.stdout if done.returncode else ""


def lint(tree, core):
    options = ["--mode=lint-only", "--verilator_options=-Wall"]
    return fusesoc(tree, "--tool=verilator", core, *options)


def ports(description):
    """Their names and types, by topgen's rules."""
    found = dict(COMMON_PORTS)
    for signal in description["inter_signal_list"]:
        name, stem = signal["name"], f"{signal['package']}::{signal['struct']}"
        forth, back = "oi" if signal["act"] == "req" else "io"
        if signal["type"] == "uni":
            found[f"{name}_{forth}"] = f"{stem}_t"
        else:
            found |= {f"{name}_{forth}": f"{stem}_req_t", f"{name}_{back}": f"{stem}_rsp_t"}
    return found


def constant(parameter):
    if parameter.get("randtype") == "perm":
        return "{" + ", ".join(f"8'd{i}" for i in range(int(parameter["randcount"]))) + "}"
    if "randcount" in parameter:
        return f"{parameter['randcount']}'h1234"
    return CHOICES.get(parameter["name"], parameter["default"])


def write_chip(tree):
    """A top module that holds the block as otbn.hjson describes it."""
    description = hjson.loads((tree / "hw/ip/otbn/data/otbn.hjson").read_text())
    own = [entry for entry in description["param_list"] if entry.get("local") != "true"]
    declared = [
        f"{'input' if name.endswith('i') else 'output'} {kind} {name}"
        for name, kind in ports(description).items()
    ]
    values = COMMON_PARAMETERS | {entry["name"]: entry["name"] for entry in own}
    lines = [
        f"module chip ({', '.join(declared)});",
        *(f"localparam {entry['type']} {entry['name']} = {constant(entry)};" for entry in own),
        f"otbn #({', '.join(f'.{name}({value})' for name, value in values.items())}) u_otbn (.*);",
        f"logic unused = ^{{{', '.join(f'u_otbn.{path}' for path in PATHS)}}};",
        "if (otbn_pkg::OtbnStartStopStateInitial != 8'ha7) begin : gen_code $error; end",
        "for (genvar a = 0; a < 2; a++) begin : gen_alert",
        "  logic [2:0] unused_skew = {u_otbn.gen_alert[a].u_sender.u_prim.SkewCycles{1'b0}};",
        "end",
        "endmodule\n",
    ]
    target = {"default": {"filesets": ["rtl"], "toplevel": "chip"}}
    skeleton.write_core(tree / "hw/chip", "test:systems:chip", ["chip.sv"], [BLOCK], targets=target)
    (tree / "hw/chip/chip.sv").write_text("\n".join(lines))


@pytest.mark.parametrize(
    "words", ["lint {} --MaskedEn=1", "lint-core {} --PqcEn=0", "syn --setup {}"]
)
def test_each_target(tree, words):
    assert not fusesoc(tree, "--target", *words.format(BLOCK).split())


def test_a_chip_holds_the_block_as_its_description_says(tree):
    write_chip(tree)
    assert not lint(tree, "test:systems:chip")


def test_a_chips_constants_need_only_the_package(tree):
    folder, target = tree / "hw/constants", {"default": {"filesets": ["rtl"], "toplevel": "seeds"}}
    depend = ["lowrisc:ip:otbn_pkg", "lowrisc:lint:common"]
    skeleton.write_core(folder, "test:constants:seeds", ["seeds.sv"], depend, targets=target)
    (folder / "seeds.sv").write_text(
        "module seeds (output otbn_pkg::urnd_prng_seed_t a, otbn_pkg::bn_mac_urnd_perm_t b);\n"
        "assign {a, b} = {288'd1, 2048'd1};\nendmodule\n"
    )
    assert not lint(tree, "test:constants:seeds")


@pytest.mark.parametrize("ours_first", [True, False])
def test_our_own_name_leads_to_our_block_beside_opentitans(tmp_path, ours_first):
    theirs, ours = tmp_path / "opentitan", tmp_path / "otbn-pqc"
    skeleton.add_libraries(theirs)
    for name in ("otbn", "otbn_pkg"):
        skeleton.write_core(theirs / "hw/ip/otbn", f"lowrisc:ip:{name}:0.1", ["upstream.sv"])
    (theirs / "hw/ip/otbn/upstream.sv").touch()
    shutil.copytree(skeleton.ROOT / "hw/ip/otbn", ours)
    words = ["--tool=verilator", "--setup", "otbn-pqc:ip:otbn:0.1", "--PqcEn=0"]
    first, last = (ours, theirs) if ours_first else (theirs, ours)
    assert not fusesoc(first, *words, beside=[last])
    (arguments,) = (path.read_text() for path in (tmp_path / "build").glob("**/otbn-pqc*.vc"))
    assert {"-GPqcEn=0", "--top-module otbn"} < set(arguments.splitlines())
    assert "rtl/otbn_core.sv" in arguments and "rtl/otbn_pkg.sv" in arguments
    assert "upstream.sv" not in arguments


def test_the_lint_fails_on_rtl_that_is_written_for_the_older_library(tree):
    header = tree / "hw/ip/otbn/rtl/otbn_prim_version.svh"
    text = header.read_text()
    header.write_text(text.replace("`define OTBN_NEWER_PRIM", ""))
    try:
        assert "ram_1p_cfg_t" in fusesoc(tree, "--target=lint", BLOCK)
    finally:
        header.write_text(text)
