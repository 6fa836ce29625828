# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The units that attach to the core: one class for each entry of `units` in the table."""

from otbnsim.units.kmac import KmacLink
from otbnsim.units.mai import MaskingAccelerator
from otbnsim.units.mk import MaskedKeccak
from otbnsim.units.pqc import Extension
from otbnsim.units.sec import SecureStream
from otbnsim.units.unit import Unit
from otbnsim.units.urnd import UrndControl

UNITS: dict[str, type[Unit]] = {
    "urnd": UrndControl,
    "mai": MaskingAccelerator,
    "kmac": KmacLink,
    "pqc": Extension,
    "sec": SecureStream,
    "mk": MaskedKeccak,
}
