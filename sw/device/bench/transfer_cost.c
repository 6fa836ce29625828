// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Writes to the pipe the cycles for which a KiB moves in and out: plainly, then checked, and each
// with an aligned buffer, then an unaligned one.

#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/runtime/soc.h"

enum { kBytes = 1024 };

static uint8_t buffer[kBytes + 4] __attribute__((aligned(4)));

static void report(uint32_t start) {
  uint32_t cycles = SOC->cycles - start;
  soc_write(&cycles, sizeof(cycles));
}

int main(void) {
  bool failed = otbn_io_poll(UINT32_MAX) != kOtbnIoOk;
  for (size_t shift = 0; shift < 2; ++shift) {
    uint32_t start = SOC->cycles;
    otbn_io_copy_to(&OTBN_DMEM_WORD(0), buffer + shift, kBytes);
    report(start);
    start = SOC->cycles;
    otbn_io_copy_from(buffer + shift, &OTBN_DMEM_WORD(0), kBytes);
    report(start);
  }
  for (size_t shift = 0; shift < 2; ++shift) {
    uint32_t start = SOC->cycles;
    failed |= otbn_io_write(0, buffer + shift, kBytes) != kOtbnIoOk;
    report(start);
    start = SOC->cycles;
    failed |= otbn_io_read(0, buffer + shift, kBytes) != kOtbnIoOk;
    failed |= otbn_io_compare(0, buffer + shift, kBytes) != kOtbnIoOk;
    report(start);
  }
  return failed;
}
