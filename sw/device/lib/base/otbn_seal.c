// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/base/otbn_seal.h"

uint32_t otbn_seal;
