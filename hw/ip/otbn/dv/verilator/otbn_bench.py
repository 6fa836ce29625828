# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The bench from Python. Its Bazel target brings the models that `otbnsim.rtl` runs."""

from otbnsim.rtl import Retired, RtlResult, run

__all__ = ["Retired", "RtlResult", "run"]
