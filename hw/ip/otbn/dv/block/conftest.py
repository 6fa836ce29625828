# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A block that is out of reset and idle, with timing of its own for each test."""

import random
import zlib

import pytest
from host import Host

PROTOCOL_CHECKS = (
    "bus_violations",
    "rnd.violations",
    "urnd.violations",
    "otp.violations",
    "fatal.violations",
    "recov.violations",
)


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> random.Random:
    return random.Random(zlib.crc32(request.node.name.encode()))


@pytest.fixture
def host(rng):
    block = Host(rng.getrandbits(64))
    block.randomise_timing(rng)
    block.reset()
    yield block
    broken = {name: block[name] for name in PROTOCOL_CHECKS if block[name]}
    failed_assertions = block.failed_assertions
    block.close()
    assert not broken
    assert not failed_assertions
