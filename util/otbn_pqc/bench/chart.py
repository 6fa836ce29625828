# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The chart of cycles beside other designs'. This module needs matplotlib."""

import io
from collections.abc import Callable
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from otbn_pqc.bench.measure import Figures, Report
from otbn_pqc.bench.rivals import MASKED_RIVALS
from otbn_pqc.bench.tables import best_otbn_rival, speedup, title
from otbn_pqc.parameters import Family


class _Series(NamedTuple):
    label: str
    marker: str
    colour: str
    cycles: Callable[[Figures], float | None]


def _rival(name: str) -> Callable[[Figures], float | None]:
    return lambda figures: figures["rivals"].get(name)


def _best_masked_rival(figures: Figures) -> float | None:
    theirs = (figures["rivals"].get(rival.name) for rival in MASKED_RIVALS)
    return min(filter(None, theirs), default=None)


_OURS = "#0b6bcb"
_SERIES = (
    _Series("otbn-pqc", "o", _OURS, lambda figures: figures["otbn_cycles"]),
    _Series("Best other OTBN design", "s", "#d9730d", best_otbn_rival),
    _Series("Adams Bridge (fixed function)", "x", "#111111", _rival("Adams Bridge")),
    _Series("Cortex-M4 (pqm4)", "^", "#999999", _rival("pqm4")),
)
_MASKED_SERIES = (
    _Series("otbn-pqc, masked", "D", "#0a8754", lambda figures: figures["otbn_cycles"]),
    _Series("Other OTBN, masked (signing: one pass)", "v", "#b42318", _best_masked_rival),
)
# How far a masked operation lies below its row.
_MASKED_OFFSET = 0.2


def _draw_rows(axes: Axes, rows: dict[float, Figures], every_series: tuple[_Series, ...]) -> None:
    """Draw each series, and a line from the first to the best other OTBN design."""
    for series in every_series:
        points = [(series.cycles(figures), row) for row, figures in rows.items()]
        cycles, heights = [x for x, _ in points if x], [row for x, row in points if x]
        axes.plot(cycles, heights, series.marker, color=series.colour, label=series.label, zorder=3)
    colour = every_series[0].colour
    gap, side = (0.07, "top") if every_series is _MASKED_SERIES else (-0.03, "bottom")
    for row, figures in rows.items():
        ours, theirs = figures["otbn_cycles"], best_otbn_rival(figures)
        axes.hlines(row, ours, theirs, color=colour, linewidth=1)
        middle = (ours * theirs) ** 0.5
        axes.text(middle, row + gap, speedup(figures), color=colour, ha="center", va=side, size=9)


def _draw_panel(axes: Axes, operations: list[Figures], masked: list[Figures]) -> None:
    _draw_rows(axes, dict(enumerate(operations)), _SERIES)
    if masked:
        rows = {title(figures): row + _MASKED_OFFSET for row, figures in enumerate(operations)}
        own = {rows[title(figures)]: figures for figures in masked if title(figures) in rows}
        _draw_rows(axes, own, _MASKED_SERIES)
    axes.set_yticks(range(len(operations)), [title(figures) for figures in operations])
    axes.set_ylim(len(operations) - 0.3, -0.7)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("Cycles (logarithmic; fewer is better)")
    axes.grid(axis="x", color="#e4e4e4")
    axes.tick_params(axis="y", length=0)
    axes.spines[["left", "right", "top"]].set_visible(False)


def draw(report: Report, image_format: str) -> bytes:
    """Return the chart as svg or png. Equal reports give equal bytes."""
    by_family = [
        [each for each in report["operations"] if each["parameter_set"].startswith(family.value)]
        for family in Family
    ]
    panels = [operations for operations in by_family if operations]
    masked = report.get("masked", [])
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "otbn-pqc"}):
        figure = Figure(figsize=(11, 6.4 if masked else 4.6), dpi=120, layout="constrained")
        for number, operations in enumerate(panels, 1):
            _draw_panel(figure.add_subplot(1, len(panels), number), operations, masked)
        handles, labels = figure.axes[0].get_legend_handles_labels()
        columns = 3 if masked else 4
        figure.legend(handles, labels, loc="outside upper center", ncols=columns, frameon=False)
        figure.savefig(image, format=image_format, metadata={"Date": None, "Creator": None})
    return image.getvalue()
