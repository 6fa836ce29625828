// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The block under three unrelated clocks, as a library for model.py. It moves bits and time; all
// that knows what the bits mean is in Python.

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "Vharness.h"
#include "hw/ip/otbn/dv/block/agents.h"
#include "verilated.h"
#include "verilated_syms.h"

// Verilator's routine that recomputes all combinational logic from the registers. Calling it after
// a flip is several times faster than declaring them writable, which reruns it at every step.
bool Vharness___024root___eval_stl(Vharness___024root *root, CData first_iteration);

namespace {

// tl_i and tl_o, lowest word first, and their handshake bits.
using Request = std::array<uint32_t, 4>;
using Response = std::array<uint32_t, 3>;
constexpr int kAValidBit = 108;
constexpr int kDReadyBit = 0;
constexpr int kDValidBit = 65;
constexpr int kAReadyBit = 0;

constexpr uint64_t kLcOff = 0xA;
constexpr uint64_t kMainPeriod = 1000;
constexpr int kOtpAckBit = 193;
constexpr int kBusTimeout = 1000;
constexpr size_t kComparedBytes = 512;

template <typename Wide>
bool Bit(const Wide &words, int bit) {
  return words[bit / 32] >> bit % 32 & 1;
}

template <typename Wide>
void SetBit(Wide &words, int bit, bool value) {
  words[bit / 32] = (words[bit / 32] & ~(1u << bit % 32)) | uint32_t{value} << bit % 32;
}

// The inputs of kmac_model. The first three are drawn in each cycle.
struct KmacControls {
  uint64_t stall_req_percent = 0, stall_rsp_percent = 0, linger_percent = 0;
  uint64_t reject = 0, fault = 0;
};

// Everything outside the block. It is a value, so a checkpoint is a copy.
struct World {
  Rng rng;
  Edn rnd, urnd;
  Responder otp;
  AlertReceiver fatal, recov;
  uint64_t edn_period = kMainPeriod, otp_period = kMainPeriod;
  uint64_t edn_time = 0, otp_time = 0;  // of their last edges
  uint64_t bus_gap_percent = 0, bus_stall_percent = 0, bus_violations = 0;
  uint64_t escalate = kLcOff, rma_req = kLcOff;
  uint64_t cycle = 0, intr = 0, idle = 0, rma_ack = 0;
  KmacControls kmac;
};

struct Variable {
  std::string name;
  const VerilatedVar *var;
};

struct Checkpoint {
  World world;
  std::vector<std::string> values;
  uint64_t rnd_pins, urnd_pins;
};

// A stored bit that is to flip at the end of a cycle.
struct Flip {
  uint8_t *byte = nullptr;
  uint8_t mask = 0;
  uint64_t cycle = 0;
};

struct Bench {
  VerilatedContext context;
  Vharness dut{&context, ""};
  World w;
  std::vector<Variable> variables;
  std::vector<Checkpoint> checkpoints;
  Flip flip;

  void EdnEdge() {
    const uint64_t rnd = w.rnd.Clock(dut.edn_rnd_o, w.rng);
    const uint64_t urnd = w.urnd.Clock(dut.edn_urnd_o, w.rng);
    Pulse(dut.clk_edn_i);
    dut.edn_rnd_i = rnd;
    dut.edn_urnd_i = urnd;
  }

  void OtpEdge() {
    const bool ack = w.otp.Clock(dut.otbn_otp_key_o, w.rng);
    Pulse(dut.clk_otp_i);
    for (int i = 0; i <= kOtpAckBit / 32; ++i) {
      dut.otbn_otp_key_i[i] = ack ? w.rng() : 0;
    }
    dut.otbn_otp_key_i[kOtpAckBit / 32] &= (1u << kOtpAckBit % 32) - 1;
    SetBit(dut.otbn_otp_key_i, kOtpAckBit, ack);
  }

  // One cycle of clk_i, after the edges of the other clocks that come before it.
  void Tick() {
    const uint64_t now = ++w.cycle * kMainPeriod;
    for (; w.edn_time + w.edn_period <= now; w.edn_time += w.edn_period) {
      EdnEdge();
    }
    for (; w.otp_time + w.otp_period <= now; w.otp_time += w.otp_period) {
      OtpEdge();
    }
    dut.lc_escalate_en_i = w.escalate;
    dut.lc_rma_req_i = w.rma_req;
    dut.kmac_stall_req_i = Chance(w.kmac.stall_req_percent);
    dut.kmac_stall_rsp_i = Chance(w.kmac.stall_rsp_percent);
    dut.kmac_linger_i = Chance(w.kmac.linger_percent);
    dut.kmac_reject_i = w.kmac.reject;
    dut.kmac_fault_i = w.kmac.fault;
    const unsigned fatal = w.fatal.Clock(dut.alert_tx_o & 3, w.rng);
    const unsigned recov = w.recov.Clock(dut.alert_tx_o >> 2, w.rng);
    Pulse(dut.clk_i);
    if (flip.byte != nullptr && flip.cycle == w.cycle) {
      *flip.byte ^= flip.mask;
      flip = {};
      Settle();
    }
    dut.alert_rx_i = recov << 4 | fatal;
    w.intr = dut.intr_done_o;
    w.idle = dut.idle_o;
    w.rma_ack = dut.lc_rma_ack_o;
  }

  // The falling edge is seen with the inputs that the next rising edge samples.
  void Pulse(CData &clock) {
    Eval();
    clock = 1;
    Eval();
    clock = 0;
  }

  // A failed assertion is counted in the thread's context, and there may be several benches.
  void Eval() {
    Verilated::threadContextp(&context);
    dut.eval();
  }

  void Settle() {
    Verilated::threadContextp(&context);
    for (bool first = true; Vharness___024root___eval_stl(dut.rootp, first); first = false) {
    }
  }

  bool Chance(uint64_t percent) { return percent > 0 && w.rng() % 100 < percent; }
};

}  // namespace

extern "C" {

Bench *bench_new(uint64_t seed) {
  auto *b = new Bench;
  b->context.commandArgs(0, static_cast<const char **>(nullptr));
  b->context.errorLimit(INT_MAX);
  b->w.rng.seed(seed);
  for (const auto &[scope_name, scope] : *b->context.scopeNameMap()) {
    if (scope->varsp() != nullptr) {
      for (const auto &[name, var] : *scope->varsp()) {
        b->variables.push_back({std::string(scope_name) + "." + name, &var});
      }
    }
  }
  return b;
}

void bench_free(Bench *b) { delete b; }

// A setting or a counter of the world, or null.
uint64_t *bench_field(Bench *b, const char *name) {
#define FIELD(path) {#path, &b->w.path}
#define RESPONDER(agent) \
  FIELD(agent.stalled), FIELD(agent.max_delay), FIELD(agent.answers), FIELD(agent.violations)
#define RECEIVER(agent) \
  FIELD(agent.ping), FIELD(agent.max_delay), FIELD(agent.handshakes), FIELD(agent.violations)
  const std::map<std::string, uint64_t *> fields = {RESPONDER(rnd),
                                                    RESPONDER(urnd),
                                                    RESPONDER(otp),
                                                    RECEIVER(fatal),
                                                    RECEIVER(recov),
                                                    FIELD(edn_period),
                                                    FIELD(otp_period),
                                                    FIELD(bus_gap_percent),
                                                    FIELD(bus_stall_percent),
                                                    FIELD(bus_violations),
                                                    FIELD(escalate),
                                                    FIELD(rma_req),
                                                    FIELD(cycle),
                                                    FIELD(intr),
                                                    FIELD(idle),
                                                    FIELD(rma_ack),
                                                    FIELD(kmac.stall_req_percent),
                                                    FIELD(kmac.stall_rsp_percent),
                                                    FIELD(kmac.linger_percent),
                                                    FIELD(kmac.reject),
                                                    FIELD(kmac.fault)};
  const auto found = fields.find(name);
  return found == fields.end() ? nullptr : found->second;
}

void bench_stop_assertions(Bench *b) { b->context.assertOn(false); }

// The name of each has gone to standard output.
uint64_t bench_failed_assertions(Bench *b) {
  Verilated::runFlushCallbacks();
  return b->context.errorCount();
}

void bench_script_rnd(Bench *b, uint64_t word) { b->w.rnd.script.push_back(word); }

void bench_script_urnd(Bench *b, uint64_t word) { b->w.urnd.script.push_back(word); }

void bench_set_sideload(Bench *b, const void *pins) {
  std::memcpy(b->dut.keymgr_key_i.data(), pins, sizeof b->dut.keymgr_key_i);
}

// Drives all three resets. No clock runs.
void bench_set_reset(Bench *b, bool asserted) {
  b->dut.rst_ni = b->dut.rst_edn_ni = b->dut.rst_otp_ni = !asserted;
  if (asserted) {
    b->w.rnd.Reset();
    b->w.urnd.Reset();
    b->w.otp.Reset();
    b->w.fatal.Reset();
    b->w.recov.Reset();
    b->dut.alert_rx_i = b->w.recov.Pins() << 4 | b->w.fatal.Pins();
  }
  b->Eval();
}

void bench_tick(Bench *b, uint64_t cycles, bool until_interrupt) {
  for (; cycles > 0 && !(until_interrupt && b->w.intr); --cycles) {
    b->Tick();
  }
}

// Sends requests without waiting for their responses. Returns how many were answered in time.
size_t bench_transfer(Bench *b, const Request *requests, Response *responses, size_t count) {
  auto &pins = b->dut.tl_i;
  size_t sent = 0, received = 0;
  bool offered = false, held = false;
  for (int waited = 0; received < count && waited < kBusTimeout; ++waited) {
    if (!offered && sent < count && !b->Chance(b->w.bus_gap_percent)) {
      std::copy(requests[sent].begin(), requests[sent].end(), pins.data());
      offered = true;
    }
    SetBit(pins, kAValidBit, offered);
    SetBit(pins, kDReadyBit, !b->Chance(b->w.bus_stall_percent));
    b->Eval();

    Response seen;
    std::copy_n(b->dut.tl_o.data(), seen.size(), seen.begin());
    SetBit(seen, kAReadyBit, false);
    const bool valid = Bit(seen, kDValidBit);
    b->w.bus_violations += (held && seen != responses[received]) || (valid && received == sent);
    responses[received] = seen;
    held = valid && !Bit(pins, kDReadyBit);
    if (valid && !held) {
      ++received;
      waited = 0;
    }
    if (offered && Bit(b->dut.tl_o, kAReadyBit)) {
      offered = false;
      ++sent;
    }
    b->Tick();
  }
  std::fill_n(pins.data(), Request().size(), 0);
  SetBit(pins, kDReadyBit, true);
  return received;
}

// The design's registers and memories: the variables that flops.py made public.
size_t bench_variable_count(Bench *b) { return b->variables.size(); }

struct VariableInfo {
  const char *name;
  void *data;
  size_t bits, element_bytes, total_bytes;
};

VariableInfo bench_variable(Bench *b, size_t index) {
  const auto &[name, var] = b->variables[index];
  return {name.c_str(), var->datap(), var->entBits(), var->entSize(), var->totalSize()};
}

void bench_settle(Bench *b) { b->Settle(); }

void bench_flip_later(Bench *b, uint8_t *byte, uint64_t mask, uint64_t cycle) {
  b->flip = {byte, static_cast<uint8_t>(mask), cycle};
}

size_t bench_save(Bench *b) {
  Checkpoint saved{b->w, {}, b->dut.edn_rnd_i, b->dut.edn_urnd_i};
  for (const Variable &v : b->variables) {
    saved.values.emplace_back(static_cast<const char *>(v.var->datap()), v.var->totalSize());
  }
  b->checkpoints.push_back(std::move(saved));
  return b->checkpoints.size() - 1;
}

// The logic is left as it was, for bench_settle.
void bench_restore(Bench *b, size_t index) {
  const Checkpoint &saved = b->checkpoints[index];
  b->w = saved.world;
  b->flip = {};
  for (size_t i = 0; i < saved.values.size(); ++i) {
    std::memcpy(b->variables[i].var->datap(), saved.values[i].data(), saved.values[i].size());
  }
  b->dut.edn_rnd_i = saved.rnd_pins;
  b->dut.edn_urnd_i = saved.urnd_pins;
}

// A hash of which bits of the registers and memories differ from that checkpoint, or 0 if none do.
uint64_t bench_difference(Bench *b, size_t index) {
  const std::vector<std::string> &values = b->checkpoints[index].values;
  std::string changes;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto *now = static_cast<const char *>(b->variables[i].var->datap());
    for (size_t start = 0; start < values[i].size(); start += kComparedBytes) {
      const size_t end = std::min(start + kComparedBytes, values[i].size());
      if (std::memcmp(now + start, values[i].data() + start, end - start) == 0) continue;
      for (size_t at = start; at < end; ++at) {
        if (const uint8_t bits = now[at] ^ values[i][at]) {
          const uint64_t change = i << 32 | at << 8 | bits;
          changes.append(reinterpret_cast<const char *>(&change), sizeof change);
        }
      }
    }
  }
  return changes.empty() ? 0 : std::hash<std::string>()(changes) | 1;
}

}  // extern "C"
