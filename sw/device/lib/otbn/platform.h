// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the OTBN libraries need from the chip that they run on. The integrator defines the two
// functions. platform_opentitan.c does so for OpenTitan, and sw/device/runtime/platform.c for the
// simulated system.

#ifndef SW_DEVICE_LIB_OTBN_PLATFORM_H_
#define SW_DEVICE_LIB_OTBN_PLATFORM_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Sleeps until OTBN's `done` interrupt is pending, or for `max_cycles` of OTBN's clock.
 *
 * It must return at once if the interrupt is pending already, and for no other reason before its
 * time. It must leave INTR_STATE alone. If there is a handler that clears INTR_ENABLE, it must test
 * INTR_STATE before it sleeps, with interrupts masked.
 *
 * @return Whether the interrupt is pending.
 */
bool otbn_platform_wait_for_irq(uint32_t max_cycles);

/**
 * Returns an unpredictable word. It chooses the order of checked transfers, and the masks of a
 * secret that the processor splits. It also hedges otcrypto's signatures, but never makes a key.
 */
uint32_t otbn_platform_random_word(void);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_OTBN_PLATFORM_H_
