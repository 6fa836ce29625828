// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

#include "sw/device/lib/otbn/lz4.h"

enum { kNibbleMax = 15, kShortestMatch = 4 };

/** Completes the length that a token's nibble begins. One that is cut short is made too long. */
static size_t read_length(size_t nibble, const uint8_t **in, const uint8_t *end) {
  size_t length = nibble;
  for (bool more = nibble == kNibbleMax; more; ++*in) {
    if (*in == end) {
      return SIZE_MAX / 2;
    }
    length += **in;
    more = **in == UINT8_MAX;
  }
  return length;
}

/** Copies upwards, so that a match may repeat the bytes that it has just written. */
static uint8_t *copy(uint8_t *to, const uint8_t *from, size_t len) {
  for (const uint8_t *end = from + len; from != end;) {
    *to++ = *from++;
  }
  return to;
}

bool otbn_lz4_decode_block(const uint8_t *in, size_t in_len, uint8_t *out, size_t out_len) {
  const uint8_t *in_end = in + in_len;
  const uint8_t *out_start = out;
  const uint8_t *out_end = out + out_len;
  while (in != in_end) {
    uint8_t token = *in++;
    size_t literals = read_length(token >> 4, &in, in_end);
    if (literals > (size_t)(in_end - in) || literals > (size_t)(out_end - out)) {
      return false;
    }
    out = copy(out, in, literals);
    in += literals;
    if (in_end - in < 2) {
      return in == in_end && out == out_end;
    }
    size_t distance = in[0] | (size_t)in[1] << 8;
    in += 2;
    size_t match = kShortestMatch + read_length(token & kNibbleMax, &in, in_end);
    if (distance == 0 || distance > (size_t)(out - out_start) || match > (size_t)(out_end - out)) {
      return false;
    }
    out = copy(out, out - distance, match);
  }
  return false;
}
