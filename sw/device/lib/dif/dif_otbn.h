// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Device interface functions for OTBN: one function for each thing that its registers can do,
// under the names and signatures that OpenTitan uses. None of them waits.

#ifndef SW_DEVICE_LIB_DIF_DIF_OTBN_H_
#define SW_DEVICE_LIB_DIF_DIF_OTBN_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hw/ip/otbn/data/otbn_regs.h"
#include "sw/device/lib/base/mmio.h"
#include "sw/device/lib/dif/dif_base.h"

typedef struct dif_otbn {
  mmio_region_t base_addr;
} dif_otbn_t;

/** The chip's instances of OTBN. */
typedef enum dt_otbn {
  kDtOtbn = 0,
} dt_otbn_t;

typedef enum dif_otbn_cmd {
  kDifOtbnCmdExecute = OTBN_CMD_CMD_VALUE_EXECUTE,
  kDifOtbnCmdSecWipeDmem = OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM,
  kDifOtbnCmdSecWipeImem = OTBN_CMD_CMD_VALUE_SEC_WIPE_IMEM,
  kDifOtbnCmdResume = OTBN_CMD_CMD_VALUE_RESUME,
} dif_otbn_cmd_t;

typedef enum dif_otbn_status {
  kDifOtbnStatusIdle = OTBN_STATUS_STATUS_VALUE_IDLE,
  kDifOtbnStatusBusyExecute = OTBN_STATUS_STATUS_VALUE_BUSY_EXECUTE,
  kDifOtbnStatusBusySecWipeDmem = OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_DMEM,
  kDifOtbnStatusBusySecWipeImem = OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_IMEM,
  kDifOtbnStatusBusySecWipeInt = OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT,
  kDifOtbnStatusPaused = OTBN_STATUS_STATUS_VALUE_PAUSED,
  kDifOtbnStatusLocked = OTBN_STATUS_STATUS_VALUE_LOCKED,
} dif_otbn_status_t;

/** The bits of ERR_BITS. Several can be set at once. */
typedef enum dif_otbn_err_bits {
  kDifOtbnErrBitsNoError = 0,
  kDifOtbnErrBitsBadDataAddr = 1 << OTBN_ERR_BITS_BAD_DATA_ADDR_BIT,
  kDifOtbnErrBitsBadInsnAddr = 1 << OTBN_ERR_BITS_BAD_INSN_ADDR_BIT,
  kDifOtbnErrBitsCallStack = 1 << OTBN_ERR_BITS_CALL_STACK_BIT,
  kDifOtbnErrBitsIllegalInsn = 1 << OTBN_ERR_BITS_ILLEGAL_INSN_BIT,
  kDifOtbnErrBitsLoop = 1 << OTBN_ERR_BITS_LOOP_BIT,
  kDifOtbnErrBitsKeyInvalid = 1 << OTBN_ERR_BITS_KEY_INVALID_BIT,
  kDifOtbnErrBitsRndRepChkFail = 1 << OTBN_ERR_BITS_RND_REP_CHK_FAIL_BIT,
  kDifOtbnErrBitsRndFipsChkFail = 1 << OTBN_ERR_BITS_RND_FIPS_CHK_FAIL_BIT,
  kDifOtbnErrBitsMaiSoftwareError = 1 << OTBN_ERR_BITS_MAI_SOFTWARE_ERROR_BIT,
  kDifOtbnErrBitsImemIntgViolation = 1 << OTBN_ERR_BITS_IMEM_INTG_VIOLATION_BIT,
  kDifOtbnErrBitsDmemIntgViolation = 1 << OTBN_ERR_BITS_DMEM_INTG_VIOLATION_BIT,
  kDifOtbnErrBitsRegIntgViolation = 1 << OTBN_ERR_BITS_REG_INTG_VIOLATION_BIT,
  kDifOtbnErrBitsBusIntgViolation = 1 << OTBN_ERR_BITS_BUS_INTG_VIOLATION_BIT,
  kDifOtbnErrBitsBadInternalState = 1 << OTBN_ERR_BITS_BAD_INTERNAL_STATE_BIT,
  kDifOtbnErrBitsIllegalBusAccess = 1 << OTBN_ERR_BITS_ILLEGAL_BUS_ACCESS_BIT,
  kDifOtbnErrBitsLifecycleEscalation = 1 << OTBN_ERR_BITS_LIFECYCLE_ESCALATION_BIT,
  kDifOtbnErrBitsFatalSoftware = 1 << OTBN_ERR_BITS_FATAL_SOFTWARE_BIT,
} dif_otbn_err_bits_t;

typedef enum dif_otbn_alert {
  kDifOtbnAlertFatal = OTBN_ALERT_TEST_FATAL_BIT,
  kDifOtbnAlertRecov = OTBN_ALERT_TEST_RECOV_BIT,
} dif_otbn_alert_t;

typedef enum dif_otbn_irq {
  kDifOtbnIrqDone = OTBN_INTR_STATE_DONE_BIT,
} dif_otbn_irq_t;

/** The values of INTR_STATE and INTR_ENABLE. */
typedef uint32_t dif_otbn_irq_state_snapshot_t;
typedef uint32_t dif_otbn_irq_enable_snapshot_t;

// Handles. Neither function touches the hardware.

dif_result_t dif_otbn_init(mmio_region_t base_addr, dif_otbn_t *otbn);
dif_result_t dif_otbn_init_from_dt(dt_otbn_t dt, dif_otbn_t *otbn);

// Commands and state.

/** Disables and clears the interrupt. */
dif_result_t dif_otbn_reset(const dif_otbn_t *otbn);
dif_result_t dif_otbn_write_cmd(const dif_otbn_t *otbn, dif_otbn_cmd_t cmd);
dif_result_t dif_otbn_get_status(const dif_otbn_t *otbn, dif_otbn_status_t *status);
dif_result_t dif_otbn_get_err_bits(const dif_otbn_t *otbn, dif_otbn_err_bits_t *err_bits);
dif_result_t dif_otbn_get_insn_cnt(const dif_otbn_t *otbn, uint32_t *insn_cnt);
dif_result_t dif_otbn_get_load_checksum(const dif_otbn_t *otbn, uint32_t *checksum);
dif_result_t dif_otbn_clear_load_checksum(const dif_otbn_t *otbn);

// CTRL. Unless OTBN is idle it ignores a change, and these return kDifUnavailable.

dif_result_t dif_otbn_set_ctrl_software_errs_fatal(const dif_otbn_t *otbn, bool enable);
dif_result_t dif_otbn_set_ctrl_wfi_enable(const dif_otbn_t *otbn, bool enable);

// Memories. The offset and the length must be multiples of 4; the buffer may lie anywhere.
// An access while OTBN is busy locks it.

dif_result_t dif_otbn_imem_write(const dif_otbn_t *otbn, uint32_t offset_bytes, const void *src,
                                 size_t len_bytes);
dif_result_t dif_otbn_imem_read(const dif_otbn_t *otbn, uint32_t offset_bytes, void *dest,
                                size_t len_bytes);
dif_result_t dif_otbn_dmem_write(const dif_otbn_t *otbn, uint32_t offset_bytes, const void *src,
                                 size_t len_bytes);
dif_result_t dif_otbn_dmem_read(const dif_otbn_t *otbn, uint32_t offset_bytes, void *dest,
                                size_t len_bytes);
size_t dif_otbn_get_imem_size_bytes(const dif_otbn_t *otbn);
/** The size of the part of DMEM that the host can reach. */
size_t dif_otbn_get_dmem_size_bytes(const dif_otbn_t *otbn);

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

#endif  // SW_DEVICE_LIB_DIF_DIF_OTBN_H_
