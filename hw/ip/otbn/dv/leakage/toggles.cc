// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Counts how many bits of each signal change in each cycle, and sums the counts and their squares
// over runs. toggles.py drives it. Few signals change in a cycle, so only those have an entry.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

struct Bench;

extern "C" {
void bench_tick(Bench *b, uint64_t cycles, bool until_interrupt);
void bench_settle(Bench *b);
uint64_t *bench_field(Bench *b, const char *name);
}

namespace {

constexpr int kGroups = 4;

struct Signal {
  uint8_t *data;
  uint64_t bytes;  // 1, 2, or a multiple of 4
};

struct Point {
  uint32_t signal;
  uint32_t cycle;
  uint32_t sums[kGroups];
  uint32_t squares[kGroups];
};

struct Recorder {
  std::vector<Signal> signals;
  std::vector<uint8_t> before;
  std::vector<uint16_t> counts;  // of the present cycle
  std::vector<std::vector<Point>> cycles;
};

// Counts the bits in which a word differs from its copy, renews the copy, and steps over both.
template <typename Word>
inline int Toggles(const uint8_t *&data, uint8_t *&copy) {
  Word now, before;
  std::memcpy(&now, data, sizeof now);
  std::memcpy(&before, copy, sizeof before);
  std::memcpy(copy, &now, sizeof now);
  data += sizeof now;
  copy += sizeof now;
  return __builtin_popcountll(now ^ before);
}

// Fills `counts`, and returns how many signals have changed. No branch here or in the usual way
// through AddCycle depends on a value, since those cannot be predicted.
size_t Scan(Recorder &r) {
  size_t changed = 0;
  uint8_t *copy = r.before.data();
  uint16_t *counts = r.counts.data();
  for (const Signal signal : r.signals) {
    const uint8_t *data = signal.data;
    int count = 0;
    if (signal.bytes == 1) {
      count = Toggles<uint8_t>(data, copy);
    } else if (signal.bytes == 2) {
      count = Toggles<uint16_t>(data, copy);
    } else {
      for (size_t words = signal.bytes / 8; words > 0; --words) {
        count += Toggles<uint64_t>(data, copy);
      }
      count += signal.bytes % 8 ? Toggles<uint32_t>(data, copy) : 0;
    }
    *counts++ = count;
    changed += count != 0;
  }
  return changed;
}

void AddCycle(Recorder &r, uint32_t cycle, int group) {
  if (cycle == r.cycles.size()) {
    r.cycles.emplace_back();
  }
  size_t left = Scan(r);
  const auto add = [&](Point &point) {
    const uint32_t count = std::exchange(r.counts[point.signal], 0);
    point.sums[group] += count;
    point.squares[group] += count * count;
    left -= count != 0;
  };
  std::vector<Point> &points = r.cycles[cycle];
  std::for_each(points.begin(), points.end(), add);
  for (uint32_t index = 0; left > 0; ++index) {
    if (r.counts[index] != 0) {
      add(points.emplace_back(Point{index, cycle, {}, {}}));
    }
  }
}

}  // namespace

extern "C" {

Recorder *toggles_new(const Signal *signals, size_t count) {
  auto *r = new Recorder{{signals, signals + count}, {}, std::vector<uint16_t>(count), {}};
  for (const Signal &signal : r->signals) {
    r->before.resize(r->before.size() + signal.bytes);
  }
  return r;
}

void toggles_free(Recorder *r) { delete r; }

// Runs until the interrupt or the limit, and returns for how many cycles. The registers in `zeroed`
// are cleared after each clock edge.
uint64_t toggles_record(Recorder *r, Bench *b, int group, uint64_t limit, const Signal *zeroed,
                        size_t zeroed_count) {
  Scan(*r);
  const uint64_t *interrupt = bench_field(b, "intr");
  uint32_t cycle = 0;
  for (; cycle < limit && !*interrupt; ++cycle) {
    bench_tick(b, 1, false);
    for (size_t i = 0; i < zeroed_count; ++i) {
      std::memset(zeroed[i].data, 0, zeroed[i].bytes);
    }
    if (zeroed_count > 0) {
      bench_settle(b);
    }
    AddCycle(*r, cycle, group);
  }
  return cycle;
}

// Returns how many points there are and, unless `out` is null, moves them there.
size_t toggles_take(Recorder *r, Point *out) {
  size_t count = 0;
  for (std::vector<Point> &points : r->cycles) {
    count += points.size();
    if (out != nullptr) {
      out = std::copy(points.begin(), points.end(), out);
      points = std::vector<Point>();
    }
  }
  return count;
}

}  // extern "C"
