# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Runs the command as a user does."""

import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def install():
    def run(*args, cwd=None):
        command = [os.environ["OTBN_INSTALL"], *args]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)

    return run
