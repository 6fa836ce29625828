# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What users rely on from one release to the next. Add to these values, but never change one."""

import hashlib
from functools import cache

import pytest
from app_host import Host, elf_paths, sideload_seed
from masked_host import MaskedHost

from otbnsim import ErrBits, Stop

CONSTANTS = """
    OP_MASK 0xff  OP_KEYGEN 1  OP_ENCAPS 2  OP_DECAPS 3  OP_SIGN 4  OP_VERIFY 5
    OP_CHECK_PUBLIC 6  OP_CHECK_PRIVATE 7  OP_SHA3_256 8  OP_SHA3_512 9  OP_SHAKE128 10
    OP_SHAKE256 11  OP_SHA3_224 12  OP_SHA3_384 13  SET_SHIFT 8  SET_MASK 0xff00
    KEY_MASK 0x30000  KEY_DEFAULT 0  KEY_SEED 0x10000  KEY_SIDELOAD 0x20000
    RANDOM_GIVEN 0x40000  COMBINED_MLDSA 0x80000
    MSG_MASK 0x300000  MSG_PURE 0  MSG_PREHASH 0x100000  MSG_INTERNAL 0x200000  MSG_MU 0x300000
    HASH_SHIFT 24  MSG_CHUNK 1024  NEXT_LAST 0  NEXT_MORE 1  NEXT_ABORT 2
    STATUS_OK 0x739  STATUS_BAD_SIGNATURE 0x1d4  STATUS_BAD_MODE 0x0a6  STATUS_BAD_KEY 0x24e
    STATUS_BAD_CONTEXT 0x4c3  STATUS_BAD_LENGTH 0x2e5  STATUS_GAVE_UP 0x58e  STATUS_ABORTED 0x656
    OP_SIGN_TWICE 14  RANDOM_NONE 0x800000  STATUS_MSG_CHANGED 0x017  STATUS_FAULT 0x06b
    SET_SLH_SHAKE_128S 26  SET_SLH_SHAKE_128F 27  SET_SLH_SHAKE_192S 28  SET_SLH_SHAKE_192F 29
    SET_SLH_SHAKE_256S 30  SET_SLH_SHAKE_256F 31  MAX_PART 11200  KEY_REFRESH 0x400000
    REQUEST_CHUNK 1  REQUEST_REWIND 2  REQUEST_READ_PART 3  REQUEST_WRITE_PART 4
""".split()  # noqa: SIM905

BUFFERS = {
    "mlkem": "mode status seed m dk ek ct ss",
    "mldsa": "mode status seed rnd sk sig pk ctx ctx_len c_tilde msg msg_len msg_next",
    "sha3": "mode status msg msg_len msg_next digest digest_len",
    "slhdsa": "mode status request seed rnd sk pk root sig sig_len part_len ctx ctx_len msg "
    "msg_len msg_next",
    "mlkem_masked": "mode status seed_s0 seed_s1 m_s0 m_s1 dk_s0 dk_s1 z_s0 z_s1 ek ek_hash ct "
    "ss_s0 ss_s1",
    "mldsa_masked": "mode status seed_s0 seed_s1 rnd_s0 rnd_s1 sk_s0 sk_s1 sk_public sig pk ctx "
    "ctx_len msg msg_len msg_next",
}
BUFFERS["combined"] = f"{BUFFERS['mlkem']} {BUFFERS['mldsa']}"

# For app_host.SHARES: the seed, the SHA-256 of the public key and, since ML-KEM's public key does
# not depend on z, the key that a ciphertext of zeros decapsulates to.
SIDELOADED_MLKEM = {
    2: (
        "c4c60dfc439234c19b7e95fd42f3d940857700d139109e90c42cdf87cad3d029"
        "9d03f3d7ab5eb3ce101252a7d9fd04c61a57c83f57475d387610ee5f034db9ac",
        "aa00cef7b2fa6b4cf12fbb09967f88702677699460ef80ec31235ea5403b8042",
        "288ed168eb59e472314509d9e42c691eff29ad3b8409d1d4b0e827ee39bc8453",
    ),
    3: (
        "0ea98ccc75b871d7633f0c73212f46b0ad03e3e71b2cc791ef2299bd0c65e1c5"
        "bf5a74bfda1a024e95fa08cfd865dc9ed1a26206814bd8bcbcb07d54098c3fb2",
        "f483ddf3aec47188db902ddad5f8fa77039c6c77425f1760fe820e4be4cea0bb",
        "beeb1541a66e4cdf2135629cb04fbd60e80f67a553ca5c7cc2aef4ea2e638c86",
    ),
    4: (
        "1b9e25cc1fef35d23434a80fc95b6ed2964aec7a5d2e09e07d43be099b0ff3ae"
        "ee50d8abe36232c54506fc03b79de8b389ce94b3abb72dde2085b2222f3fa8ff",
        "5f3b003e803c66565fc753bf27fb391fb5a0b4db5fe1822d3b0e15f58c489ba8",
        "3285df5fe8f8c253efa7978a5fe7702b3dc5724d92ef5e0cfd474835a9e07bdb",
    ),
}

# By (k, l): the seed, and the SHA-256 of the public key.
SIDELOADED_MLDSA = {
    (4, 4): (
        "90c1a6b6a42bd0c3ba93b409b1edd13b6c597b7ccd25ebdce153136d50e57e7a",
        "df0ab51f1d49e48f6a8b9bec2e343500cf4246f88ee9f8bc13962cd100dd2576",
    ),
    (6, 5): (
        "d3a1a2fee2f2b13afb3deac006242745320087b4b60d52f450b8fef01a03f0f7",
        "be3995c90c9646088c868497f618175b5f030178593da08b72fc9f098e7deeee",
    ),
    (8, 7): (
        "dcc7c40633425eb2063e54bea2d26fb1c4a17a390e1408bfc49ff59f0d6d17c4",
        "4e2f931432b3a8776715a8237132913b370aae569096f6278061a7ac811bafea",
    ),
}

# The SHA-256 of the public key, which OpenSSL made from the seed.
SIDELOADED_SLHDSA = {
    "128s": "e5574ea1747cd203420a115eba79b4d573ce6add2449dac0d0fda51a3b9201a1",
    "128f": "3a0d4e5bbebf2d304802e7fcb3646435e64ee1729ef21d536836d32e052d57db",
    "192s": "b5d9271c2952e97a7ba3598fa50334bb7f7790004160ab23ba5dee0f9a4dbe7f",
    "192f": "1fcde5c569cd43fe537c9af19859b6e65dfc1c4da72ed638df8ec41645cec2d3",
    "256s": "907aae8ad0ca76ddfdd0bafa40250533978f2584bbdde237608f21f0360777d4",
    "256f": "c88831ad185ddb7cd754280b2f1048285778cdf5c2febef6f1e3af6b51451ae6",
}


@cache
def host_of(image):
    kind = MaskedHost if image.endswith("_masked") else Host
    return kind(*elf_paths(f"{image.upper()}_ELF"))


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("image", BUFFERS)
def test_constants_and_buffers(image):
    host = host_of(image)
    for name, value in zip(CONSTANTS[::2], CONSTANTS[1::2], strict=True):
        assert host.symbols[name] == int(value, 0), name
    symbols = host.machine.program.all_symbols
    assert set(BUFFERS[image].split()) <= {name for name, symbol in symbols if symbol.is_global}


@pytest.mark.parametrize("image", ["mlkem_masked", "mldsa_masked"])
def test_a_core_without_masking_stops_at_the_first_instruction(image):
    """That is how the C library tells kPqcErrUnsupported from a fault."""
    host = Host(*elf_paths(f"{image.upper()}_ELF"))
    host.start(host.mode(4, "OP_KEYGEN"))
    assert host.machine.run(1000) is not Stop.DONE
    assert (host.machine.err_bits, host.machine.insn_cnt) == (ErrBits.ILLEGAL_INSN, 0)


def test_every_failure_is_five_bits_from_success():
    statuses = {n: v for n, v in host_of("sha3").symbols.items() if n.startswith("STATUS_")}
    success = statuses.pop("STATUS_OK")
    assert min((value ^ success).bit_count() for value in [0, *statuses.values()]) >= 5


@pytest.mark.parametrize("image", ["mlkem", "combined", "mlkem_masked"])
@pytest.mark.parametrize("k", SIDELOADED_MLKEM)
def test_sideloaded_mlkem_key(image, k):
    host, (seed, public, rejection) = host_of(image), SIDELOADED_MLKEM[k]
    assert sideload_seed(f"ML-KEM-{256 * k}", 64).hex() == seed
    assert host.run(k, "OP_KEYGEN", "KEY_SIDELOAD") == "OK"
    assert sha256(host.read("ek", 384 * k + 32)) == public
    assert host.run(k, "OP_DECAPS", "KEY_SIDELOAD", ct=bytes(1568)) == "OK"
    read_secret = host.join if image == "mlkem_masked" else host.read
    assert read_secret("ss", 32).hex() == rejection


@pytest.mark.parametrize(
    ("image", "flags"), [("mldsa", []), ("combined", ["COMBINED_MLDSA"]), ("mldsa_masked", [])]
)
@pytest.mark.parametrize(("k", "columns"), SIDELOADED_MLDSA)
def test_sideloaded_mldsa_key(image, flags, k, columns):
    host, (seed, public) = host_of(image), SIDELOADED_MLDSA[k, columns]
    assert sideload_seed(f"ML-DSA-{k}{columns}", 32).hex() == seed
    assert host.run(k, "OP_KEYGEN", "KEY_SIDELOAD", *flags) == "OK"
    assert sha256(host.read("pk", 320 * k + 32)) == public


@pytest.mark.parametrize("name", SIDELOADED_SLHDSA)
def test_sideloaded_slhdsa_key(name):
    host, n = host_of("slhdsa"), int(name[:3]) // 8
    number = host.symbols[f"SET_SLH_SHAKE_{name.upper()}"]
    assert host.run(number, "OP_KEYGEN", "KEY_SIDELOAD") == "OK"
    assert host.read("pk", n) == sideload_seed(f"SLH-DSA-SHAKE-{name}", 3 * n)[2 * n :]
    assert sha256(host.read("pk", 2 * n)) == SIDELOADED_SLHDSA[name]
