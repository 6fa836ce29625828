# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every public call refuses an argument of the wrong type, before OTBN sees anything."""

import array
import dataclasses
import hashlib
import inspect
import io

import numpy
import pytest

import otbn_pqc
from otbn_pqc import (
    ML_DSA_44,
    ML_KEM_512,
    SLH_DSA_SHAKE_128F,
    Digest,
    InputError,
    Internal,
    KeyPair,
    Otbn,
    PrivateKey,
    PublicKey,
    SideloadedKey,
    dump_key,
)

PRIVATE, PUBLIC = PrivateKey(ML_DSA_44, bytes(32)), PublicKey(ML_DSA_44, bytes(1312))
PAIR = KeyPair(private=PRIVATE, public=PUBLIC)
# Wrong for every parameter, apart from those whose annotation has the type on the left.
WRONG = [
    (type(None), None),
    (str, "text"),
    (int, 7),
    (bytes, b"\1"),
    (float, 1.5),
    (set, {b"a", b"b"}),
    (dict, {b"a": b"b"}),
    (KeyPair, PAIR),
]


class Untouchable:
    def run(self, request):
        raise AssertionError("the request reached OTBN")

    def close(self):
        pass


def public_calls():
    for name in otbn_pqc.__all__:
        member = getattr(otbn_pqc, name)
        # Made-up sets are refused where they are used, and Family and the errors are Python's.
        if inspect.isfunction(member) or (
            inspect.isclass(member)
            and not issubclass(member, Exception | otbn_pqc.Family | otbn_pqc.ParameterSet)
        ):
            yield member
    otbn = Otbn(Untouchable())
    yield from (getattr(otbn, name) for name in vars(Otbn) if not name.startswith("_"))
    yield from (getattr(otbn.masked, name) for name in dir(otbn.masked) if name[0] != "_")
    yield Digest.of


@pytest.mark.parametrize("call", list(public_calls()), ids=lambda call: call.__qualname__)
def test_each_parameter_refuses_the_wrong_types(call):
    for name, parameter in inspect.signature(call).parameters.items():
        allowed = getattr(parameter.annotation, "__args__", [parameter.annotation])
        for kind, value in WRONG:
            if (kind in allowed and name != "shares") or (parameter.annotation, value) == (
                bool,
                None,
            ):
                continue
            # The check comes before Python misses the other arguments.
            with pytest.raises(InputError, match=f"^`{name}` needs"):
                call(**{name: value})


def spent():
    generator = (piece for piece in [b"abc"])
    list(generator)
    return generator


MISUSE = [
    lambda otbn: otbn.sha3_256(None),
    lambda otbn: otbn.sha3_256([b"a", None]),
    lambda otbn: otbn.sha3_256([1, 2, 3]),
    lambda otbn: otbn.sha3_256(io.StringIO("text")),
    lambda otbn: otbn.sha3_256(spent()),
    lambda otbn: otbn.sha3_256(numpy.uint8(3)),
    lambda otbn: otbn.shake128(b"", True),
    lambda otbn: otbn.sign(PRIVATE, None),
    lambda otbn: otbn.sign(PAIR, b""),
    lambda otbn: otbn.sign(PRIVATE, Internal(["text"])),
    lambda otbn: otbn.sign(PRIVATE, b"", deterministic="false"),
    lambda otbn: otbn.sign(PrivateKey(SLH_DSA_SHAKE_128F, bytes(48)), [None]),
    lambda otbn: otbn.verify(PUBLIC, None, signature=bytes(2420)),
    lambda otbn: otbn.generate_key("ML-KEM-768"),
    lambda otbn: otbn.generate_key(dataclasses.replace(ML_KEM_512, k=3)),
    lambda otbn: PublicKey(dataclasses.replace(ML_KEM_512, public_size=1), b"a"),
    lambda otbn: SideloadedKey(ML_DSA_44, (1, 2, 3)),
    lambda otbn: SideloadedKey(ML_DSA_44, (1, -2)),
    lambda otbn: SideloadedKey(ML_DSA_44, b"ab"),
    lambda otbn: Digest.of("SHA2-256", [None]),
    lambda otbn: PrivateKey(ML_DSA_44, memoryview(array.array("I", range(32)))),
    lambda otbn: dump_key(PUBLIC, "PEM"),
]


@pytest.mark.parametrize("misuse", MISUSE, ids=range(len(MISUSE)))
def test_misuse_is_an_input_error_whatever_ran_before(otbn, misuse):
    otbn.sha3_256(b"left in DMEM")
    with pytest.raises(InputError):
        misuse(otbn)


def test_a_refusal_does_not_show_the_value():
    with pytest.raises(InputError) as caught:
        PrivateKey(ML_DSA_44, "0123abcd" * 4)
    assert "0123" not in str(caught.value)


def test_anything_like_bytes_stands_for_its_bytes(otbn):
    data = bytes(range(8))
    words = array.array("I", data)
    likes = [bytearray(data), memoryview(words), words, numpy.frombuffer(data, numpy.uint8)]
    for message in [*likes, *([like] for like in likes), io.BytesIO(data)]:
        assert otbn.shake128(message, numpy.int64(9)) == hashlib.shake_128(data).digest(9)
    assert SideloadedKey(ML_DSA_44, [1, 2]) == SideloadedKey(ML_DSA_44, (1, 2))


def test_a_key_does_not_change_with_the_buffer_it_came_from():
    seed = bytearray(32)
    key = PrivateKey(ML_DSA_44, seed)
    seed[0] = 1
    assert key == PRIVATE and hash(key) == hash(PRIVATE)
