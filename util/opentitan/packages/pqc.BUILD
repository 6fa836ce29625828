# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

package(default_visibility = ["//visibility:public"])

cc_library(
    name = "pqc",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//sw/device/lib/otbn",
        "//sw/otbn/pqc:mldsa",
        "//sw/otbn/pqc:mldsa_masked",
        "//sw/otbn/pqc:mlkem",
        "//sw/otbn/pqc:mlkem_masked",
        "//sw/otbn/pqc:sha3",
        "//sw/otbn/pqc:slhdsa",
    ],
)
