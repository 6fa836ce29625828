// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Firmware that answers requests from the pipe with calls of the C library, and measures those
// calls. util/otbn_pqc/backends/soc.py is the other end.
//
// A request is a request_t, its inputs in order, and a message as one or more chunks. A chunk is
// its length, whether another follows, and its bytes. A response is a response_t and its outputs in
// order. Numbers are little-endian words.
//
// SLH-DSA's signing reads its message twice, so one of several chunks is sent twice over. Before
// its response comes the word kPartDone for each part of the signature, to show progress.
//
// A masked application's secrets are in shares, as the library takes them. A refreshed key is the
// second output.

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/otbn/registers.h"
#include "sw/device/lib/pqc/abi.h"
#include "sw/device/lib/pqc/masked_mldsa.h"
#include "sw/device/lib/pqc/masked_mlkem.h"
#include "sw/device/lib/pqc/mldsa.h"
#include "sw/device/lib/pqc/mlkem.h"
#include "sw/device/lib/pqc/sha3.h"
#include "sw/device/lib/pqc/slhdsa.h"
#include "sw/device/runtime/soc.h"

enum { kMlkem, kMldsa, kSha3, kSlhdsa, kMaskedMlkem, kMaskedMldsa };
enum { kInShares, kInPrivate, kInPublic, kInData, kInRandom, kInContext, kInputs };
enum { kOutputs = 3 };

static const uint32_t kPartDone = UINT32_MAX;

typedef struct request {
  uint32_t application;
  /** The operation, in the form of the application's mode word. */
  uint32_t mode;
  /** Whether the measured call has to load the application. */
  uint32_t cold;
  uint32_t checked_transfers;
  uint32_t input_lens[kInputs];
  uint32_t output_lens[kOutputs];
} request_t;

typedef struct response {
  /** One of ABI_STATUS_*, or 0 for a failure whose name follows in place of the outputs. */
  uint32_t status;
  uint32_t failure_len;
  uint32_t err_bits;
  uint32_t otbn_cycles;
  soc_cost_t ibex;
} response_t;

static request_t request;
static response_t response;
static pqc_in_t in[kInputs];
static pqc_out_t out[kOutputs];

static struct {
  uint32_t len;
  uint32_t more;
} chunk_header;
/** Whether the message is still to come a second time. */
static bool second_pass_follows;
static SOC_UNCLEARED uint8_t chunk_bytes[ABI_MSG_CHUNK];
static SOC_UNCLEARED uint8_t arena[768 * 1024];

/** A call of the library, whose cost is added to the response. */
#define MEASURED(call) SOC_MEASURE(&response.ibex, call)

static void require(bool condition, const char *complaint) {
  if (!condition) {
    soc_printf("server: %s\n", complaint);
    soc_exit(1);
  }
}

static pqc_out_t allocate(size_t *used, size_t len) {
  require(len <= sizeof(arena) - *used, "the request does not fit in RAM");
  pqc_out_t buffer = {len == 0 ? NULL : arena + *used, len};
  *used += 4 * words_for(len);
  return buffer;
}

static pqc_in_t chunk(void) { return (pqc_in_t){chunk_bytes, chunk_header.len}; }

static bool more_chunks(void) { return chunk_header.more; }

static void read_chunk(void) {
  soc_read(&chunk_header, sizeof(chunk_header));
  require(chunk_header.len <= sizeof(chunk_bytes), "a chunk is too long");
  soc_read(chunk_bytes, chunk_header.len);
}

static void read_request(void) {
  soc_read(&request, sizeof(request));
  size_t used = 0;
  for (size_t i = 0; i < kInputs; ++i) {
    pqc_out_t buffer = allocate(&used, request.input_lens[i]);
    soc_read(buffer.data, buffer.len);
    in[i] = pqc_as_in(buffer);
  }
  for (size_t i = 0; i < kOutputs; ++i) {
    out[i] = allocate(&used, request.output_lens[i]);
  }
  read_chunk();
  uint32_t operation = request.mode & ABI_OP_MASK;
  second_pass_follows = request.application == kSlhdsa && more_chunks() &&
                        (operation == ABI_OP_SIGN || operation == ABI_OP_SIGN_TWICE);
}

/** Goes on to the second pass, once the first has been read. Tells whether there is one. */
static bool begin_second_pass(void) {
  chunk_header.more = second_pass_follows;
  second_pass_follows = false;
  return more_chunks();
}

/** Passes on the chunks after the first, for as long as all goes well. */
static pqc_status_t stream(pqc_status_t (*update)(pqc_in_t)) {
  while (more_chunks()) {
    read_chunk();
    PQC_TRY(MEASURED(update(chunk())));
  }
  return kPqcOk;
}

static uint32_t field(uint32_t mask) { return request.mode & mask; }

static pqc_key_t private_key(void) {
  if (field(ABI_KEY_MASK) == ABI_KEY_SIDELOAD) {
    return kPqcSideloadKey;
  }
  return (pqc_key_t){field(ABI_KEY_MASK) == ABI_KEY_SEED ? kPqcKeySeed : kPqcKeyExpanded,
                     in[kInPrivate]};
}

static pqc_status_t serve_mlkem(void) {
  pqc_mlkem_set_t set = field(ABI_SET_MASK) >> ABI_SET_SHIFT;
  pqc_key_t key = private_key();
  switch (field(ABI_OP_MASK)) {
    case ABI_OP_KEYGEN:
      if (key.form == kPqcKeySideload) {
        return MEASURED(pqc_mlkem_keygen_sideload(set, out[0]));
      }
      return key.form == kPqcKeySeed
                 ? MEASURED(pqc_mlkem_keygen_derand(set, key.bytes, out[0], out[1]))
                 : MEASURED(pqc_mlkem_keygen(set, out[2], out[0], out[1]));
    case ABI_OP_ENCAPS:
      return field(ABI_RANDOM_GIVEN)
                 ? MEASURED(
                       pqc_mlkem_encaps_derand(set, in[kInPublic], in[kInRandom], out[0], out[1]))
                 : MEASURED(pqc_mlkem_encaps(set, in[kInPublic], out[0], out[1]));
    case ABI_OP_DECAPS:
      return MEASURED(pqc_mlkem_decaps(set, &key, in[kInData], out[0]));
    case ABI_OP_CHECK_PUBLIC:
      return MEASURED(pqc_mlkem_check_public(set, in[kInPublic]));
    case ABI_OP_CHECK_PRIVATE:
      return MEASURED(pqc_mlkem_check_private(set, key.bytes));
    default:
      return kPqcErrArgument;
  }
}

static pqc_mldsa_form_t message_form(void) {
  switch (field(ABI_MSG_MASK)) {
    case ABI_MSG_PREHASH:
      return request.mode >> ABI_HASH_SHIFT;
    case ABI_MSG_INTERNAL:
      return kPqcMldsaInternal;
    case ABI_MSG_MU:
      return kPqcMldsaMu;
    default:
      return kPqcMldsaPure;
  }
}

static pqc_status_t sign(pqc_mldsa_set_t set, const pqc_key_t *key,
                         const pqc_mldsa_message_t *message) {
  bool derand = field(ABI_RANDOM_GIVEN);
  if (!more_chunks()) {
    return derand ? MEASURED(pqc_mldsa_sign_derand(set, key, message, in[kInRandom], out[0]))
                  : MEASURED(pqc_mldsa_sign(set, key, message, out[0]));
  }
  PQC_TRY(derand ? MEASURED(pqc_mldsa_sign_derand_init(set, key, message, in[kInRandom]))
                 : MEASURED(pqc_mldsa_sign_init(set, key, message)));
  PQC_TRY(stream(pqc_mldsa_update));
  return MEASURED(pqc_mldsa_sign_final(out[0]));
}

static pqc_status_t verify(pqc_mldsa_set_t set, const pqc_mldsa_message_t *message) {
  hardened_bool_t valid;
  if (!more_chunks()) {
    PQC_TRY(MEASURED(pqc_mldsa_verify(set, in[kInPublic], message, in[kInData], &valid)));
  } else {
    PQC_TRY(MEASURED(pqc_mldsa_verify_init(set, in[kInPublic], message, in[kInData])));
    PQC_TRY(stream(pqc_mldsa_update));
    PQC_TRY(MEASURED(pqc_mldsa_verify_final(&valid)));
  }
  return valid == kHardenedBoolTrue ? kPqcOk : kPqcErrFault;
}

static pqc_status_t serve_mldsa(void) {
  pqc_mldsa_set_t set = field(ABI_SET_MASK) >> ABI_SET_SHIFT;
  pqc_key_t key = private_key();
  pqc_mldsa_message_t message = {chunk(), in[kInContext], message_form()};
  switch (field(ABI_OP_MASK)) {
    case ABI_OP_KEYGEN:
      if (key.form == kPqcKeySideload) {
        return MEASURED(pqc_mldsa_keygen_sideload(set, out[0]));
      }
      return key.form == kPqcKeySeed
                 ? MEASURED(pqc_mldsa_keygen_derand(set, key.bytes, out[0], out[1]))
                 : MEASURED(pqc_mldsa_keygen(set, out[2], out[0], out[1]));
    case ABI_OP_SIGN:
      return sign(set, &key, &message);
    case ABI_OP_VERIFY:
      return verify(set, &message);
    case ABI_OP_CHECK_PRIVATE:
      return out[0].len > 0 ? MEASURED(pqc_mldsa_public_key(set, &key, out[0]))
                            : MEASURED(pqc_mldsa_check_private(set, key.bytes));
    default:
      return kPqcErrArgument;
  }
}

static pqc_key_t masked_key(void) {
  pqc_key_t key = private_key();
  if (key.form != kPqcKeySideload) {
    key.form = key.form == kPqcKeySeed ? kPqcKeyMaskedSeed : kPqcKeyMaskedExpanded;
  }
  return key;
}

static pqc_status_t serve_masked_mlkem(void) {
  pqc_mlkem_set_t set = field(ABI_SET_MASK) >> ABI_SET_SHIFT;
  pqc_key_t key = masked_key();
  switch (field(ABI_OP_MASK)) {
    case ABI_OP_KEYGEN:
      if (key.form == kPqcKeySideload) {
        return MEASURED(pqc_masked_mlkem_keygen_sideload(set, out[0]));
      }
      return key.form == kPqcKeyMaskedSeed
                 ? MEASURED(pqc_masked_mlkem_keygen_derand(set, key.bytes, out[0], out[1]))
                 : MEASURED(pqc_masked_mlkem_keygen(set, out[2], out[0], out[1]));
    case ABI_OP_ENCAPS:
      return field(ABI_RANDOM_GIVEN)
                 ? MEASURED(pqc_masked_mlkem_encaps_derand(set, in[kInPublic], in[kInRandom],
                                                           out[0], out[1]))
                 : MEASURED(pqc_masked_mlkem_encaps(set, in[kInPublic], out[0], out[1]));
    case ABI_OP_DECAPS:
      return MEASURED(pqc_masked_mlkem_decaps(set, &key, in[kInData], out[0], out[1]));
    default:
      return kPqcErrArgument;
  }
}

static pqc_status_t masked_sign(pqc_mldsa_set_t set, const pqc_key_t *key) {
  const pqc_mldsa_message_t message = {chunk(), in[kInContext], message_form()};
  bool derand = field(ABI_RANDOM_GIVEN);
  bool refresh = field(ABI_KEY_REFRESH);
  pqc_in_t rnd = in[kInRandom];
  if (!more_chunks()) {
    return derand ? MEASURED(pqc_masked_mldsa_sign_derand(set, key, &message, rnd, out[0], out[1]))
                  : MEASURED(pqc_masked_mldsa_sign(set, key, &message, out[0], out[1]));
  }
  PQC_TRY(derand ? MEASURED(pqc_masked_mldsa_sign_derand_init(set, key, &message, rnd, refresh))
                 : MEASURED(pqc_masked_mldsa_sign_init(set, key, &message, refresh)));
  PQC_TRY(stream(pqc_masked_mldsa_update));
  return MEASURED(pqc_masked_mldsa_sign_final(out[0], key, out[1]));
}

static pqc_status_t serve_masked_mldsa(void) {
  pqc_mldsa_set_t set = field(ABI_SET_MASK) >> ABI_SET_SHIFT;
  pqc_key_t key = masked_key();
  switch (field(ABI_OP_MASK)) {
    case ABI_OP_KEYGEN:
      if (key.form == kPqcKeySideload) {
        return MEASURED(pqc_masked_mldsa_keygen_sideload(set, out[0]));
      }
      return key.form == kPqcKeyMaskedSeed
                 ? MEASURED(pqc_masked_mldsa_keygen_derand(set, key.bytes, out[0], out[1]))
                 : MEASURED(pqc_masked_mldsa_keygen(set, out[2], out[0], out[1]));
    case ABI_OP_SIGN:
      return masked_sign(set, &key);
    default:
      return kPqcErrArgument;
  }
}

static pqc_status_t slhdsa_sign(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                const pqc_key_t *key, const pqc_slhdsa_message_t *message) {
  bool derand = field(ABI_RANDOM_GIVEN | ABI_RANDOM_NONE);
  pqc_in_t rnd = in[kInRandom];
  if (derand && (rnd.len == 0) != (field(ABI_RANDOM_GIVEN) == 0)) {
    return kPqcErrLength;
  }
  if (!more_chunks()) {
    PQC_TRY(derand ? MEASURED(pqc_slhdsa_sign_derand_start(set, guard, key, message, rnd))
                   : MEASURED(pqc_slhdsa_sign_start(set, guard, key, message)));
  } else {
    PQC_TRY(derand ? MEASURED(pqc_slhdsa_sign_derand_init(set, guard, key, message, rnd))
                   : MEASURED(pqc_slhdsa_sign_init(set, guard, key, message)));
    PQC_TRY(stream(pqc_slhdsa_update));
    PQC_TRY(MEASURED(pqc_slhdsa_sign_rewind()));
    begin_second_pass();
    PQC_TRY(stream(pqc_slhdsa_update));
  }
  pqc_out_t rest = out[0];
  for (size_t len;; rest = (pqc_out_t){rest.data + len, rest.len - len}) {
    PQC_TRY(MEASURED(pqc_slhdsa_sign_read(rest, &len)));
    if (len == 0) {
      return MEASURED(pqc_slhdsa_sign_finalize(rest));
    }
    soc_write(&kPartDone, sizeof(kPartDone));
  }
}

static pqc_status_t slhdsa_verify(pqc_slhdsa_set_t set, const pqc_slhdsa_message_t *message) {
  pqc_in_t sig = in[kInData];
  hardened_bool_t valid;
  if (!more_chunks()) {
    PQC_TRY(MEASURED(pqc_slhdsa_verify(set, in[kInPublic], message, sig, &valid)));
  } else {
    pqc_in_t r = {sig.data, size_min(sig.len, PQC_SLHDSA_N(set))};
    PQC_TRY(MEASURED(pqc_slhdsa_verify_init(set, in[kInPublic], message, r)));
    PQC_TRY(stream(pqc_slhdsa_update));
    PQC_TRY(MEASURED(pqc_slhdsa_verify_write((pqc_in_t){sig.data + r.len, sig.len - r.len})));
    PQC_TRY(MEASURED(pqc_slhdsa_verify_final(&valid)));
  }
  return valid == kHardenedBoolTrue ? kPqcOk : kPqcErrFault;
}

static pqc_status_t serve_slhdsa(void) {
  pqc_slhdsa_set_t set = field(ABI_SET_MASK) >> ABI_SET_SHIFT;
  pqc_key_t key = private_key();
  // The forms have the same values as ML-DSA's.
  pqc_slhdsa_message_t message = {chunk(), in[kInContext], (pqc_slhdsa_form_t)message_form()};
  switch (field(ABI_OP_MASK)) {
    case ABI_OP_KEYGEN:
      if (key.form == kPqcKeySideload) {
        return MEASURED(pqc_slhdsa_keygen_sideload(set, out[0]));
      }
      return key.form == kPqcKeySeed
                 ? MEASURED(pqc_slhdsa_keygen_derand(set, key.bytes, out[0], out[1]))
                 : MEASURED(pqc_slhdsa_keygen(set, out[0], out[1]));
    case ABI_OP_SIGN:
      return slhdsa_sign(set, kPqcSlhdsaOnce, &key, &message);
    case ABI_OP_SIGN_TWICE:
      return slhdsa_sign(set, kPqcSlhdsaTwice, &key, &message);
    case ABI_OP_VERIFY:
      return slhdsa_verify(set, &message);
    case ABI_OP_CHECK_PRIVATE:
      return MEASURED(pqc_slhdsa_check_private(set, key.bytes));
    default:
      return kPqcErrArgument;
  }
}

static pqc_status_t serve_sha3(void) {
  static const pqc_sha3_function_t kFunctions[] = {
      [ABI_OP_SHA3_256] = kPqcSha3_256, [ABI_OP_SHA3_512] = kPqcSha3_512,
      [ABI_OP_SHA3_224] = kPqcSha3_224, [ABI_OP_SHA3_384] = kPqcSha3_384,
      [ABI_OP_SHAKE128] = kPqcShake128, [ABI_OP_SHAKE256] = kPqcShake256,
  };
  if (request.mode >= ARRAYSIZE(kFunctions)) {
    return kPqcErrArgument;
  }
  pqc_sha3_function_t function = kFunctions[request.mode];
  if (!more_chunks()) {
    return MEASURED(pqc_sha3(function, chunk(), out[0]));
  }
  PQC_TRY(MEASURED(pqc_sha3_init(function, out[0].len, chunk())));
  PQC_TRY(stream(pqc_sha3_update));
  return MEASURED(pqc_sha3_final(out[0]));
}

static pqc_status_t serve(void) {
  static const struct {
    pqc_status_t (*load)(void);
    pqc_status_t (*serve)(void);
  } kApplications[] = {
      [kMlkem] = {pqc_mlkem_load, serve_mlkem},
      [kMldsa] = {pqc_mldsa_load, serve_mldsa},
      [kSha3] = {pqc_sha3_load, serve_sha3},
      [kSlhdsa] = {pqc_slhdsa_load, serve_slhdsa},
      [kMaskedMlkem] = {pqc_masked_mlkem_load, serve_masked_mlkem},
      [kMaskedMldsa] = {pqc_masked_mldsa_load, serve_masked_mldsa},
  };
  require(request.application < ARRAYSIZE(kApplications), "there is no such application");
  SOC->key_valid = false;
  if (in[kInShares].len == sizeof(SOC->key)) {
    soc_sideload(in[kInShares].data);
  }
  pqc_set_checked_transfers(request.checked_transfers);
  if (request.cold) {
    // To the library, this looks as if other software had used OTBN.
    OTBN_REG(LOAD_CHECKSUM) = 0;
  } else {
    PQC_TRY(kApplications[request.application].load());
  }
  return kApplications[request.application].serve();
}

static uint32_t abi_status(pqc_status_t status) {
  switch (status) {
    case kPqcOk:
      return ABI_STATUS_OK;
    case kPqcErrArgument:
      return ABI_STATUS_BAD_MODE;
    case kPqcErrLength:
      return ABI_STATUS_BAD_LENGTH;
    case kPqcErrContext:
      return ABI_STATUS_BAD_CONTEXT;
    case kPqcErrKey:
      return ABI_STATUS_BAD_KEY;
    case kPqcErrSignature:
      return ABI_STATUS_BAD_SIGNATURE;
    case kPqcErrGaveUp:
      return ABI_STATUS_GAVE_UP;
    case kPqcErrMessageChanged:
      return ABI_STATUS_MSG_CHANGED;
    case kPqcErrFault:
      return request.application == kSlhdsa && pqc_err_bits() == 0 ? ABI_STATUS_FAULT : 0;
    default:
      return 0;
  }
}

static void write_response(pqc_status_t status) {
  const char *name = pqc_status_name(status);
  response.status = abi_status(status);
  response.err_bits = pqc_err_bits();
  while (response.status == 0 && name[response.failure_len] != '\0') {
    ++response.failure_len;
  }
  soc_write(&response, sizeof(response));
  soc_write(name, response.failure_len);
  for (size_t i = 0; i < kOutputs && status == kPqcOk; ++i) {
    soc_write(out[i].data, out[i].len);
  }
}

int main(void) {
  for (;;) {
    read_request();
    response = (response_t){0};
    uint32_t otbn_cycles = SOC->otbn_cycles;
    pqc_status_t status = serve();
    response.otbn_cycles = SOC->otbn_cycles - otbn_cycles;
    // A refused request leaves chunks unread, and possibly its operation pending.
    while (more_chunks() || begin_second_pass()) {
      read_chunk();
    }
    require(pqc_abort() != kPqcErrTimeout, "OTBN does not stop");
    require(SOC->bad_reads == 0, "the library read a word that was never written");
    write_response(status);
  }
}
