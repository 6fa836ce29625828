# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masked applications for a caller whose secrets are whole: the command, and its vectors."""

from pathlib import Path

from otbn_pqc.backends.interface import Backend, Progress
from otbn_pqc.device import Encapsulation, Otbn
from otbn_pqc.errors import InputError
from otbn_pqc.keys import KeyPair, PrivateKey, PublicKey, SideloadedKey, check_size
from otbn_pqc.messages import Message
from otbn_pqc.parameters import SECRET_SIZE, ParameterSet
from otbn_pqc.shares import MaskedKey, Shares, join, join_key, masks_from, split, split_key


class SplittingOtbn(Otbn):
    """Splits each secret input and joins each secret output, which is not protected.

    Verification, key checks and hashes stay with the unmasked applications.
    """

    def __init__(
        self,
        backend: str | Backend = "sim",
        *,
        checkout: str | Path | None = None,
        progress: Progress | None = None,
        mask_seed: int | None = None,
    ) -> None:
        super().__init__(backend, checkout=checkout, progress=progress, mask_seed=mask_seed)
        self._sharings = None if mask_seed is None else masks_from(mask_seed, "sharings")

    def generate_key(self, parameters: ParameterSet, seed: bytes | None = None) -> KeyPair:
        shares = self._split(f"an {parameters} seed", seed, parameters.seed_size)
        pair = self.masked.generate_key(parameters, shares)
        return KeyPair(private=join_key(pair.private), public=pair.public)

    def encapsulate(self, key: PublicKey, *, randomness: bytes | None = None) -> Encapsulation:
        sent = self.masked.encapsulate(key, randomness=self._split("the randomness", randomness))
        return Encapsulation(ciphertext=sent.ciphertext, shared_secret=join(sent.shared_secret))

    def decapsulate(self, key: PrivateKey | SideloadedKey, ciphertext: bytes) -> bytes:
        return join(self.masked.decapsulate(self._split_key(key), ciphertext).shared_secret)

    def sign(
        self,
        key: PrivateKey | SideloadedKey,
        message: Message,
        *,
        context: bytes = b"",
        deterministic: bool = False,
        randomness: bytes | None = None,
        twice: bool = False,
    ) -> bytes:
        if twice:
            raise InputError("only SLH-DSA signs twice, and it is not masked")
        return self.masked.sign(
            self._split_key(key),
            message,
            context=context,
            deterministic=deterministic,
            randomness=self._split("the randomness", randomness),
        ).signature

    def _next_seed(self) -> int | None:
        return None if self._sharings is None else self._sharings.getrandbits(128)

    def _split(self, what: str, secret: bytes | None, size: int = SECRET_SIZE) -> Shares | None:
        if secret is None:
            return None
        check_size(what, secret, size)
        return split(secret, mask_seed=self._next_seed())

    def _split_key(self, key: PrivateKey | SideloadedKey) -> MaskedKey | SideloadedKey:
        if isinstance(key, SideloadedKey):
            return key
        return split_key(key, mask_seed=self._next_seed())
