# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The README's figures, from the record."""

import re
import textwrap
from typing import Any

import comparison

from otbn_pqc.bench.measure import Figures, Report
from otbn_pqc.bench.tables import Cell, Table, title

_SECTION = re.compile(r"(<!-- Written by //util/performance.*?-->\n).*?(<!-- End of)", re.DOTALL)
_SHOWN = ("ML-KEM-768 decaps", "ML-DSA-65 sign", "ML-DSA-65 verify")
_SHOWN_SLH_DSA = "SLH-DSA-SHAKE-128s verify"
_WIDTH = 100

# Of OpenTitan's own core at 34ceb5eb, quoted from a run with our flow's tools and library.
UPSTREAM_KGE, UPSTREAM_PATH_NS = 326.6, 16.5


def _speed_table(bench: Report, synthesis: dict[str, Any]) -> Table:
    def row(name: str, figures: Figures, core: str) -> list[Cell]:
        period = synthesis[core]["block_path_ns"]
        time = comparison.microseconds(figures, period)
        return [name, figures["otbn_cycles"], time, synthesis[core]["kge"]]

    rows = [
        [*row(prefix + title(each), each, core), f"{comparison.lead(each):.1f}x"]
        for prefix, core, operations in (
            ("", "extended", bench["operations"]),
            ("Masked ", "masked", bench["masked"]),
        )
        for each in operations
        if title(each) in _SHOWN
    ]
    rows += [
        [*row(title(each), each, "extended"), None]
        for each in bench["slh_dsa"]
        if title(each) == _SHOWN_SLH_DSA
    ]
    return Table(["Operation", "Cycles", "Time, us", "Core, kGE", "Lead in cycles"], rows)


def _smallest_lead(operations: list[Figures]) -> str:
    least = min(operations, key=comparison.lead)
    return f"{comparison.lead(least):.1f} times ({title(least)})"


def _against_adams_bridge(operations: list[Figures]) -> str:
    wins = [
        each["otbn_cycles"] < each["rivals"][comparison.ADAMS_BRIDGE]
        for each in operations
        if comparison.ADAMS_BRIDGE in each["rivals"]
    ]
    if not any(wins):
        return f"more cycles on all {len(wins)}"
    return f"fewer cycles on {'all' if all(wins) else f'{sum(wins)} of'} {len(wins)}"


def _section(bench: Report, synthesis: dict[str, Any]) -> str:
    unmasked, masked = bench["operations"], bench["masked"]
    stock, extended, masking = (synthesis[core] for core in ("stock", "extended", "masked"))
    paragraphs = [
        "*Lead* is how many times fewer cycles we take than the fastest other OTBN design that we "
        "know, even if that is only a model with a one-cycle multiplier. That design is unmasked, "
        f"in the masked rows too. Over all {len(unmasked)} operations of ML-KEM and ML-DSA, the "
        f"smallest lead is {_smallest_lead(unmasked)}, and with masking {_smallest_lead(masked)}.",
        "Adams Bridge is a fixed-function accelerator, which masks less than we do. Unmasked, we "
        f"take {_against_adams_bridge(unmasked)} of its operations. Masked, we "
        f"take {_against_adams_bridge(masked)} that handle a secret.",
        "Area and time are from an open 180 nm flow; a kGE is the area of a thousand NAND gates. "
        f"The core, without its memories, is {stock['kge']:.1f} kGE as a stock OTBN, "
        f"{extended['kge']:.1f} with the extension and {masking['kge']:.1f} with masking too. "
        f"The times are at the whole block's longest path: {extended['block_path_ns']:.1f} ns, or "
        f"{masking['block_path_ns']:.1f} with masking. Of the other designs, only OpenTitan's own "
        f"core has been through these tools, in a run that we quote: {UPSTREAM_KGE:.1f} kGE, with "
        f"a longest path of {UPSTREAM_PATH_NS} ns. Our extended core's path is "
        f"{extended['path_ns']:.1f} ns.",
    ]
    wrapped = [textwrap.fill(text, _WIDTH, break_on_hyphens=False) for text in paragraphs]
    return "\n\n".join([_speed_table(bench, synthesis).render("pipe"), *wrapped])


def rewrite(readme: str, bench: Report, synthesis: dict[str, Any]) -> str:
    """Return the README with new figures between its two comments."""
    section = _section(bench, synthesis)
    text, count = _SECTION.subn(lambda found: f"{found[1]}\n{section}\n\n{found[2]}", readme)
    if count != 1:
        raise ValueError("README.md needs one pair of comments round its figures")
    return text
