#!/usr/bin/env bash
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Runs the tests of the assembler, the linker and the disassembler with conda-forge's binutils.
# Bazel runs them with Debian's.
set -eu
cd "$(dirname "$0")/.."
programs="$(./bazel.sh newest-binutils)/riscv64-conda-linux-gnu"
for tool in ar as ld objdump; do export "RV32_TOOL_${tool^^}=$programs-$tool"; done
exec ./bazel.sh exec pytest --quiet -p no:cacheprovider -k "not survive" \
  hw/ip/otbn/util/test/{assembler,diagnostics,disassembler,linker}_test.py
