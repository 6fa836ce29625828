# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

workspace(name = "otbn_pqc")

load("//rules:python_stand_ins.bzl", "python_stand_ins")
load("//third_party/ibex:repository.bzl", "ibex_repository")

ibex_repository(name = "ibex")

python_stand_ins()
