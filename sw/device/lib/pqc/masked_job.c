// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/masked_job.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/registers.h"

/** Enough accesses to pass through a bus's FIFOs. */
enum { kNeutralAccesses = 4 };

// Moving shares.

/**
 * Puts something neutral wherever a transfer leaves its last words: in Ibex's registers, on the bus
 * and in each RAM's last row read and written, both ways, and in LOAD_CHECKSUM. A wire that went
 * from one share straight to the other would switch just where the secret has a 1.
 */
static __attribute__((noinline)) void separate(const job_app_t *app) {
#ifdef __riscv
  // A transfer has restored all the other registers.
  __asm__ volatile(
      ".irp r, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6\n"
      "li \\r, 0\n"
      ".endr"
      :
      :
      : "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
        "memory");
#endif
  volatile uint32_t in_ram;
  for (size_t i = 0; i < kNeutralAccesses; ++i) {
    // The status is 0 before a run, and has been taken before any result is.
    OTBN_DMEM_WORD(app->status) = 0;
    in_ram = OTBN_DMEM_WORD(app->status);
    (void)in_ram;
  }
  OTBN_REG(LOAD_CHECKSUM) = 0;
}

void pqc_masked_write(const job_app_t *app, const masked_part_t *layout, const uint8_t *bytes) {
  for (; layout->len > 0; bytes += layout->len, ++layout) {
    pqc_job_write(layout->addr, (pqc_in_t){bytes, layout->len});
    separate(app);
  }
}

static void take(const job_app_t *app, const masked_output_t *output) {
  size_t at = 0;
  for (const masked_part_t *part = output->layout; part != NULL && part->len > 0; ++part) {
    size_t len = size_min(part->len, output->to.len - at);
    if (part->is_share || output->old == NULL) {
      pqc_job_read(part->addr, (pqc_out_t){len == 0 ? NULL : output->to.data + at, len});
      pqc_job_erase(part->addr, part->len);
      separate(app);
    } else {
      for (size_t i = at; i < at + len; i += 4) {
        otbn_store_word(otbn_load_word(output->old + i), output->to.data + i);
      }
    }
    at += len;
  }
}

pqc_status_t pqc_masked_finish(const job_app_t *app, otbn_addr_t addr, pqc_out_t result,
                               const masked_output_t *secrets, size_t count) {
  PQC_TRY(pqc_job_wait(kJobEnded));
  separate(app);
  pqc_job_read(addr, result);
  for (size_t i = 0; i < count; ++i) {
    take(app, &secrets[i]);
  }
  pqc_status_t status = pqc_job_close();
  if (status != kPqcOk) {
    memory_erase(result.data, result.len);
    for (size_t i = 0; i < count; ++i) {
      memory_erase(secrets[i].to.data, secrets[i].to.len);
    }
  }
  return status;
}

// Sets and keys.

const masked_set_t *pqc_masked_find(const masked_set_t family[kKeysSetsPerFamily], uint32_t k) {
  const masked_set_t *set = family;
  while (set->k != k) {
    if (++set == family + kKeysSetsPerFamily) {
      return NULL;
    }
  }
  return set;
}

const masked_set_t *pqc_masked_pending(const masked_set_t family[kKeysSetsPerFamily],
                                       uint32_t operation, job_phase_t phase) {
  uint32_t mode = pqc_job_pending(family->app, phase);
  uint32_t k = (mode & ABI_SET_MASK) >> ABI_SET_SHIFT;
  return (mode & ABI_OP_MASK) == operation ? pqc_masked_find(family, k) : NULL;
}

/** The length of a secret, which is 0 without a layout. */
static size_t length(const masked_part_t *layout) {
  size_t len = 0;
  for (; layout != NULL && layout->len > 0; ++layout) {
    len += layout->len;
  }
  return len;
}

/** The layout of a key that comes from `source`, one of ABI_KEY_*. */
static const masked_part_t *key_layout(const masked_set_t *set, uint32_t source) {
  return source == ABI_KEY_DEFAULT ? set->private_key : source == ABI_KEY_SEED ? set->seed : NULL;
}

/** One of ABI_KEY_*, or ABI_KEY_MASK for a form that is not masked. */
static uint32_t key_source(const pqc_key_t *key) {
  switch (key == NULL ? kPqcKeyMaskedExpanded : key->form) {
    case kPqcKeyMaskedExpanded:
      return ABI_KEY_DEFAULT;
    case kPqcKeyMaskedSeed:
      return ABI_KEY_SEED;
    case kPqcKeySideload:
      return ABI_KEY_SIDELOAD;
    default:
      return ABI_KEY_MASK;
  }
}

pqc_status_t pqc_masked_open(const masked_set_t *set, uint32_t mode, const pqc_key_t *key) {
  uint32_t source = key_source(key);
  if (set == NULL || source == ABI_KEY_MASK ||
      (source == ABI_KEY_SIDELOAD && (mode & ABI_KEY_REFRESH) != 0)) {
    return kPqcErrArgument;
  }
  const masked_part_t *layout = NULL;
  if (key != NULL) {
    layout = key_layout(set, source);
    PQC_TRY(JOB_CHECK(key->bytes, length(layout)));
  }
  PQC_TRY(pqc_job_open(set->app, mode | source | set->k << ABI_SET_SHIFT));
  separate(set->app);
  if (layout != NULL) {
    pqc_masked_write(set->app, layout, key->bytes.data);
  }
  return kPqcOk;
}

/** A failed transfer zeroes the new shares, so they must not lie on the old ones. */
static pqc_status_t check_refreshed(pqc_in_t old, pqc_out_t refreshed) {
  PQC_TRY(JOB_CHECK(refreshed, old.len));
  uintptr_t from = (uintptr_t)old.data, to = (uintptr_t)refreshed.data;
  return to - from < old.len || from - to < old.len ? kPqcErrArgument : kPqcOk;
}

pqc_status_t pqc_masked_check_refresh(const pqc_key_t *key, pqc_out_t refreshed) {
  if (JOB_LEFT_OUT(refreshed)) {
    return kPqcOk;
  }
  return key == NULL || key->form == kPqcKeySideload ? kPqcErrArgument
                                                     : check_refreshed(key->bytes, refreshed);
}

pqc_status_t pqc_masked_refresh_output(const masked_set_t *set, uint32_t mode, const pqc_key_t *key,
                                       pqc_out_t refreshed, masked_output_t *output) {
  *output = (masked_output_t){NULL, refreshed, NULL};
  if ((mode & ABI_KEY_REFRESH) == 0) {
    return JOB_LEFT_OUT(refreshed) ? kPqcOk : kPqcErrArgument;
  }
  if (key == NULL || key_source(key) != (mode & ABI_KEY_MASK)) {
    return kPqcErrArgument;
  }
  output->layout = key_layout(set, mode & ABI_KEY_MASK);
  output->old = key->bytes.data;
  PQC_TRY(JOB_CHECK(key->bytes, length(output->layout)));
  return check_refreshed(key->bytes, refreshed);
}

// Key generation.

/** Checks the buffers for a key pair from `source`, and describes the seed and the private key. */
static pqc_status_t pair_outputs(const masked_set_t *set, uint32_t source, pqc_out_t seed,
                                 pqc_out_t public_key, pqc_out_t private_key,
                                 masked_output_t outputs[2]) {
  if (set == NULL ||
      (source == ABI_KEY_DEFAULT && JOB_LEFT_OUT(seed) && JOB_LEFT_OUT(private_key))) {
    return kPqcErrArgument;
  }
  outputs[0] = (masked_output_t){source == ABI_KEY_DEFAULT ? set->seed : NULL, seed, NULL};
  outputs[1] =
      (masked_output_t){source == ABI_KEY_SIDELOAD ? NULL : set->private_key, private_key, NULL};
  for (size_t i = 0; i < 2; ++i) {
    if (!JOB_LEFT_OUT(outputs[i].to)) {
      PQC_TRY(outputs[i].layout == NULL ? kPqcErrArgument
                                        : JOB_CHECK(outputs[i].to, length(outputs[i].layout)));
    }
  }
  return JOB_CHECK(public_key, set->public_key.len);
}

pqc_status_t pqc_masked_generate_start(const masked_set_t *set, const pqc_key_t *from) {
  PQC_TRY(pqc_masked_open(set, ABI_OP_KEYGEN, from));
  return pqc_job_run();
}

pqc_status_t pqc_masked_generate_finalize(const masked_set_t family[kKeysSetsPerFamily],
                                          pqc_out_t seed, pqc_out_t public_key,
                                          pqc_out_t private_key) {
  const masked_set_t *set = pqc_masked_pending(family, ABI_OP_KEYGEN, kJobRunning);
  if (set == NULL) {
    return kPqcErrSequence;
  }
  masked_output_t outputs[2];
  uint32_t source = pqc_job_pending(set->app, kJobRunning) & ABI_KEY_MASK;
  PQC_TRY(pair_outputs(set, source, seed, public_key, private_key, outputs));
  return pqc_masked_finish(set->app, set->public_key.addr, public_key, outputs, 2);
}

pqc_status_t pqc_masked_generate(const masked_set_t *set, const pqc_key_t *from, pqc_out_t seed,
                                 pqc_out_t public_key, pqc_out_t private_key) {
  masked_output_t outputs[2];
  PQC_TRY(pair_outputs(set, key_source(from), seed, public_key, private_key, outputs));
  PQC_TRY(pqc_masked_generate_start(set, from));
  return pqc_masked_finish(set->app, set->public_key.addr, public_key, outputs, 2);
}
