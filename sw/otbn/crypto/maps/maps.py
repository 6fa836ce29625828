# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Draw each application's DMEM for the manual, from the symbols of its ELF file."""

import itertools
import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from otbn_tools.registers import DMEM_WINDOW_BYTES, SCRATCH_BYTES
from otbnsim import Program

APPLICATIONS = ("mlkem", "mldsa", "slhdsa", "sha3", "mlkem_masked", "mldsa_masked")

_SIZE = "_dmem_bytes_"
_COLOURS = {"constants": "#fdf0c2", "interface": "#cfe3f7", "internal": "#d3efd0", "free": "#fff"}
_LEGEND = {"constants": "Loaded", "interface": "The host's", "internal": "OTBN's own"}
_WIDTH, _COLUMN, _BOX, _TOP = 760, 380, 280, 40


class Region(NamedTuple):
    start: int
    end: int
    name: str
    kind: str


def _buffers(path: Path) -> list[Region]:
    """Each label that `show_in_map` has given a size. The host's have all their names."""
    program = Program.load(path)
    symbols = {name: symbol for name, symbol in program.all_symbols if not symbol.in_imem}
    sizes = {
        name.removeprefix(_SIZE): symbol.address
        for name, symbol in symbols.items()
        if name.startswith(_SIZE)
    }
    aliases = {
        symbol.address: f" or {name}"
        for name, symbol in symbols.items()
        if symbol.is_global and name not in sizes and not name.startswith("_")
    }
    found = [Region(0, len(program.dmem), "constants", "constants")]
    for name, size in sizes.items():
        start = symbols[name].address
        if symbols[name].is_global:
            found.append(Region(start, start + size, name + aliases.get(start, ""), "interface"))
        else:
            found.append(Region(start, start + size, name, "internal"))
    return sorted(found, key=lambda region: (region.start, -region.end))


def regions(path: Path) -> list[Region]:
    """All of DMEM in order. Words share a region, and a buffer gives way to any that overlay it."""
    buffers = _buffers(path)
    words = [each for each in buffers if each.end - each.start == 4]
    row = words[0]._replace(end=words[0].start + 32, name=f"{words[0].name} and other words")
    buffers = [row if each == words[0] else each for each in buffers if each not in words[1:]]
    ends = {0, DMEM_WINDOW_BYTES, DMEM_WINDOW_BYTES + SCRATCH_BYTES}
    edges = sorted(ends | {edge for each in buffers for edge in each[:2]})
    found = []
    for start, end in itertools.pairwise(edges):
        covering = [each for each in buffers if each.start <= start < each.end]
        *beneath, top = covering or [Region(start, end, "free", "free")]
        name = top.name + "".join(f", over {each.name}" for each in beneath)
        found.append(Region(start, end, name, top.kind))
    return found


def _height(region: Region) -> int:
    return 14 + round(math.sqrt(region.end - region.start) / 2)


def _column(left: int, title: str, column: list[Region]) -> Iterator[str]:
    box, y = left + 70, _TOP
    yield f'<text x="{box}" y="{y - 12}" font-weight="bold">{title}</text>'
    for region in column:
        height, colour = _height(region), _COLOURS[region.kind]
        middle = y + height // 2 + 4
        yield (
            f'<rect x="{box}" y="{y}" width="{_BOX}" height="{height}" fill="{colour}"'
            f' stroke="#333"/><text x="{box + 6}" y="{middle}">{region.name}</text>'
            f'<text x="{box + _BOX - 6}" y="{middle}" text-anchor="end" fill="#555">'
            f"{region.end - region.start:,}</text>"
            f'<text x="{box - 6}" y="{y + 11}" text-anchor="end" font-family="monospace"'
            f' font-size="11" fill="#555">{region.start:#06x}</text>'
        )
        y += height


def draw(path: Path) -> str:
    everything = regions(path)
    host = [each for each in everything if each.start < DMEM_WINDOW_BYTES]
    scratch = everything[len(host) :]
    bottom = _TOP + max(sum(map(_height, column)) for column in (host, scratch)) + 16
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 28}"'
        f' width="{_WIDTH}" font-family="sans-serif" font-size="12" fill="#111">',
        f"<title>The DMEM of {path.stem}</title>",
        f'<rect width="{_WIDTH}" height="{bottom + 28}" rx="8" fill="#fff"/>',
        *_column(0, "The host's half", host),
        *_column(_COLUMN, "Scratch", scratch),
    ]
    for index, (kind, text) in enumerate(_LEGEND.items()):
        x = 70 + 110 * index
        lines.append(
            f'<rect x="{x}" y="{bottom}" width="14" height="14" fill="{_COLOURS[kind]}"'
            f' stroke="#333"/><text x="{x + 20}" y="{bottom + 11}">{text}</text>'
        )
    note = "Sizes are in bytes, and not to scale."
    lines += [f'<text x="{_COLUMN + 70}" y="{bottom + 11}">{note}</text>', "</svg>", ""]
    return "\n".join(lines)


def pictures() -> dict[str, str]:
    """Each picture, by its path in the checkout."""
    elves = (os.environ[f"{name.upper()}_ELF"].split(":") for name in APPLICATIONS)
    paths = [Path(path) for files in elves for path in files if path.endswith(".elf")]
    return {f"docs/{path.stem}_map.svg": draw(path) for path in paths}


def main() -> None:
    for name, picture in pictures().items():
        Path(os.environ["BUILD_WORKSPACE_DIRECTORY"], name).write_text(picture)


if __name__ == "__main__":
    main()
