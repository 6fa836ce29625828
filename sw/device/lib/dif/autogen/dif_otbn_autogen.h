// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The part of the DIF that every block has: its handle, alerts and interrupt. An OpenTitan tree
// generates files of its own at this path. Include dif_otbn.h.

#ifndef SW_DEVICE_LIB_DIF_AUTOGEN_DIF_OTBN_AUTOGEN_H_
#define SW_DEVICE_LIB_DIF_AUTOGEN_DIF_OTBN_AUTOGEN_H_

#include <stdbool.h>
#include <stdint.h>

#include "hw/top/dt/otbn.h"
#include "hw/top/otbn_regs.h"
#include "sw/device/lib/base/mmio.h"
#include "sw/device/lib/dif/dif_base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dif_otbn {
  mmio_region_t base_addr;
  dt_otbn_t dt;
} dif_otbn_t;

typedef enum dif_otbn_alert {
  kDifOtbnAlertFatal = OTBN_ALERT_TEST_FATAL_BIT,
  kDifOtbnAlertRecov = OTBN_ALERT_TEST_RECOV_BIT,
} dif_otbn_alert_t;

typedef dt_otbn_irq_t dif_otbn_irq_t;
#define kDifOtbnIrqDone kDtOtbnIrqDone
/** Lets a program spell the type as `enum dif_otbn_irq`. */
#define dif_otbn_irq dt_otbn_irq

/** The values of INTR_STATE and INTR_ENABLE. */
typedef uint32_t dif_otbn_irq_state_snapshot_t;
typedef uint32_t dif_otbn_irq_enable_snapshot_t;

// Handles. No function here touches the hardware.

dif_result_t dif_otbn_init(mmio_region_t base_addr, dif_otbn_t *otbn);
dif_result_t dif_otbn_init_from_dt(dt_otbn_t dt, dif_otbn_t *otbn);
/** Gives kDifBadArg for a handle that was made from an address. */
dif_result_t dif_otbn_get_dt(const dif_otbn_t *otbn, dt_otbn_t *dt);

// Alerts and the interrupt.

dif_result_t dif_otbn_alert_force(const dif_otbn_t *otbn, dif_otbn_alert_t alert);
dif_result_t dif_otbn_irq_get_type(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                   dif_irq_type_t *type);
dif_result_t dif_otbn_irq_get_state(const dif_otbn_t *otbn,
                                    dif_otbn_irq_state_snapshot_t *snapshot);
dif_result_t dif_otbn_irq_is_pending(const dif_otbn_t *otbn, dif_otbn_irq_t irq, bool *is_pending);
dif_result_t dif_otbn_irq_acknowledge_state(const dif_otbn_t *otbn,
                                            dif_otbn_irq_state_snapshot_t snapshot);
dif_result_t dif_otbn_irq_acknowledge_all(const dif_otbn_t *otbn);
dif_result_t dif_otbn_irq_acknowledge(const dif_otbn_t *otbn, dif_otbn_irq_t irq);
dif_result_t dif_otbn_irq_force(const dif_otbn_t *otbn, dif_otbn_irq_t irq, bool value);
dif_result_t dif_otbn_irq_get_enabled(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                      dif_toggle_t *state);
dif_result_t dif_otbn_irq_set_enabled(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                      dif_toggle_t state);
/** `snapshot` may be null. */
dif_result_t dif_otbn_irq_disable_all(const dif_otbn_t *otbn,
                                      dif_otbn_irq_enable_snapshot_t *snapshot);
dif_result_t dif_otbn_irq_restore_all(const dif_otbn_t *otbn,
                                      const dif_otbn_irq_enable_snapshot_t *snapshot);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_DIF_AUTOGEN_DIF_OTBN_AUTOGEN_H_
