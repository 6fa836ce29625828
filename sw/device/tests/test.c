// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/tests/test.h"

#include "sw/device/lib/crypto/drivers/otbn_access.h"

typedef uint32_t __attribute__((may_alias)) buffer_word_t;

enum { kMark = 0xa5 };

static uint32_t allowed_bad_reads;

void test_equal(uint32_t actual, uint32_t expected, const char *text, unsigned line) {
  if (actual != expected) {
    soc_printf("line %u: %s is 0x%x, not 0x%x\n", line, text, (unsigned)actual, (unsigned)expected);
    soc_exit(1);
  }
}

void test_status(pqc_status_t actual, pqc_status_t expected, const char *text, unsigned line) {
  if (actual != expected) {
    soc_printf("line %u: %s gave %s, not %s (ERR_BITS 0x%x)\n", line, text, pqc_status_name(actual),
               pqc_status_name(expected), (unsigned)pqc_err_bits());
    soc_exit(1);
  }
}

void test_run(void (*test)(void), const char *name) {
  soc_printf("%s\n", name);
  uint32_t start = SOC->cycles;
  test();
  CHECK_EQ(SOC->bad_reads, allowed_bad_reads);
  soc_printf("  passed in %u cycles\n", (unsigned)(SOC->cycles - start));
}

bool test_same(const void *a, const void *b, size_t len) {
  size_t words = ((uintptr_t)a | (uintptr_t)b) % 4 == 0 ? len / 4 : 0;
  for (size_t i = 0; i < words; ++i) {
    if (((const buffer_word_t *)a)[i] != ((const buffer_word_t *)b)[i]) {
      return false;
    }
  }
  return memory_equal((const uint8_t *)a + 4 * words, (const uint8_t *)b + 4 * words,
                      len - 4 * words);
}

void test_mark(void *buffer, size_t len) { __builtin_memset(buffer, kMark, len); }

static bool is_filled(const uint8_t *buffer, size_t len, uint8_t value) {
  size_t head = size_min(len, 4);
  const uint8_t word[] = {value, value, value, value};
  return memory_equal(buffer, word, head) && test_same(buffer, buffer + head, len - head);
}

bool test_marked(const void *buffer, size_t len) { return is_filled(buffer, len, kMark); }

bool test_zeroed(const void *buffer, size_t len) { return is_filled(buffer, len, 0); }

void test_allow_bad_reads(void) { allowed_bad_reads = SOC->bad_reads; }

void test_glitch_read(uint32_t offset, uint32_t bits) {
  SOC->glitch_addr = offset;
  SOC->glitch_bits = bits;
}

void test_glitch_write(uint32_t offset, uint32_t bits) { test_glitch_read(offset + 1, bits); }

void test_await_otbn(uint32_t status) {
  while (OTBN_REG(STATUS) != status) {
  }
}

void test_lock_otbn(void) {
  SOC->faults = kSocFaultEscalate;
  test_await_otbn(OTBN_STATUS_STATUS_VALUE_LOCKED);
}

void test_reset_otbn(void) {
  SOC->faults = kSocFaultResetOtbn;
  SOC->faults = 0;
}
