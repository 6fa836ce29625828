# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "otbn",
    srcs = glob(
        ["*.c"],
        exclude = ["platform_opentitan.c"],
    ),
    hdrs = glob(["*.h"]),
    copts = ["-O2"],
    deps = [
        "//hw/top:otbn_c_regs",
        "//hw/top/dt",
        "//sw/device/lib/base:hardened",
        "//sw/device/lib/base:macros",
    ],
)

# The functions of platform.h. Link this, or your own.
cc_library(
    name = "platform",
    srcs = ["platform_opentitan.c"],
    deps = [
        ":otbn",
        "//sw/device/lib/base:random_order",
    ],
    alwayslink = True,
)
