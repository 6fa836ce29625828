# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The `paths` that hand the soc backend its files, so that it need not build them itself."""

SOC_PATHS = {
    "OTBN_PQC_SOC_FIRMWARE": "//sw/device/server:server.bin",
    "OTBN_PQC_SOC_MODEL": "//hw/top_pqc:soc",
}
