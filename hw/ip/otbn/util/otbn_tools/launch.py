# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The first lines of every command. It imports only what Python has loaded already."""

import os
import sys

_INTERRUPTED = 130


def launch(module: str) -> None:
    """Exit with the status of the module's `main`. Ctrl-C while it is imported ends quietly."""
    try:
        import importlib
        import signal

        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    sys.exit(importlib.import_module(module).main())
