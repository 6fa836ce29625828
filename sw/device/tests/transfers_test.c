// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Plain and checked transfers, at every alignment and at the lengths where their paths change.

#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/job.h"
#include "sw/device/tests/known_answers.h"
#include "sw/device/tests/test.h"

enum { kAddr = 256 };

static SOC_UNCLEARED uint8_t copy[1024 + 8];

static bool random_is_fixed;
static uint32_t fixed_random;

uint32_t otbn_platform_random_word(void) { return random_is_fixed ? fixed_random : SOC->random; }

static void check_round_trip(size_t len, size_t shift, bool checked) {
  const uint8_t *bytes = kMessage + len + shift;
  otbn_io_fill(&OTBN_DMEM_WORD(kAddr), UINT32_MAX, words_for(len) + 1);
  test_mark(copy + shift + len, 4);
  if (checked) {
    CHECK_EQ(otbn_io_write(kAddr, bytes, len), kOtbnIoOk);
    CHECK_EQ(otbn_io_read(kAddr, copy + shift, len), kOtbnIoOk);
    CHECK_EQ(otbn_io_compare(kAddr, bytes, len), kOtbnIoOk);
  } else {
    otbn_io_copy_to(&OTBN_DMEM_WORD(kAddr), bytes, len);
    otbn_io_copy_from(copy + shift, &OTBN_DMEM_WORD(kAddr), len);
  }
  CHECK(test_same(copy + shift, bytes, len) && test_marked(copy + shift + len, 4));
  CHECK_EQ(OTBN_DMEM_WORD(kAddr + 4 * words_for(len)), UINT32_MAX);
  CHECK(len % 4 == 0 || OTBN_DMEM_WORD(kAddr + len / 4 * 4) >> 8 * (len % 4) == 0);
}

static void every_byte_arrives_and_no_other(void) {
  static const uint8_t kLengths[] = {0, 3, 4, 9, 28, 32, 36, 62, 100, 121};
  test_await_otbn(OTBN_STATUS_STATUS_VALUE_IDLE);
  for (size_t i = 0; i < 4 * ARRAYSIZE(kLengths); ++i) {
    check_round_trip(kLengths[i / 4], i % 4, i % 2 == i / 4 % 2);
  }
}

static void the_walk_is_whole_at_the_extremes_of_chance(void) {
  static const uint8_t kWords[] = {2, 3, 9, 15, 30};
  random_is_fixed = true;
  for (size_t i = 0; i < 2 * ARRAYSIZE(kWords); ++i) {
    fixed_random = i % 2 == 0 ? 0 : UINT32_MAX;
    check_round_trip(4 * kWords[i / 2], 0, true);
  }
  random_is_fixed = false;
}

static void a_flip_in_any_word_is_caught(void) {
  enum { kLen = 4 * 13 + 2 };
  for (uint32_t at = 0; at < kLen; at += 4) {
    uint32_t bit = 1u << (at == 52 ? 15 : 5 * at % 32 + at / 4 % 4);
    test_glitch_write(OTBN_DMEM_REG_OFFSET + kAddr + at, bit);
    CHECK_EQ(otbn_io_write(kAddr, kMessage, kLen), kOtbnIoDamaged);
    CHECK_EQ(otbn_io_compare(kAddr, kMessage, kLen), kOtbnIoDamaged);
  }
}

static void a_job_moves_bytes_at_any_address(void) {
  for (size_t i = 0; i < 16; ++i) {
    size_t first = i % 4 + 1;
    size_t second = i / 4 * 3 + 1;
    pqc_set_checked_transfers(i % 3 == 0);
    pqc_job_write(kAddr, (pqc_in_t){kMessage + i, first});
    pqc_job_write(kAddr + first, (pqc_in_t){kMessage + i + first, second});
    test_mark(copy, 20);
    pqc_job_read(kAddr + 1, (pqc_out_t){copy, first + second - 1});
    CHECK(test_same(copy, kMessage + i + 1, first + second - 1));
    CHECK(test_marked(copy + first + second - 1, 4));
  }
  pqc_set_checked_transfers(false);
}

static void an_unaligned_buffer_costs_at_most_twice_as_much(void) {
  soc_cost_t in[4] = {0};
  soc_cost_t out[4] = {0};
  for (size_t shift = 0; shift < 4; ++shift) {
    SOC_MEASURE(&in[shift], (pqc_job_write(kAddr, (pqc_in_t){kMessage + shift, 1024}), 0));
    SOC_MEASURE(&out[shift], (pqc_job_read(kAddr, (pqc_out_t){copy + shift, 1024}), 0));
    soc_printf("  a KiB at %u: %u cycles in, %u out\n", (unsigned)shift, (unsigned)in[shift].cycles,
               (unsigned)out[shift].cycles);
    CHECK(in[shift].cycles <= 2 * in[0].cycles && out[shift].cycles <= 2 * out[0].cycles);
  }
}

int main(void) {
  RUN(every_byte_arrives_and_no_other);
  RUN(the_walk_is_whole_at_the_extremes_of_chance);
  RUN(a_flip_in_any_word_is_caught);
  RUN(a_job_moves_bytes_at_any_address);
  RUN(an_unaligned_buffer_costs_at_most_twice_as_much);
  return 0;
}
