// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/job.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/io.h"
#include "sw/device/lib/otbn/platform.h"
#include "sw/device/lib/otbn/registers.h"

enum {
  kRowBytes = 32,
  kDone = 1 << OTBN_INTR_STATE_DONE_BIT,
  kNapCycles = 256,
  kKeptMask = OTBN_CTRL_KEPT_MASK << OTBN_CTRL_KEPT_OFFSET,
  kKept = OTBN_CTRL_KEPT_VALUE_YES << OTBN_CTRL_KEPT_OFFSET,
};

/** A table, so that only firmware which turns checked transfers on has them linked. */
typedef struct checked_transfers {
  otbn_io_t (*write)(otbn_addr_t dest, const void *src, size_t len);
  otbn_io_t (*set)(otbn_addr_t dest, uint32_t value, size_t len);
  otbn_io_t (*read)(otbn_addr_t src, void *dest, size_t len);
  otbn_io_t (*compare)(otbn_addr_t src, const void *expected, size_t len);
} checked_transfers_t;

static struct {
  /** The application that this library used last, unless OTBN is known to have lost it. */
  const job_app_t *app;
  job_phase_t phase;
  uint32_t mode;
  uint32_t err_bits;
  /** What LOAD_CHECKSUM holds while the memories are as this library left them. */
  uint32_t seal;
  /** CTRL.kept as it read once it was set. It stays 0 on a block without that field. */
  uint32_t kept;
  const checked_transfers_t *checked;
  bool transfer_failed;
} job;

void pqc_set_checked_transfers(bool enable) {
  static const checked_transfers_t kChecked = {otbn_io_write, otbn_io_set, otbn_io_read,
                                               otbn_io_compare};
  job.checked = enable ? &kChecked : NULL;
}

uint32_t pqc_err_bits(void) { return job.err_bits; }

// Two marks tell whether both memories are as the library left them. Any write to a memory changes
// the seal in LOAD_CHECKSUM, and any wipe clears CTRL.kept. A reset does both.

static void seal(void) { OTBN_REG(LOAD_CHECKSUM) = job.seal; }

static bool is_sealed(void) {
  return OTBN_REG(LOAD_CHECKSUM) == job.seal && (OTBN_REG(CTRL) & kKeptMask) == job.kept;
}

static bool is_resident(const job_app_t *app) {
  return job.app != NULL && job.app->image->imem_start == app->image->imem_start &&
         job.kept == kKept && is_sealed();
}

static inline __attribute__((always_inline)) void acknowledge(void) {
  OTBN_REG(INTR_STATE) = kDone;
}

/** Clears the interrupt and enables the next, since a handler may have disabled it. */
static inline __attribute__((always_inline)) void arm_interrupt(void) {
  acknowledge();
  OTBN_REG(INTR_ENABLE) = kDone;
}

static bool is_locked(void) { return OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_LOCKED; }

/** Whether other software has taken OTBN from under the job, and is in the middle of a run. */
static bool is_taken(void) {
  if (job.phase == kJobPaused || job.phase == kJobPausing || is_sealed()) {
    return false;
  }
  uint32_t state = OTBN_REG(STATUS);
  return state == OTBN_STATUS_STATUS_VALUE_BUSY_EXECUTE || state == OTBN_STATUS_STATUS_VALUE_PAUSED;
}

bool pqc_is_done(void) {
  return job.phase == kJobFree || !otbn_io_is_busy(OTBN_REG(STATUS)) || is_taken();
}

/** Returns STATUS, which is still a busy one if the wait ran out. */
static uint32_t sleep_while_busy(void) {
  arm_interrupt();
  uint32_t state = OTBN_REG(STATUS);
  if (otbn_io_is_busy(state) && state != OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT) {
    otbn_platform_wait_for_irq(PQC_MAX_WAIT_CYCLES);
    state = OTBN_REG(STATUS);
  }
  // This wipe may be the one after a reset, which ends without an interrupt.
  for (uint32_t naps = PQC_MAX_WAIT_CYCLES / kNapCycles;
       naps > 0 && state == OTBN_STATUS_STATUS_VALUE_BUSY_SEC_WIPE_INT; --naps) {
    otbn_platform_wait_for_irq(kNapCycles);
    state = OTBN_REG(STATUS);
  }
  if (!otbn_io_is_busy(state)) {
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
    OTBN_DMEM_WORD(job.app->msg_next) = ABI_NEXT_ABORT;
    seal();
    OTBN_REG(CMD) = OTBN_CMD_CMD_VALUE_RESUME;
    sleep_while_busy();
  }
  job.err_bits = OTBN_REG(ERR_BITS);
  bool wiped = otbn_io_wipe(OTBN_CMD_CMD_VALUE_SEC_WIPE_DMEM) == kOtbnIoOk;
  if (!wiped && !is_locked()) {
    return kPqcErrTimeout;
  }
  // OpenTitan's driver can neither wipe nor load while ERR_BITS is set.
  if (wiped) {
    OTBN_REG(ERR_BITS) = 0;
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
  switch (otbn_io_load(app->image)) {
    case kOtbnIoOk:
      return kPqcOk;
    case kOtbnIoBusy:
      return kPqcErrBusy;
    case kOtbnIoTimeout:
      // A wipe needs EDN and OTP to answer.
      return kPqcErrTimeout;
    default:
      return is_locked() ? kPqcErrLocked : kPqcErrTransfer;
  }
}

pqc_status_t pqc_job_open(const job_app_t *app, uint32_t mode) {
  if (job.phase == kJobAbandoned) {
    PQC_TRY(pqc_abort());
  }
  if (job.phase != kJobFree) {
    return kPqcErrBusy;
  }
  job.err_bits = 0;
  if (otbn_io_require_idle() != kOtbnIoOk || !is_resident(app)) {
    PQC_TRY(load(app));
  }
  job.app = app;
  job.phase = kJobLoading;
  job.mode = mode;
  job.seal = ~app->image->checksum;
  job.transfer_failed = false;
  OTBN_REG(CTRL) |= kKept | 1 << OTBN_CTRL_WFI_ENABLED_BIT;
  job.kept = OTBN_REG(CTRL) & kKeptMask;
  arm_interrupt();
  pqc_job_write_word(app->mode, mode | app->mode_flags);
  pqc_job_write_word(app->status, 0);
  return kPqcOk;
}

pqc_status_t pqc_job_preload(const job_app_t *app) {
  PQC_TRY(pqc_job_open(app, 0));
  return pqc_job_close();
}

uint32_t pqc_job_pending(const job_app_t *app, job_phase_t phase) {
  return job.app == app && (job.phase == kJobPausing ? kJobPaused : job.phase) == phase ? job.mode
                                                                                        : 0;
}

static inline __attribute__((always_inline)) void write_words(otbn_addr_t addr, pqc_in_t bytes) {
  if (job.checked == NULL) {
    otbn_io_copy_to(&OTBN_DMEM_WORD(addr), bytes.data, bytes.len);
  } else if (bytes.len > 0) {
    job.transfer_failed |= job.checked->write(addr, bytes.data, bytes.len) != kOtbnIoOk;
  }
}

void pqc_job_write_word(otbn_addr_t addr, uint32_t word) {
  if (job.checked == NULL) {
    OTBN_DMEM_WORD(addr) = word;
  } else {
    job.transfer_failed |= job.checked->set(addr, word, sizeof(word)) != kOtbnIoOk;
  }
}

static inline __attribute__((always_inline)) void read_words(otbn_addr_t addr, pqc_out_t bytes) {
  if (job.checked == NULL) {
    otbn_io_copy_from(bytes.data, &OTBN_DMEM_WORD(addr), bytes.len);
  } else if (bytes.len > 0) {
    job.transfer_failed |= job.checked->read(addr, bytes.data, bytes.len) != kOtbnIoOk;
    job.transfer_failed |= job.checked->compare(addr, bytes.data, bytes.len) != kOtbnIoOk;
  }
}

// These two move the bytes that lie in a word which begins before them, and return how many.

static __attribute__((noinline)) size_t write_leading(otbn_addr_t addr, pqc_in_t bytes) {
  uint8_t word[4];
  size_t begun = addr % 4;
  size_t len = size_min(bytes.len, 4 - begun);
  read_words(addr - begun, (pqc_out_t){word, begun});
  word_to_bytes(word_from_bytes(bytes.data, len), word + begun, len);
  write_words(addr - begun, (pqc_in_t){word, begun + len});
  memory_erase(word, sizeof(word));
  return len;
}

static __attribute__((noinline)) size_t read_leading(otbn_addr_t addr, pqc_out_t bytes) {
  uint8_t word[4];
  size_t begun = addr % 4;
  size_t len = size_min(bytes.len, 4 - begun);
  read_words(addr - begun, (pqc_out_t){word, begun + len});
  word_to_bytes(word_from_bytes(word + begun, len), bytes.data, len);
  memory_erase(word, sizeof(word));
  return len;
}

void pqc_job_write(otbn_addr_t addr, pqc_in_t bytes) {
  if (bytes.len > 0) {
    size_t done = addr % 4 == 0 ? 0 : write_leading(addr, bytes);
    write_words(addr + done, (pqc_in_t){bytes.data + done, bytes.len - done});
  }
}

void pqc_job_read(otbn_addr_t addr, pqc_out_t bytes) {
  if (bytes.len > 0) {
    size_t done = addr % 4 == 0 ? 0 : read_leading(addr, bytes);
    read_words(addr + done, (pqc_out_t){bytes.data + done, bytes.len - done});
  }
}

void pqc_job_erase(otbn_addr_t addr, size_t len) {
  otbn_io_fill(&OTBN_DMEM_WORD(addr), 0, words_for(len));
}

void pqc_job_pad(otbn_addr_t addr, size_t len) {
  if (len % kRowBytes != 0) {
    size_t written = 4 * words_for(len);
    pqc_job_erase(addr + written, -written % kRowBytes);
  }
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
  arm_interrupt();
  OTBN_REG(CMD) = job.phase == kJobPaused ? OTBN_CMD_CMD_VALUE_RESUME : OTBN_CMD_CMD_VALUE_EXECUTE;
  job.phase = kJobRunning;
  return kPqcOk;
}

pqc_status_t pqc_job_run_to_pause(void) {
  PQC_TRY(pqc_job_run());
  job.phase = kJobPausing;
  return kPqcOk;
}

static pqc_status_t hardware_error(uint32_t err_bits) {
  if (err_bits == 1 << OTBN_ERR_BITS_KEY_INVALID_BIT) {
    return kPqcErrNoSideloadKey;
  }
  if (err_bits == 1 << OTBN_ERR_BITS_ILLEGAL_INSN_BIT && OTBN_REG(INSN_CNT) == 0) {
    return kPqcErrUnsupported;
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
    case ABI_STATUS_MSG_CHANGED:
      return kPqcErrMessageChanged;
    default:
      return kPqcErrFault;
  }
}

pqc_status_t pqc_job_wait(job_phase_t phase) {
  if (phase == kJobEnded && is_taken()) {
    return fail(kPqcErrReplaced);
  }
  uint32_t state = sleep_while_busy();
  if (otbn_io_is_busy(state)) {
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
  uint32_t err_bits = OTBN_REG(ERR_BITS);
  if (err_bits != 0) {
    return fail(hardware_error(err_bits));
  }
  uint32_t status = OTBN_DMEM_WORD(job.app->status);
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
  if (job.phase == kJobPausing) {
    return pqc_job_wait(kJobPaused);
  }
  bool intact = OTBN_REG(STATUS) == OTBN_STATUS_STATUS_VALUE_PAUSED && is_sealed();
  return intact ? kPqcOk : fail(kPqcErrReplaced);
}

pqc_status_t pqc_job_close(void) {
  if (job.transfer_failed) {
    return fail(kPqcErrTransfer);
  }
  // A locked OTBN reads as zeros, so a lock during the last transfers must not pass for success.
  if (otbn_io_require_idle() != kOtbnIoOk) {
    return fail(kPqcErrFault);
  }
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
