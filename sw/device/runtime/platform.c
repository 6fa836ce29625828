// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The OTBN libraries' platform functions, for the simulated system. They are weak, so firmware can
// define its own.

#include "sw/device/lib/otbn/platform.h"

#include "sw/device/lib/otbn/registers.h"
#include "sw/device/runtime/soc.h"

__attribute__((weak)) bool otbn_platform_wait_for_irq(uint32_t max_cycles) {
  // With traps masked, an interrupt in mie still ends a wfi, and no handler can take it away first.
  uint32_t traps = soc_mask_traps();
  uint32_t enabled;
  __asm__ volatile("csrrw %0, mie, %1" : "=r"(enabled) : "r"(kSocIrqTimer | kSocIrqOtbn));
  SOC->alarm = max_cycles;
  // A handler that ran before this call has disabled the interrupt, but left it in INTR_STATE.
  uint32_t pending = traps != 0 && OTBN_REG(INTR_STATE) != 0 ? kSocIrqOtbn : 0;
  while (pending == 0) {
    __asm__ volatile("wfi\n\tcsrr %0, mip" : "=r"(pending));
  }
  __asm__ volatile("csrw mie, %0" : : "r"(enabled));
  soc_restore_traps(traps);
  return pending & kSocIrqOtbn;
}

__attribute__((weak)) uint32_t otbn_platform_random_word(void) { return SOC->random; }
