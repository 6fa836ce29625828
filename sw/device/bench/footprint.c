// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A program that does nothing. BUILD.bazel links library functions into it, to learn their size.

int main(void) { return 0; }
