# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Report the area and the longest paths of the core and the block, in each configuration."""

import argparse
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

import flow
import memories
from flow import BLOCK, CORE
from redundancy import lost_redundancy
from synthesis import CLOCK_GATE, FlowError, Library, Synthesis
from tabulate import tabulate
from timing import critical_path

BUDGET_KGE = {"stock": 290, "extended": 420, "masked": 510}
BUDGET_PATH_NS, BUDGET_BLOCK_PATH_NS = 13.3, 15

# A latch, counted as a flop, and an AND gate.
_CLOCK_GATE_GE = 5.4


class Figures(TypedDict):
    kge: float
    clock_gates_save_kge: float  # in the wide registers
    path_ns: float
    block_path_ns: float
    modules: dict[str, float]
    path: list[tuple[str, float]]
    block_path: list[tuple[str, float]]


def measure(variant: str, library: Library, sta: Path, folder: Path, jobs: int) -> Figures:
    gate = library.area_of(library.nand)
    library.area_of(library.driver)
    synthesis = Synthesis(library, folder)
    design, parts, macros = flow.map_block(synthesis, variant, jobs)

    place = f"{BLOCK}/u_{CORE}"
    core = {path: name for path, name in design.instances.items() if path.startswith(place)}
    for name in set(core.values()):
        if losses := list(lost_redundancy(parts[name].netlist())):
            raise FlowError(f"synthesis removed redundant logic from {name}: {'; '.join(losses)}")

    kge: dict[str, float] = defaultdict(float)
    for path, name in core.items():
        kge[[*path.split("/"), CORE][2]] += parts[name].area() / gate / 1000

    registers = core[f"{place}/u_rf_bignum"]
    gated = synthesis.map(registers, design.rtlil[registers], clock_gates=True)
    gates = sum(cell["type"] == CLOCK_GATE for cell in gated.netlist()["cells"].values())
    saving = (parts[registers].area() - gated.area()) / gate - gates * _CLOCK_GATE_GE

    verilog = {name: part.verilog.read_text() for name, part in parts.items()}
    core_verilog = (verilog[name] for name in sorted(set(core.values())))
    inner = critical_path(sta, folder, variant, core[place], core_verilog)
    block_verilog = [*verilog.values(), *(memories.stand_in(*macro) for macro in macros.items())]
    block = critical_path(sta, folder, f"{variant}_block", BLOCK, block_verilog)
    return Figures(
        kge=round(sum(kge.values()), 1),
        clock_gates_save_kge=round(saving / 1000, 1),
        path_ns=round(inner.delay, 2),
        block_path_ns=round(block.delay, 2),
        modules={name: round(kge[name], 1) for name in sorted(kge, key=lambda name: -kge[name])},
        path=inner.stops,
        block_path=block.stops,
    )


def against_budgets(results: dict[str, Figures]) -> Iterator[tuple[str, float, float]]:
    for variant, figures in results.items():
        yield f"{variant}, kGE", figures["kge"], BUDGET_KGE[variant]
        yield f"{variant}, ns", figures["path_ns"], BUDGET_PATH_NS
        yield f"{variant} block, ns", figures["block_path_ns"], BUDGET_BLOCK_PATH_NS


def describe(results: dict[str, Figures]) -> str:
    rows = [
        [name, *(figures["modules"].get(name) for figures in results.values())]
        for name in [*results.values()][-1]["modules"]
    ]
    rows.append(["Total", *(figures["kge"] for figures in results.values())])
    saved = (figures["clock_gates_save_kge"] for figures in results.values())
    rows.append(["Clock gates on the wide registers would save", *saved])
    lines = [tabulate(rows, ["kGE", *results], floatfmt=".1f"), ""]
    for variant, figures in results.items():
        for what, delay, path in (
            ("core", figures["path_ns"], figures["path"]),
            ("block", figures["block_path_ns"], figures["block_path"]),
        ):
            stops = ", ".join(f"{module} {time:.1f}" for module, time in path)
            lines.append(f"Longest path, {variant} {what}: {delay} ns ({stops})")
    return "\n".join(lines)


def _arguments() -> argparse.Namespace:
    parser = flow.parser("report", __doc__)
    add = parser.add_argument
    add("--json", type=Path, metavar="FILE", help="write the figures there too")
    add("--liberty", type=Path, metavar="FILE", help="a cell library other than OSU 180 nm")
    add("--nand", default="NAND2X1", metavar="CELL", help="its one gate equivalent")
    add("--driver", default="BUFX2", metavar="CELL", help="its buffer that drives inputs")
    return parser.parse_args()


def main() -> None:
    args = _arguments()
    with flow.work_folder("report", args.keep) as folder:
        library = Library(args.liberty or flow.osu018().liberty, args.nand, args.driver)
        sta = flow.debian_tools() / "bin/sta"
        results = {
            variant: measure(variant, library, sta, folder, args.jobs)
            for variant in flow.chosen(args)
        }
        print(describe(results))
        if args.json:
            args.json.write_text(json.dumps(results, indent=2) + "\n")

    # The budgets are stated for the default library.
    if not args.liberty:
        checks = list(against_budgets(results))
        print("\n" + tabulate(checks, ["", "reached", "budget"]))
        if missed := [name for name, figure, budget in checks if figure > budget]:
            sys.exit(f"report: over budget: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
