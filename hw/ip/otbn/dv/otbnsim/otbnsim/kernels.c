// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The simulator's loops that are slow in Python. Each has a definition in
// Python, named beside it, which runs where this file has not been compiled.
// Numbers cross as little-endian bytes through ctypes, so this needs no header
// of Python's, and one build serves every version of it.

#include <stdint.h>

static inline uint32_t load32(const uint8_t *p) {
  return p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24;
}

static inline uint64_t load64(const uint8_t *p) {
  return load32(p) | (uint64_t)load32(p + 4) << 32;
}

static inline void store32(uint8_t *p, uint32_t value) {
  p[0] = value;
  p[1] = value >> 8;
  p[2] = value >> 16;
  p[3] = value >> 24;
}

static inline void store64(uint8_t *p, uint64_t value) {
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  __builtin_memcpy(p, &value, 8);  // far quicker than the stores below
#else
  store32(p, value);
  store32(p + 4, value >> 32);
#endif
}

// Bivium: bivium.py, which describes the layout of a state and of a record.

enum { kBlockBytes = 56, kRecordBytes = 88 };

typedef struct {
  uint64_t low, high;
} shift_register_t;

static inline uint64_t tap(shift_register_t r, int from) {
  return r.low >> from | r.high << (64 - from);
}

static inline shift_register_t feed(shift_register_t r, int length, uint64_t bits, int count) {
  if (count == 64) {
    return (shift_register_t){r.high | bits << (length - 64), bits >> (128 - length)};
  }
  bits &= ((uint64_t)1 << count) - 1;
  return (shift_register_t){tap(r, count), r.high >> count | bits << (length - count - 64)};
}

static inline uint64_t steps(shift_register_t *a, shift_register_t *b, int count) {
  uint64_t from_a = a->low ^ tap(*a, 27), from_b = b->low ^ tap(*b, 15);
  uint64_t into_a = from_b ^ (tap(*b, 1) & tap(*b, 2)) ^ tap(*a, 24);
  uint64_t into_b = from_a ^ (tap(*a, 1) & tap(*a, 2)) ^ tap(*b, 6);
  *a = feed(*a, 93, into_a, count);
  *b = feed(*b, 84, into_b, count);
  return from_a ^ from_b;
}

void bivium_records(uint8_t *records, const uint8_t *state, uint64_t skip, uint64_t count) {
  shift_register_t a = {load64(state), load64(state + 8)};
  shift_register_t b = {load64(state + 16), load64(state + 24)};
  for (; skip > 0; skip--) {
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
      steps(&a, &b, 64);
    }
    steps(&a, &b, 5);
  }
  for (; count > 0; count--, records += kRecordBytes) {
    store64(records + kBlockBytes, a.low);
    store64(records + kBlockBytes + 8, a.high);
    store64(records + kBlockBytes + 16, b.low);
    store64(records + kBlockBytes + 24, b.high);
#pragma GCC unroll 6
    for (int i = 0; i < 6; i++) {
      store64(records + 8 * i, steps(&a, &b, 64));
    }
    store64(records + 48, steps(&a, &b, 5) & 31);
  }
}

// The masked adder: masked_adder.py.

static inline uint32_t random_bit(const uint8_t *block, int index) {
  return block[index / 8] >> index % 8 & 1;
}

// `operands` has the vectors A0, A1, B0 and B1. `results` gets the two shares
// of the sums, then of the carries.
void masked_add(uint8_t *results, const uint8_t *operands, const uint8_t *records,
                const uint8_t *entries) {
  for (int lane = 0; lane < 8; lane++, operands += 4, results += 4) {
    const uint8_t *block = records + kRecordBytes * load32(entries + 4 * lane);
    uint32_t a[2] = {load32(operands), load32(operands + 32)};
    uint32_t b[2] = {load32(operands + 64), load32(operands + 96)};
    uint32_t p = a[0] ^ a[1] ^ b[0] ^ b[1], fresh = 0;
    int next = 0;
#pragma GCC unroll 32
    for (int bit = 0; bit < 32; bit++, next += 2) {
      fresh |= random_bit(block, next + 1) << bit;
    }
    uint32_t g[2] = {(a[0] & (b[0] ^ b[1])) ^ fresh, (a[1] & (b[0] ^ b[1])) ^ fresh};
#pragma GCC unroll 5
    for (int level = 0; level < 5; level++, block += kRecordBytes) {
      const int h = 1 << level;
      uint32_t upper = 0;
      fresh = 0;
#pragma GCC unroll 32
      for (int bit = 0; bit < 32; bit++) {
        if (bit & h) {
          upper |= (uint32_t)1 << bit;
          fresh |= random_bit(block, next + 1) << bit;
          next += bit < 2 * h ? 2 : 4;
        }
      }
      const uint32_t firsts = upper & ~(upper << 1), run = (1u << h) - 1;
      for (int i = 0; i < 2; i++) {
        g[i] ^= ((g[i] << 1 & firsts) * run & p) ^ fresh;
      }
      p &= (p << 1 & firsts) * run | ~upper;
    }
    for (int i = 0; i < 2; i++) {
      store32(results + 32 * i, a[i] ^ b[i] ^ g[i] << 1);
      store32(results + 64 + 32 * i, g[i] >> 31);
    }
  }
}

// Keccak-f[1600]: keccak.py.

static inline uint64_t rotate(uint64_t lane, int count) {
  return lane << count | lane >> (-count & 63);
}

static inline void linear_steps(uint64_t b[25], const uint64_t a[25]) {
  uint64_t c[5];
#pragma GCC unroll 5
  for (int x = 0; x < 5; x++) {  // theta
    c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
  }
  b[0] = a[0] ^ c[4] ^ rotate(c[1], 1);
  int x = 1, y = 0;
#pragma GCC unroll 24
  for (int t = 0; t < 24; t++) {  // rho and pi
    uint64_t lane = a[x + 5 * y] ^ c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1);
    const int next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
    b[x + 5 * y] = rotate(lane, (t + 1) * (t + 2) / 2 % 64);
  }
}

// The lane that is `step` further on in the same row.
static inline int along(int lane, int step) { return lane - lane % 5 + (lane + step) % 5; }

void keccak_f1600(uint8_t *result, const uint8_t *state, const uint8_t *round_constants) {
  uint64_t a[25], b[25];
  for (int i = 0; i < 25; i++) {
    a[i] = load64(state + 8 * i);
  }
  for (int round = 0; round < 24; round++) {
    linear_steps(b, a);
#pragma GCC unroll 25
    for (int i = 0; i < 25; i++) {  // chi
      a[i] = b[i] ^ (~b[along(i, 1)] & b[along(i, 2)]);
    }
    a[0] ^= load64(round_constants + 8 * round);  // iota
  }
  for (int i = 0; i < 25; i++) {
    store64(result + 8 * i, a[i]);
  }
}

// The same on two shares: masked_keccak.py.

static void draw_mask(uint64_t mask[25], shift_register_t *a, shift_register_t *b) {
  uint8_t blocks[200];
  for (int i = 0; i < 25; i++) {
    store64(blocks + 8 * i, steps(a, b, 64));
    mask[i] = 0;
  }
  for (int q = 0; q < 4; q++) {
    for (int i = 0; i < 25; i++) {
      const uint8_t *part = blocks + 50 * q + 2 * i;
      mask[i] |= (uint64_t)(part[0] | part[1] << 8) << 16 * q;
    }
  }
}

// `state` has the two shares, then the generator's registers.
void masked_keccak_f1600(uint8_t *state, const uint8_t *round_constants) {
  uint8_t *registers = state + 400;
  shift_register_t a = {load64(registers), load64(registers + 8)};
  shift_register_t b = {load64(registers + 16), load64(registers + 24)};
  uint64_t s0[25], s1[25], b0[25], b1[25], mask[25];
  draw_mask(mask, &a, &b);
  for (int i = 0; i < 25; i++) {
    s0[i] = load64(state + 8 * i) ^ mask[i];
    s1[i] = load64(state + 200 + 8 * i) ^ mask[i];
  }
  for (int round = 0; round < 24; round++) {
    linear_steps(b0, s0);
    linear_steps(b1, s1);
    draw_mask(mask, &a, &b);
#pragma GCC unroll 25
    for (int i = 0; i < 25; i++) {
      const uint64_t c = b0[along(i, 2)] ^ b1[along(i, 2)];
      s0[i] = b0[i] ^ (~b0[along(i, 1)] & c) ^ mask[i];
      s1[i] = b1[i] ^ (b1[along(i, 1)] & c) ^ mask[i];
    }
    s0[0] ^= load64(round_constants + 8 * round);
  }
  for (int i = 0; i < 25; i++) {
    store64(state + 8 * i, s0[i]);
    store64(state + 200 + 8 * i, s1[i]);
  }
  store64(registers, a.low);
  store64(registers + 8, a.high);
  store64(registers + 16, b.low);
  store64(registers + 24, b.high);
}
