# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

load("@ot_python_deps//:requirements.bzl", "requirement")
load("@rules_python//python:defs.bzl", "py_library")

py_library(
    name = "otbn_tools",
    srcs = glob(["**/*.py"]),
    data = glob(["data/*"]),
    imports = [".."],
    visibility = ["//visibility:public"],
    deps = [
        requirement("lz4"),
        requirement("pyelftools"),
        requirement("pyyaml"),
    ],
)
