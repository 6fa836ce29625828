// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. OpenTitan has another file at this path, so the libraries include ours directly.

#ifndef SW_DEVICE_LIB_BASE_LZ4_H_
#define SW_DEVICE_LIB_BASE_LZ4_H_

#include "sw/device/lib/otbn/lz4.h"

#endif  // SW_DEVICE_LIB_BASE_LZ4_H_
