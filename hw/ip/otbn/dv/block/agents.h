// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What a chip connects to the block's ports, as cycle models with random delays. They see the
// ports as plain bit vectors, so they also check the layout of the types.

#ifndef OTBN_DV_BLOCK_AGENTS_H_
#define OTBN_DV_BLOCK_AGENTS_H_

#include <cstdint>
#include <deque>
#include <random>

using Rng = std::mt19937_64;

// The device side of a request that is held until its acknowledgement.
class Responder {
 public:
  uint64_t stalled = 0;     // non-zero: never answer
  uint64_t max_delay = 0;   // in cycles of this agent's clock
  uint64_t answers = 0;     // requests served
  uint64_t violations = 0;  // requests withdrawn before their answer

  // Samples the request at a clock edge. Returns the acknowledgement for the next cycle.
  bool Clock(bool req, Rng &rng) {
    if (ack_) {
      ack_ = waiting_ = false;
    } else if (!req) {
      violations += waiting_;
      waiting_ = false;
    } else {
      if (!waiting_) {
        delay_ = rng() % (max_delay + 1);
      }
      waiting_ = true;
      if (delay_ > 0) {
        --delay_;
      } else if (!stalled) {
        ack_ = true;
        ++answers;
      }
    }
    return ack_;
  }

  void Reset() { ack_ = waiting_ = false; }

 private:
  bool ack_ = false;
  bool waiting_ = false;
  uint64_t delay_ = 0;
};

// An EDN endpoint. Outside an acknowledgement its bus carries noise.
class Edn : public Responder {
 public:
  static constexpr uint64_t kFips = uint64_t{1} << 32;
  static constexpr uint64_t kAck = uint64_t{1} << 33;

  std::deque<uint64_t> script;  // {fips, word}, given before any random word

  // Returns {edn_ack, edn_fips, edn_bus} for the next cycle.
  uint64_t Clock(bool req, Rng &rng) {
    if (!Responder::Clock(req, rng)) {
      return req ? rng() % kAck : 0;
    }
    if (script.empty()) {
      return kAck | kFips | rng() % kFips;
    }
    const uint64_t word = script.front();
    script.pop_front();
    return kAck | word;
  }
};

// The alert handler's end of one differential channel.
class AlertReceiver {
 public:
  uint64_t ping = 0;  // toggle bit 0 to send a ping
  uint64_t max_delay = 0;
  uint64_t handshakes = 0;
  uint64_t violations = 0;  // cycles in which the two wires were equal

  // Takes {alert_p, alert_n}. Returns {ping_p, ping_n, ack_p, ack_n} for the next cycle.
  unsigned Clock(unsigned tx, Rng &rng) {
    const bool level = tx >> 1;
    violations += level == (tx & 1);
    if (level != ack_ && rng() % (max_delay + 1) == 0) {
      handshakes += level;
      ack_ = level;
    }
    return Pins();
  }

  unsigned Pins() const { return (ping & 1 ? 0b1000 : 0b0100) | (ack_ ? 0b10 : 0b01); }

  void Reset() {
    ping = handshakes = 0;
    ack_ = false;
  }

 private:
  bool ack_ = false;
};

#endif  // OTBN_DV_BLOCK_AGENTS_H_
