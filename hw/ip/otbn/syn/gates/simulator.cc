// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The inner loops of simulator.py, which owns all the arrays. A net is one word, and each bit of
// it belongs to another lane: a copy of the circuit with inputs of its own.

#include <cstdint>

namespace {

using Word = uint64_t;
using Net = uint32_t;

constexpr int kLanes = 64;
constexpr int kPlanes = 48;  // the bits of a counter
constexpr int kAhead = 4;    // blocks whose nets are fetched early

// Evaluates `count` gates, whose inputs' nets follow each other in `pins`.
template <int kInputs, typename Function>
bool Apply(Function function, uint32_t table, uint32_t inputs, uint32_t count, const Net *pins,
           const Word *nets, Word *outputs) {
  if (inputs != kInputs || table != (function(0xAAAA, 0xCCCC, 0xF0F0, 0xFF00) & 0xFFFF)) {
    return false;
  }
  for (uint32_t i = 0; i < count; ++i, pins += kInputs) {
    const auto pin = [&](int index) { return index < kInputs ? nets[pins[index]] : 0; };
    outputs[i] = function(pin(0), pin(1), pin(2), pin(3));
  }
  return true;
}

// Adds two bits to `sum` in each lane, and returns the carries.
Word Add(Word &sum, Word a, Word b) {
  const Word odd = a ^ b, carry = (a & b) | (odd & sum);
  sum ^= odd;
  return carry;
}

// Adds the changes of 2^kLevel nets to a counter's low planes, and returns the carries.
template <int kLevel>
inline __attribute__((always_inline)) Word Changes(const Word *nets, const Net *watched,
                                                   Word *before, Word lanes, Word *planes) {
  if constexpr (kLevel == 0) {
    const Word now = nets[*watched], changed = (now ^ *before) & lanes;
    *before = now;
    return changed;
  } else {
    constexpr int kHalf = 1 << (kLevel - 1);
    const Word first = Changes<kLevel - 1>(nets, watched, before, lanes, planes);
    const Word second = Changes<kLevel - 1>(nets, watched + kHalf, before + kHalf, lanes, planes);
    return Add(planes[kLevel - 1], first, second);
  }
}

}  // namespace

extern "C" {

// A batch is a truth table, its number of inputs, and a number of gates. The gates drive
// consecutive nets from `first` on. Returns a table that is not known here, or else -1.
int64_t settle(Word *nets, uint64_t first, const uint32_t *batches, uint64_t size,
               const Net *pins) {
  for (Word *outputs = nets + first; size > 0; --size, batches += 3) {
    const uint32_t table = batches[0], inputs = batches[1], count = batches[2];
#define GATE(n, expression)                                                                       \
  Apply<n>([](Word a, Word b, Word c, Word d) { return expression; }, table, inputs, count, pins, \
           nets, outputs)
    if (!(GATE(1, a) || GATE(1, ~a) || GATE(2, a & b) || GATE(2, ~(a & b)) || GATE(2, a | b) ||
          GATE(2, ~(a | b)) || GATE(2, a ^ b) || GATE(2, ~(a ^ b)) || GATE(3, ~(a & b & c)) ||
          GATE(3, ~(a | b | c)) || GATE(3, ~((a & b) | c)) || GATE(3, ~((a | b) & c)) ||
          GATE(3, ~((a & c) | (b & ~c))) || GATE(3, (a | ~c) & b) ||
          GATE(4, ~((a & b) | (c & d))) || GATE(4, ~((a | b) & (c | d))))) {
      return table;
    }
#undef GATE
    pins += inputs * count;
    outputs += count;
  }
  return -1;
}

// Counts the changes of nets in some lanes. Each block of 16 has a counter, which it may share.
void count(const Word *nets, const Net *watched, Word *before, const uint32_t *counter_of_block,
           uint64_t blocks, Word (*counters)[kPlanes], Word lanes) {
  for (uint64_t block = 0; block < blocks; ++block, watched += 16, before += 16) {
    for (int i = 0; i < 16 && block + kAhead < blocks; ++i) {
      __builtin_prefetch(nets + watched[16 * kAhead + i]);
    }
    Word *planes = counters[counter_of_block[block]];
    Word carry = Changes<4>(nets, watched, before, lanes, planes);
    for (int plane = 4; plane < 8 || carry; ++plane) {
      carry = Add(planes[plane], carry, 0);
    }
  }
}

// A clock edge of a single-port RAM. `pins` are req, write, addr, wdata, wmask and rdata.
void access_ram(Word *nets, const Net *pins, uint64_t address_bits, uint64_t width, Word *cells) {
  const Net *address = pins + 2, *wdata = address + address_bits;
  const Net *wmask = wdata + width, *rdata = wmask + width;
  for (int lane = 0; lane < kLanes; ++lane) {
    const Word bit = Word{1} << lane;
    if (!(nets[pins[0]] & bit)) {
      continue;
    }
    uint64_t index = 0;
    for (uint64_t i = 0; i < address_bits; ++i) {
      index |= (nets[address[i]] >> lane & 1) << i;
    }
    Word *row = cells + index * width;
    const bool writes = nets[pins[1]] & bit;
    for (uint64_t i = 0; i < width; ++i) {
      if (writes) {
        row[i] ^= (row[i] ^ nets[wdata[i]]) & nets[wmask[i]] & bit;
      } else {
        nets[rdata[i]] ^= (nets[rdata[i]] ^ row[i]) & bit;
      }
    }
  }
}

}  // extern "C"
