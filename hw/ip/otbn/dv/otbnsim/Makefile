# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# The target that OpenTitan's CI makes: the simulator's tests.
.PHONY: test
test:
	../../../../../bazel.sh test //hw/ip/otbn/dv/otbnsim/...
