// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The host's side of stock.s, written against the driver as OpenTitan's firmware would be.

#ifndef SW_DEVICE_TESTS_STOCK_H_
#define SW_DEVICE_TESTS_STOCK_H_

#include "sw/device/lib/crypto/drivers/otbn.h"

OTBN_DECLARE_APP_SYMBOLS(stock);
OTBN_DECLARE_SYMBOL_ADDR(stock, action);
OTBN_DECLARE_SYMBOL_ADDR(stock, operand);
OTBN_DECLARE_SYMBOL_ADDR(stock, result);

static const otbn_app_t kStockApp = OTBN_APP_T_INIT(stock);
static const otbn_plain_app_t kStockPlainApp = OTBN_PLAIN_APP_T_INIT(stock);
static const otbn_addr_t kStockAction = OTBN_ADDR_T_INIT(stock, action);
static const otbn_addr_t kStockOperand = OTBN_ADDR_T_INIT(stock, operand);
static const otbn_addr_t kStockResult = OTBN_ADDR_T_INIT(stock, result);

enum { kStockAdd, kStockPause, kStockFault };
enum { kStockWords = 8, kStockInstructions = 316 };

static const uint32_t kStockInput[kStockWords] = {UINT32_MAX, 10, 20, 30, 40, 50, 60, 70};
static const uint32_t kStockSum[kStockWords] = {1299, 12, 22, 33, 44, 55, 66, 77};

/** Starts the loaded application on kStockInput. */
static inline status_t stock_start(uint32_t action) {
  HARDENED_TRY(otbn_dmem_write(kStockWords, kStockInput, kStockOperand));
  HARDENED_TRY(otbn_dmem_set(1, action, kStockAction));
  return otbn_execute();
}

static inline status_t stock_finish(uint32_t sum[kStockWords]) {
  HARDENED_TRY(otbn_busy_wait_for_done());
  return otbn_dmem_read(kStockWords, kStockResult, sum);
}

#endif  // SW_DEVICE_TESTS_STOCK_H_
