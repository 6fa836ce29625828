# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The recorded figures beside those of every other design that we know."""

from collections.abc import Callable, Sequence

from otbn_pqc.bench import rivals, tables
from otbn_pqc.bench.measure import Figures, Report, all_figures
from otbn_pqc.bench.tables import Cell, Table, best_otbn_rival, their_cycles, title

ADAMS_BRIDGE = "Adams Bridge"

_DEAREST_ROUTINES = 3

Column = Callable[[Figures], Cell]


def lead(figures: Figures) -> float:
    return best_otbn_rival(figures) / figures["otbn_cycles"]


def microseconds(figures: Figures, period_ns: float) -> float:
    return figures["otbn_cycles"] * period_ns / 1000


def _table(operations: list[Figures], period_ns: float, more: dict[str, Column]) -> Table:
    columns: dict[str, Column] = {
        "Operation": title,
        "Cycles": lambda figures: figures["otbn_cycles"],
        "Time, us": lambda figures: microseconds(figures, period_ns),
        **more,
    }
    rows = [[column(figures) for column in columns.values()] for figures in operations]
    return Table(list(columns), rows)


def _columns_of(designs: Sequence[rivals.Rival]) -> dict[str, Column]:
    def column(design: rivals.Rival) -> Column:
        return lambda figures: their_cycles(design, figures)

    return {design.name: column(design) for design in designs}


def _lead_cell(figures: Figures) -> str:
    return f"{lead(figures):.1f}x"


def cycles_table(report: Report, period_ns: float) -> Table:
    return _table(
        report["operations"], period_ns, {"Lead": _lead_cell} | _columns_of(rivals.RIVALS)
    )


def masked_table(report: Report, period_ns: float) -> Table:
    unmasked = {title(figures): figures["otbn_cycles"] for figures in report["operations"]}
    columns: dict[str, Column] = {
        "Ours, unmasked": lambda figures: unmasked[title(figures)],
        "Best other OTBN, unmasked": best_otbn_rival,
        "Lead": _lead_cell,
    }
    masking = [
        *rivals.MASKED_RIVALS,
        *(each for each in rivals.RIVALS if each.name == ADAMS_BRIDGE),
    ]
    return _table(report["masked"], period_ns, columns | _columns_of(masking))


def slh_dsa_table(report: Report, period_ns: float) -> Table:
    def over_sloth(figures: Figures) -> str:
        theirs = their_cycles(rivals.SLOTH, figures)
        return f"{theirs / figures['otbn_cycles']:.1f}x" if theirs else ""

    columns = {"Lead": over_sloth} | _columns_of(rivals.SLH_DSA_RIVALS)
    return _table(report["slh_dsa"], period_ns, columns)


def host_table(report: Report) -> Table:
    """Return the bench's table of Ibex's cycles, less its budgets."""
    headers, rows = tables.host_table(report)
    kept = [at for at, header in enumerate(headers) if header != "Budget"]
    return Table([headers[at] for at in kept], [[row[at] for at in kept] for row in rows])


def profile_rows(report: Report) -> str:
    """Return a Markdown row for each profiled operation but key generation."""
    rows = []
    for prefix, operations in (("", all_figures(report)), ("Masked ", report["masked"])):
        for figures in operations:
            if figures["routines"] and figures["operation"] != "keygen":
                costs = {
                    each["name"]: each["work"] + each["stalls"] for each in figures["routines"]
                }
                total = sum(costs.values())
                stalls = sum(each["stalls"] for each in figures["routines"])
                dearest = sorted(costs, key=costs.__getitem__, reverse=True)[:_DEAREST_ROUTINES]
                shares = ", ".join(f"`{name}` {costs[name] / total:.0%}" for name in dearest)
                rows.append(f"| {prefix}{title(figures)} | {stalls / total:.0%} | {shares} |")
    return "\n".join(rows)
