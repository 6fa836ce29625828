// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs add_shares.s, which converts and adds masked values on OTBN's masking accelerator. Only this
// check combines the shares.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/runtime/soc.h"

OTBN_DECLARE_APP_SYMBOLS(add_shares);
OTBN_DECLARE_SYMBOL_ADDR(add_shares, modulus);
OTBN_DECLARE_SYMBOL_ADDR(add_shares, x);
OTBN_DECLARE_SYMBOL_ADDR(add_shares, y);
OTBN_DECLARE_SYMBOL_ADDR(add_shares, boolean_sum);
OTBN_DECLARE_SYMBOL_ADDR(add_shares, arithmetic_sum);

#define ADDR(symbol) OTBN_ADDR_T_INIT(add_shares, symbol)

enum { kQ = 8380417, kLanes = 8, kWords = 2 * kLanes };

/** Lane i of a masked value is shared between words i and kLanes + i. */
typedef uint32_t masked_t[kWords];

static const uint32_t kX[kLanes] = {0, 1, 1000, kQ - 1, kQ - 1, kQ - 1, 4190208, 7654321};
static const uint32_t kY[kLanes] = {0, 2, 234, 0, 1, kQ - 1, 4190209, 1234567};

static status_t add(const masked_t x, const masked_t y, masked_t boolean, masked_t arithmetic) {
  HARDENED_TRY(otbn_load_app(OTBN_APP_T_INIT(add_shares)));
  HARDENED_TRY(otbn_dmem_set(1, kQ, ADDR(modulus)));
  HARDENED_TRY(otbn_dmem_write(kWords, x, ADDR(x)));
  HARDENED_TRY(otbn_dmem_write(kWords, y, ADDR(y)));
  HARDENED_TRY(otbn_execute());
  HARDENED_TRY(otbn_busy_wait_for_done());
  HARDENED_TRY(otbn_dmem_read(kWords, ADDR(boolean_sum), boolean));
  return otbn_dmem_read(kWords, ADDR(arithmetic_sum), arithmetic);
}

int main(void) {
  masked_t x, y, boolean, arithmetic;
  for (size_t i = 0; i < kLanes; ++i) {
    x[i] = SOC->random % kQ;
    x[kLanes + i] = (kX[i] + kQ - x[i]) % kQ;
    y[i] = SOC->random;
    y[kLanes + i] = kY[i] ^ y[i];
  }
  if (!status_ok(add(x, y, boolean, arithmetic))) {
    soc_printf("The run failed.\n");
    return 1;
  }

  for (size_t i = 0; i < kLanes; ++i) {
    unsigned sum = (kX[i] + kY[i]) % kQ;
    unsigned b0 = boolean[i], b1 = boolean[kLanes + i];
    unsigned a0 = arithmetic[i], a1 = arithmetic[kLanes + i];
    soc_printf("%u + %u = %u = 0x%x ^ 0x%x = %u + %u mod q\n", (unsigned)kX[i], (unsigned)kY[i],
               sum, b0, b1, a0, a1);
    if ((b0 ^ b1) != sum || a0 >= kQ || a1 >= kQ || (a0 + a1) % kQ != sum) {
      soc_printf("That is wrong.\n");
      return 1;
    }
  }
  return 0;
}
