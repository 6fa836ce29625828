# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Stands in for OpenTitan's file of this name, so that hw/ip/otbn/defs.bzl loads here too."""

def opentitan_ip(name, hjson):
    """Returns a block's description: its name, and the label of its registers."""
    return struct(name = name, hjson = hjson)
