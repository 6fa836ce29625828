// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/dif/autogen/dif_otbn_autogen.h"

static dif_result_t write_register(const dif_otbn_t *otbn, uint16_t offset, uint32_t value) {
  if (otbn == NULL) {
    return kDifBadArg;
  }
  mmio_region_write32(otbn->base_addr, offset, value);
  return kDifOk;
}

dif_result_t dif_otbn_init(mmio_region_t base_addr, dif_otbn_t *otbn) {
  if (otbn == NULL) {
    return kDifBadArg;
  }
  *otbn = (dif_otbn_t){.base_addr = base_addr, .dt = kDtOtbnCount};
  return kDifOk;
}

dif_result_t dif_otbn_init_from_dt(dt_otbn_t dt, dif_otbn_t *otbn) {
  if (otbn == NULL || dt != kDtOtbn) {
    return kDifBadArg;
  }
  *otbn = (dif_otbn_t){.base_addr = mmio_region_from_addr(dt_otbn_primary_reg_block(dt)), .dt = dt};
  return kDifOk;
}

dif_result_t dif_otbn_get_dt(const dif_otbn_t *otbn, dt_otbn_t *dt) {
  if (otbn == NULL || dt == NULL || otbn->dt != kDtOtbn) {
    return kDifBadArg;
  }
  *dt = otbn->dt;
  return kDifOk;
}

dif_result_t dif_otbn_alert_force(const dif_otbn_t *otbn, dif_otbn_alert_t alert) {
  if (alert != kDifOtbnAlertFatal && alert != kDifOtbnAlertRecov) {
    return kDifBadArg;
  }
  return write_register(otbn, OTBN_ALERT_TEST_REG_OFFSET, 1u << alert);
}

dif_result_t dif_otbn_irq_get_type(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                   dif_irq_type_t *type) {
  if (otbn == NULL || irq != kDifOtbnIrqDone || type == NULL) {
    return kDifBadArg;
  }
  *type = kDifIrqTypeEvent;
  return kDifOk;
}

dif_result_t dif_otbn_irq_get_state(const dif_otbn_t *otbn,
                                    dif_otbn_irq_state_snapshot_t *snapshot) {
  if (otbn == NULL || snapshot == NULL) {
    return kDifBadArg;
  }
  *snapshot = mmio_region_read32(otbn->base_addr, OTBN_INTR_STATE_REG_OFFSET);
  return kDifOk;
}

dif_result_t dif_otbn_irq_is_pending(const dif_otbn_t *otbn, dif_otbn_irq_t irq, bool *is_pending) {
  if (otbn == NULL || irq != kDifOtbnIrqDone || is_pending == NULL) {
    return kDifBadArg;
  }
  *is_pending = mmio_region_read32(otbn->base_addr, OTBN_INTR_STATE_REG_OFFSET) >> irq & 1;
  return kDifOk;
}

dif_result_t dif_otbn_irq_acknowledge_state(const dif_otbn_t *otbn,
                                            dif_otbn_irq_state_snapshot_t snapshot) {
  return write_register(otbn, OTBN_INTR_STATE_REG_OFFSET, snapshot);
}

dif_result_t dif_otbn_irq_acknowledge_all(const dif_otbn_t *otbn) {
  return dif_otbn_irq_acknowledge_state(otbn, UINT32_MAX);
}

dif_result_t dif_otbn_irq_acknowledge(const dif_otbn_t *otbn, dif_otbn_irq_t irq) {
  return irq == kDifOtbnIrqDone ? dif_otbn_irq_acknowledge_state(otbn, 1u << irq) : kDifBadArg;
}

dif_result_t dif_otbn_irq_force(const dif_otbn_t *otbn, dif_otbn_irq_t irq, bool value) {
  if (irq != kDifOtbnIrqDone) {
    return kDifBadArg;
  }
  return write_register(otbn, OTBN_INTR_TEST_REG_OFFSET, (uint32_t)value << irq);
}

dif_result_t dif_otbn_irq_get_enabled(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                      dif_toggle_t *state) {
  if (otbn == NULL || irq != kDifOtbnIrqDone || state == NULL) {
    return kDifBadArg;
  }
  bool enabled = mmio_region_read32(otbn->base_addr, OTBN_INTR_ENABLE_REG_OFFSET) >> irq & 1;
  *state = enabled ? kDifToggleEnabled : kDifToggleDisabled;
  return kDifOk;
}

dif_result_t dif_otbn_irq_set_enabled(const dif_otbn_t *otbn, dif_otbn_irq_t irq,
                                      dif_toggle_t state) {
  if (otbn == NULL || irq != kDifOtbnIrqDone ||
      (state != kDifToggleEnabled && state != kDifToggleDisabled)) {
    return kDifBadArg;
  }
  uint32_t others = mmio_region_read32(otbn->base_addr, OTBN_INTR_ENABLE_REG_OFFSET) & ~(1u << irq);
  return write_register(otbn, OTBN_INTR_ENABLE_REG_OFFSET, others | (uint32_t)state << irq);
}

dif_result_t dif_otbn_irq_disable_all(const dif_otbn_t *otbn,
                                      dif_otbn_irq_enable_snapshot_t *snapshot) {
  if (otbn != NULL && snapshot != NULL) {
    *snapshot = mmio_region_read32(otbn->base_addr, OTBN_INTR_ENABLE_REG_OFFSET);
  }
  return write_register(otbn, OTBN_INTR_ENABLE_REG_OFFSET, 0);
}

dif_result_t dif_otbn_irq_restore_all(const dif_otbn_t *otbn,
                                      const dif_otbn_irq_enable_snapshot_t *snapshot) {
  if (snapshot == NULL) {
    return kDifBadArg;
  }
  return write_register(otbn, OTBN_INTR_ENABLE_REG_OFFSET, *snapshot);
}
