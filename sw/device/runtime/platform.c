// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The OTBN libraries' platform functions, for the simulated system.

#include "sw/device/lib/base/otbn_platform.h"
#include "sw/device/runtime/soc.h"

// The bits of mie and mip. OTBN drives the external interrupt.
enum { kIrqTimer = 1 << 7, kIrqExternal = 1 << 11 };

bool otbn_platform_wait_for_irq(uint32_t max_cycles) {
  SOC->alarm = max_cycles;
  // An interrupt in mie ends a wfi, and causes no trap as long as mstatus.MIE is clear.
  __asm__ volatile("csrw mie, %0" : : "r"(kIrqTimer | kIrqExternal) : "memory");
  uint32_t pending;
  do {
    __asm__ volatile("wfi\n\tcsrr %0, mip" : "=r"(pending));
  } while (pending == 0);
  return pending & kIrqExternal;
}

uint32_t otbn_platform_random_word(void) { return SOC->random; }
