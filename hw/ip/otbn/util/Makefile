# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# The target that OpenTitan's CI makes: assemble and link every OTBN program.
.PHONY: asm-check
asm-check:
	cd ../../../.. && ./bazel.sh query 'kind(otbn_binary, //...)' | xargs ./bazel.sh build
