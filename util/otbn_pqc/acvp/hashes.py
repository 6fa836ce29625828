# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ACVP's tests of SHA-3 and SHAKE."""

from collections.abc import Callable, Iterator

from otbn_pqc.acvp.vectors import Answer, CannotRun, Case
from otbn_pqc.backends.interface import Cost
from otbn_pqc.device import Otbn

# A Monte Carlo test is one chain of hashes, of which it keeps every thousandth.
HASHES_A_CHECKPOINT = 1000
_SHAKE_INPUT_SIZE = 16
_MAX_CHAINED_SIZE = 8192

_SHA3: dict[str, Callable[[Otbn, bytes], bytes]] = {
    "SHA3-224": Otbn.sha3_224,
    "SHA3-256": Otbn.sha3_256,
    "SHA3-384": Otbn.sha3_384,
    "SHA3-512": Otbn.sha3_512,
}
_SHAKE: dict[str, Callable[[Otbn, bytes, int], bytes]] = {
    "SHAKE-128": Otbn.shake128,
    "SHAKE-256": Otbn.shake256,
}
ALGORITHMS = (*_SHA3, *_SHAKE)


def _whole_bytes(case: Case, name: str) -> int:
    size, spare_bits = divmod(case.number(name), 8)
    if spare_bits:
        raise CannotRun(f"{name} is not a whole number of bytes")
    return size


def _message(case: Case) -> bytes:
    message, size = case.hex("msg"), _whole_bytes(case, "len")
    # An empty message may be written as 00.
    if size != len(message) and (size, message) != (0, b"\0"):
        raise CannotRun("len is not the length of msg")
    return message[:size]


def digest(otbn: Otbn, case: Case) -> Answer:
    name = case.text("algorithm")
    if name in _SHA3:
        return {"md": _SHA3[name](otbn, _message(case))}
    return {"md": _SHAKE[name](otbn, _message(case), _whole_bytes(case, "outLen"))}


def _resized(value: bytes, size: int) -> bytes:
    return value[:size].ljust(size, b"\0")


def _sha3_chain(otbn: Otbn, case: Case) -> Iterator[bytes]:
    function, value = _SHA3[case.text("algorithm")], _message(case)
    # The alternate test is for a device that cannot hash a message as long as a digest.
    size = len(value) if case.text("mctVersion", "standard") == "alternate" else None
    while True:
        value = function(otbn, value if size is None else _resized(value, size))
        yield value


def _shake_chain(otbn: Otbn, case: Case) -> Iterator[bytes]:
    function, value = _SHAKE[case.text("algorithm")], _message(case)
    least, most = -(-case.number("minOutLen") // 8), case.number("maxOutLen") // 8
    if not 2 <= least <= most <= _MAX_CHAINED_SIZE:
        raise CannotRun(f"minOutLen to maxOutLen must lie in 16 to {8 * _MAX_CHAINED_SIZE} bits")
    size = most
    while True:
        value = function(otbn, _resized(value, _SHAKE_INPUT_SIZE), size)
        size = least + int.from_bytes(value[-2:], "big") % (most - least + 1)
        yield value


def monte_carlo(otbn: Otbn, case: Case) -> Answer:
    is_sha3, version = case.text("algorithm") in _SHA3, case.text("mctVersion", "standard")
    if version != "standard" and not (is_sha3 and version == "alternate"):
        raise CannotRun(f"mctVersion {version!r} is not supported")
    chain = (_sha3_chain if is_sha3 else _shake_chain)(otbn, case)
    results: list[Answer] = []
    cycles = 0
    for _ in range(case.checkpoints):
        for _ in range(HASHES_A_CHECKPOINT):
            value = next(chain)
            cycles += otbn.cost.otbn_cycles
        results.append({"md": value, "outLen": 8 * len(value)})
    otbn.cost = Cost(cycles)
    return {"resultsArray": results}
