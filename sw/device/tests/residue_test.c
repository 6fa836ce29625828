// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Transfers leave nothing on the stack that depends on the data, not even a checksum. With the
// same order, two secrets must leave the same words there.

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/runtime/soc.h"

enum { kStackWords = 96, kMaxLen = 4 * 27 + 3, kFirstSalt = 0x1e3779b1 };

static uint8_t secret[kMaxLen];
static uint32_t residue[kStackWords];

// These are in RAM, so that no function that is called saves their values on the stack.
static volatile uint32_t salt;
static volatile size_t step;
static volatile bool failed;

uint32_t otbn_platform_random_word(void) { return 0x5a5a1234; }

static void write_many(void) { failed |= otbn_io_write(0, secret, kMaxLen) != kOtbnIoOk; }
static void write_few(void) { failed |= otbn_io_write(0, secret, 4 * 7 + 1) != kOtbnIoOk; }
static void set(void) { failed |= otbn_io_set(256, salt, 4 * 20) != kOtbnIoOk; }
static void read_all(void) { failed |= otbn_io_read(0, secret, kMaxLen) != kOtbnIoOk; }
static void compare(void) { failed |= otbn_io_compare(0, secret, kMaxLen) != kOtbnIoOk; }
static void copy_to(void) { otbn_io_copy_to(&OTBN_DMEM_WORD(0), secret, kMaxLen); }
static void copy_from(void) { otbn_io_copy_from(secret, &OTBN_DMEM_WORD(0), kMaxLen); }

static void (*const kSteps[])(void) = {write_many, write_few, set,      read_all,
                                       compare,    copy_to,   copy_from};

static __attribute__((noinline)) void choose_secret(void) {
  for (size_t i = 0; i < kMaxLen; ++i) {
    secret[i] = (uint8_t)((i + 1) * salt >> 8);
  }
  copy_to();
}

/** Makes a step on a clean stack. Returns whether it leaves other words than the last one did. */
static __attribute__((noinline)) bool residue_changes(void) {
  volatile uint32_t *top;
  __asm__ volatile("mv %0, sp" : "=r"(top));
  for (int i = 1; i <= kStackWords; ++i) {
    top[-i] = 0;
  }
  kSteps[step]();
  bool changed = false;
  for (int i = 1; i <= kStackWords; ++i) {
    changed |= top[-i] != residue[i - 1];
    residue[i - 1] = top[-i];
  }
  return changed;
}

int main(void) {
  failed = otbn_io_poll(UINT32_MAX) != kOtbnIoOk;
  for (step = 0; step < ARRAYSIZE(kSteps); ++step) {
    for (salt = kFirstSalt; salt <= 2 * kFirstSalt; salt += kFirstSalt) {
      choose_secret();
      if (residue_changes() && salt != kFirstSalt) {
        soc_printf("step %u leaves a residue\n", (unsigned)step);
        failed = true;
      }
    }
  }
  return failed;
}
