# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

from verifier import ask_device, is_valid


def test_openssl_accepts_the_answer_for_its_own_challenge_only():
    challenge = bytes(range(32))
    answer = ask_device(challenge, device_seed=1)
    assert is_valid(challenge, answer)
    assert not is_valid(bytes(32), answer)
