# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The applications, with and without their second checks, and the sweeps over their windows.

OTBN_SKIPS=all takes every parameter set, input and execution. Otherwise a sweep takes the smallest
set, and the first executions of each address.
"""

import os
import tempfile
from functools import cache
from pathlib import Path

from app_host import Host, elf_paths
from masked_host import CRYPTO, MaskedHost
from masked_mldsa import SigningHost

from otbn_campaigns.faults import sweep
from otbn_campaigns.runs import locate
from otbn_tools.build import build_elf
from otbnsim.dmem import DMEM_BYTES

FULL = os.environ.get("OTBN_SKIPS") == "all"

_APPLICATIONS = {
    "mldsa": ("mldsa", Host),
    "mlkem": ("mlkem", Host),
    "slhdsa": ("slhdsa", Host),
    "mldsa_masked": ("masked/mldsa", SigningHost),
    "mlkem_masked": ("masked/mlkem", MaskedHost),
}


@cache
def _host(name, protected):
    folder, make = _APPLICATIONS[name]
    if protected:
        return make(*elf_paths(f"{name.upper()}_ELF"))
    with tempfile.TemporaryDirectory() as scratch:
        # SLH-DSA compares its roots once, and is safe because it makes the status from the verdict.
        source = (CRYPTO / "slhdsa/verify.s").read_text()
        elf, changed = Path(scratch, "unprotected.elf"), Path(scratch, "slhdsa/verify.s")
        changed.parent.mkdir()
        changed.write_text(source.replace("x10, x5, STATUS_OK^FLAG_Z", "x10, x0, STATUS_OK"))
        main = CRYPTO / folder / f"{name}.s"
        build_elf([main], elf, includes=[scratch, CRYPTO], defsyms={"CHECKS": 1})
        return make(elf)


def fresh_host(name, protected=True):
    """DMEM is zero, as an earlier run leaves it. Words that were never written would stop a fault
    that hardware does not."""
    host = _host(name, protected)
    host.machine.reload()
    host.machine.write("mode", bytes(DMEM_BYTES - host.symbols["mode"]))
    return host


def status_is(host, name):
    return host.machine.read_word("status") == host.symbols[f"STATUS_{name}"]


def skip_each(host, window, look, cycles, executions=1, **options):
    """What `look` sees after each skip, by a description of the point."""
    machine = host.machine
    if not FULL:
        options.setdefault("choose", lambda point: point.execution <= executions)
    runs = sweep(machine, window, lambda _: look(), max_cycles=cycles + 20_000, **options)
    seen = {f"{locate(machine.program, pc)}, execution {n}": end for (pc, n), end in runs}
    assert seen
    print(f"{len(seen)} skips")
    return seen


def successes(seen):
    return [point for point, succeeded in seen.items() if succeeded]
