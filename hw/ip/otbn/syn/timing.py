# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Finds the longest path of a mapped design with OpenSTA."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import memories
from synthesis import FlowError

_PERIOD = 100

# No wire load. Inputs arrive at the clock edge, and outputs are due at the next one. The
# block's other two clocks are asynchronous to this one, and drive only synchronisers.
_SCRIPT = """\
read_liberty cells.lib
read_liberty memories.lib
read_verilog {name}.v
link_design {{{top}}}
set_cmd_units -time ns
create_clock -name clk -period {period} [get_ports clk_i]
set_input_delay 0 -clock clk [delete_from_list [all_inputs] [get_ports {{clk_* rst_*}}]]
set_output_delay 0 -clock clk [all_outputs]
check_setup -loops -verbose
report_checks -path_delay max -group_count 1 -digits 3 -fields {{fanout}}
"""


class CriticalPath(NamedTuple):
    """`delay` includes the setup time. `stops` has each part on the way, and when it is left."""

    delay: float
    stops: list[tuple[str, float]]


def critical_path(
    sta: Path, folder: Path, name: str, top: str, modules: Iterable[str]
) -> CriticalPath:
    """`modules` are Verilog. Leaves the netlist in NAME.v and the whole path in NAME.timing."""
    (folder / f"{name}.v").write_text("".join(modules))
    (folder / "memories.lib").write_text(memories.LIBERTY)
    (folder / f"{name}.tcl").write_text(_SCRIPT.format(name=name, top=top, period=_PERIOD))
    command = [str(sta), "-no_init", "-no_splash", "-exit", f"{name}.tcl"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    text = done.stdout + done.stderr
    (folder / f"{name}.timing").write_text(text)

    slack = re.search(r"(-?[0-9.]+)\s+slack", text)
    if done.returncode or not slack or re.search(r"^(Error|Warning)", text, re.MULTILINE):
        raise FlowError(f"OpenSTA objects to the netlist:\n{text[:2000]}")

    kind = top.partition("$")[0]
    stops: list[tuple[str, float]] = []
    for time, pin in re.findall(r"([0-9.]+) [v^] (\S+)", text.partition("data arrival time")[0]):
        *parts, _cell, _pin = [kind, *pin.split("/")] if "/" in pin else [kind, "", pin]
        module = parts[-1]
        if stops and stops[-1][0] == module:
            stops.pop()
        stops.append((module, float(time)))
    return CriticalPath(_PERIOD - float(slack[1]), stops)
