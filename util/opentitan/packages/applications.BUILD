# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

load("//rules:otbn.bzl", "otbn_binary")

package(default_visibility = ["//visibility:public"])

[
    otbn_binary(
        name = source[:-len(".s")],
        srcs = [source],
    )
    for source in glob(["*.s"])
]
