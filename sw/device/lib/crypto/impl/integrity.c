// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/crypto/include/integrity.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/crc32.h"

/** CRC-32's generator, with the highest power in the lowest bit. */
static const uint32_t kGenerator = 0xedb88320;

static __attribute__((noinline)) void fold(uint32_t *restrict window,
                                           const uint32_t *restrict words, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    otbn_crc32_fold(window, words[i]);
  }
}

/** The CRC of `count` fields, of which there is at least one, and then a key's bytes. */
static uint32_t checksum(const uint32_t *fields, size_t count, const uint32_t *key, size_t len) {
  // To begin with a register of ones is to invert the first word.
  uint32_t window[kOtbnCrcWindowWords] = {[kOtbnCrcWindowWords - 1] = ~fields[0]};
  fold(window, fields + 1, count - 1);
  fold(window, key, len / 4);
  uint32_t state = ~otbn_crc32_unfold(window);
  if (len % 4 != 0) {
    state ^= word_from_bytes((const uint8_t *)(key + len / 4), len % 4);
  }
  for (size_t bit = 0; bit < 8 * (len % 4); ++bit) {
    state = state >> 1 ^ (kGenerator & -(state & 1));
  }
  return ~state;
}

uint32_t otcrypto_integrity_unblinded_checksum(const otcrypto_unblinded_key_t *key) {
  const uint32_t fields[] = {key->key_mode, key->key_length};
  return checksum(fields, ARRAYSIZE(fields), key->key, key->key_length);
}

uint32_t otcrypto_integrity_blinded_checksum(const otcrypto_blinded_key_t *key) {
  const otcrypto_key_config_t *config = &key->config;
  const uint32_t fields[] = {
      (uint32_t)config->version,   config->key_mode,   config->key_length,     config->hw_backed,
      config->keymgr_dpe_slot_idx, config->exportable, config->security_level, key->keyblob_length,
  };
  return checksum(fields, ARRAYSIZE(fields), key->keyblob, key->keyblob_length);
}

hardened_bool_t otcrypto_integrity_unblinded_key_check(const otcrypto_unblinded_key_t *key) {
  return key->checksum == otcrypto_integrity_unblinded_checksum(key) ? kHardenedBoolTrue
                                                                     : kHardenedBoolFalse;
}

hardened_bool_t otcrypto_integrity_blinded_key_check(const otcrypto_blinded_key_t *key) {
  bool intact = key->config.version == kOtcryptoLibVersion1 &&
                key->checksum == otcrypto_integrity_blinded_checksum(key);
  return intact ? kHardenedBoolTrue : kHardenedBoolFalse;
}
