# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The first lines of every command. It imports next to nothing, so that they come early."""

import importlib
import os
import signal
import sys


def launch(module: str) -> None:
    """Exit with the status of the module's `main`. Ctrl-C while it is imported ends quietly."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))
    sys.exit(importlib.import_module(module).main())
