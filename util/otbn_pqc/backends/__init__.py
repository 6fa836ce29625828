# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The things that run an operation: the simulator, and Ibex with the RTL."""

import functools
from collections.abc import Callable
from pathlib import Path

from otbn_pqc.backends.interface import Backend
from otbn_pqc.errors import InputError

# About how many times as long as the simulator each takes.
SLOWNESS = {"sim": 1, "soc": 50}
NAMES = tuple(SLOWNESS)


def prepare(name: str, checkout: Path | None = None) -> Callable[[], Backend]:
    """Build what a backend needs, and return a function that starts one, in any process."""
    # Each backend is loaded only if it is wanted, to keep the command quick to start.
    if name == "sim":
        from otbn_pqc.backends.sim import SimBackend

        return SimBackend
    if name == "soc":
        from otbn_pqc.backends.checkout import soc_files
        from otbn_pqc.backends.soc import SocBackend

        return functools.partial(SocBackend, *soc_files(checkout))
    raise InputError(f"{name!r} is not a backend; there are {' and '.join(NAMES)}")
