// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Where OpenTitan's crypto library has its status values, and so where the driver looks for them.

#ifndef SW_DEVICE_LIB_CRYPTO_IMPL_STATUS_H_
#define SW_DEVICE_LIB_CRYPTO_IMPL_STATUS_H_

#include "sw/device/lib/base/status.h"

#define OTCRYPTO_NOT_IMPLEMENTED ((status_t){(int32_t)0x80008d2c})

#endif  // SW_DEVICE_LIB_CRYPTO_IMPL_STATUS_H_
