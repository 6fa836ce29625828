// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A stack. A push and a pop in one cycle replace the top entry. The user must not push onto a
// full stack without popping, nor pop an empty one.

`include "prim_assert.sv"

module otbn_stack #(
  parameter int Width = 1,
  parameter int Depth = 8,
  localparam int IndexWidth = $clog2(Depth)
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic             push_i,
  input  logic             pop_i,
  input  logic             commit_i,  // they take effect; it may come late in the cycle
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] top_o,
  output logic             empty_o,
  output logic             full_o,

  // Empty the stack and overwrite one entry with data_i.
  input  logic                  wipe_i,
  input  logic [IndexWidth-1:0] wipe_index_i,

  output logic err_o
);

  localparam int CountWidth = $clog2(Depth + 1);

  logic [Width-1:0]      entries_q[Depth];
  logic [CountWidth-1:0] count;
  logic [IndexWidth-1:0] top_index, write_index;
  logic                  write;

  // SEC_CM: STACK_WR_PTR.CTR.REDUN
  logic [CountWidth-1:0] unused_count_next;
  prim_count #(
    .Width(CountWidth)
  ) u_count (
    .clk_i,
    .rst_ni,
    .clr_i             (wipe_i),
    .set_i             (1'b0),
    .set_cnt_i         ('0),
    .incr_en_i         (push_i),
    .decr_en_i         (pop_i),
    .step_i            (CountWidth'(1)),
    .commit_i          (commit_i || wipe_i),
    .cnt_o             (count),
    .cnt_after_commit_o(unused_count_next),
    .err_o
  );

  assign empty_o     = count == '0;
  assign full_o      = count == CountWidth'(Depth);
  assign top_index   = IndexWidth'(count - 1'b1);
  assign write       = (push_i && commit_i) || wipe_i;
  assign write_index = wipe_i ? wipe_index_i : pop_i ? top_index : IndexWidth'(count);

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Depth; i++) begin
      if (write && write_index == IndexWidth'(i)) entries_q[i] <= data_i;
    end
  end

  always_comb begin
    top_o = '0;
    for (int i = 0; i < Depth; i++) begin
      if (count == CountWidth'(i + 1)) top_o |= entries_q[i];
    end
  end

  `ASSERT(NoOverflow_A, commit_i && push_i && !pop_i |-> !full_o)
  `ASSERT(NoUnderflow_A, commit_i && pop_i |-> !empty_o)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(Count_A, u_count, err_o)

endmodule
