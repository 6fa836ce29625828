#!/usr/bin/env bash
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Runs the smoke test on the simulator and on the RTL, whose model takes minutes to build.
set -eu -o pipefail
cd "$(dirname "$0")/../../../../.."
smoke=hw/ip/otbn/dv/smoke

./bazel.sh test "//$smoke:smoke_sim_test"
./bazel.sh build "//$smoke:smoke_test"
registers() {
  ./bazel.sh run //hw/ip/otbn/dv/otbnsim:standalone_rtl -- --backend "$1" --dump-regs - \
    "bazel-bin/$smoke/smoke_test.elf" | grep -v INSN_CNT # They poll for different times.
}
simulator="$(registers sim)"
rtl="$(registers rtl)"
diff <(echo "$simulator") <(echo "$rtl")
echo "The smoke test passes on the simulator and on the RTL."
