#!/usr/bin/env bash
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Given the design's files, prints the Verilator configuration that opens the signals to watch: all
# that the block's modules name, and those inside the primitives that hold or select data. The other
# primitives are gates and flops between such signals.
set -eu

open() { echo "public_flat_rd -module \"$1\" -var \"$2\""; }

echo '`verilator_config'
for file in "$@"; do
  module="$(basename "$file" .sv)"
  if [[ $module == otbn* && $file == *.sv && $module != *_pkg ]]; then
    # An open array cannot be split, and would then be a slow loop. Its users' ports show its parts.
    if grep -q split_var "$file"; then open "$module" '*_q'; else open "$module" '*'; fi
  fi
done
for module in prim_ram_1p_scr prim_generic_ram_1p prim_onehot_mux; do open "$module" '*'; done

# A control that zeroes a register must zero its parity too. Inlined, this port would be a copy.
open prim_generic_flop_en q_o
echo 'no_inline -module "prim_generic_flop_en"'
