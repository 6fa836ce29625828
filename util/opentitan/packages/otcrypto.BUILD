# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

package(default_visibility = ["//visibility:public"])

# Depend on this in place of the crypto library's own ML-DSA and ML-KEM.
cc_library(
    name = "otcrypto",
    srcs = glob(["*.c"]),
    hdrs = glob(["*.h"]) + [
        "//sw/device/lib/crypto/include:mldsa.h",
        "//sw/device/lib/crypto/include:mlkem.h",
    ],
    deps = [
        "//sw/device/lib/crypto/impl:config",
        "//sw/device/lib/crypto/impl:integrity",
        "//sw/device/lib/crypto/impl:status",
        "//sw/device/lib/otbn:platform",
        "//sw/device/lib/pqc",
    ],
)
