# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ML-KEM's keys in shares, and each path through the masked application."""

from typing import NamedTuple

from app_host import flip
from mlkem_cases import Q, random_case, sideload_case, with_field


def fields(data):
    number = int.from_bytes(data, "little")
    return [number >> 12 * i & 0xFFF for i in range(len(data) * 2 // 3)]


def packed(values):
    return sum(v << 12 * i for i, v in enumerate(values)).to_bytes(len(values) * 3 // 2, "little")


def key_inputs(host, dk):
    """A standard decapsulation key, under a new sharing."""
    size = (len(dk) - 96) // 2
    masks = [host.rng.randrange(Q) for _ in range(size * 2 // 3)]
    rest = [(x - mask) % Q for x, mask in zip(fields(dk[:size]), masks, strict=True)]
    shares = packed(masks), packed(rest)
    return {"dk": shares, "ek": dk[size:-64], "ek_hash": dk[-64:-32], "z": host.split(dk[-32:])}


def output(host, name, size):
    """What the unmasked application would have in that buffer."""
    if name in ("ek", "ct"):
        return host.read(name, size)
    if name != "dk":
        return host.join(name, size)
    size = (size - 96) // 2
    sums = [sum(pair) % Q for pair in zip(*map(fields, host.shares("dk", size)), strict=True)]
    return packed(sums) + host.read("ek", size + 32) + host.read("ek_hash", 32) + host.join("z", 32)


class Scenario(NamedTuple):
    """Inputs and outputs are as the unmasked application has them."""

    names: str
    inputs: dict
    outputs: dict
    status: str = "OK"

    def start(self, host, k):
        """Start on random sharings, and give the share checker."""
        inputs = {}
        for name, value in self.inputs.items():
            if name == "dk":
                inputs |= key_inputs(host, value)
            else:
                inputs[name] = host.split(value) if name in ("seed", "m") else value
        return host.start_checked(
            host.mode(k, *self.names.split()),
            stored=inputs.keys() & {"dk", "z", "seed"},
            chosen=inputs.keys() & {"ct"},
            **inputs,
        )

    def run(self, host, k, observer=None):
        self.start(host, k)
        self.finish(host, observer)

    def finish(self, host, observer=None):
        assert host.resume(observer) == self.status
        assert {n: output(host, n, len(v)) for n, v in self.outputs.items()} == self.outputs


def scenarios(k, index=0):
    case, hidden = random_case(k, index), sideload_case(k)
    bad_ek, bad_dk = with_field(case.ek, 0, Q), flip(case.dk, 8 * 384 * k)
    bad_ct = flip(case.ct, 5)
    dk, seed, ct, ss = {"dk": case.dk}, {"seed": case.seed}, {"ct": case.ct}, {"ss": case.ss}
    rejection = {"ss": case.reference.decaps(case.dk, bad_ct)}
    given = "OP_ENCAPS RANDOM_GIVEN"
    return {
        "keygen": Scenario("OP_KEYGEN KEY_SEED", seed, dk),
        "keygen sideload": Scenario("OP_KEYGEN KEY_SIDELOAD", {}, {"ek": hidden.ek}),
        "encaps": Scenario(given, {"ek": case.ek, "m": case.m}, ct | ss),
        "encaps refused": Scenario(given, {"ek": bad_ek, "m": case.m}, {}, "BAD_KEY"),
        "decaps": Scenario("OP_DECAPS", dk | ct, ss),
        "decaps rejected": Scenario("OP_DECAPS", dk | {"ct": bad_ct}, rejection),
        "decaps refresh": Scenario("OP_DECAPS KEY_REFRESH", dk | ct, dk | ss),
        "decaps refused": Scenario("OP_DECAPS KEY_REFRESH", {"dk": bad_dk} | ct, {}, "BAD_KEY"),
        "decaps seed": Scenario("OP_DECAPS KEY_SEED", seed | ct, ss | {"ek": case.ek}),
        "decaps seed refresh": Scenario("OP_DECAPS KEY_SEED KEY_REFRESH", seed | ct, seed | ss),
        "decaps sideload": Scenario("OP_DECAPS KEY_SIDELOAD", {"ct": hidden.ct}, {"ss": hidden.ss}),
        "check public": Scenario("OP_CHECK_PUBLIC", {"ek": case.ek}, {}),
        "check public refused": Scenario("OP_CHECK_PUBLIC", {"ek": bad_ek}, {}, "BAD_KEY"),
        "check private": Scenario("OP_CHECK_PRIVATE", dk, {}),
        "check private refused": Scenario("OP_CHECK_PRIVATE", {"dk": bad_dk}, {}, "BAD_KEY"),
        "bad mode": Scenario("OP_SIGN", seed | dk | {"m": case.m}, {}, "BAD_MODE"),
    }
