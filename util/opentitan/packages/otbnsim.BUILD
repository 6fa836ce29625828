# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

load("@ot_python_deps//:requirements.bzl", "requirement")
load("@rules_python//python:defs.bzl", "py_library")

py_library(
    name = "otbnsim",
    srcs = glob(["**/*.py"]),
    data = glob(
        ["*.so"],
        allow_empty = True,
    ),
    imports = [".."],
    visibility = ["//visibility:public"],
    deps = [
        "//hw/ip/otbn/util/otbn_tools",
        requirement("hjson"),
        requirement("tabulate"),
    ],
)
