# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Rewrite docs/performance.md, its chart and the README's figures from the record as it is."""

import os
from pathlib import Path

import headline
import page

from otbn_pqc.bench import chart


def contents(checkout: Path, record: page.Record) -> dict[Path, bytes]:
    """Return what each file of the checkout should hold."""
    bench, readme = record["bench"], checkout / "README.md"
    return {
        readme: headline.rewrite(readme.read_text(), bench, record["synthesis"]).encode(),
        checkout / "docs/performance.md": page.render(record).encode(),
        checkout / "docs/performance.svg": chart.draw(bench, "svg"),
    }


def write(record: page.Record) -> None:
    for path, data in contents(Path(os.environ["BUILD_WORKSPACE_DIRECTORY"]), record).items():
        path.write_bytes(data)


if __name__ == "__main__":
    write(page.read_record())
