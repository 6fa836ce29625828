// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// In an OpenTitan tree, that tree's file at this path serves instead, and its functions also look
// after the chip's entropy source and alerts.

#ifndef SW_DEVICE_LIB_CRYPTO_INCLUDE_CONFIG_H_
#define SW_DEVICE_LIB_CRYPTO_INCLUDE_CONFIG_H_

#include "sw/device/lib/crypto/include/datatypes.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Wipes DMEM. The level makes no difference here. */
otcrypto_status_t otcrypto_init(otcrypto_key_security_level_t level);

/** Each half of a call returns through this. It is weak, so that a chip can add its own checks. */
otcrypto_status_t otcrypto_eval_exit(otcrypto_status_t status);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_CRYPTO_INCLUDE_CONFIG_H_
