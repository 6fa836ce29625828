// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Clocks otbn_bench.sv. Built as a shared library, which otbnsim/rtl.py calls.

#include <cstdint>
#include <cstring>
#include <iterator>
#include <vector>

#include "Votbn_bench.h"
#include "Votbn_bench__Dpi.h"
#include "Votbn_bench___024root.h"
#include "verilated.h"
#if VM_COVERAGE
#include "verilated_cov.h"
#endif
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

constexpr size_t kWordsPerWdr = 8;
// A DMEM dump has a byte that says whether a word is valid, then the word.
constexpr size_t kDumpBytesPerWord = 5;
// No wipe, reseed or wait for RND takes as long, so the core has hung.
constexpr unsigned kMaxUncountedCycles = 1000;

struct Event {
  uint32_t kind, insn, index, value[kWordsPerWdr];
};

// otbnsim/rtl.py declares the same fields.
struct Job {
  const uint32_t *imem;
  uint64_t imem_words;
  uint8_t *dmem_dump;
  volatile uint64_t max_cycles;  // another thread lowers it to end the run
  const char *output;            // the waveform or the coverage, if the model makes one
  uint64_t tracing;
  uint64_t urnd_ctrl;
  uint32_t urnd_seed[6];
  uint64_t entry;

  uint64_t cycles;
  const Event *events;
  uint64_t event_count;
  uint32_t err_bits, insn_cnt, stop_pc;
  uint32_t gprs[32], wdrs[32][kWordsPerWdr];  // at the start, and then at the end
};

enum Outcome { kDone, kCycleLimit, kHung };

std::vector<Event> events;

class Bench {
 public:
  Bench() : model_(Configured(&context_)), root_(*model_.rootp) {}

  Outcome Run(Job &job) {
    Load(job);
#if VM_TRACE
    model_.trace(&waveform_, 99);
    waveform_.open(job.output);
#endif
    model_.rst_ni = 1;
    model_.clk_i = 0;
    model_.eval();
    model_.rst_ni = 0;
    Tick();
    model_.rst_ni = 1;

    Outcome outcome = kDone;
    for (unsigned uncounted = 0; !model_.done_o && outcome == kDone;) {
      const uint64_t before = model_.cycles_o;
      Tick();
      uncounted = model_.cycles_o == before ? uncounted + 1 : 0;
      if (uncounted > kMaxUncountedCycles) outcome = kHung;
      if (model_.cycles_o > job.max_cycles) outcome = kCycleLimit;
    }
    if (outcome != kDone) {
      root_.otbn_bench__DOT__snapshot = 1;
      Tick();
    }
    Unload(job);
#if VM_COVERAGE
    context_.coveragep()->write(job.output);
#endif
    return outcome;
  }

 private:
  // Flops without a reset start with garbage, the same in every run.
  static VerilatedContext *Configured(VerilatedContext *context) {
    context->randReset(2);
    context->randSeed(1);
    context->threads(1);
    context->traceEverOn(VM_TRACE);
    return context;
  }

  void Tick() {
    for (const int level : {0, 1}) {
      model_.clk_i = level;
      model_.eval();
#if VM_TRACE
      waveform_.dump(context_.time());
      context_.timeInc(1);
#endif
    }
  }

  void Load(const Job &job) {
    for (size_t i = 0; i < root_.otbn_bench__DOT__imem.size(); ++i) {
      root_.otbn_bench__DOT__imem_valid[i] = i < job.imem_words;
      root_.otbn_bench__DOT__imem[i] = i < job.imem_words ? job.imem[i] : 0;
    }
    for (size_t i = 0; i < root_.otbn_bench__DOT__dmem.size(); ++i) {
      const uint8_t *entry = job.dmem_dump + kDumpBytesPerWord * i;
      root_.otbn_bench__DOT__dmem_valid[i] = entry[0] != 0;
      std::memcpy(&root_.otbn_bench__DOT__dmem[i], entry + 1, sizeof(uint32_t));
    }
    root_.otbn_bench__DOT__tracing = job.tracing != 0;
    root_.otbn_bench__DOT__urnd_ctrl_enabled = job.urnd_ctrl != 0;
    for (size_t i = 0; i < std::size(job.urnd_seed); ++i) {
      root_.otbn_bench__DOT__urnd_seed[i] = job.urnd_seed[i];
    }
    root_.otbn_bench__DOT__entry = job.entry;
    for (size_t i = 0; i < std::size(job.gprs); ++i) {
      root_.otbn_bench__DOT__first_gprs[i] = job.gprs[i];
      std::memcpy(root_.otbn_bench__DOT__first_wdrs[i].data(), job.wdrs[i], sizeof job.wdrs[i]);
    }
    root_.otbn_bench__DOT__snapshot = 0;
    events.clear();
  }

  void Unload(Job &job) const {
    for (size_t i = 0; i < root_.otbn_bench__DOT__dmem.size(); ++i) {
      uint8_t *entry = job.dmem_dump + kDumpBytesPerWord * i;
      entry[0] = root_.otbn_bench__DOT__dmem_valid[i];
      std::memcpy(entry + 1, &root_.otbn_bench__DOT__dmem[i], sizeof(uint32_t));
    }
    for (size_t i = 0; i < std::size(job.gprs); ++i) {
      job.gprs[i] = root_.otbn_bench__DOT__final_gprs[i];
      std::memcpy(job.wdrs[i], root_.otbn_bench__DOT__final_wdrs[i].data(), sizeof job.wdrs[i]);
    }
    job.cycles = model_.cycles_o;
    job.err_bits = model_.err_bits_o;
    job.insn_cnt = model_.insn_cnt_o;
    job.stop_pc = model_.stop_pc_o;
    job.events = events.data();
    job.event_count = events.size();
  }

  VerilatedContext context_;
  Votbn_bench model_;
  Votbn_bench___024root &root_;
#if VM_TRACE
  VerilatedVcdC waveform_;
#endif
};

}  // namespace

void otbn_bench_event(int kind, int insn, int index, const svBitVecVal *value) {
  Event &event = events.emplace_back();
  event.kind = kind;
  event.insn = insn;
  event.index = index;
  std::memcpy(event.value, value, sizeof event.value);
}

// Runs one program on a fresh core. The job's events last until the next call.
extern "C" int otbn_bench_run(void *job) { return Bench().Run(*static_cast<Job *>(job)); }
