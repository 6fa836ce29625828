// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/job.h"

#include "sw/device/lib/base/memory.h"
#include "sw/device/lib/base/otbn_seal.h"
#include "sw/device/lib/crypto/drivers/otbn_access.h"

enum {
  kRowBytes = 32,
  kDone = 1 << OTBN_INTR_STATE_DONE_BIT,
  kNapCycles = 256,
};

static struct {
  /** The application that this library used last, unless OTBN is known to have lost it. */
  const job_app_t *app;
  job_phase_t phase;
  uint32_t mode;
  bool checked_transfers;
  bool transfer_failed;
} job;

void pqc_set_checked_transfers(bool enable) { job.checked_transfers = enable; }

static void seal(void) { OTBN_REG(LOAD_CHECKSUM) = otbn_seal; }

static bool is_sealed(void) { return OTBN_REG(LOAD_CHECKSUM) == otbn_seal; }

static void acknowledge(void) { OTBN_REG(INTR_STATE) = kDone; }

static bool is_locked(void) { return OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_LOCKED; }

/**
 * Software that writes a wipe to CMD itself keeps the seal, but raises the interrupt. Should it
 * clear that too, reading a garbled word does less harm than running on one.
 */
static bool is_resident(const job_app_t *app) {
  return job.app != NULL && job.app->image->imem_start == app->image->imem_start && is_sealed() &&
         OTBN_REG(INTR_STATE) == 0 && mmio_region_read32(OTBN_DMEM, app->status) == otbn_seal &&
         mmio_region_read32(OTBN_IMEM, 0) == *(const uint32_t *)app->image->imem_start;
}

static bool is_busy(uint32_t state) {
  return state != OTBN_STATUS_STATUS_VALUE_IDLE && state != OTBN_STATUS_STATUS_VALUE_PAUSED &&
         state != OTBN_STATUS_STATUS_VALUE_LOCKED;
}

/** Whether other software has taken OTBN from under the job, and is in the middle of a run. */
static bool is_taken(void) {
  if (job.phase == kJobPaused || is_sealed()) {
    return false;
  }
  uint32_t state = OTBN_REG(STATUS);
  return state == OTBN_STATUS_STATUS_VALUE_BUSY_EXECUTE || state == OTBN_STATUS_STATUS_VALUE_PAUSED;
}

/** Returns STATUS, which is still a busy one if the wait ran out. */
static uint32_t sleep_while_busy(void) {
  OTBN_REG(INTR_ENABLE) = kDone;
  acknowledge();
  uint32_t state = OTBN_REG(STATUS);
  if (is_busy(state) && state != OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT) {
    otbn_platform_wait_for_irq(PQC_MAX_WAIT_CYCLES);
    state = OTBN_REG(STATUS);
  }
  // This wipe may be the one after a reset, which ends without an interrupt.
  for (uint32_t naps = PQC_MAX_WAIT_CYCLES / kNapCycles;
       naps > 0 && state == OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT; --naps) {
    otbn_platform_wait_for_irq(kNapCycles);
    state = OTBN_REG(STATUS);
  }
  if (!is_busy(state)) {
    acknowledge();
  }
  return state;
}

static void forget(void) {
  job.app = NULL;
  job.phase = kJobFree;
}

pqc_status_t pqc_abort(void) {
  if (job.phase == kJobFree) {
    return kPqcOk;
  }
  if (is_taken()) {
    // DMEM is now the other application's, whose loader has wiped it.
    forget();
    return kPqcOk;
  }
  job.phase = kJobAbandoned;
  if (sleep_while_busy() == OTBN_STATUS_STATUS_VALUE_PAUSED) {
    mmio_region_write32(OTBN_DMEM, job.app->msg_next, ABI_NEXT_ABORT);
    seal();
    OTBN_REG(CMD) = OTBN_CMD_CMD_VALUE_RESUME;
    sleep_while_busy();
  }
  bool wiped = status_ok(otbn_dmem_sec_wipe());
  if (!wiped && !is_locked()) {
    return kPqcErrTimeout;
  }
  acknowledge();
  forget();
  return wiped ? kPqcOk : kPqcErrLocked;
}

/** Ends the job when DMEM may hold secrets that the application has not erased. */
static pqc_status_t fail(pqc_status_t cause) {
  pqc_status_t aborted = pqc_abort();
  return aborted == kPqcOk ? cause : aborted;
}

pqc_status_t pqc_job_discard(pqc_status_t cause) {
  job.phase = kJobEnded;
  return fail(cause);
}

static pqc_status_t load(const job_app_t *app) {
  job.app = NULL;
  uint32_t state = OTBN_REG(STATUS);
  status_t loaded = otbn_load_plain_app(app->image);
  if (status_ok(loaded)) {
    otbn_seal = ~app->image->checksum;
    return kPqcOk;
  }
  if (loaded.value == OTCRYPTO_ASYNC_INCOMPLETE.value) {
    // From these states the driver has waited for a wipe, which needs EDN and OTP to answer.
    bool waited = state == OTBN_STATUS_STATUS_VALUE_IDLE ||
                  state == OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT;
    return waited ? kPqcErrTimeout : kPqcErrBusy;
  }
  return is_locked() ? kPqcErrLocked : kPqcErrTransfer;
}

pqc_status_t pqc_job_open(const job_app_t *app, uint32_t mode) {
  if (job.phase == kJobAbandoned) {
    PQC_TRY(pqc_abort());
  }
  if (job.phase != kJobFree) {
    return kPqcErrBusy;
  }
  if (!status_ok(otbn_require_idle()) || !is_resident(app)) {
    PQC_TRY(load(app));
  }
  job.app = app;
  job.phase = kJobLoading;
  job.mode = mode;
  job.transfer_failed = false;
  OTBN_REG(CTRL) |= 1 << OTBN_CTRL_WFI_ENABLED_BIT;
  OTBN_REG(INTR_ENABLE) = kDone;
  acknowledge();
  pqc_job_write_word(app->mode, mode | app->mode_flags);
  pqc_job_write_word(app->status, 0);
  return kPqcOk;
}

pqc_status_t pqc_job_preload(const job_app_t *app) {
  PQC_TRY(pqc_job_open(app, 0));
  return pqc_job_close();
}

uint32_t pqc_job_pending(const job_app_t *app, job_phase_t phase) {
  return job.app == app && job.phase == phase ? job.mode : 0;
}

void pqc_job_write(otbn_addr_t addr, pqc_in_t bytes) {
  if (!job.checked_transfers) {
    mmio_region_memcpy_to_mmio32(OTBN_DMEM, addr, bytes.data, bytes.len);
  } else if (bytes.len > 0) {
    job.transfer_failed |= !status_ok(otbn_dmem_write_bytes(bytes.len, bytes.data, addr));
  }
}

void pqc_job_write_word(otbn_addr_t addr, uint32_t word) {
  if (!job.checked_transfers) {
    mmio_region_write32(OTBN_DMEM, addr, word);
  } else {
    job.transfer_failed |= !status_ok(otbn_dmem_set(1, word, addr));
  }
}

void pqc_job_read(otbn_addr_t addr, pqc_out_t bytes) {
  if (!job.checked_transfers) {
    mmio_region_memcpy_from_mmio32(OTBN_DMEM, addr, bytes.data, bytes.len);
  } else if (bytes.len > 0) {
    job.transfer_failed |= !status_ok(otbn_dmem_read_bytes(bytes.len, addr, bytes.data));
    job.transfer_failed |= !status_ok(otbn_dmem_compare_bytes(bytes.len, addr, bytes.data));
  }
}

void pqc_job_erase(otbn_addr_t addr, size_t len) {
  mmio_region_fill32(OTBN_DMEM, addr, 0, words_for(len));
}

void pqc_job_pad(otbn_addr_t addr, size_t len) {
  size_t written = 4 * words_for(len);
  pqc_job_erase(addr + written, -written % kRowBytes);
}

void pqc_job_input(otbn_addr_t addr, pqc_in_t bytes) {
  pqc_job_write(addr, bytes);
  pqc_job_pad(addr, bytes.len);
}

pqc_status_t pqc_job_run(void) {
  if (job.transfer_failed) {
    return fail(kPqcErrTransfer);
  }
  seal();
  OTBN_REG(CMD) = job.phase == kJobPaused ? OTBN_CMD_CMD_VALUE_RESUME : OTBN_CMD_CMD_VALUE_EXECUTE;
  job.phase = kJobRunning;
  return kPqcOk;
}

static pqc_status_t hardware_error(uint32_t err_bits) {
  if (err_bits == 1 << OTBN_ERR_BITS_KEY_INVALID_BIT) {
    return kPqcErrNoSideloadKey;
  }
  uint32_t entropy =
      1 << OTBN_ERR_BITS_RND_REP_CHK_FAIL_BIT | 1 << OTBN_ERR_BITS_RND_FIPS_CHK_FAIL_BIT;
  return (err_bits & ~entropy) == 0 ? kPqcErrEntropy : kPqcErrFault;
}

/** The reason for which an application that has cleaned up after itself gave no output. */
static pqc_status_t refusal(uint32_t status) {
  switch (status) {
    case ABI_STATUS_BAD_SIGNATURE:
      return kPqcErrSignature;
    case ABI_STATUS_BAD_KEY:
      return kPqcErrKey;
    case ABI_STATUS_GAVE_UP:
      return kPqcErrGaveUp;
    default:
      return kPqcErrFault;
  }
}

pqc_status_t pqc_job_wait(job_phase_t phase) {
  if (phase == kJobEnded && is_taken()) {
    return fail(kPqcErrReplaced);
  }
  uint32_t state = sleep_while_busy();
  if (is_busy(state)) {
    job.phase = kJobAbandoned;
    return kPqcErrTimeout;
  }
  if (state == OTBN_STATUS_STATUS_VALUE_LOCKED) {
    return fail(kPqcErrLocked);
  }
  job.phase = state == OTBN_STATUS_STATUS_VALUE_PAUSED ? kJobPaused : kJobEnded;
  if (!is_sealed()) {
    return fail(kPqcErrReplaced);
  }
  if (job.phase == kJobPaused) {
    return phase == kJobPaused ? kPqcOk : fail(kPqcErrFault);
  }
  uint32_t err_bits = otbn_err_bits_get();
  if (err_bits != 0) {
    return fail(hardware_error(err_bits));
  }
  uint32_t status = mmio_region_read32(OTBN_DMEM, job.app->status);
  if (status == ABI_STATUS_OK && phase == kJobEnded) {
    return kPqcOk;
  }
  pqc_status_t cause = refusal(status);
  if (cause == kPqcErrFault) {
    return fail(cause);
  }
  PQC_TRY(pqc_job_close());
  return cause;
}

void pqc_job_leave(void) { seal(); }

pqc_status_t pqc_job_return(void) {
  bool intact = OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_PAUSED && is_sealed();
  return intact ? kPqcOk : fail(kPqcErrReplaced);
}

pqc_status_t pqc_job_close(void) {
  if (job.transfer_failed) {
    return fail(kPqcErrTransfer);
  }
  // A locked OTBN reads as zeros, so a lock during the last transfers must not pass for success.
  if (!status_ok(otbn_require_idle())) {
    return fail(kPqcErrFault);
  }
  mmio_region_write32(OTBN_DMEM, job.app->status, otbn_seal);
  seal();
  job.phase = kJobFree;
  return kPqcOk;
}

pqc_status_t pqc_job_finish(const job_output_t *outputs, size_t count) {
  PQC_TRY(pqc_job_wait(kJobEnded));
  for (size_t i = 0; i < count; ++i) {
    pqc_job_read(outputs[i].addr, outputs[i].to);
    if (outputs[i].secret) {
      pqc_job_erase(outputs[i].addr, outputs[i].len);
    }
  }
  pqc_status_t status = pqc_job_close();
  for (size_t i = 0; i < count && status != kPqcOk; ++i) {
    memory_erase(outputs[i].to.data, outputs[i].to.len);
  }
  return status;
}
