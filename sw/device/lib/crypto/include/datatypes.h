// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The types of OpenTitan's crypto library that its ML-DSA and ML-KEM calls use, with its layouts
// and values. In an OpenTitan tree, that tree's file at this path serves instead.

#ifndef SW_DEVICE_LIB_CRYPTO_INCLUDE_DATATYPES_H_
#define SW_DEVICE_LIB_CRYPTO_INCLUDE_DATATYPES_H_

#include <stddef.h>
#include <stdint.h>

#include "sw/device/lib/base/hardened.h"
#include "sw/device/lib/base/status.h"

typedef status_t otcrypto_status_t;

typedef enum otcrypto_status_value {
  kOtcryptoStatusValueOk = kHardenedBoolTrue,
  kOtcryptoStatusValueBadArgs = (int32_t)0x8000fea3,
  /** The error that a caller can recover from. */
  kOtcryptoStatusValueInternalError = (int32_t)0x8000534a,
  kOtcryptoStatusValueFatalError = (int32_t)0x80006d89,
  kOtcryptoStatusValueAsyncIncomplete = (int32_t)0x8000ea4e,
  kOtcryptoStatusValueNotImplemented = (int32_t)0x80008d2c,
} otcrypto_status_value_t;

// Buffers, which OTCRYPTO_MAKE_BUF in integrity.h makes. `len` counts elements.

#ifdef OTCRYPTO_DISABLE_BUF_INTEGRITY_CHECKS
#define OTCRYPTO_PTR_CHECKSUM_
#else
#define OTCRYPTO_PTR_CHECKSUM_ uint32_t ptr_checksum;
#endif

#define OTCRYPTO_BUF_TYPE_(name, element) \
  typedef struct otcrypto_##name##_buf {  \
    element *data;                        \
    size_t len;                           \
    OTCRYPTO_PTR_CHECKSUM_                \
  } otcrypto_##name##_buf_t

OTCRYPTO_BUF_TYPE_(byte, uint8_t);
OTCRYPTO_BUF_TYPE_(const_byte, const uint8_t);
OTCRYPTO_BUF_TYPE_(word32, uint32_t);
OTCRYPTO_BUF_TYPE_(const_word32, const uint32_t);

// Keys. Their lengths count bytes.

typedef enum otcrypto_key_type { kOtcryptoKeyTypePqc = 0xabc } otcrypto_key_type_t;

typedef enum otcrypto_pqc_key_mode { kOtcryptoPqcKeyModeMldsa87 = 0xcee } otcrypto_pqc_key_mode_t;

typedef enum otcrypto_key_mode {
  kOtcryptoKeyModePqcMldsa87 = kOtcryptoKeyTypePqc << 16 | kOtcryptoPqcKeyModeMldsa87,
} otcrypto_key_mode_t;

typedef enum otcrypto_lib_version {
  /** The current one. */
  kOtcryptoLibVersion1 = 0x7f4,
  kOtcryptoLibVersion2 = (int32_t)0xfd0007f4,
} otcrypto_lib_version_t;

typedef enum otcrypto_key_security_level {
  kOtcryptoKeySecurityLevelLow = 0x1e9,
  kOtcryptoKeySecurityLevelMedium = 0xeab,
  kOtcryptoKeySecurityLevelHigh = 0xa7e,
} otcrypto_key_security_level_t;

typedef struct otcrypto_key_config {
  otcrypto_lib_version_t version;
  otcrypto_key_mode_t key_mode;
  size_t key_length;
  hardened_bool_t hw_backed;
  uint32_t keymgr_dpe_slot_idx;
  hardened_bool_t exportable;
  otcrypto_key_security_level_t security_level;
} otcrypto_key_config_t;

/** A public key. */
typedef struct otcrypto_unblinded_key {
  otcrypto_key_mode_t key_mode;
  uint32_t key_length;
  uint32_t *key;
  uint32_t checksum;
} otcrypto_unblinded_key_t;

/** A private key or a shared secret. */
typedef struct otcrypto_blinded_key {
  const otcrypto_key_config_t config;
  const uint32_t keyblob_length;
  uint32_t *keyblob;
  uint32_t checksum;
} otcrypto_blinded_key_t;

#endif  // SW_DEVICE_LIB_CRYPTO_INCLUDE_DATATYPES_H_
