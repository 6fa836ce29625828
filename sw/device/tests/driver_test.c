// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/base/crc32.h"
#include "sw/device/lib/base/lz4.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"
#include "sw/device/tests/stock.h"
#include "sw/device/tests/test.h"

#define CHECK_DRIVER(call, expected) CHECK_EQ((call).value, (expected).value)
#define CHECK_DRIVER_OK(call) CHECK_DRIVER(call, OTCRYPTO_OK)

static void check_stock_run(void) {
  uint32_t sum[kStockWords];
  CHECK_DRIVER_OK(stock_start(kStockAdd));
  CHECK_DRIVER_OK(stock_finish(sum));
  CHECK_BYTES(sum, kStockSum);
  CHECK_EQ(otbn_instruction_count_get(), kStockInstructions);
  CHECK_EQ(otbn_err_bits_get(), 0);
}

static void both_kinds_of_image_load_even_straight_after_reset(void) {
  test_reset_otbn();
  CHECK_DRIVER_OK(otbn_load_app(kStockApp));
  check_stock_run();
  CHECK_DRIVER_OK(otbn_load_plain_app(&kStockPlainApp));
  check_stock_run();
}

static void a_damaged_image_is_refused(void) {
  test_glitch_write(OTBN_IMEM_REG_OFFSET + 64, 1 << 9);
  CHECK_DRIVER(otbn_load_plain_app(&kStockPlainApp), OTCRYPTO_FATAL_ERR);
  test_glitch_write(OTBN_DMEM_REG_OFFSET + 4, 1);
  CHECK_DRIVER(otbn_load_app(kStockApp), OTCRYPTO_FATAL_ERR);

  otbn_app_t app = kStockApp;
  app.imem_compressed_end = app.imem_compressed_start + 9;
  CHECK_DRIVER(otbn_load_app(app), OTCRYPTO_BAD_ARGS);
  app = kStockApp;
  app.imem_uncompressed_words = OTBN_IMEM_SIZE_WORDS + 1;
  CHECK_DRIVER(otbn_load_app(app), OTCRYPTO_BAD_ARGS);
  app = kStockApp;
  app.dmem_data_start_addr = OTBN_DMEM_SIZE_BYTES - 4;
  CHECK_DRIVER(otbn_load_app(app), OTCRYPTO_BAD_ARGS);
  CHECK_DRIVER(otbn_load_plain_app(NULL), OTCRYPTO_BAD_ARGS);
}

static void lz4_stays_inside_its_buffers(void) {
  // Two literals, a match of 19 + 1 bytes at distance 2, one literal.
  uint8_t block[] = {0x2f, 'a', 'b', 2, 0, 1, 0x10, '!'};
  uint8_t out[24];
  CHECK(otbn_lz4_decode_block(block, sizeof(block), out, 23));
  CHECK(test_same(out, "ababababababababababab!", 23));
  CHECK(!otbn_lz4_decode_block(block, sizeof(block), out, 24));
  for (size_t len = 0; len < sizeof(block); ++len) {
    CHECK(!otbn_lz4_decode_block(block, len, out, 23));
  }
  test_mark(out, sizeof(out));
  CHECK(!otbn_lz4_decode_block(block, sizeof(block), out, 21) && test_marked(out + 21, 3));
  block[3] = 3;
  CHECK(!otbn_lz4_decode_block(block, sizeof(block), out, 23));
  block[3] = 0;
  CHECK(!otbn_lz4_decode_block(block, sizeof(block), out, 23));
}

static void crc32_is_that_of_zlib(void) {
  CHECK_EQ(otbn_crc32_add48(0, 0x00500113, 0x8000), 0x2f5574a4);
  CHECK_EQ(otbn_crc32_add48(0x2f5574a4, 0x73, 0x8001), 0x89ca8717);
}

static void transfers_move_every_byte_and_no_other(void) {
  static const char kText[] = "Sixty-five bytes and a little, so that the walk has 17 words to do.";
  static const size_t kLengths[] = {0, 1, 4, 7, 8, 13, 32, 65};
  uint8_t copy[76];
  for (size_t i = 0; i < ARRAYSIZE(kLengths); ++i) {
    size_t len = kLengths[i];
    mmio_region_fill32(OTBN_DMEM, 256, UINT32_MAX, 18);
    CHECK_DRIVER_OK(otbn_dmem_write_bytes(len, kText + i % 3, 256));
    mmio_region_memcpy_from_mmio32(OTBN_DMEM, 256, copy, 72);
    CHECK(test_same(copy, kText + i % 3, len) && test_zeroed(copy + len, -len % 4));
    CHECK_EQ(copy[4 * words_for(len)], 0xff);
    test_mark(copy, sizeof(copy));
    CHECK_DRIVER_OK(otbn_dmem_read_bytes(len, 256, copy + 1));
    CHECK(test_same(copy + 1, kText + i % 3, len) && test_marked(copy + 1 + len, 4));
    CHECK_DRIVER_OK(otbn_dmem_compare_bytes(len, 256, copy + 1));
    if (len > 0) {
      copy[len] ^= 0x80;
      CHECK_DRIVER(otbn_dmem_compare_bytes(len, 256, copy + 1), OTCRYPTO_FATAL_ERR);
      CHECK_DRIVER_OK(otbn_dmem_compare_bytes(len - 1, 256, copy + 1));
    }
  }
}

static void transfers_go_in_changing_orders(void) {
  // In a copy of DMEM to one word further up, each word that moves before its neighbour above
  // overwrites it. So the result tells of the order.
  const uint32_t *window = (const uint32_t *)mmio_region_word(OTBN_DMEM, 0);
  uint32_t results[2][32];
  for (size_t run = 0; run < 2; ++run) {
    for (size_t i = 0; i < 32; ++i) {
      mmio_region_write32(OTBN_DMEM, 4 * i, i);
    }
    CHECK_DRIVER_OK(otbn_dmem_write(31, window, 4));
    CHECK_DRIVER_OK(otbn_dmem_read(32, 0, results[run]));
  }
  CHECK(!test_same(results[0], results[1], sizeof(results[0])));
}

static void set_fills_up_to_the_last_word(void) {
  uint32_t words[5];
  CHECK_DRIVER_OK(otbn_dmem_set(5, 0x01020304, OTBN_DMEM_SIZE_BYTES - sizeof(words)));
  CHECK_DRIVER_OK(otbn_dmem_read(5, OTBN_DMEM_SIZE_BYTES - sizeof(words), words));
  for (size_t i = 0; i < ARRAYSIZE(words); ++i) {
    CHECK_EQ(words[i], 0x01020304);
  }
}

static void bad_transfers_are_refused(void) {
  uint32_t words[4] = {0};
  CHECK_DRIVER(otbn_dmem_write(1, NULL, 0), OTCRYPTO_BAD_ARGS);
  CHECK_DRIVER(otbn_dmem_write(1, words, 2), OTCRYPTO_BAD_ARGS);
  CHECK_DRIVER(otbn_dmem_write(2, words, OTBN_DMEM_SIZE_BYTES - 4), OTCRYPTO_BAD_ARGS);
  CHECK_DRIVER(otbn_dmem_set(1u << 30, 0, 0), OTCRYPTO_BAD_ARGS);
  CHECK_DRIVER(otbn_dmem_read(2, -4u, words), OTCRYPTO_BAD_ARGS);
  test_glitch_write(OTBN_DMEM_REG_OFFSET + 8, 1u << 31);
  CHECK_DRIVER(otbn_dmem_write(4, words, 0), OTCRYPTO_FATAL_ERR);
}

static void a_busy_otbn_is_left_alone(void) {
  uint32_t sum[kStockWords];
  CHECK_DRIVER_OK(otbn_load_plain_app(&kStockPlainApp));
  CHECK_DRIVER_OK(otbn_set_ctrl_wfi_enable(true));
  CHECK_DRIVER_OK(stock_start(kStockPause));
  CHECK_DRIVER(otbn_busy_wait_for_done(), OTCRYPTO_ASYNC_INCOMPLETE);
  CHECK_DRIVER(otbn_load_app(kStockApp), OTCRYPTO_ASYNC_INCOMPLETE);
  CHECK_DRIVER(otbn_set_ctrl_wfi_enable(false), OTCRYPTO_ASYNC_INCOMPLETE);
  CHECK_DRIVER_OK(otbn_dmem_write(kStockWords, kStockInput, kStockOperand));
  OTBN_REG(CMD) = OTBN_CMD_CMD_VALUE_RESUME;
  CHECK_DRIVER(otbn_dmem_read(1, 0, sum), OTCRYPTO_ASYNC_INCOMPLETE);
  CHECK_DRIVER(otbn_execute(), OTCRYPTO_ASYNC_INCOMPLETE);
  CHECK_DRIVER_OK(stock_finish(sum));
  CHECK_BYTES(sum, kStockSum);
}

static void errors_are_recoverable_unless_made_fatal(void) {
  CHECK_DRIVER_OK(stock_start(kStockFault));
  CHECK_DRIVER(otbn_busy_wait_for_done(), OTCRYPTO_RECOV_ERR);
  CHECK_EQ(otbn_err_bits_get(), 1 << OTBN_ERR_BITS_ILLEGAL_INSN_BIT);
  check_stock_run();
  CHECK_DRIVER_OK(otbn_set_ctrl_software_errs_fatal(true));
  CHECK_DRIVER_OK(stock_start(kStockFault));
  CHECK_DRIVER(otbn_busy_wait_for_done(), OTCRYPTO_FATAL_ERR);
  CHECK_DRIVER(otbn_dmem_sec_wipe(), OTCRYPTO_FATAL_ERR);
  CHECK_DRIVER(stock_start(kStockAdd), OTCRYPTO_FATAL_ERR);
}

int main(void) {
  RUN(both_kinds_of_image_load_even_straight_after_reset);
  RUN(a_damaged_image_is_refused);
  RUN(lz4_stays_inside_its_buffers);
  RUN(crc32_is_that_of_zlib);
  RUN(transfers_move_every_byte_and_no_other);
  RUN(transfers_go_in_changing_orders);
  RUN(set_fills_up_to_the_last_word);
  RUN(bad_transfers_are_refused);
  RUN(a_busy_otbn_is_left_alone);
  RUN(errors_are_recoverable_unless_made_fatal);
  return 0;
}
