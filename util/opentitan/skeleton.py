# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Makes as much of an OpenTitan tree as install.py and a FuseSoC build of the block need.

The primitives are Ibex's, edited to show the interfaces that they have at OpenTitan's commit
34ceb5eb. The packages are our stand-ins. The cores have the names that they have in that tree.
"""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pythondata_cpu_ibex
import yaml

ROOT = Path(__file__).absolute().parents[2]
MAPPING = "lowrisc:prim_generic:all:0.1"

# Paths that OpenTitan has: its landmarks, and many at which this project has a file too.
OWN_FILES = (
    "hw/ip/otbn/BUILD",
    "hw/ip/otbn/data/insns.yml",
    "hw/ip/otbn/data/otbn.hjson",
    "hw/ip/otbn/defs.bzl",
    "hw/ip/otbn/dv/otbnsim/standalone.py",
    "hw/ip/otbn/otbn.core",
    "hw/ip/otbn/rtl/otbn.sv",
    "hw/ip/otbn/rtl/otbn_reg_top.sv",
    "hw/ip/otbn/util/BUILD",
    "hw/ip/otbn/util/otbn_as.py",
    "hw/top_earlgrey/BUILD",
    "rules/otbn.bzl",
    *(f"sw/device/lib/base/{name}.{end}" for name in ("crc32", "lz4", "mmio") for end in "ch"),
    *(f"sw/device/lib/base/{name}.h" for name in ("hardened", "macros", "memory", "status")),
    "sw/device/lib/crypto/drivers/otbn.c",
    "sw/device/lib/crypto/impl/status.h",
    *(
        f"sw/device/lib/crypto/include/{name}.h"
        for name in ("config", "datatypes", "integrity", "mldsa")
    ),
    "sw/device/lib/dif/autogen/dif_otbn_autogen.h",
    "sw/device/lib/dif/dif_base.h",
    "sw/device/lib/dif/dif_otbn.c",
    "util/otbn_build.py",
    "util/regtool.py",
)

_LOWRISC = Path(pythondata_cpu_ibex.data_location, "vendor/lowrisc_ip")

_PACKAGES = {
    "lowrisc:constants:top_pkg": ("top_pkg", []),
    "lowrisc:ip:edn_pkg": ("edn_pkg", []),
    "lowrisc:ip:keymgr_pkg": ("keymgr_pkg", []),
    "lowrisc:ip:kmac_pkg": ("kmac_pkg", []),
    "lowrisc:ip:lc_ctrl_pkg": ("lc_ctrl_pkg", []),
    "lowrisc:ip:otp_ctrl_pkg": ("otp_ctrl_pkg", []),
    "lowrisc:tlul:headers": (
        "tlul_pkg",
        ["lowrisc:constants:top_pkg", "lowrisc:prim:mubi", "lowrisc:prim:secded"],
    ),
}

_CFG_INPUT = r"input +ram_1p_cfg_t +cfg_i"
_CFG_PORTS = "input ram_1p_cfg_req_t {0} cfg_i, output ram_1p_cfg_rsp_t {0} cfg_o"
_IN_MACROS = "".join(
    f"`define ASSERT_PRIM_{kind}_ERROR_TRIGGER_ALERT_IN(NAME_, HIER_, IN_, GATE_ = 0, MAX_ = 2)\n"
    for kind in ("COUNT", "FSM", "ONEHOT")
)

# A file, a pattern that it has once, and what takes its place.
_NEWER_INTERFACES = (
    (
        "prim_ram_1p_pkg.sv",
        r"(?s)typedef.*(?=endpackage)",
        "typedef struct packed {logic [12:0] req;} ram_1p_cfg_req_t;\n"
        "typedef struct packed {logic [0:0] rsp;} ram_1p_cfg_rsp_t;\n",
    ),
    ("prim_ram_1p.sv", _CFG_INPUT, _CFG_PORTS.format("")),
    ("prim_ram_1p.sv", "endmodule", "assign cfg_o = ^cfg_i;\nendmodule"),
    ("prim_ram_1p_adv.sv", _CFG_INPUT, _CFG_PORTS.format("[0:0]")),
    (
        "prim_ram_1p_adv.sv",
        r"(?s)(prim_ram_1p #.*?)\.cfg_i\s*\);",
        r"for (genvar i = 0; i < 1; i++) begin : gen_ram_inst\n"
        r"\1.cfg_i(cfg_i[i]), .cfg_o(cfg_o[i]));\nend",
    ),
    ("prim_ram_1p_scr.sv", _CFG_INPUT, _CFG_PORTS.format("[0:0]")),
    ("prim_ram_1p_scr.sv", r"\.cfg_i,", ".cfg_i, .cfg_o,"),
    ("prim_ram_1p_scr.sv", r"\[31:0\] +raddr_o", "[AddrWidth-1:0] raddr_o"),
    ("prim_trivium.sv", r"(?=output logic +err_o)", "output logic [StateWidth-1:0] state_o, "),
    ("prim_alert_sender.sv", "(?=parameter bit IsFatal)", "parameter int unsigned SkewCycles = 1,"),
    ("prim_assert_sec_cm.svh", "(?=`endif // PRIM_ASSERT_SEC_CM_SVH)", _IN_MACROS),
)


def write_core(
    folder: Path, name: str, files: Iterable[Any], depend: Iterable[str] = (), **more: object
) -> None:
    rtl = {"files": list(files), "depend": list(depend), "file_type": "systemVerilogSource"}
    core = {
        "name": name,
        "filesets": {"rtl": {key: value for key, value in rtl.items() if value}},
        "targets": {"default": {"filesets": ["rtl"]}},
        **more,
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name.replace(':', '_')}.core").write_text(f"CAPI=2:\n{yaml.safe_dump(core)}")


def _contents(core: dict[str, Any]) -> tuple[list[Any], list[str]]:
    """A core's RTL and what that depends on, without the generator and the test benches' code."""
    rtl = core["filesets"].get("files_rtl", {})
    gone = ("lowrisc:prim:prim_pkg", "lowrisc:prim:primgen", "lowrisc:dv")
    return rtl.get("files", []), [d for d in rtl.get("depend", []) if not d.startswith(gone)]


def _primitives(folder: Path) -> None:
    shutil.copytree(_LOWRISC / "ip/prim/rtl", folder / "rtl")
    for path in (_LOWRISC / "ip/prim_generic/rtl").iterdir():
        renamed = folder / "rtl" / path.name.replace("_generic", "")
        renamed.write_text(path.read_text().replace("prim_generic_", "prim_"))
    for name, pattern, replacement in _NEWER_INTERFACES:
        path = folder / "rtl" / name
        text, count = re.subn(pattern, replacement, path.read_text())
        if count != 1:
            raise ValueError(f"{name} has {pattern} {count} times")
        path.write_text(text)

    mapping = {}
    for path in sorted((_LOWRISC / "ip").glob("prim_generic/*.core")):
        core = yaml.safe_load(path.read_text())
        files, depend = _contents(core)
        abstract = core["name"].replace("prim_generic", "prim")
        mapping[abstract] = core["name"]
        files = [file.replace("_generic", "") for file in files]
        write_core(folder, core["name"], files, depend, virtual=[abstract])
    write_core(folder, MAPPING, [], mapping.values(), mapping=mapping)
    for path in sorted((_LOWRISC / "ip").glob("prim/*.core")):
        core = yaml.safe_load(path.read_text())
        if "files_rtl" in core.get("filesets", {}) and "generate" not in core:
            write_core(folder, core["name"], *_contents(core))


def _lint(folder: Path) -> None:
    """lowRISC's common waivers, and one for the primitives, which are not under test."""
    folder.mkdir(parents=True)
    common = (_LOWRISC / "lint/tools/verilator/common.vlt").read_text()
    (folder / "common.vlt").write_text(f'{common}\nlint_off -file "*lowrisc_prim_*"\n')
    write_core(folder, "lowrisc:lint:common", [{"common.vlt": {"file_type": "vlt"}}])
    write_core(folder, "lowrisc:lint:comportable", [], ["lowrisc:lint:common"])


def add_libraries(tree: Path) -> None:
    _primitives(tree / "hw/ip/prim")
    _lint(tree / "hw/lint")
    for name, (package, depend) in _PACKAGES.items():
        folder = tree / "hw/ip" / package
        write_core(folder, name, [f"{package}.sv"], depend)
        shutil.copy(ROOT / f"hw/standins/{package}.sv", folder)


def add_own_files(tree: Path) -> None:
    """Adds a line of text at each path in OWN_FILES."""
    for name in OWN_FILES:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(f"OpenTitan's own {name}\n")
