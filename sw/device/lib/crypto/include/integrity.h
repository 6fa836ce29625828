// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The checksums of keys and buffers. In an OpenTitan tree, that tree's file at this path serves
// instead.

#ifndef SW_DEVICE_LIB_CRYPTO_INCLUDE_INTEGRITY_H_
#define SW_DEVICE_LIB_CRYPTO_INCLUDE_INTEGRITY_H_

#include "sw/device/lib/crypto/include/datatypes.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The CRC-32 of the fields before `checksum`, with the key's bytes in place of their pointer. */
uint32_t otcrypto_integrity_unblinded_checksum(const otcrypto_unblinded_key_t *key);
uint32_t otcrypto_integrity_blinded_checksum(const otcrypto_blinded_key_t *key);

/** Whether `checksum` is right. A blinded key must also have the current version. */
hardened_bool_t otcrypto_integrity_unblinded_key_check(const otcrypto_unblinded_key_t *key);
hardened_bool_t otcrypto_integrity_blinded_key_check(const otcrypto_blinded_key_t *key);

static inline uint32_t otcrypto_ptr_checksum_(const void *data, size_t len) {
  return (uint32_t)(0x5a3 + (uintptr_t)data + len);
}

#ifdef OTCRYPTO_DISABLE_BUF_INTEGRITY_CHECKS
#define OTCRYPTO_MAKE_BUF(type, data, len) ((type){(data), (len)})
#define OTCRYPTO_CHECK_BUF(buf) ((void)(buf), kHardenedBoolTrue)
#else
#define OTCRYPTO_MAKE_BUF(type, data, len) \
  ((type){(data), (len), otcrypto_ptr_checksum_((data), (len))})
#define OTCRYPTO_CHECK_BUF(buf)                                                               \
  ((buf)->ptr_checksum == otcrypto_ptr_checksum_((buf)->data, (buf)->len) ? kHardenedBoolTrue \
                                                                          : kHardenedBoolFalse)
#endif

/** Defines otcrypto_make_NAME_buf() and otcrypto_check_NAME_buf(), which do as the macros do. */
#define OTCRYPTO_BUF_FUNCTIONS_(name, element)                                                    \
  static inline otcrypto_##name##_buf_t otcrypto_make_##name##_buf(element *data, size_t len) {   \
    return OTCRYPTO_MAKE_BUF(otcrypto_##name##_buf_t, data, len);                                 \
  }                                                                                               \
  static inline hardened_bool_t otcrypto_check_##name##_buf(const otcrypto_##name##_buf_t *buf) { \
    return OTCRYPTO_CHECK_BUF(buf);                                                               \
  }

OTCRYPTO_BUF_FUNCTIONS_(byte, uint8_t)
OTCRYPTO_BUF_FUNCTIONS_(const_byte, const uint8_t)
OTCRYPTO_BUF_FUNCTIONS_(word32, uint32_t)
OTCRYPTO_BUF_FUNCTIONS_(const_word32, const uint32_t)

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_CRYPTO_INCLUDE_INTEGRITY_H_
