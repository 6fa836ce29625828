// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the algorithms' headers share. docs/firmware.md is the guide.
//
// There is one OTBN, so one operation is pending at a time: from a successful `_start` or `_init`
// until its `_finalize` or `_final`, or pqc_abort(). The functions are not reentrant.
//
// A call that fails gives no output: it leaves its output buffers untouched, or zeroed. A call
// that is refused for its arguments, or as busy or out of sequence, leaves a pending operation as
// it was. Any other failure ends the operation and leaves no secret in DMEM.
//
// An output may overlap an input, unless the function says otherwise, but not another output.

#ifndef SW_DEVICE_LIB_PQC_PQC_H_
#define SW_DEVICE_LIB_PQC_PQC_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sw/device/lib/base/hardened.h"

#ifdef __cplusplus
extern "C" {
#endif

#ifndef PQC_MAX_WAIT_CYCLES
/** The bound on each wait for OTBN. It outlasts the 1,000 passes after which signing gives up. */
#define PQC_MAX_WAIT_CYCLES (1u << 27)
#endif

/** Compare with kPqcOk, which is not zero. Every other value is at least seven bits from it. */
typedef enum pqc_status {
  kPqcOk = kHardenedBoolTrue,
  /** A pointer is null, or a value is none of its enumerators. */
  kPqcErrArgument = 0x80c1,
  /** A buffer does not have exactly the length that the standard gives it. */
  kPqcErrLength = 0x80c2,
  /** The context string is longer than 255 bytes. */
  kPqcErrContext = 0x80c3,
  /** A key failed its check. */
  kPqcErrKey = 0x80c4,
  /** The signature is invalid. */
  kPqcErrSignature = 0x80c5,
  /** The key manager offers no key. */
  kPqcErrNoSideloadKey = 0x80c6,
  /** RND failed a health check. */
  kPqcErrEntropy = 0x80c7,
  /** Signing rejected 1,000 passes, which only a malformed key makes it do. */
  kPqcErrGaveUp = 0x80c8,
  /** An operation is pending, or other software has OTBN running. */
  kPqcErrBusy = 0x80c9,
  /** The call does not continue the pending operation, or there is none. */
  kPqcErrSequence = 0x80ca,
  /** Other software wrote to OTBN's memories, or reset it, while the operation was pending. */
  kPqcErrReplaced = 0x80cb,
  /** The application's image, or a checked transfer, did not arrive intact. */
  kPqcErrTransfer = 0x80cc,
  /** A run or a wipe did not end. pqc_abort(), or the next call, waits again and wipes DMEM. */
  kPqcErrTimeout = 0x80cd,
  /** OTBN stopped with an unexpected error, or a result failed a check. Suspect an attack. */
  kPqcErrFault = 0x80ce,
  /** OTBN is locked until it is reset. */
  kPqcErrLocked = 0x80cf,
  /** SLH-DSA's signing read another message in its second pass than in its first. */
  kPqcErrMessageChanged = 0x80c0,
  /** OTBN refused the application's first instruction: a masked call on a core without MaskedEn. */
  kPqcErrUnsupported = 0x80d0,
} pqc_status_t;

#define PQC_RESULT __attribute__((warn_unused_result)) pqc_status_t

/** Returns from the calling function unless `expression` is kPqcOk. */
#define PQC_TRY(expression)             \
  do {                                  \
    pqc_status_t tried_ = (expression); \
    if (tried_ != kPqcOk) {             \
      return tried_;                    \
    }                                   \
  } while (false)

/** Buffers, of any alignment; those on a word boundary move fastest. Empty ones may be null. */
typedef struct pqc_in {
  const uint8_t *data;
  size_t len;
} pqc_in_t;

typedef struct pqc_out {
  uint8_t *data;
  size_t len;
} pqc_out_t;

// PQC_SIZEOF_ARRAY gives the size of an array. A pointer, whose size would pass for a short
// message, does not compile.
//
// Internal, and so free to change: PQC_BUFFER_, pqc_not_an_array_unless and pqc_must_be_writable.
#ifdef __cplusplus

extern "C++" template <typename T, size_t N>
char (&pqc_not_an_array_unless(T (&array)[N]))[sizeof(T) * N];
#define PQC_SIZEOF_ARRAY(array) sizeof(pqc_not_an_array_unless(array))
#define PQC_BUFFER_(type, data, len) (type{(data), (len)})

#else

#define PQC_SIZEOF_ARRAY(array)                                                                \
  (sizeof(array) +                                                                             \
   0 * sizeof(struct {                                                                         \
     _Static_assert(!__builtin_types_compatible_p(__typeof__(array), __typeof__(&(array)[0])), \
                    "not an array: give a pointer as {data, len}");                            \
     char unused;                                                                              \
   }))
#define PQC_BUFFER_(type, data, len) ((type){(data), (len)})

#endif

/** Never called: passing it a constant array is what PQC_OUT does not let compile. */
char pqc_must_be_writable(void *array);

/** All the bytes of an array of any type, as a buffer. For a string, they include its NUL. */
#define PQC_IN(array) PQC_BUFFER_(pqc_in_t, (const uint8_t *)(array), PQC_SIZEOF_ARRAY(array))
#define PQC_OUT(array)                       \
  PQC_BUFFER_(pqc_out_t, (uint8_t *)(array), \
              PQC_SIZEOF_ARRAY(array) * sizeof(pqc_must_be_writable(array)))

/** A string literal without its NUL: PQC_TEXT("boot") is what `--context boot` means. */
#define PQC_TEXT(literal) PQC_BUFFER_(pqc_in_t, (const uint8_t *)("" literal), sizeof(literal) - 1)

/** An optional buffer that is left out. */
#define PQC_NO_IN PQC_BUFFER_(pqc_in_t, NULL, 0)
#define PQC_NO_OUT PQC_BUFFER_(pqc_out_t, NULL, 0)

static inline pqc_in_t pqc_as_in(pqc_out_t buffer) {
  return PQC_BUFFER_(pqc_in_t, buffer.data, buffer.len);
}

typedef enum pqc_key_form {
  /** The standard's dk or sk. */
  kPqcKeyExpanded = 1,
  /** The seed, from which OTBN derives the key in each operation. */
  kPqcKeySeed = 2,
  /** The key manager's key, which the processor never sees. It has no bytes. */
  kPqcKeySideload = 3,
  /** For the masked calls: an expanded key, and a seed, in shares as shares.h lays them out. */
  kPqcKeyMaskedExpanded = 4,
  kPqcKeyMaskedSeed = 5,
} pqc_key_form_t;

/** A private key. */
typedef struct pqc_key {
  pqc_key_form_t form;
  pqc_in_t bytes;
} pqc_key_t;

static const pqc_key_t kPqcSideloadKey = {kPqcKeySideload, {NULL, 0}};

/**
 * Chooses how inputs and outputs move from now on: plainly, as at first, or in random order, with
 * LOAD_CHECKSUM checked after each input and each output read twice.
 */
void pqc_set_checked_transfers(bool enable);

/**
 * Whether OTBN has done what it was given, so that a `_finalize`, a `_feed` or pqc_abort() would
 * not wait for it. That includes a failure, and there being no operation. It never waits itself;
 * while it is false, OTBN's interrupt is enabled and still to come.
 */
bool pqc_is_done(void);

/**
 * Ends the pending operation, and does nothing if there is none. A run cannot be cut short, so it
 * waits for OTBN to stop, then wipes DMEM.
 */
PQC_RESULT pqc_abort(void);

/** The ERR_BITS that ended the last operation, or 0. The library clears the register itself. */
uint32_t pqc_err_bits(void);

/** The name of a status, such as "kPqcErrKey", for logs. */
const char *pqc_status_name(pqc_status_t status);

#ifdef __cplusplus
}
#endif

#endif  // SW_DEVICE_LIB_PQC_PQC_H_
