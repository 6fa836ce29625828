// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/pqc/slhdsa.h"

#include "sw/device/lib/otbn/bytes.h"
#include "sw/device/lib/pqc/keys.h"
#include "sw/device/lib/pqc/signature.h"
#include "sw/device/lib/pqc/stream.h"

OTBN_DECLARE_IMAGE(slhdsa);
OTBN_DECLARE_ADDR(slhdsa, mode);
OTBN_DECLARE_ADDR(slhdsa, status);
OTBN_DECLARE_ADDR(slhdsa, request);
OTBN_DECLARE_ADDR(slhdsa, part_len);
OTBN_DECLARE_ADDR(slhdsa, seed);
OTBN_DECLARE_ADDR(slhdsa, rnd);
OTBN_DECLARE_ADDR(slhdsa, pk);
OTBN_DECLARE_ADDR(slhdsa, sk);
OTBN_DECLARE_ADDR(slhdsa, root);
OTBN_DECLARE_ADDR(slhdsa, sig);
OTBN_DECLARE_ADDR(slhdsa, sig_len);
OTBN_DECLARE_ADDR(slhdsa, ctx);
OTBN_DECLARE_ADDR(slhdsa, ctx_len);
OTBN_DECLARE_ADDR(slhdsa, msg);
OTBN_DECLARE_ADDR(slhdsa, msg_len);
OTBN_DECLARE_ADDR(slhdsa, msg_next);

#define ADDR(symbol) OTBN_ADDR(slhdsa, symbol)

static const otbn_plain_app_t kImage = OTBN_IMAGE(slhdsa);
static const job_app_t kApp = {JOB_MESSAGE_APP(slhdsa, &kImage)};

#define SET(set)                                           \
  {                                                        \
      .app = &kApp,                                        \
      .k = set,                                            \
      .seed = {ADDR(seed), PQC_SLHDSA_SEED_BYTES(set)},    \
      .public_key = {ADDR(pk), PQC_SLHDSA_PK_BYTES(set)},  \
      .private_key = {ADDR(sk), PQC_SLHDSA_SK_BYTES(set)}, \
  }

/** The small sets and the fast ones. */
static const keys_set_t kFamilies[2][kKeysSetsPerFamily] = {
    {SET(kPqcSlhdsaShake128s), SET(kPqcSlhdsaShake192s), SET(kPqcSlhdsaShake256s)},
    {SET(kPqcSlhdsaShake128f), SET(kPqcSlhdsaShake192f), SET(kPqcSlhdsaShake256f)},
};

_Static_assert(kPqcSlhdsaShake128s == ABI_SET_SLH_SHAKE_128S &&
                   kPqcSlhdsaShake256f == ABI_SET_SLH_SHAKE_256F,
               "A set's value goes into the mode word.");

enum { kMaxN = PQC_SLHDSA_N(kPqcSlhdsaShake256f) };

/** What the pending signing or verification takes or gives next. */
typedef enum stage {
  kFirstPass,
  /** Signing's second pass over the message, or verification's only one. */
  kLastPass,
  kSignature,
} stage_t;

static struct {
  stage_t stage;
  /** The bytes of the signature that have yet to move. */
  size_t left;
  /** The part that OTBN has paused for, and how much of it has moved. Equal between parts. */
  size_t part_len;
  size_t part_moved;
  /** In verification: the public key's PK.root. */
  uint32_t root[kMaxN / 4];
  size_t root_words;
} pending;

static const keys_set_t *find(pqc_slhdsa_set_t set) {
  return pqc_keys_find(kFamilies[set % 2], set);
}

static pqc_status_t check_sig(pqc_slhdsa_set_t set, const uint8_t *data, size_t len) {
  return find(set) == NULL ? kPqcErrArgument : pqc_job_check(data, len, PQC_SLHDSA_SIG_BYTES(set));
}

/** ABI_OP_SIGN for either way of signing, another operation, or 0 if none of ours is pending. */
static uint32_t pending_operation(void) {
  uint32_t mode = pqc_job_pending(&kApp, kJobPaused) | pqc_job_pending(&kApp, kJobRunning);
  return (mode & ABI_OP_MASK) == ABI_OP_SIGN_TWICE ? ABI_OP_SIGN : mode & ABI_OP_MASK;
}

pqc_status_t pqc_slhdsa_load(void) { return pqc_job_preload(&kApp); }

// Keys.

pqc_status_t pqc_slhdsa_keygen(pqc_slhdsa_set_t set, pqc_out_t pk, pqc_out_t sk) {
  return pqc_keys_generate(find(set), NULL, PQC_NO_OUT, pk, sk);
}

pqc_status_t pqc_slhdsa_keygen_derand(pqc_slhdsa_set_t set, pqc_in_t seed, pqc_out_t pk,
                                      pqc_out_t sk) {
  return pqc_keys_generate(find(set), &(pqc_key_t){kPqcKeySeed, seed}, PQC_NO_OUT, pk, sk);
}

pqc_status_t pqc_slhdsa_keygen_sideload(pqc_slhdsa_set_t set, pqc_out_t pk) {
  return pqc_keys_generate(find(set), &kPqcSideloadKey, PQC_NO_OUT, pk, PQC_NO_OUT);
}

pqc_status_t pqc_slhdsa_keygen_start(pqc_slhdsa_set_t set) {
  return pqc_keys_generate_start(find(set), NULL);
}

pqc_status_t pqc_slhdsa_keygen_derand_start(pqc_slhdsa_set_t set, pqc_in_t seed) {
  return pqc_keys_generate_start(find(set), &(pqc_key_t){kPqcKeySeed, seed});
}

pqc_status_t pqc_slhdsa_keygen_sideload_start(pqc_slhdsa_set_t set) {
  return pqc_keys_generate_start(find(set), &kPqcSideloadKey);
}

pqc_status_t pqc_slhdsa_keygen_finalize(pqc_out_t pk, pqc_out_t sk) {
  uint32_t set = (pqc_job_pending(&kApp, kJobRunning) & ABI_SET_MASK) >> ABI_SET_SHIFT;
  return pqc_keys_generate_finalize(kFamilies[set % 2], PQC_NO_OUT, pk, sk);
}

pqc_status_t pqc_slhdsa_check_private(pqc_slhdsa_set_t set, pqc_in_t sk) {
  return pqc_keys_check_private(find(set), sk);
}

pqc_status_t pqc_slhdsa_public_key(pqc_slhdsa_set_t set, const pqc_key_t *key, pqc_out_t pk) {
  if (find(set) == NULL || key == NULL) {
    return kPqcErrArgument;
  }
  if (key->form != kPqcKeyExpanded) {
    return pqc_keys_generate(find(set), key, PQC_NO_OUT, pk, PQC_NO_OUT);
  }
  PQC_TRY(JOB_CHECK(pk, PQC_SLHDSA_PK_BYTES(set)));
  PQC_TRY(pqc_slhdsa_check_private(set, key->bytes));
  // It is the private key's second half, which `pk` may overlap.
  uint8_t half[2 * kMaxN];
  __builtin_memcpy(half, key->bytes.data + pk.len, pk.len);
  __builtin_memcpy(pk.data, half, pk.len);
  return kPqcOk;
}

pqc_status_t pqc_slhdsa_check_pair(pqc_slhdsa_set_t set, const pqc_key_t *key, pqc_in_t pk) {
  PQC_TRY(find(set) == NULL ? kPqcErrArgument : JOB_CHECK(pk, PQC_SLHDSA_PK_BYTES(set)));
  uint8_t computed[2 * kMaxN];
  PQC_TRY(pqc_slhdsa_public_key(set, key, (pqc_out_t){computed, pk.len}));
  return memory_equal(computed, pk.data, pk.len) ? kPqcOk : kPqcErrKey;
}

// Messages.

/** Checks a message and adds its form to a mode word. Clears `*more` for a digest, which is whole.
 */
static pqc_status_t check_message(const pqc_slhdsa_message_t *message, bool *more, uint32_t *mode) {
  if (message == NULL) {
    return kPqcErrArgument;
  }
  PQC_TRY(
      pqc_signature_check_message(message->bytes, message->context, message->form, false, mode));
  *more = *more && (*mode & ABI_MSG_MASK) != ABI_MSG_PREHASH;
  return (*mode & ABI_MSG_MASK) == ABI_MSG_MU ? kPqcErrArgument : kPqcOk;
}

/** Starts the open job, which has `left` bytes of signature to move after the message. */
static pqc_status_t send_message(const pqc_slhdsa_message_t *message, bool more, stage_t stage,
                                 size_t left) {
  pending.stage = more ? stage : kSignature;
  pending.left = left;
  pending.part_len = pending.part_moved = 0;
  pqc_job_write_word(ADDR(ctx_len), message->context.len);
  pqc_job_input(ADDR(ctx), message->context);
  return pqc_stream_begin(&kApp, message->bytes, more);
}

static uint32_t read_word(otbn_addr_t addr) {
  uint32_t word;
  pqc_job_read(addr, (pqc_out_t){(uint8_t *)&word, sizeof(word)});
  return word;
}

/** Waits for OTBN's next pause, which must be for `request`. */
static pqc_status_t await(uint32_t request) {
  PQC_TRY(pqc_job_wait(kJobPaused));
  return read_word(ADDR(request)) == request ? kPqcOk : pqc_job_discard(kPqcErrFault);
}

pqc_status_t pqc_slhdsa_update(pqc_in_t piece) {
  return pending.stage == kSignature ? kPqcErrSequence : pqc_stream_update(&kApp, piece);
}

pqc_status_t pqc_slhdsa_feed(pqc_in_t *rest) {
  return pending.stage == kSignature ? kPqcErrSequence : pqc_stream_feed(&kApp, rest);
}

/** Does nothing if the message has ended already. */
static pqc_status_t end_message(void) {
  if (pending.stage == kSignature) {
    return kPqcOk;
  }
  pending.stage = kSignature;
  return pqc_stream_end(&kApp);
}

// The parts of a signature. Each passes through the application's `sig`, in a pause of its own.

/** Has OTBN paused for a part, of which some has yet to move. */
static pqc_status_t open_part(uint32_t request) {
  if (pending.part_moved < pending.part_len) {
    return pqc_job_return();
  }
  PQC_TRY(await(request));
  pending.part_len = read_word(ADDR(part_len));
  pending.part_moved = 0;
  bool fits = pending.part_len > 0 && pending.part_len <= size_min(pending.left, ABI_MAX_PART);
  return fits ? kPqcOk : pqc_job_discard(kPqcErrFault);
}

/** Counts `len` bytes as moved, and lets OTBN go on if they complete the part. */
static pqc_status_t advance(size_t len) {
  pending.part_moved += len;
  pending.left -= len;
  if (pending.part_moved == pending.part_len) {
    return pqc_job_run();
  }
  pqc_job_leave();
  return kPqcOk;
}

/** Fills `room` from one part, and moves it past those bytes. */
static pqc_status_t read_some(pqc_out_t *room) {
  PQC_TRY(open_part(ABI_REQUEST_READ_PART));
  size_t len = size_min(room->len, pending.part_len - pending.part_moved);
  pqc_job_read(ADDR(sig) + pending.part_moved, (pqc_out_t){room->data, len});
  *room = (pqc_out_t){room->data + len, room->len - len};
  return advance(len);
}

/** Writes what belongs to one part, and moves `rest` past that. */
static pqc_status_t write_some(pqc_in_t *rest) {
  PQC_TRY(open_part(ABI_REQUEST_WRITE_PART));
  size_t len = size_min(rest->len, pending.part_len - pending.part_moved);
  pqc_job_write(ADDR(sig) + pending.part_moved, (pqc_in_t){rest->data, len});
  *rest = (pqc_in_t){rest->data + len, rest->len - len};
  if (pending.part_moved + len == pending.part_len) {
    pqc_job_pad(ADDR(sig), pending.part_len);
    pqc_job_write_word(ADDR(sig_len), pending.part_len);
    pqc_job_write_word(ADDR(msg_next), len < pending.left ? ABI_NEXT_MORE : ABI_NEXT_LAST);
  }
  return advance(len);
}

// Signing.

/** `rnd` is null for randomness from RND, and left out for none. */
static pqc_status_t sign_begin(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard, const pqc_key_t *key,
                               const pqc_slhdsa_message_t *message, const pqc_in_t *rnd,
                               bool more) {
  if (find(set) == NULL || (guard != kPqcSlhdsaOnce && guard != kPqcSlhdsaTwice)) {
    return kPqcErrArgument;
  }
  uint32_t mode = launder32(guard) == kPqcSlhdsaOnce ? ABI_OP_SIGN : ABI_OP_SIGN_TWICE;
  if (rnd != NULL) {
    PQC_TRY(JOB_CHECK(*rnd, JOB_LEFT_OUT(*rnd) ? 0 : PQC_SLHDSA_N(set)));
    mode |= rnd->len == 0 ? ABI_RANDOM_NONE : ABI_RANDOM_GIVEN;
  }
  PQC_TRY(check_message(message, &more, &mode));
  PQC_TRY(pqc_keys_open_private(find(set), mode, key));
  if (rnd != NULL) {
    pqc_job_input(ADDR(rnd), *rnd);
  }
  PQC_TRY(send_message(message, more, kFirstPass, PQC_SLHDSA_SIG_BYTES(set)));
  // OTBN reads a message of one chunk again by itself.
  if (more || message->bytes.len <= ABI_MSG_CHUNK) {
    return kPqcOk;
  }
  PQC_TRY(await(ABI_REQUEST_REWIND));
  return pqc_stream_begin(&kApp, message->bytes, false);
}

pqc_status_t pqc_slhdsa_sign_start(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                   const pqc_key_t *key, const pqc_slhdsa_message_t *message) {
  return sign_begin(set, guard, key, message, NULL, false);
}

pqc_status_t pqc_slhdsa_sign_derand_start(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                          const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                          pqc_in_t rnd) {
  return sign_begin(set, guard, key, message, &rnd, false);
}

pqc_status_t pqc_slhdsa_sign_init(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                  const pqc_key_t *key, const pqc_slhdsa_message_t *message) {
  return sign_begin(set, guard, key, message, NULL, true);
}

pqc_status_t pqc_slhdsa_sign_derand_init(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                         const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                         pqc_in_t rnd) {
  return sign_begin(set, guard, key, message, &rnd, true);
}

pqc_status_t pqc_slhdsa_sign_rewind(void) {
  if (pending_operation() != ABI_OP_SIGN || pending.stage != kFirstPass) {
    return kPqcErrSequence;
  }
  PQC_TRY(pqc_stream_end(&kApp));
  PQC_TRY(await(ABI_REQUEST_REWIND));
  pending.stage = kLastPass;
  return pqc_stream_begin(&kApp, PQC_NO_IN, true);
}

static bool may_read_signature(void) {
  return pending_operation() == ABI_OP_SIGN && pending.stage != kFirstPass;
}

pqc_status_t pqc_slhdsa_sign_read(pqc_out_t room, size_t *len) {
  if (len == NULL) {
    return kPqcErrArgument;
  }
  *len = 0;
  if (!may_read_signature()) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(room, room.len));
  PQC_TRY(end_message());
  if (room.len == 0 || pending.left == 0) {
    return kPqcOk;
  }
  pqc_out_t unfilled = room;
  pqc_status_t status = read_some(&unfilled);
  if (status == kPqcOk) {
    *len = room.len - unfilled.len;
  } else {
    memory_erase(room.data, room.len - unfilled.len);
  }
  return status;
}

static pqc_status_t read_to_the_end(pqc_out_t *room) {
  PQC_TRY(end_message());
  while (room->len > 0) {
    PQC_TRY(read_some(room));
  }
  return pqc_job_finish(NULL, 0);
}

pqc_status_t pqc_slhdsa_sign_finalize(pqc_out_t rest) {
  if (!may_read_signature()) {
    return kPqcErrSequence;
  }
  PQC_TRY(JOB_CHECK(rest, pending.left));
  pqc_out_t unfilled = rest;
  pqc_status_t status = read_to_the_end(&unfilled);
  if (status != kPqcOk) {
    memory_erase(rest.data, rest.len - unfilled.len);
  }
  return status;
}

pqc_status_t pqc_slhdsa_sign_final(pqc_out_t rest) { return pqc_slhdsa_sign_finalize(rest); }

pqc_status_t pqc_slhdsa_sign(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard, const pqc_key_t *key,
                             const pqc_slhdsa_message_t *message, pqc_out_t sig) {
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(pqc_slhdsa_sign_start(set, guard, key, message));
  return pqc_slhdsa_sign_finalize(sig);
}

pqc_status_t pqc_slhdsa_sign_derand(pqc_slhdsa_set_t set, pqc_slhdsa_guard_t guard,
                                    const pqc_key_t *key, const pqc_slhdsa_message_t *message,
                                    pqc_in_t rnd, pqc_out_t sig) {
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(pqc_slhdsa_sign_derand_start(set, guard, key, message, rnd));
  return pqc_slhdsa_sign_finalize(sig);
}

// Verification.

static pqc_status_t verify_begin(pqc_slhdsa_set_t set, pqc_in_t pk,
                                 const pqc_slhdsa_message_t *message, pqc_in_t r, bool more) {
  const size_t n = PQC_SLHDSA_N(set);
  uint32_t mode = ABI_OP_VERIFY;
  PQC_TRY(find(set) == NULL ? kPqcErrArgument : JOB_CHECK(r, n));
  PQC_TRY(check_message(message, &more, &mode));
  PQC_TRY(pqc_keys_open_public(find(set), mode, pk));
  pqc_job_input(ADDR(sig), r);
  pqc_job_write_word(ADDR(sig_len), n);
  pending.root_words = n / 4;
  pqc_signature_claim(ADDR(root), pending.root, pk.data + n, pending.root_words);
  return send_message(message, more, kLastPass, PQC_SLHDSA_SIG_BYTES(set) - n);
}

pqc_status_t pqc_slhdsa_verify_init(pqc_slhdsa_set_t set, pqc_in_t pk,
                                    const pqc_slhdsa_message_t *message, pqc_in_t r) {
  return verify_begin(set, pk, message, r, true);
}

static pqc_status_t check_piece(const pqc_in_t *piece) {
  if (pending_operation() != ABI_OP_VERIFY) {
    return kPqcErrSequence;
  }
  return piece == NULL ? kPqcErrArgument : JOB_CHECK(*piece, size_min(piece->len, pending.left));
}

pqc_status_t pqc_slhdsa_verify_write(pqc_in_t piece) {
  PQC_TRY(check_piece(&piece));
  PQC_TRY(end_message());
  while (piece.len > 0) {
    PQC_TRY(write_some(&piece));
  }
  return kPqcOk;
}

pqc_status_t pqc_slhdsa_verify_feed(pqc_in_t *rest) {
  PQC_TRY(check_piece(rest));
  if (!pqc_is_done()) {
    return kPqcOk;
  }
  return pending.stage == kSignature && rest->len > 0 ? write_some(rest) : end_message();
}

pqc_status_t pqc_slhdsa_verify_finalize(hardened_bool_t *valid) {
  PQC_TRY(pqc_signature_presume_invalid(valid));
  if (pending_operation() != ABI_OP_VERIFY) {
    return kPqcErrSequence;
  }
  if (pending.left > 0) {
    return kPqcErrLength;
  }
  PQC_TRY(pqc_job_wait(kJobEnded));
  hardened_bool_t result =
      pqc_signature_verdict(&kApp, ADDR(root), pending.root, pending.root_words);
  PQC_TRY(pqc_job_close());
  if (launder32(result) != kHardenedBoolTrue) {
    return kPqcErrFault;
  }
  *valid = result;
  return (pqc_status_t)result;
}

pqc_status_t pqc_slhdsa_verify_final(hardened_bool_t *valid) {
  return pqc_slhdsa_verify_finalize(valid);
}

pqc_status_t pqc_slhdsa_verify_start(pqc_slhdsa_set_t set, pqc_in_t pk,
                                     const pqc_slhdsa_message_t *message, pqc_in_t sig) {
  const size_t n = PQC_SLHDSA_N(set);
  PQC_TRY(check_sig(set, sig.data, sig.len));
  PQC_TRY(verify_begin(set, pk, message, (pqc_in_t){sig.data, n}, false));
  return pqc_slhdsa_verify_write((pqc_in_t){sig.data + n, sig.len - n});
}

pqc_status_t pqc_slhdsa_verify(pqc_slhdsa_set_t set, pqc_in_t pk,
                               const pqc_slhdsa_message_t *message, pqc_in_t sig,
                               hardened_bool_t *valid) {
  PQC_TRY(pqc_signature_presume_invalid(valid));
  PQC_TRY(pqc_slhdsa_verify_start(set, pk, message, sig));
  return pqc_slhdsa_verify_finalize(valid);
}
