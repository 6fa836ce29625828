# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The SLH-DSA firmware tests' keys and signatures, from OpenSSL.

Run as a program, it prints them as a C header.
"""

import hashlib
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from known_answers import (
    CONTEXT,
    MESSAGE,
    SHA2_256_OID,
    SHORT_MESSAGE,
    arbitrary,
    print_header,
    sideload_seed,
)


def _openssl(*arguments: str | Path) -> bytes:
    return subprocess.check_output(["openssl", *arguments])


class KeyPair:
    """The keys that a seed gives. `name` ends that of the parameter set, as in 128s."""

    def __init__(self, name: str, seed: bytes) -> None:
        self._der = _openssl(
            *("genpkey", "-algorithm", f"SLH-DSA-SHAKE-{name}", "-outform", "DER"),
            *("-pkeyopt", f"hexseed:{seed.hex()}"),
        )
        n = len(seed) // 3
        self.sk, self.pk = self._der[-4 * n :], self._der[-2 * n :]

    def sign(self, formatted: bytes, rnd: bytes | None = None) -> bytes:
        """Sign the standard's M', deterministically unless `rnd` is given."""
        option = "deterministic:1" if rnd is None else f"hextest-entropy:{rnd.hex()}"
        with tempfile.TemporaryDirectory() as folder:
            key, message = Path(folder, "key"), Path(folder, "message")
            key.write_bytes(self._der)
            message.write_bytes(formatted)
            return _openssl(
                *("pkeyutl", "-sign", "-rawin", "-in", message, "-inkey", key),
                *("-pkeyopt", "message-encoding:0", "-pkeyopt", option),
            )


def values() -> Iterator[tuple[str, bytes]]:
    short, long = b"\0\0" + SHORT_MESSAGE, b"\0\xff" + CONTEXT + MESSAGE
    prehash = b"\1\3" + CONTEXT[:3] + SHA2_256_OID + hashlib.sha256(MESSAGE).digest()

    small = KeyPair("128s", arbitrary("128s", 48))
    yield from {"128sPk": small.pk, "128sLongSig": small.sign(long)}.items()
    yield "128sPrehashSig", small.sign(prehash)

    fast, rnd = KeyPair("128f", arbitrary("128f", 48)), arbitrary("addrnd", 16)
    yield from {"128fPk": fast.pk, "128fSk": fast.sk, "128fRnd": rnd}.items()
    yield from {"128fShortSig": fast.sign(short), "128fLongSig": fast.sign(long, rnd)}.items()

    sideloaded = KeyPair("128f", sideload_seed("SLH-DSA-SHAKE-128f", 48))
    yield from {"SideloadPk": sideloaded.pk, "SideloadSig": sideloaded.sign(short)}.items()

    for name, n in ("192f", 24), ("256f", 32):
        pair = KeyPair(name, arbitrary(name, 3 * n))
        yield from {f"{name}Pk": pair.pk, f"{name}Sk": pair.sk}.items()
        yield f"{name}ShortSig", pair.sign(short)


if __name__ == "__main__":
    print_header({f"Slh{name}": value for name, value in values()})
