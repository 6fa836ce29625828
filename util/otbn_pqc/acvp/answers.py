# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What each kind of ACVP test asks of OTBN."""

import warnings
from collections.abc import Callable

from otbn_pqc.acvp import hashes
from otbn_pqc.acvp.vectors import Answer, CannotRun, Case
from otbn_pqc.device import Otbn
from otbn_pqc.errors import InputError, WeakHashWarning
from otbn_pqc.keys import PrivateKey, PublicKey, check_size
from otbn_pqc.messages import Digest, Internal, Message, Mu
from otbn_pqc.parameters import Family, ParameterSet, parameter_set

_SEED_FIELDS = {
    Family.ML_KEM: ["d", "z"],
    Family.ML_DSA: ["seed"],
    Family.SLH_DSA: ["skSeed", "skPrf", "pkSeed"],
}


def _parameters(case: Case) -> ParameterSet:
    try:
        return parameter_set(case.text("parameterSet"), Family(case.text("algorithm")))
    except InputError as error:
        raise CannotRun(f"parameterSet {error}") from None


def _seed(case: Case) -> bytes:
    parameters = _parameters(case)
    names = ["seed"] if "seed" in case else _SEED_FIELDS[parameters.family]
    for name in names:
        check_size(name, case.hex(name), parameters.seed_size // len(names))
    return b"".join(map(case.hex, names))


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
        return _verdict(lambda: otbn.passes_input_check(PublicKey(parameters, case.hex("ek"))))
    if function == "decapsulationKeyCheck":
        return _verdict(lambda: otbn.passes_input_check(_private_key(case, "dk")))
    raise CannotRun(f"function {function!r} is not supported")


def _message(case: Case) -> tuple[Message, bytes]:
    """Return a signature test's message and context."""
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
    key, deterministic = _private_key(case, "sk"), case.flag("deterministic")
    field = "additionalRandomness" if key.parameters.family is Family.SLH_DSA else "rnd"
    rnd = None if deterministic else case.hex(field)
    signature = otbn.sign(
        key, message, context=context, deterministic=deterministic, randomness=rnd
    )
    return {"signature": signature}


def _sig_ver(otbn: Otbn, case: Case) -> Answer:
    def verify() -> bool:
        message, context = _message(case)
        key = PublicKey(_parameters(case), case.hex("pk"))
        return otbn.verify(key, message, signature=case.hex("signature"), context=context)

    return _verdict(verify)


_KINDS: dict[str, Callable[[Otbn, Case], Answer]] = {
    "ML-KEM keyGen": _key_gen,
    "ML-KEM encapDecap": _encap_decap,
    "ML-DSA keyGen": _key_gen,
    "ML-DSA sigGen": _sig_gen,
    "ML-DSA sigVer": _sig_ver,
    "SLH-DSA keyGen": _key_gen,
    "SLH-DSA sigGen": _sig_gen,
    "SLH-DSA sigVer": _sig_ver,
    **dict.fromkeys(hashes.ALGORITHMS, hashes.digest),
}


def answer(otbn: Otbn, case: Case) -> Answer:
    """Run a test, and return its output fields."""
    kind = f"{case.text('algorithm')} {case.text('mode', '')}".strip()
    if kind not in _KINDS:
        raise CannotRun(f"algorithm {kind!r} is not supported")
    if case.is_monte_carlo and kind in hashes.ALGORITHMS:
        return hashes.monte_carlo(otbn, case)
    if (test_type := case.text("testType", "AFT")) == "LDT":
        raise CannotRun("testType 'LDT' hashes gigabytes, which is too much to simulate")
    if test_type not in ("AFT", "VAL", "VOT"):
        raise CannotRun(f"testType {test_type!r} is not supported")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", WeakHashWarning)  # NIST tests every hash with every set.
        return _KINDS[kind](otbn, case)
