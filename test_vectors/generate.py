# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Write test vectors in ACVP's shape, with kyber-py's, dilithium-py's and hashlib's answers.

Nothing here comes from the code under test.
"""

import argparse
import hashlib
import itertools
import json
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

Fields = dict[str, Any]
# A group's own fields, and a function that makes one of its tests.
Group = tuple[Fields, Callable[[], Fields]]

KEMS = {"ML-KEM-512": ML_KEM_512, "ML-KEM-768": ML_KEM_768, "ML-KEM-1024": ML_KEM_1024}
DSAS = {"ML-DSA-44": ML_DSA_44, "ML-DSA-65": ML_DSA_65, "ML-DSA-87": ML_DSA_87}

INTERFACES: tuple[Fields, ...] = (
    {"signatureInterface": "external", "preHash": "pure"},
    {"signatureInterface": "external", "preHash": "preHash"},
    {"signatureInterface": "internal", "externalMu": False},
    {"signatureInterface": "internal", "externalMu": True},
)

HASH_OID_PREFIX = bytes.fromhex("06096086480165030402")
# In the order of their OIDs' last bytes, from 1.
HASHES: dict[str, Callable[[bytes], bytes]] = {
    "SHA2-256": lambda data: hashlib.sha256(data).digest(),
    "SHA2-384": lambda data: hashlib.sha384(data).digest(),
    "SHA2-512": lambda data: hashlib.sha512(data).digest(),
    "SHA2-224": lambda data: hashlib.sha224(data).digest(),
    "SHA2-512/224": lambda data: hashlib.new("sha512_224", data).digest(),
    "SHA2-512/256": lambda data: hashlib.new("sha512_256", data).digest(),
    "SHA3-224": lambda data: hashlib.sha3_224(data).digest(),
    "SHA3-256": lambda data: hashlib.sha3_256(data).digest(),
    "SHA3-384": lambda data: hashlib.sha3_384(data).digest(),
    "SHA3-512": lambda data: hashlib.sha3_512(data).digest(),
    "SHAKE-128": lambda data: hashlib.shake_128(data).digest(32),
    "SHAKE-256": lambda data: hashlib.shake_256(data).digest(64),
}
SHAKES = {"SHAKE-128": hashlib.shake_128, "SHAKE-256": hashlib.shake_256}


def acvp_hex(data: bytes) -> str:
    return data.hex().upper()


def flip_bit(rng: random.Random, data: bytes) -> bytes:
    value = int.from_bytes(data, "little") ^ 1 << rng.randrange(8 * len(data))
    return value.to_bytes(len(data), "little")


def accepts(function: Callable[[], object]) -> bool:
    try:
        return bool(function())
    except ValueError:
        return False


def kem_key_gen(rng: random.Random, kem: Any) -> Fields:
    d, z = rng.randbytes(32), rng.randbytes(32)
    ek, dk = kem.key_derive(d + z)
    return {"d": d, "z": z, "ek": ek, "dk": dk}


def encapsulation(rng: random.Random, kem: Any, damaged: str | None) -> Fields:
    ek, m = kem_key_gen(rng, kem)["ek"], rng.randbytes(32)
    if damaged:  # In a way that the key check cannot see.
        flipped = (flip_bit(rng, ek) for _ in itertools.count())
        ek = next(key for key in flipped if accepts(partial(kem.encaps, key)))
    k, c = kem._encaps_internal(ek, m)
    return {"ek": ek, "m": m, "c": c, "k": k} | ({"reason": "modified key"} if damaged else {})


def decapsulation(rng: random.Random, kem: Any, damaged: str | None) -> Fields:
    key = kem_key_gen(rng, kem)
    dk, c = key["dk"], kem._encaps_internal(key["ek"], rng.randbytes(32))[1]
    if damaged == "ciphertext":
        c = flip_bit(rng, c)
    if damaged == "key":  # In s, which the key check does not cover.
        dk = flip_bit(rng, dk[: 384 * kem.k]) + dk[384 * kem.k :]
    reason = f"modified {damaged}" if damaged else "valid decapsulation"
    return {"dk": dk, "c": c, "k": kem.decaps(dk, c), "reason": reason}


def encapsulation_key_check(rng: random.Random, kem: Any, damaged: str | None) -> Fields:
    ek = bytearray(kem_key_gen(rng, kem)["ek"])
    if damaged:  # Lift the first coefficient of a random pair to at least 3840.
        ek[3 * rng.randrange(128 * kem.k) + 1] |= 0x0F
    return {"ek": bytes(ek), "testPassed": accepts(lambda: kem.encaps(bytes(ek)))}


def decapsulation_key_check(rng: random.Random, kem: Any, damaged: str | None) -> Fields:
    test = decapsulation(rng, kem, damaged=None)
    dk, start = test["dk"], 384 * kem.k
    if damaged:  # In ek or its hash, which are what the check covers.
        dk = dk[:start] + flip_bit(rng, dk[start:-32]) + dk[-32:]
    return {"dk": dk, "testPassed": accepts(lambda: kem.decaps(dk, test["c"]))}


def dsa_key_gen(rng: random.Random, dsa: Any) -> Fields:
    seed = rng.randbytes(32)
    pk, sk = dsa.key_derive(seed)
    return {"seed": seed, "pk": pk, "sk": sk}


def message(rng: random.Random, interface: Fields, pk: bytes) -> tuple[Fields, bytes]:
    """Return a test's message fields, and the M' that they stand for."""
    text = rng.randbytes(rng.randrange(rng.choice((100, 100, 2500))))
    if interface.get("externalMu"):
        tr = hashlib.shake_256(pk).digest(64)
        return {"mu": hashlib.shake_256(tr + text).digest(64)}, text
    if interface["signatureInterface"] == "internal":
        return {"message": text}, text
    context = rng.randbytes(rng.randrange(256))
    fields = {"message": text, "context": context}
    if interface["preHash"] == "pure":
        return fields, bytes([0, len(context)]) + context + text
    number, name = rng.choice(list(enumerate(HASHES, 1)))
    tail = HASH_OID_PREFIX + bytes([number]) + HASHES[name](text)
    return {**fields, "hashAlg": name}, bytes([1, len(context)]) + context + tail


def sig_gen(
    rng: random.Random, dsa: Any, interface: Fields, deterministic: bool, damaged: bool
) -> Fields:
    key = dsa_key_gen(rng, dsa)
    fields, formatted = message(rng, interface, key["pk"])
    sk = flip_bit(rng, key["sk"]) if damaged else key["sk"]
    rnd = {} if deterministic else {"rnd": rng.randbytes(32)}
    signature = dsa._sign_internal(sk, formatted, rnd.get("rnd", bytes(32)))
    test = {"sk": sk, **fields, **rnd, "signature": signature}
    return test | ({"reason": "modified key"} if damaged else {})


def damage_hints(rng: random.Random, packed: bytes, omega: int) -> bytes:
    """Flip a bit, or encode the same hints in a way that only their decoding can refuse."""
    places, ends = bytearray(packed[:omega]), bytearray(packed[omega:])
    used = ends[-1]
    # One that is not the first of its polynomial.
    later = rng.choice([index for index in range(1, used) if index not in ends])
    way = rng.choice(["flip", "swap", *(["repeat", "pad"] if used < omega else [])])
    if way == "flip":
        return flip_bit(rng, packed)
    if way == "swap":
        places[later - 1], places[later] = places[later], places[later - 1]
    if way == "repeat":
        places.insert(later, places[later])
        ends = bytearray(end + (end > later) for end in ends)
    if way == "pad":
        places[rng.randrange(used, omega)] = rng.randrange(1, 256)
    return bytes(places[:omega] + ends)


def sig_ver(rng: random.Random, dsa: Any, interface: Fields, damaged: str | None) -> Fields:
    key = dsa_key_gen(rng, dsa)
    fields, formatted = message(rng, interface, key["pk"])
    pk, signature = key["pk"], dsa._sign_internal(key["sk"], formatted, bytes(32))
    if damaged == "key":
        pk = flip_bit(rng, pk)
    if damaged == "signature":
        signature = flip_bit(rng, signature)
    if damaged == "hints":
        start = len(signature) - dsa.omega - dsa.k
        signature = signature[:start] + damage_hints(rng, signature[start:], dsa.omega)
    if damaged == "message":
        fields["message"] += b"\0"
        formatted += b"\0"
    valid = dsa._verify_internal(pk, formatted, signature)
    reason = f"modified {damaged}" if damaged else "valid signature"
    return {"pk": pk, "signature": signature, **fields, "testPassed": valid, "reason": reason}


def digest(rng: random.Random, name: str, longest: int) -> Fields:
    text = rng.randbytes(rng.randint(longest // 2, longest))
    fields = {"msg": text or b"\0", "len": 8 * len(text)}
    if name not in SHAKES:
        return {**fields, "md": HASHES[name](text)}
    size = 16 + rng.randint(longest // 2, longest)
    return {**fields, "outLen": 8 * size, "md": SHAKES[name](text).digest(size)}


def key_gen_groups(
    rng: random.Random, sets: Fields, make: Callable[[random.Random, Any], Fields]
) -> Iterator[Group]:
    for name, implementation in sets.items():
        yield {"parameterSet": name}, partial(make, rng, implementation)


def encap_decap_groups(rng: random.Random) -> Iterator[Group]:
    functions = {
        "encapsulation": (encapsulation, [None, "key"]),
        "decapsulation": (decapsulation, [None, "ciphertext", "key"]),
        "encapsulationKeyCheck": (encapsulation_key_check, [None, "key"]),
        "decapsulationKeyCheck": (decapsulation_key_check, [None, "key"]),
    }
    for (name, kem), function in itertools.product(KEMS.items(), functions):
        make, kinds_of_damage = functions[function]
        test_type = "AFT" if function == "encapsulation" else "VAL"
        for damaged in kinds_of_damage:
            fields = {"testType": test_type, "parameterSet": name, "function": function}
            yield fields, partial(make, rng, kem, damaged)


def sig_gen_groups(rng: random.Random) -> Iterator[Group]:
    kinds = [*((interface, False) for interface in INTERFACES), (INTERFACES[0], True)]
    for place, (name, dsa) in enumerate(DSAS.items()):
        for number, (interface, damaged) in enumerate(kinds):
            deterministic = (place + number) % 2 == 0
            fields = {"parameterSet": name, "deterministic": deterministic, **interface}
            yield fields, partial(sig_gen, rng, dsa, interface, deterministic, damaged)


def sig_ver_groups(rng: random.Random) -> Iterator[Group]:
    kinds = [(interface, None) for interface in INTERFACES]
    damage = [(INTERFACES[0], part) for part in ("signature", "hints", "key", "message")]
    for (name, dsa), (interface, damaged) in itertools.product(DSAS.items(), kinds + damage):
        yield {"parameterSet": name, **interface}, partial(sig_ver, rng, dsa, interface, damaged)


def vector_sets(rng: random.Random) -> Iterator[tuple[Fields, Iterator[Group]]]:
    """Yield each file's header and groups."""
    kem = {"algorithm": "ML-KEM", "revision": "FIPS203"}
    dsa = {"algorithm": "ML-DSA", "revision": "FIPS204"}
    yield {**kem, "mode": "keyGen"}, key_gen_groups(rng, KEMS, kem_key_gen)
    yield {**kem, "mode": "encapDecap"}, encap_decap_groups(rng)
    yield {**dsa, "mode": "keyGen"}, key_gen_groups(rng, DSAS, dsa_key_gen)
    yield {**dsa, "mode": "sigGen"}, sig_gen_groups(rng)
    yield {**dsa, "mode": "sigVer"}, sig_ver_groups(rng)
    for name in ("SHA3-256", "SHA3-512", *SHAKES, "SHA3-224", "SHA3-384"):
        header = {"algorithm": name, "revision": "1.0" if name in SHAKES else "2.0"}
        yield header, iter([({}, partial(digest, rng, name, size)) for size in (0, 200, 2500)])


def generate() -> Iterator[tuple[str, str]]:
    """Yield each file's name and text, with one test in each group."""
    for header, groups in vector_sets(random.Random(0)):
        listed = [
            {"tgId": number, "testType": "AFT", **fields, "tests": [{"tcId": number, **make()}]}
            for number, (fields, make) in enumerate(groups, 1)
        ]
        document = {"vsId": 0, **header, "isSample": True, "testGroups": listed}
        name = "-".join(header[key] for key in ("algorithm", "mode") if key in header)
        text = json.dumps(document, indent=1, default=acvp_hex)
        yield f"{name}.json", text + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the files")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, text in generate():
        (options.folder / name).write_text(text)


if __name__ == "__main__":
    main()
