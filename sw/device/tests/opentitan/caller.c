// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A caller of our driver, in the manner of OpenTitan's crypto library. Its application is stock.s.

#include "sw/device/lib/crypto/drivers/otbn.h"
#include "sw/device/runtime/soc.h"

OTBN_DECLARE_APP_SYMBOLS(stock);
OTBN_DECLARE_SYMBOL_ADDR(stock, operand);

// The arrays have OpenTitan's type.
extern const uint32_t OTBN_SYMBOL_ADDR(stock, operand)[];

_Static_assert(kOtbnWideWordNumBits == 256 && kOtbnWideWordNumBytes == 32, "a wide word");

static uint32_t sum[kOtbnWideWordNumWords];

/** Neither `action` nor `result` is declared. */
static status_t run(uint32_t action) {
  const otbn_app_t app = OTBN_APP_T_INIT(stock);
  HARDENED_TRY(otbn_load_app(app));
  HARDENED_TRY(otbn_dmem_set(kOtbnWideWordNumWords, 5, OTBN_ADDR_T_INIT(stock, operand)));
  HARDENED_TRY(otbn_dmem_write(1, &action, OTBN_ADDR_T_INIT(stock, action)));
  HARDENED_TRY(otbn_execute());
  HARDENED_TRY_WIPE_DMEM(otbn_busy_wait_for_done());
  return otbn_dmem_read(kOtbnWideWordNumWords, OTBN_ADDR_T_INIT(stock, result), sum);
}

static status_t try_zero(void) {
  HARDENED_TRY_WIPE_DMEM((status_t){0});
  return OTCRYPTO_OK;
}

int main(void) {
  if (!status_ok(run(0)) || sum[0] != 1305 || sum[7] != 12) {
    return 1;
  }
  if (STAND_IN_CODE(run(2)) != STAND_IN_CODE(OTCRYPTO_RECOV_ERR)) {
    return 2;
  }
  // After the error DMEM was wiped, so its words have wrong check bits.
  if (!status_ok(otbn_dmem_read(kOtbnWideWordNumWords, OTBN_ADDR_T_INIT(stock, operand), sum)) ||
      SOC->bad_reads == 0) {
    return 3;
  }
  return try_zero().value == INT32_MIN ? 0 : 4;
}
