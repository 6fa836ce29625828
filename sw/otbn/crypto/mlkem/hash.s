/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The two long hashes, H(ek) and J(z || c).

   Each of their permutations hides a share of another job: erasing secrets, or checking the key.
   Every input has a first group of 17 rows for absorb_group, and a second unless k = 2. */

/* Units of the job that are kept back for the last permutation, which the caller starts. */
.equ FINAL_SHARE, 8

/* The body of a routine that absorbs HEAD and then the x11 bytes at x10, and does some of the x13
   units of `job` on the way. A job is a macro that does x14 units at x12 and moves x12 on. The
   units that remain, at least FINAL_SHARE, are left in x13. */
.macro absorb_during job
  /* x5 = the number of groups; x14 = the share of each of their blocks. */
  addi     x14, x13, -FINAL_SHARE
  srli     x14, x14, 2
  addi     x5, x0, 1
  beq      x_k, x_two, 1f
  srli     x14, x14, 1
  addi     x5, x0, 2
1:
  loop     x5
    absorb_group \job
    bn.ld    HEAD, 0(x10++)
    addi     x11, x11, -32 * GROUP_ROWS
    slli     x6, x14, 2
    sub      x13, x13, x6
  endloop
  kc.absorb HEAD, 32
  jal      x0, absorb_bytes
.endm

/* The job of erasing rows. */
.macro erase_job
  loop     x14
    bn.st    ZERO, 0(x12++)
  endloop
.endm

/* The job of the modulus check, on pairs of vectors. x7 is q and x15 is 2^12. */
.macro check_job
  loop     x14
    bn.ldp.16h w21, 12, x12++
    bn.ldp.16h w22, 12, x12++
    bn.anyv.16h w21, x7, x15, FG1
    bn.anyv.16h w22, x7, x15, FG1
  endloop
.endm

/* Start H on the key at x_ek: set up HEAD, x10 and x11 for absorb_during. */
.macro start_key_hash
  bn.ld    HEAD, 0(x_ek)
  kc.init  sha3_256
  addi     x10, x_ek, 32
  addi     x11, x_vector_bytes, 0
.endm

/* Start the modulus check of the key at x_ek: set up check_job for all its x13 pairs. */
.macro start_modulus_check
  csrrw    x0, fg1, x0
  li       x7, Q
  li       x15, 1 << 12
  addi     x12, x_ek, 0
  slli     x13, x_k, 3
.endm

.text

/**
 * absorb_during the erasure of the x13 rows at x12. Constant time.
 *
 * @param[out] ZERO: zero
 *
 * clobbered: x5, x6, x10 to x14, w0, w1, w16 to w21, the sponge
 */
absorb_erasing:
  bn.broadcast ZERO, x0
  absorb_during erase_job

/**
 * absorb_during the modulus check that start_modulus_check set up.
 *
 * clobbered: x5, x6, x10 to x14, w0, w1, w16 to w22, FG1, SB, the sponge
 */
absorb_checking:
  absorb_during check_job

/**
 * w0 = H(the key at x_ek), and erase some rows meanwhile. Constant time.
 *
 * @param[in] x12: DMEM address of the rows
 * @param[in] x13: their number, at least 12 k
 * @param[out] ZERO: zero
 *
 * clobbered: x5, x6, x10 to x14, w0, w1, w16 to w21, the sponge
 */
hash_key_and_erase:
  start_key_hash
  jal      x1, absorb_erasing
  kc.pad   SHA3_PAD
finish_hash_and_erase:
  addi     x14, x13, 0
  erase_job
  kc.squeeze w0, 32
  ret

.ifndef MASKED
/**
 * w0 = J(z || the host's `ct`), and erase some rows meanwhile. Constant time.
 *
 * @param[in] HEAD: z
 * @param[in] x11: the ciphertext's length in bytes
 * @param[in] x12: DMEM address of the rows
 * @param[in] x13: their number, at least 12 k
 * @param[out] ZERO: zero
 *
 * clobbered: x5, x6, x10 to x14, w0, w1, w16 to w21, the sponge
 */
hash_ciphertext_and_erase:
  kc.init  shake256
  la       x10, ct
  jal      x1, absorb_erasing
  kc.pad   SHAKE_PAD
  jal      x0, finish_hash_and_erase
.endif

/**
 * w0 = H(the key at x_ek), and run the modulus check of section 7.2 on it meanwhile.
 *
 * @param[out] FG1.C: set if a coefficient is q or more
 *
 * clobbered: x5 to x7, x10 to x15, w0, w1, w16 to w22, FG1, SB, the sponge
 */
hash_and_check_key:
  start_modulus_check
  start_key_hash
  jal      x1, absorb_checking
  kc.pad   SHA3_PAD
  addi     x14, x13, 0
  check_job
  kc.squeeze w0, 32
  ret

/**
 * Run the modulus check of section 7.2 on the key at x_ek.
 *
 * @param[out] FG1.C: set if a coefficient is q or more
 *
 * clobbered: x7, x12 to x15, w21, w22, FG1, SB
 */
check_modulus:
  start_modulus_check
  addi     x14, x13, 0
  check_job
  ret
