# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A report as tables, for a terminal or for Markdown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from tabulate import tabulate

from otbn_pqc.bench.measure import Figures, Report, all_figures
from otbn_pqc.bench.rivals import MASKED_RIVALS, RIVALS, SLH_DSA_RIVALS, SLOTH, Rival

Cell = str | float | None

_POSITIONS = {"keygen": 0, "encaps": 1, "sign": 1, "decaps": 2, "verify": 2}


class Table(NamedTuple):
    """The first column is text, and the others are figures."""

    headers: Sequence[str]
    rows: Iterable[Sequence[Cell]]

    def render(self, style: str) -> str:
        """`style` is one of tabulate's, such as simple or pipe."""
        rows = [
            [f"{cell:,.0f}" if isinstance(cell, int | float) else cell or "" for cell in row]
            for row in self.rows
        ]
        alignment = ["left"] + ["right"] * (len(self.headers) - 1)
        return tabulate(rows, self.headers, style, colalign=alignment, disable_numparse=True)


def title(figures: Figures) -> str:
    return f"{figures['parameter_set']} {figures['operation']}"


def their_cycles(rival: Rival, figures: Figures) -> int | None:
    by_operation = rival.cycles.get(figures["parameter_set"])
    return by_operation[_POSITIONS[figures["operation"]]] if by_operation else None


def best_otbn_rival(figures: Figures) -> int:
    """Return the fewest cycles that any other OTBN design takes."""
    return min(filter(None, (their_cycles(rival, figures) for rival in RIVALS if rival.is_otbn)))


def speedup(figures: Figures) -> str:
    return f"{best_otbn_rival(figures) / figures['otbn_cycles']:.1f}x"


def _lead_over_sloth(figures: Figures) -> str:
    theirs = figures["rivals"].get(SLOTH.name)
    return f"{theirs / figures['otbn_cycles']:.1f}x" if theirs else ""


def _cycles_table(
    operations: list[Figures], rivals: Sequence[Rival], lead: Callable[[Figures], str]
) -> Table:
    names = [rival.name for rival in rivals]
    rows = [
        [
            title(figures),
            figures["otbn_cycles"],
            f"{'MISSED ' * (figures['otbn_cycles'] > figures['budget'])}{figures['budget']:,}",
            lead(figures),
            *(their_cycles(rival, figures) for rival in rivals),
        ]
        for figures in operations
    ]
    return Table(["Operation", "Cycles", "Budget", "Lead", *names], rows)


def cycles_table(report: Report) -> Table:
    return _cycles_table(report["operations"], RIVALS, speedup)


def slh_dsa_table(report: Report) -> Table:
    return _cycles_table(report.get("slh_dsa", []), SLH_DSA_RIVALS, _lead_over_sloth)


def masked_table(report: Report) -> Table:
    """Return the masked figures, with our own unmasked ones as the first of the other designs."""
    masked = report.get("masked", [])
    headers, rows = _cycles_table(masked, (*RIVALS, *MASKED_RIVALS), speedup)
    unmasked = {title(figures): figures["otbn_cycles"] for figures in report["operations"]}
    at = headers.index(RIVALS[0].name)
    return Table(
        [*headers[:at], "Unmasked", *headers[at:]],
        [[*row[:at], unmasked.get(str(row[0])), *row[at:]] for row in rows],
    )


def _host_rows(report: Report) -> Iterator[list[Cell]]:
    named = [(title(figures), figures) for figures in all_figures(report)]
    named += [(f"Masked {title(figures)}", figures) for figures in report.get("masked", [])]
    for name, figures in named:
        if host := figures["ibex_extra_cycles"]:
            extras = host["resident"], host["loading"], host["checked"]
            yield [
                name,
                *(figures["otbn_cycles"] + extra for extra in extras),
                host["words"],
                host["resident"],
                f"{'MISSED ' * (host['resident'] > host['budget'])}{host['budget']:,}",
            ]


def host_table(report: Report) -> Table:
    headers = ["Operation", "Resident", "To be loaded", "Checked", "Words", "Overhead", "Budget"]
    return Table(headers, _host_rows(report))


def memory_table(report: Report) -> Table:
    rows: list[list[Cell]] = []
    for name, memory in report["applications"].items():
        dmem = memory["data"], memory["bss"], memory["scratchpad"]
        rows.append([name, memory["imem"], sum(dmem), *dmem])
    return Table(["Application", "IMEM", "DMEM", "Constants", "Buffers", "Scratch"], rows)


def routine_table(report: Report, parameter_set: str, masked: bool = False) -> Table:
    """Return the routines of one parameter set's operations, side by side."""
    measured = report["masked"] if masked else all_figures(report)
    operations = [each for each in measured if each["parameter_set"] == parameter_set]
    costs: dict[str, list[float]] = defaultdict(lambda: [0.0] * (2 * len(operations)))
    headers = [f"Masked {parameter_set}" if masked else parameter_set]
    for column, figures in enumerate(operations):
        headers += [f"{figures['operation']} work", "stalls"]
        for routine in figures["routines"]:
            costs[routine["name"]][2 * column : 2 * column + 2] = routine["work"], routine["stalls"]
    dearest_first = sorted(costs.items(), key=lambda item: -sum(item[1]))
    totals = [sum(column) for column in zip(*costs.values(), strict=True)]
    rows: list[list[Cell]] = [
        [name, *(cost or None for cost in row)] for name, row in [*dearest_first, ("total", totals)]
    ]
    return Table(headers, rows)


def as_text(report: Report) -> str:
    """Return the whole report, for a terminal."""
    operations = all_figures(report)
    sections = []
    if report["operations"]:
        heading = "Mean OTBN cycles. Lead is over the best other OTBN design."
        sections.append((heading, cycles_table(report)))
    if "masked" in report:
        heading = (
            "Mean OTBN cycles with masking. Lead is over the best unmasked OTBN design.\n"
            "Adams Bridge masks less; masked upstream's signing is a single pass."
        )
        sections.append((heading, masked_table(report)))
    if "slh_dsa" in report:
        heading = "Mean OTBN cycles of SLH-DSA. Lead is over SLotH; the ROM's set is SHA2-128s."
        sections.append((heading, slh_dsa_table(report)))
    if any(figures["ibex_extra_cycles"] for figures in operations):
        heading = (
            "Mean cycles that Ibex waits, transfers included. Checked transfers are checksummed "
            "and in random order.\nOverhead is what a resident call takes beyond OTBN's cycles."
        )
        sections.append((heading, host_table(report)))
    sections.append(("Bytes of memory.", memory_table(report)))
    heading = "Mean cycles in each routine, without those that it calls."
    for masked, measured in ((False, operations), (True, report.get("masked", []))):
        for name in dict.fromkeys(figures["parameter_set"] for figures in measured):
            sections.append((heading, routine_table(report, name, masked)))
    return "\n\n".join(f"{heading}\n\n{table.render('simple')}" for heading, table in sections)
