// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Device interface functions for OTBN: one function for each thing that its registers can do,
// under the names and signatures that OpenTitan uses, and with the same bus accesses. None waits.

#ifndef SW_DEVICE_LIB_DIF_DIF_OTBN_H_
#define SW_DEVICE_LIB_DIF_DIF_OTBN_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "hw/top/otbn_regs.h"
#include "sw/device/lib/base/mmio.h"
#include "sw/device/lib/dif/autogen/dif_otbn_autogen.h"
#include "sw/device/lib/dif/dif_base.h"

#ifdef __cplusplus
extern "C" {
#endif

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
dif_result_t dif_otbn_set_ctrl_urnd_ctrl_enable(const dif_otbn_t *otbn, bool enable);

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

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_DIF_DIF_OTBN_H_
