// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Internal. OpenTitan has another file at this path, so the libraries include ours directly.

#ifndef SW_DEVICE_LIB_BASE_CRC32_H_
#define SW_DEVICE_LIB_BASE_CRC32_H_

#include "sw/device/lib/otbn/crc32.h"

#endif  // SW_DEVICE_LIB_BASE_CRC32_H_
