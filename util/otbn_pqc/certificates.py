# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The public key in an X.509 certificate or a certificate request. Nothing else is checked."""

from collections.abc import Sequence
from typing import NamedTuple

from asn1crypto import csr, x509

from otbn_pqc.errors import InputError

# What asn1crypto raises for bytes that do not fit.
_MISFIT = (ValueError, TypeError, KeyError, AttributeError, OverflowError)


class Certified(NamedTuple):
    """`key` is a SubjectPublicKeyInfo. The names are encoded, and a request has no issuer."""

    kind: str
    key: bytes
    subject: bytes
    issuer: bytes | None = None


def read(der: bytes) -> Certified | None:
    """Read a certificate or a request, or return None if `der` does not start with one."""
    try:
        body = x509.Certificate.load(der)["tbs_certificate"]
        key = body["subject_public_key_info"].dump()
        return Certified("certificate", key, body["subject"].dump(), body["issuer"].dump())
    except _MISFIT:
        pass
    try:
        body = csr.CertificationRequest.load(der)["certification_request_info"]
        key = body["subject_pk_info"].dump()
        return Certified("certificate request", key, body["subject"].dump())
    except _MISFIT:
        return None


def leaf(chain: Sequence[Certified]) -> Certified:
    """Return the one certificate that issued none of the others."""
    issuers = {each.issuer for each in chain if each.issuer != each.subject}
    leaves = {each.key: each for each in chain if each.subject not in issuers}
    if len(leaves) != 1:
        raise InputError(f"the {len(chain)} certificates are not one chain; keep only one of them")
    return leaves.popitem()[1]
