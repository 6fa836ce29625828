// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The constants of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is word x + 5 * y.
package otbn_keccak_pkg;

  localparam int Rounds = 24;

  // Algorithm 2.
  function automatic logic [24:0][5:0] rho_offsets();
    logic [24:0][5:0] offsets = '0;
    int lane = 1;
    for (int t = 0; t < 24; t++) begin
      offsets[lane] = 6'((t + 1) * (t + 2) / 2);
      lane = after_pi(lane);
    end
    return offsets;
  endfunction

  // Algorithm 3 moves lane (x, y) to (y, 2x + 3y).
  function automatic int after_pi(int lane);
    return lane / 5 + 5 * ((2 * (lane % 5) + 3 * (lane / 5)) % 5);
  endfunction

  // Algorithm 5: bit j of entry i is rc(j + 7i), from the LFSR x^8 + x^6 + x^5 + x^4 + 1.
  function automatic logic [31:0][6:0] round_bits();
    logic [31:0][6:0] bits = '0;
    logic [7:0] lfsr = 8'd1;
    for (int t = 0; t < 7 * Rounds; t++) begin
      bits[t/7][t%7] = lfsr[0];
      lfsr = {lfsr[6:0], 1'b0} ^ (lfsr[7] ? 8'b0111_0001 : 8'b0);
    end
    return bits;
  endfunction

  localparam logic [24:0][5:0] RhoOffset = rho_offsets();
  localparam logic [31:0][6:0] RoundBits = round_bits();

  function automatic logic [63:0] rotate_left(logic [63:0] lane, logic [5:0] amount);
    return (lane << amount) | (lane >> (64 - int'(amount)));
  endfunction

  // The first step of theta (Algorithm 1).
  function automatic logic [4:0][63:0] column_parities(logic [4:0][5*64-1:0] planes);
    return (planes[0] ^ planes[1]) ^ (planes[2] ^ planes[3]) ^ planes[4];
  endfunction

  function automatic logic [63:0] round_constant(logic [4:0] round);
    logic [63:0] value = '0;
    for (int j = 0; j < 7; j++) value[2**j-1] = RoundBits[round][j];
    return value;
  endfunction

endpackage
