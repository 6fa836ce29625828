// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs kmac_hash.s, which hashes through OTBN's link to the KMAC block, and checks its digests.
//
// On a chip, firmware first sets up that block's entropy. The simulated system's needs no setting.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/runtime/soc.h"

OTBN_DECLARE_APP_SYMBOLS(kmac_hash);
OTBN_DECLARE_SYMBOL_ADDR(kmac_hash, message);
OTBN_DECLARE_SYMBOL_ADDR(kmac_hash, message_len);
OTBN_DECLARE_SYMBOL_ADDR(kmac_hash, digest);
OTBN_DECLARE_SYMBOL_ADDR(kmac_hash, errors);

#define ADDR(symbol) OTBN_ADDR_T_INIT(kmac_hash, symbol)

enum { kMessageWords = 64, kDigestWords = 8 };

/** SHA3-256 of the bytes 0, 1, 2 and so on, as little-endian words, from Python's hashlib. */
static const struct {
  uint32_t len;
  uint32_t digest[kDigestWords];
} kCases[] = {
    {0,
     {0xf8c6ffa7, 0x66d71ebf, 0x5647c151, 0x62d661a0, 0x4dff80f5, 0xfa493be4, 0x4b0ad882,
      0x4a43f880}},
    {64,
     {0x8f47adc8, 0xd4d91d4e, 0x983bfc7d, 0x2dd90857, 0x48dbf8b1, 0xd4dd9cfe, 0x323ce659,
      0x0204491f}},
    {200,
     {0x638f725f, 0x8ce45ebf, 0xc053f477, 0xfa980349, 0x4c8d5b64, 0x9abe564e, 0x34eccf41,
      0x99a86c4d}},
};

static status_t sha3_256(const uint32_t message[kMessageWords], uint32_t len,
                         uint32_t digest[kDigestWords]) {
  HARDENED_TRY(otbn_dmem_write(kMessageWords, message, ADDR(message)));
  HARDENED_TRY(otbn_dmem_write(1, &len, ADDR(message_len)));
  HARDENED_TRY(otbn_execute());
  HARDENED_TRY(otbn_busy_wait_for_done());

  uint32_t errors;
  HARDENED_TRY(otbn_dmem_read(1, ADDR(errors), &errors));
  if (errors != 0) {
    return OTCRYPTO_RECOV_ERR;
  }
  return otbn_dmem_read(kDigestWords, ADDR(digest), digest);
}

int main(void) {
  uint32_t message[kMessageWords];
  for (size_t i = 0; i < sizeof(message); ++i) {
    ((uint8_t *)message)[i] = (uint8_t)i;
  }
  if (!status_ok(otbn_load_app(OTBN_APP_T_INIT(kmac_hash)))) {
    return 1;
  }

  for (size_t i = 0; i < sizeof(kCases) / sizeof(kCases[0]); ++i) {
    uint32_t digest[kDigestWords];
    if (!status_ok(sha3_256(message, kCases[i].len, digest))) {
      soc_printf("The run failed.\n");
      return 1;
    }
    soc_printf("SHA3-256 of %u bytes: ", (unsigned)kCases[i].len);
    for (size_t byte = 0; byte < sizeof(digest); ++byte) {
      soc_printf("%02x", ((const uint8_t *)digest)[byte]);
    }
    soc_printf("\n");
    for (size_t word = 0; word < kDigestWords; ++word) {
      if (digest[word] != kCases[i].digest[word]) {
        soc_printf("That is wrong.\n");
        return 1;
      }
    }
  }
  return 0;
}
