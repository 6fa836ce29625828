// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The modular adder and subtracter equal addq and subq for all operands, reduced or not.
module add_sub_proof (
  input  logic        kem_i,
  input  logic [23:0] x_i,
  input  logic [23:0] y_i,
  output logic        bad_o
);

  function automatic int addq(int x, int y, int q);
    return x + y >= q ? x + y - q : x + y;
  endfunction

  function automatic int subq(int x, int y, int q);
    return x < y ? x - y + q : x - y;
  endfunction

  logic [23:0] x, y, sum, difference, wanted_sum, wanted_difference;
  assign x = kem_i ? x_i : 24'(x_i[22:0]);
  assign y = kem_i ? y_i : 24'(y_i[22:0]);

  otbn_pqc_add_mod u_add (
    .x_i      (x),
    .y_i      (y),
    .kem_i,
    .reduce_i (1'b1),
    .sum_o    (sum),
    .wrapped_o()
  );

  otbn_pqc_sub_mod u_sub (
    .x_i         (x),
    .y_i         (y),
    .kem_i,
    .difference_o(difference),
    .borrow_o    ()
  );

  always_comb begin
    wanted_sum        = {1'b0, 23'(addq(x, y, 8380417))};
    wanted_difference = {1'b0, 23'(subq(x, y, 8380417))};
    for (int i = 0; i < 2; i++) begin
      if (!kem_i) continue;
      wanted_sum[12*i+:12]        = 12'(addq(x[12*i+:12], y[12*i+:12], 3329));
      wanted_difference[12*i+:12] = 12'(subq(x[12*i+:12], y[12*i+:12], 3329));
    end
  end

  assign bad_o = sum != wanted_sum || difference != wanted_difference;

endmodule
