// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Counts the steps of one operation of the masking accelerator, and routes the lanes through its
// ring. A lane comes out of the adder seven steps after it is taken, and can enter again at once:
//
//     step          0 ...... 7  8 ..... 14 15 16 ...... 22 23
//     secAdd        take -----'
//                            give -------'
//     the others    take -----' second pass -'
//                                          give or reveal -'
//     B2A                                     give -----------'

module otbn_mai_sequencer
  import otbn_mai_pkg::*;
#(
  parameter bit SecFixMaiOpSeq = 1'b0,
  localparam int Lanes = otbn_pkg::BaseWordsPerWLEN
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic    start_i,
  input  mai_op_e op_i,      // as it is from the next cycle on
  input  logic    step_i,
  input  logic    abort_i,
  input  logic    redraw_i,  // the next operation's first lane
  input  logic [$clog2(Lanes)-1:0] random_lane_i,

  output logic             busy_o,
  output logic [Lanes-1:0] take_o,  // one-hot, or zero
  output logic [Lanes-1:0] give_o,
  output mai_route_t       route_o,
  output logic             err_o
);

  localparam int LaneWidth = $clog2(Lanes);

  typedef struct packed {
    logic                 busy;
    logic [4:0]           step;
    logic [LaneWidth-1:0] first_lane;
    logic [LaneWidth-1:0] next_first_lane;
    logic [Lanes-1:0]     take;
    mai_route_t           route;
  } state_t;

  state_t state_d, state_q;

  function automatic logic among_eight(logic [4:0] step, int first);
    return int'(step) >= first && int'(step) < first + Lanes;
  endfunction

  function automatic logic [Lanes-1:0] lane_at(logic [LaneWidth-1:0] first_lane, logic [4:0] step);
    return Lanes'(1) << LaneWidth'(5'(first_lane) + step);
  endfunction

  logic gives, last_step;
  assign gives     = state_q.route.give_sum || state_q.route.give_b2a;
  assign last_step = gives && LaneWidth'(state_q.step + 5'(state_q.route.give_sum)) == '1;

  always_comb begin
    logic takes, finishes;
    state_d = state_q;
    if (step_i && state_q.busy) begin
      state_d.step = last_step ? '0 : state_q.step + 1'b1;
      state_d.busy = !last_step;
      if (int'(state_q.step) == Lanes - 1) state_d.next_first_lane = random_lane_i;
    end
    if (start_i) {state_d.busy, state_d.first_lane} = {1'b1, state_q.next_first_lane};
    if (abort_i) {state_d.busy, state_d.step, state_d.first_lane} = '0;
    if (redraw_i) state_d.next_first_lane = random_lane_i;
    if (SecFixMaiOpSeq) state_d.next_first_lane = '0;

    takes        = state_d.busy && among_eight(state_d.step, 0);
    finishes     = among_eight(state_d.step, op_i == MaiAdd ? Lanes - 1 : 2 * Lanes - 1);
    state_d.take = takes ? lane_at(state_d.first_lane, state_d.step) : '0;
    state_d.route = '{
        take_add: takes && op_i inside {MaiAdd, MaiAddMod},
        take_a2b: takes && op_i == MaiA2b,
        take_b2a: takes && op_i == MaiB2a,
        second_pass: op_i != MaiAdd && among_eight(state_d.step, Lanes),
        give_sum: finishes && op_i != MaiB2a,
        reveal: finishes && op_i == MaiB2a,
        give_b2a: op_i == MaiB2a && among_eight(state_d.step, 2 * Lanes)
    };
  end

  // SEC_CM: MAI.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(state_t))
  ) u_state (
    .clk_i,
    .rst_ni,
    .d_i(state_d),
    .q_o(state_q),
    .err_o
  );

  assign busy_o  = state_q.busy;
  assign take_o  = state_q.take;
  assign route_o = state_q.route;
  assign give_o  =
      gives ? lane_at(state_q.first_lane, state_q.step + 5'(state_q.route.give_sum)) : '0;

endmodule
