# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The `paths` of a program that uses //hw/ip/otbn/syn:flow."""

FLOW_PATHS = {
    "OTBN_INSTALLER": "//third_party/tools:launch.py",
    "OTBN_SOURCES": "//hw/ip/otbn:sources",
}

SIMULATOR_PATHS = {"OTBN_GATE_SIMULATOR": "//hw/ip/otbn/syn:simulator"}
