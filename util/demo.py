# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A key exchange and a signature on Ibex and the RTL, first unmasked and then masked.

kyber-py and dilithium-py check the results.
"""

import sys

from dilithium_py.ml_dsa import ML_DSA_65 as OTHER_DSA
from kyber_py.ml_kem import ML_KEM_768 as OTHER_KEM

from otbn_pqc import ML_DSA_65, ML_KEM_768, Otbn, join, join_key

MESSAGE = b"Signed by OTBN."


def report(otbn: Otbn, step: str, claim: str, holds: bool) -> bool:
    """Print the latest operation's cycles, and whether its check held."""
    cycles = f"{otbn.cost.otbn_cycles:>12,}{otbn.cost.ibex_cycles:>13,}"
    print(f"  {step:<24}{cycles}  {'ok' if holds else 'FAILED'}: {claim}", flush=True)
    return holds


def heading(title: str) -> None:
    print(f"\n{title:<26}{'OTBN cycles':>12}{'Ibex cycles':>13}")


def exchange_key(otbn: Otbn) -> bool:
    heading("ML-KEM-768")
    pair = otbn.generate_key(ML_KEM_768)
    private, public = pair.private, pair.public
    same = OTHER_KEM.key_derive(private.seed) == (public.data, private.expanded)
    checks = [report(otbn, "generate a key", "kyber-py derives the same from its seed", same)]

    sent = otbn.encapsulate(public)
    ciphertext, secret = sent.ciphertext, sent.shared_secret
    same = OTHER_KEM.decaps(private.expanded, ciphertext) == secret
    checks.append(report(otbn, "encapsulate", "kyber-py recovers the secret", same))

    same = otbn.decapsulate(private, ciphertext) == secret
    checks.append(report(otbn, "decapsulate", f"both sides have {secret[:8].hex()}...", same))
    return all(checks)


def sign_message(otbn: Otbn) -> bool:
    heading("ML-DSA-65")
    pair = otbn.generate_key(ML_DSA_65)
    private, public = pair.private, pair.public
    same = OTHER_DSA.key_derive(private.seed) == (public.data, private.expanded)
    checks = [report(otbn, "generate a key", "dilithium-py derives the same from its seed", same)]

    signature = otbn.sign(private, MESSAGE)
    valid = OTHER_DSA.verify(public.data, MESSAGE, signature)
    checks.append(report(otbn, "sign", "dilithium-py accepts the signature", valid))

    valid = otbn.verify(public, MESSAGE, signature=signature)
    checks.append(report(otbn, "verify", "OTBN accepts it too", valid))

    valid = otbn.verify(public, MESSAGE + b"!", signature=signature)
    checks.append(report(otbn, "verify another message", "OTBN rejects it", not valid))
    return all(checks)


def exchange_masked(otbn: Otbn) -> bool:
    heading("ML-KEM-768, masked")
    pair = otbn.masked.generate_key(ML_KEM_768)
    plain = join_key(pair.private)  # only for the checks, like each join below
    same = OTHER_KEM.key_derive(plain.seed) == (pair.public.data, plain.expanded)
    checks = [report(otbn, "generate a key", "its shares join to kyber-py's key", same)]

    sent = otbn.masked.encapsulate(pair.public)
    secret = join(sent.shared_secret)
    same = OTHER_KEM.decaps(plain.expanded, sent.ciphertext) == secret
    checks.append(report(otbn, "encapsulate", "kyber-py recovers the secret", same))

    got = otbn.masked.decapsulate(pair.private, sent.ciphertext).shared_secret
    same = got != sent.shared_secret and join(got) == secret
    checks.append(report(otbn, "decapsulate", "the same secret, in other shares", same))
    return all(checks)


def sign_masked(otbn: Otbn) -> bool:
    heading("ML-DSA-65, masked")
    pair = otbn.masked.generate_key(ML_DSA_65)
    plain = join_key(pair.private)
    same = OTHER_DSA.key_derive(plain.seed) == (pair.public.data, plain.expanded)
    checks = [report(otbn, "generate a key", "its shares join to dilithium-py's key", same)]

    signature = otbn.masked.sign(pair.private, MESSAGE).signature
    valid = OTHER_DSA.verify(pair.public.data, MESSAGE, signature)
    checks.append(report(otbn, "sign", "dilithium-py accepts the signature", valid))
    return all(checks)


def main() -> int:
    print("C firmware on Ibex drives the OTBN RTL under Verilator, with fresh randomness.")
    with Otbn("soc") as otbn:
        steps = exchange_key, sign_message, exchange_masked, sign_masked
        checks = [step(otbn) for step in steps]
    passed = all(checks)
    print("\nIbex's cycles include the transfers, with the application already loaded.")
    print("Every check passed." if passed else "A CHECK FAILED.")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
