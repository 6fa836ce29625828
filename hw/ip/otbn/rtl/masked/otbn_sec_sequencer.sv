// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Keeps the stream's open operations, and routes their words through the accelerator's ring.
//
//     step          0 ... 7  8 ... 15  16 ... 23
//     add, and      take     give
//     subq          take     again     give
//
// A word is finished, that is masked afresh, one step before it is given. The second operation
// begins when the first no longer feeds the ring, so the ring is never idle for want of work.

`include "prim_assert.sv"

module otbn_sec_sequencer
  import otbn_masked_pkg::*;
  import otbn_mai_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  logic    launch_i,
  input  sec_op_t op_i,
  input  logic    close_i,  // the oldest result is fetched
  input  logic    hold_i,
  input  logic    abort_i,

  output logic [1:0] open_o,  // the older operation, and a younger one
  output logic       inputs_free_o,
  output logic       complete_o,

  output logic       advance_o,
  output logic [7:0] take_o,
  output logic [7:0] give_o,
  output logic       no_carries_o,
  output sec_route_t route_o,
  output logic       err_o
);

  // A pass is one step for each word.
  typedef struct packed {
    logic [1:0] pass;
    logic [2:0] word;
  } step_t;

  typedef struct packed {
    logic    open;
    sec_op_t op;
    step_t   step;
  } slot_t;

  typedef struct packed {
    slot_t [1:0] slots;
    logic        complete;
    logic [7:0]  take;
    logic        no_carries;
    sec_route_t  route;
  } state_t;

  state_t state_d, state_q;

  function automatic logic [1:0] passes(slot_t slot);
    logic unused_slot = ^slot;
    return slot.op.format.whole ? 2'd1 : 2'd2;
  endfunction

  function automatic logic [1:0] pass_of(logic [$bits(step_t)-1:0] step);
    return 2'(step / 8);
  endfunction

  function automatic logic giving(slot_t slot);
    return slot.open && slot.step.pass == passes(slot);
  endfunction

  // Which slots have begun, and have steps left.
  function automatic logic [1:0] moving(slot_t [1:0] slots);
    logic [1:0] unfinished;
    for (int i = 0; i < 2; i++) begin
      unfinished[i] = slots[i].open && slots[i].step.pass <= passes(slots[i]);
    end
    return {unfinished[1] && slots[0].step.pass >= passes(slots[0]), unfinished[0]};
  endfunction

  logic [1:0] moves;
  assign moves = moving(state_q.slots);

  // The result registers are the older operation's until it is closed.
  assign advance_o = |moves && !hold_i && !(giving(state_q.slots[1]) && !close_i);

  always_comb begin
    logic [1:0] will_move;
    state_d = '0;
    state_d.slots = state_q.slots;
    for (int i = 0; i < 2; i++) begin
      if (advance_o && moves[i]) state_d.slots[i].step = state_q.slots[i].step + 1'b1;
    end
    if (close_i) state_d.slots = {slot_t'('0), state_d.slots[1]};
    if (launch_i) state_d.slots[open_o[0]] = '{open: 1'b1, op: op_i, step: '0};
    if (abort_i) state_d.slots = '0;

    will_move        = moving(state_d.slots);
    state_d.complete = state_d.slots[0].open && !will_move[0];
    for (int i = 0; i < 2; i++) begin
      slot_t slot;
      slot = state_d.slots[i];
      if (will_move[i]) begin
        if (slot.step.pass == 2'd0) begin
          state_d.take |= 8'b1 << slot.step.word;
          state_d.route.first_pass |= slot.op.format;
        end
        if (slot.step.pass == 2'd1 && !slot.op.format.whole) begin
          state_d.route.second_pass |= slot.op.format;
        end
        if (pass_of(slot.step - 1'b1) == 2'd0) state_d.no_carries |= slot.op.bitwise;
        if (pass_of(slot.step + 1'b1) == passes(slot)) begin
          if (!slot.op.bitwise) state_d.route.finish |= slot.op.format;
          state_d.route.finish_bitwise |= slot.op.bitwise;
          state_d.route.finish_joined |= slot.op.joined;
        end
      end
    end
  end

  otbn_dup_flop #(
    .Width($bits(state_t))
  ) u_state (
    .clk_i,
    .rst_ni,
    .d_i(state_d),
    .q_o(state_q),
    .err_o
  );

  logic [1:0][7:0] gives;
  logic [1:0] reads_inputs;

  for (genvar i = 0; i < 2; i++) begin : gen_slots
    assign gives[i] = 8'(giving(state_q.slots[i])) << state_q.slots[i].step.word;
    // The cycle in which the last word is taken is soon enough to write them.
    assign reads_inputs[i] = state_q.slots[i].open && state_q.slots[i].step < 5'd7;
  end

  assign give_o        = advance_o ? gives[0] | gives[1] : '0;
  assign inputs_free_o = reads_inputs == '0;
  assign open_o        = {state_q.slots[1].open, state_q.slots[0].open};
  assign complete_o    = state_q.complete;
  assign take_o        = state_q.take;
  assign no_carries_o  = state_q.no_carries;
  assign route_o       = state_q.route;

  `ASSERT(LaunchHasASlot_A, launch_i |-> !open_o[1] && inputs_free_o && !close_i)
  `ASSERT(ClosesOnlyAResult_A, close_i |-> complete_o)
  `ASSERT(OneWordEntersTheRing_A, $onehot0({route_o.first_pass, route_o.second_pass}))

endmodule
