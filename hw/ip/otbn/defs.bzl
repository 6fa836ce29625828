# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The block, as OpenTitan's chips load it."""

load("//rules/opentitan:hw.bzl", "opentitan_ip")

OTBN = opentitan_ip(
    name = "otbn",
    hjson = "//hw/ip/otbn/data:otbn.hjson",
)
