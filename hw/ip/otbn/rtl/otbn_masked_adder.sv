// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Adds two 32-bit numbers in XOR shares, in six enabled cycles, and takes a new pair in each.
//
// It is a Sklansky prefix adder. Level 0 finds the bits that generate a carry (g) and those that
// propagate one (p). Each later level joins neighbouring groups of h bits: every bit b of the upper
// group takes in the top bit z of the lower one, as g[b] ^= g[z] & p[b] and p[b] &= p[z].
//
//     level 1 (h = 1)   7<6   5<4   3<2   1<0
//     level 2 (h = 2)   7,6<5       3,2<1
//     level 3 (h = 4)   7,6,5,4<3
//
// The shares meet only inside otbn_hpc3. Each random bit has one gadget, in OpenTitan's order, so
// that the sum's shares are OpenTitan's too.

module otbn_masked_adder (
  input  logic clk_i,
  input  logic en_i,

  input  logic [1:0][31:0] a_i,
  input  logic [1:0][31:0] b_i,
  input  logic             no_carries_i,  // the sum is twice a & b
  input  logic [321:0]     random_i,
  output logic [1:0][32:0] sum_o,
  output logic             intg_err_o
);

  localparam int Levels = 5;

  // The first random bit of a level. A level has 16 gadgets for g, and one for p beside each but
  // the lowest h: those groups have reached bit 0, so nothing reads their p again.
  function automatic int first_random(int level);
    int first = 2 * 32;
    for (int l = 1; l < level; l++) first += 2 * (16 + 16 - 2 ** (l - 1));
    return first;
  endfunction

  logic [Levels:0] level_err;

  for (genvar level = 0; level <= Levels; level++) begin : gen_levels
    // This level's results. `half_sum` is a ^ b, which only waits, with its parity on top.
    logic [1:0][31:0] g, p;
    logic [1:0][32:0] half_sum_d, half_sum;
    logic [1:0] waiting_err, g_err, p_err;

    always_ff @(posedge clk_i) if (en_i) half_sum <= half_sum_d;
    assign level_err[level] = |{waiting_err, g_err, p_err};

    if (level == 0) begin : gen_bits
      logic [31:0] r, r_prime;
      logic [1:0][31:0] a_q;

      for (genvar b = 0; b < 32; b++) begin : gen_random
        assign {r_prime[b], r[b]} = random_i[2*b+:2];
      end

      for (genvar i = 0; i < 2; i++) begin : gen_shares
        logic [31:0] differs;
        assign differs       = (a_i[i] ^ b_i[i]) & {32{!no_carries_i}};
        assign half_sum_d[i] = {^differs, differs};
        assign p[i]          = half_sum[i][31:0];

        otbn_parity_flop #(32) u_a (
          .clk_i, .en_i, .d_i(a_i[i]), .q_o(a_q[i]), .err_o(waiting_err[i])
        );
      end

      otbn_hpc3 #(32) u_g (
        .clk_i, .en_i, .x_i(a_i), .x_stored_i(a_q), .y_i(b_i), .w_i('0), .r_i(r),
        .r_prime_i(r_prime), .z_o(g), .err_o(g_err)
      );
      assign p_err = '0;

    end else begin : gen_groups
      localparam int H = 2 ** (level - 1);

      // The bits of the upper groups, side by side, and what they take in.
      logic [1:0][15:0] g_b, p_b, g_z, p_z, g_z_q, p_z_q, new_g, new_p;
      logic [15:0] g_r, g_r_prime, p_r, p_r_prime, g_r_prime_q;
      // The lower groups, which only wait. Nothing reads the first one's p again.
      logic [1:0][15:0] lower_g, lower_p, lower_g_q, lower_p_q;

      assign half_sum_d = gen_levels[level-1].half_sum;

      for (genvar k = 0; k < 16; k++) begin : gen_random
        localparam int At = first_random(level) + (k < H ? 2 * k : 4 * k - 2 * H);
        assign {g_r_prime[k], g_r[k]} = random_i[At+:2];
        assign {p_r_prime[k], p_r[k]} = k < H ? '0 : 2'(random_i >> (At + 2));
      end

      for (genvar i = 0; i < 2; i++) begin : gen_shares
        logic [31-H:0] lower_q;

        otbn_parity_flop #(32 - H) u_lower (
          .clk_i,
          .en_i,
          .d_i  ((32 - H)'({lower_p[i] >> H, lower_g[i]})),
          .q_o  (lower_q),
          .err_o(waiting_err[i])
        );
        assign lower_g_q[i] = lower_q[15:0];
        assign lower_p_q[i] = 16'({lower_q} >> 16) << H;

        for (genvar k = 0; k < 16; k += H) begin : gen_pairs
          assign {g_b[i][k+:H], lower_g[i][k+:H]} = gen_levels[level-1].g[i][2*k+:2*H];
          assign {p_b[i][k+:H], lower_p[i][k+:H]} = gen_levels[level-1].p[i][2*k+:2*H];
          assign g_z[i][k+:H]   = {H{lower_g[i][k+H-1]}};
          assign p_z[i][k+:H]   = {H{lower_p[i][k+H-1]}};
          assign g_z_q[i][k+:H] = {H{lower_g_q[i][k+H-1]}};
          assign p_z_q[i][k+:H] = {H{lower_p_q[i][k+H-1]}};
          assign g[i][2*k+:2*H] = {new_g[i][k+:H], lower_g_q[i][k+:H]};
          assign p[i][2*k+:2*H] = {new_p[i][k+:H], lower_p_q[i][k+:H]};
        end
      end

      // OpenTitan draws the bits of these levels a cycle early. Only this one shows in the sum.
      always_ff @(posedge clk_i) if (en_i) g_r_prime_q <= g_r_prime;

      otbn_hpc3 #(16) u_g (
        .clk_i, .en_i, .x_i(g_z), .x_stored_i(g_z_q), .y_i(p_b), .w_i(g_b), .r_i(g_r),
        .r_prime_i(g_r_prime_q), .z_o(new_g), .err_o(g_err)
      );

      if (H < 16) begin : gen_p
        logic [1:0][15:H] z;
        otbn_hpc3 #(16 - H) u_p (
          .clk_i,
          .en_i,
          .x_i       ({p_z[1][15:H], p_z[0][15:H]}),
          .x_stored_i({p_z_q[1][15:H], p_z_q[0][15:H]}),
          .y_i       ({p_b[1][15:H], p_b[0][15:H]}),
          .w_i       ('0),
          .r_i       (p_r[15:H]),
          .r_prime_i (p_r_prime[15:H]),
          .z_o       (z),
          .err_o     (p_err)
        );
        assign new_p = {z[1], H'(0), z[0], H'(0)};
      end else begin : gen_no_p
        assign {new_p, p_err} = '0;
      end

      logic unused_p;
      assign unused_p = ^{p, p_z, p_z_q, p_r, p_r_prime};
    end
  end

  logic [1:0] verdict_q;

  for (genvar i = 0; i < 2; i++) begin : gen_sum
    logic [32:0] half_sum;
    assign half_sum = gen_levels[Levels].half_sum[i];
    assign sum_o[i] = {1'b0, half_sum[31:0]} ^ {gen_levels[Levels].g[i], 1'b0};
    prim_flop u_verdict (.clk_i, .rst_ni(1'b1), .d_i(^half_sum), .q_o(verdict_q[i]));
  end

  assign intg_err_o = |{level_err, verdict_q};

endmodule
