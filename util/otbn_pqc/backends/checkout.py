# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Where the `soc` backend's Verilator model and firmware come from."""

import os
from pathlib import Path

from otbn_pqc.errors import BackendError
from otbn_tools.checkout import build, is_checkout
from otbn_tools.checkout import checkouts as _candidates
from otbn_tools.errors import ToolError

MODEL, FIRMWARE = "//hw/top_pqc:soc", "//sw/device/server:server.bin"
_VARIABLES = {MODEL: "OTBN_PQC_SOC_MODEL", FIRMWARE: "OTBN_PQC_SOC_FIRMWARE"}


def find_checkout(given: Path | None = None) -> Path:
    """Return the project's checkout: `given`, or else the first that can be found."""
    if given and not is_checkout(given):
        raise BackendError(f"{given}: not a checkout of otbn-pqc")
    found = given or next(filter(is_checkout, _candidates()), None)
    if found is None:
        raise BackendError(
            "the soc backend is built from the RTL in a checkout of otbn-pqc: "
            "run this inside one, give --checkout DIR, or use --backend sim"
        )
    return found.resolve()


def soc_files(checkout: Path | None = None) -> tuple[Path, Path]:
    """Return the model and its firmware: those that the environment names, or newly built."""
    if checkout is None and all(name in os.environ for name in _VARIABLES.values()):
        model, firmware = (Path(os.environ[name]) for name in _VARIABLES.values())
    else:
        try:
            model, firmware = build(find_checkout(checkout), list(_VARIABLES))
        except ToolError as error:
            raise BackendError(str(error)) from None
    return model, firmware
