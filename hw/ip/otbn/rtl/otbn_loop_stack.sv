// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The hardware loops. The innermost one is in registers of its own; the others are on a stack.
//
// Fetch runs ahead of execution, so it is told of the innermost loop as that will be once the
// instruction in the execute stage has retired.

`include "prim_assert.sv"

module otbn_loop_stack
  import otbn_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  // The instruction in the execute stage.
  input  logic        valid_i,
  input  pc_t         pc_i,
  input  logic        enter_i,  // it starts a loop
  input  logic [31:0] count_i,
  input  logic [12:0] length_i,
  input  logic        commit_i,
  output logic        at_end_o,  // it is the last of the innermost body
  output logic        repeats_o,  // and that is run again, from start_o
  output pc_t         start_o,
  output logic        full_o,

  // The instruction after it.
  input  pc_t  ahead_pc_i,
  output logic ahead_repeats_o,
  output pc_t  ahead_start_o,

  input  logic       clear_i,  // leave all loops, and overwrite one saved count
  input  logic [2:0] wipe_addr_i,
  output logic       state_err_o
);

  typedef struct packed {
    logic [ImemIndexWidth:0] last;  // may lie beyond IMEM, and is then never reached
    pc_t                     start;
  } bounds_t;

  typedef struct packed {
    logic [6:0] intg;
    bounds_t    bounds;
  } bounds_intg_t;

  typedef struct packed {
    bounds_intg_t body;
    word_intg_t   count;
  } saved_t;

  // SEC_CM: LOOP_STACK.ADDR.INTEGRITY
  function automatic bounds_intg_t protect(bounds_t bounds);
    return '{intg: 7'(add_intg(32'(bounds)) >> 32), bounds: bounds};
  endfunction

  bounds_t      entered;
  bounds_intg_t body_q;
  saved_t       outer;
  logic [31:0]  count;
  logic         active, active_ahead, leaves, no_outer;
  logic         active_err, count_err, stack_err;

  assign entered.start = pc_i + 1'b1;
  assign entered.last  = {1'b0, pc_i} + length_i;

  assign at_end_o  = valid_i && active && body_q.bounds.last == {1'b0, pc_i};
  assign leaves    = at_end_o && count == 32'd1;
  assign repeats_o = at_end_o && !leaves;
  assign start_o   = body_q.bounds.start;

  bounds_t bounds_ahead;
  logic last_pass_ahead;
  always_comb begin
    if (enter_i) begin
      active_ahead    = 1'b1;
      bounds_ahead    = entered;
      last_pass_ahead = count_i == 32'd1;
    end else if (leaves) begin
      active_ahead    = !no_outer;
      bounds_ahead    = outer.body.bounds;
      last_pass_ahead = outer.count[31:0] == 32'd1;
    end else begin
      active_ahead    = active;
      bounds_ahead    = body_q.bounds;
      last_pass_ahead = at_end_o ? count == 32'd2 : count == 32'd1;
    end
  end

  assign ahead_repeats_o =
      active_ahead && !last_pass_ahead && bounds_ahead.last == {1'b0, ahead_pc_i};
  assign ahead_start_o = bounds_ahead.start;

  otbn_dup_flop u_active (
    .clk_i,
    .rst_ni,
    .d_i  (!clear_i && (commit_i ? active_ahead : active)),
    .q_o  (active),
    .err_o(active_err)
  );

  always_ff @(posedge clk_i) begin
    if (commit_i && (enter_i || leaves)) body_q <= enter_i ? protect(entered) : outer.body;
  end

  // SEC_CM: LOOP_STACK.CTR.REDUN
  logic [31:0] unused_count_next;
  prim_count #(
    .Width(32)
  ) u_count (
    .clk_i,
    .rst_ni,
    .clr_i             (clear_i),
    .set_i             (enter_i || leaves),
    .set_cnt_i         (enter_i ? count_i : outer.count[31:0]),
    .incr_en_i         (1'b0),
    .decr_en_i         (at_end_o),
    .step_i            (32'd1),
    .commit_i          (commit_i || clear_i),
    .cnt_o             (count),
    .cnt_after_commit_o(unused_count_next),
    .err_o             (count_err)
  );

  otbn_stack #(
    .Width($bits(saved_t)),
    .Depth(StackDepth - 1)
  ) u_outer (
    .clk_i,
    .rst_ni,
    .push_i      (enter_i && active),
    .pop_i       (leaves && !no_outer),
    .commit_i,
    .data_i      ({body_q, add_intg(count)}),
    .top_o       (outer),
    .empty_o     (no_outer),
    .full_o,
    .wipe_i      (clear_i),
    .wipe_index_i(wipe_addr_i),
    .err_o       (stack_err)
  );

  assign state_err_o = active_err || count_err || stack_err ||
                       (active && body_q != protect(body_q.bounds)) ||
                       (!no_outer && !intg_ok(outer.count));

  `ASSERT(ActiveLoopHasAPassLeft_A, active |-> count != '0)
  `ASSERT(OuterLoopHasAnInnerOne_A, !no_outer |-> active)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(Count_A, u_count, state_err_o)

endmodule
