# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What each kind of ACVP test asks of OTBN."""

from collections.abc import Callable

from otbn_pqc.acvp.vectors import Answer, CannotRun, Case
from otbn_pqc.device import Otbn
from otbn_pqc.errors import InputError
from otbn_pqc.keys import PrivateKey, PublicKey, check_size
from otbn_pqc.messages import Digest, Internal, Message, Mu
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet, parameter_set


def _parameters(case: Case) -> ParameterSet:
    try:
        return parameter_set(case.text("parameterSet"), Family(case.text("algorithm")))
    except InputError as error:
        raise CannotRun(f"parameterSet {error}") from None


def _seed(case: Case) -> bytes:
    if "seed" in case or _parameters(case).family is Family.ML_DSA:
        return case.hex("seed")
    check_size("d", case.hex("d"), SECRET_SIZE)
    return case.hex("d") + case.hex("z")


def _private_key(case: Case, expanded: str) -> PrivateKey:
    if case.text("keyFormat", "expanded") == "seed":
        return PrivateKey(_parameters(case), seed=_seed(case))
    return PrivateKey(_parameters(case), expanded=case.hex(expanded))


def _verdict(test: Callable[[], bool]) -> Answer:
    """Answer a pass-or-fail test, in which refusing the input is a way of rejecting it."""
    try:
        return {"testPassed": test()}
    except InputError:
        return {"testPassed": False}


def _key_gen(otbn: Otbn, case: Case) -> Answer:
    parameters = _parameters(case)
    pair = otbn.generate_key(parameters, _seed(case))
    assert pair.private.expanded is not None
    if parameters.family is Family.ML_KEM:
        return {"ek": pair.public.data, "dk": pair.private.expanded}
    return {"pk": pair.public.data, "sk": pair.private.expanded}


def _encap_decap(otbn: Otbn, case: Case) -> Answer:
    parameters = _parameters(case)
    function = case.text("function")
    if function == "encapsulation":
        sent = otbn.encapsulate(PublicKey(parameters, case.hex("ek")), randomness=case.hex("m"))
        return {"c": sent.ciphertext, "k": sent.shared_secret}
    if function == "decapsulation":
        return {"k": otbn.decapsulate(_private_key(case, "dk"), case.hex("c"))}
    if function == "encapsulationKeyCheck":
        return _verdict(lambda: otbn.check_key(PublicKey(parameters, case.hex("ek"))))
    if function == "decapsulationKeyCheck":
        return _verdict(lambda: otbn.check_key(_private_key(case, "dk")))
    raise CannotRun(f"function {function!r} is not supported")


def _message(case: Case) -> tuple[Message, bytes]:
    """Return an ML-DSA test's message and context."""
    # Files from before the external interface was tested name none.
    interface = case.text("signatureInterface", "internal")
    if interface == "internal":
        external_mu = case.flag("externalMu", False)
        return Mu(case.hex("mu")) if external_mu else Internal(case.hex("message")), b""
    if interface != "external":
        raise CannotRun(f"signatureInterface {interface!r} is not supported")
    message, context, form = case.hex("message"), case.hex("context", ""), case.text("preHash")
    if form == "pure":
        return message, context
    if form != "preHash":
        raise CannotRun(f"preHash {form!r} is not supported")
    try:
        return Digest.of(case.text("hashAlg"), message), context
    except InputError as error:
        raise CannotRun(f"hashAlg {error}") from None


def _sig_gen(otbn: Otbn, case: Case) -> Answer:
    message, context = _message(case)
    rnd = bytes(SECRET_SIZE) if case.flag("deterministic") else case.hex("rnd")
    key = _private_key(case, "sk")
    return {"signature": otbn.sign(key, message, context=context, randomness=rnd)}


def _sig_ver(otbn: Otbn, case: Case) -> Answer:
    def verify() -> bool:
        message, context = _message(case)
        key = PublicKey(_parameters(case), case.hex("pk"))
        return otbn.verify(key, message, signature=case.hex("signature"), context=context)

    return _verdict(verify)


def _whole_bytes(case: Case, name: str) -> int:
    size, spare_bits = divmod(case.number(name), 8)
    if spare_bits:
        raise CannotRun(f"{name} is not a whole number of bytes")
    return size


def _hash_input(case: Case) -> bytes:
    message, size = case.hex("msg"), _whole_bytes(case, "len")
    # An empty message may be written as 00.
    if size != len(message) and (size, message) != (0, b"\0"):
        raise CannotRun("len is not the length of msg")
    return message[:size]


def _sha3(method: Callable[[Otbn, bytes], bytes]) -> Callable[[Otbn, Case], Answer]:
    return lambda otbn, case: {"md": method(otbn, _hash_input(case))}


def _shake(method: Callable[[Otbn, bytes, int], bytes]) -> Callable[[Otbn, Case], Answer]:
    return lambda otbn, case: {"md": method(otbn, _hash_input(case), _whole_bytes(case, "outLen"))}


_KINDS: dict[str, Callable[[Otbn, Case], Answer]] = {
    "ML-KEM keyGen": _key_gen,
    "ML-KEM encapDecap": _encap_decap,
    "ML-DSA keyGen": _key_gen,
    "ML-DSA sigGen": _sig_gen,
    "ML-DSA sigVer": _sig_ver,
    "SHA3-256": _sha3(Otbn.sha3_256),
    "SHA3-512": _sha3(Otbn.sha3_512),
    "SHAKE-128": _shake(Otbn.shake128),
    "SHAKE-256": _shake(Otbn.shake256),
}


def answer(otbn: Otbn, case: Case) -> Answer:
    """Run a test, and return its output fields."""
    kind = f"{case.text('algorithm')} {case.text('mode', '')}".strip()
    if kind not in _KINDS:
        raise CannotRun(f"algorithm {kind!r} is not supported")
    if (test_type := case.text("testType", "AFT")) not in ("AFT", "VAL", "VOT"):
        raise CannotRun(f"testType {test_type!r} is not supported")
    return _KINDS[kind](otbn, case)
