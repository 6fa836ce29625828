# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The package's exceptions. Each message is one line, fit to show to a user."""


class Error(Exception):
    """The base of every exception that this package raises on purpose."""


class InputError(Error, ValueError):
    """A key, a file or an argument cannot be used."""


class DamagedKeyError(InputError):
    """OTBN found that a key's parts do not fit together."""


class BackendError(Error):
    """The backend could not be started, or OTBN stopped with an error."""


class WeakHashWarning(UserWarning):
    """A pre-hash function is weaker than the parameter set that signs its digest."""
