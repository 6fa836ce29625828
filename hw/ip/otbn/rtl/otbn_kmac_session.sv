// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// One hashing session on the KMAC block's application port: which request is on offer, and which
// command a program may give.
//
//   Idle --> Starting --> Message --> Processing --> Digest --> Ending --> Draining --> Ended
//    ^ start               |  ^ send    process                  done                    | close
//    |                   Sending                                                         |
//    `-----------------------------------------------------------------------------------'
//
// When a run ends, `closing_i` takes the place of the program. The KMAC block is shared with the
// chip, and would otherwise wait for ever.

`include "prim_assert.sv"

module otbn_kmac_session
  import otbn_kmac_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  kmac_command_t command_i,
  output kmac_command_t accepts_o,
  input  logic          closing_i,
  input  logic          freeze_i,

  input  logic [7:0] strobes_i,  // of the beat that is being sent
  input  logic       req_ready_i,
  input  logic       finished_i,  // the last response is on offer

  output kmac_phase_t      phase_o,
  output logic [Beats-1:0] beat_o,  // one-hot while sending, and straight from flops
  output logic             err_o
);

  // SEC_CM: KMAC.FSM.SPARSE
  // Any two codes differ in at least three bits.
  typedef enum logic [6:0] {
    StIdle       = 7'b0001011,
    StStarting   = 7'b0010110,
    StMessage    = 7'b0101100,
    StSending    = 7'b1011000,
    StLastSent   = 7'b0110001,  // as StMessage, after a beat that was not full
    StProcessing = 7'b1100010,
    StDigest     = 7'b1000101,
    StEnding     = 7'b1110100,
    StDraining   = 7'b0011101,
    StEnded      = 7'b0111010,
    StError      = 7'b1101001
  } state_e;

  state_e state_d, state_q;
  logic [Beats-1:0] beat_d;
  logic bad_state, beat_err;

  assign accepts_o = closing_i ? '0 : '{
      start: state_q == StIdle,
      send: state_q == StMessage,
      finish_message: state_q inside {StMessage, StLastSent},
      done: state_q == StDigest,
      close: state_q == StEnded
  };

  kmac_command_t given;
  logic beat_ends;
  assign given = command_i & accepts_o;
  // An empty beat makes no request, and takes one of the program's cycles.
  assign beat_ends = strobes_i != '0 ? req_ready_i : !freeze_i || closing_i;

  always_comb begin
    state_d   = state_q;
    beat_d    = '0;
    bad_state = 1'b0;
    unique case (state_q)
      StIdle:     if (given.start) state_d = StStarting;
      StStarting: if (req_ready_i) state_d = StMessage;
      StMessage, StLastSent: begin
        if (given.send) {state_d, beat_d} = {StSending, Beats'(1)};
        else if (given.finish_message || closing_i) state_d = StProcessing;
      end
      StSending: begin
        if (!beat_ends) beat_d = beat_o;
        else if (strobes_i != '1 || closing_i) state_d = StLastSent;
        else if (beat_o[Beats-1]) state_d = StMessage;
        else beat_d = beat_o << 1;
      end
      StProcessing: if (req_ready_i) state_d = StDigest;
      StDigest:     if (given.done || closing_i) state_d = StEnding;
      StEnding:     if (req_ready_i) state_d = StDraining;
      StDraining:   if (finished_i) state_d = StEnded;
      StEnded:      if (given.close || closing_i) state_d = StIdle;
      default:      {state_d, bad_state} = {StError, 1'b1};
    endcase
  end

  `PRIM_FLOP_SPARSE_FSM(u_state_regs, state_d, state_q, state_e, StIdle)

  // SEC_CM: KMAC.CTRL.REDUN
  otbn_dup_flop #(
    .Width(Beats)
  ) u_beat (
    .clk_i,
    .rst_ni,
    .d_i  (beat_d),
    .q_o  (beat_o),
    .err_o(beat_err)
  );

  assign phase_o = '{
      idle: state_q == StIdle,
      ready: state_q inside {StIdle, StMessage, StLastSent, StDigest},
      starting: state_q == StStarting,
      last: state_q inside {StProcessing, StEnding},
      digest: state_q == StDigest,
      draining: state_q == StDraining,
      ended: state_q == StEnded
  };

  assign err_o = bad_state || beat_err;

  `ASSERT(BeatOnlyWhileSending_A, $countones(beat_o) == int'(state_q == StSending))
  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state_regs, err_o)

endmodule
