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
  std::vector<uint32_t> before;
  std::vector<std::vector<Point>> cycles;  // each in the order of the signals
};

// Counts the bits in which a signal differs from its copy at `before`, and steps over that copy.
inline uint32_t Toggles(const Signal &signal, uint32_t *&before) {
  const auto step = [&](uint32_t now) {
    return __builtin_popcount(now ^ std::exchange(*before++, now));
  };
  if (signal.bytes < 4) {
    return step(signal.data[0] | (signal.bytes == 2 ? signal.data[1] << 8 : 0));
  }
  uint32_t count = 0;
  for (const uint8_t *word = signal.data, *end = word + signal.bytes; word < end; word += 4) {
    uint32_t now;
    std::memcpy(&now, word, 4);
    count += step(now);
  }
  return count;
}

void AddCycle(Recorder &r, uint32_t cycle, int group) {
  if (cycle == r.cycles.size()) {
    r.cycles.emplace_back();
  }
  std::vector<Point> &points = r.cycles[cycle];
  auto next = points.begin();
  uint32_t *before = r.before.data();
  for (uint32_t index = 0; index < r.signals.size(); ++index) {
    if (const uint32_t count = Toggles(r.signals[index], before)) {
      next = std::find_if(next, points.end(), [=](const Point &p) { return p.signal >= index; });
      if (next == points.end() || next->signal != index) {
        next = points.insert(next, {index, cycle, {}, {}});
      }
      next->sums[group] += count;
      next->squares[group] += count * count;
    }
  }
}

}  // namespace

extern "C" {

Recorder *toggles_new(const Signal *signals, size_t count) {
  auto *r = new Recorder{{signals, signals + count}, {}, {}};
  for (const Signal &signal : r->signals) {
    r->before.resize(r->before.size() + (signal.bytes + 3) / 4);
  }
  return r;
}

void toggles_free(Recorder *r) { delete r; }

// Runs until the interrupt or the limit, and returns for how many cycles. The registers in `zeroed`
// are cleared after each clock edge.
uint64_t toggles_record(Recorder *r, Bench *b, int group, uint64_t limit, const Signal *zeroed,
                        size_t zeroed_count) {
  uint32_t *before = r->before.data();
  for (const Signal &signal : r->signals) {
    Toggles(signal, before);
  }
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
