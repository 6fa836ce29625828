// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The sponge of FIPS 202 and the framing of SP 800-185, as plain functions for kmac_model. They
// share nothing with the extension's Keccak unit.

package kmac_model_pkg;

  typedef logic [24:0][63:0] state_t;  // lane (x, y) is element x + 5y

  typedef struct packed {
    state_t     state;
    logic [7:0] position;  // of the next byte in the block
  } sponge_t;

  function automatic logic [63:0] rotate(logic [63:0] lane, int bits);
    return lane << bits % 64 | lane >> 64 - bits % 64;
  endfunction

  // The pragmas keep a model small: one copy of each function, with its loops as loops.
  function automatic state_t permute(state_t a);
    /* verilator no_inline_task */
    logic [4:0][63:0] parity;
    state_t           b = '0;
    logic [7:0]       lfsr = 8'd1;
    int               x, y;
    /* verilator unroll_disable */
    for (int round = 0; round < 24; round++) begin
      for (int i = 0; i < 5; i++) parity[i] = a[i] ^ a[i+5] ^ a[i+10] ^ a[i+15] ^ a[i+20];
      /* verilator unroll_disable */
      for (int i = 0; i < 25; i++) a[i] ^= parity[(i+4)%5] ^ rotate(parity[(i+1)%5], 1);
      b[0]   = a[0];
      {x, y} = {32'd1, 32'd0};
      /* verilator unroll_disable */
      for (int t = 0; t < 24; t++) begin
        int next_y = (2 * x + 3 * y) % 5;
        b[y+5*next_y] = rotate(a[x+5*y], (t + 1) * (t + 2) / 2);
        x = y;
        y = next_y;
      end
      /* verilator unroll_disable */
      for (int i = 0; i < 25; i++) a[i] = b[i] ^ (~b[i-i%5+(i+1)%5] & b[i-i%5+(i+2)%5]);
      for (int j = 0; j < 7; j++) begin
        a[0][2**j-1] ^= lfsr[0];
        lfsr = lfsr << 1 ^ (lfsr[7] ? 8'h71 : 8'h00);
      end
    end
    return a;
  endfunction

  // Takes in the bytes of `data` that `strobes` selects, lowest first. `rate` counts bytes.
  function automatic sponge_t absorb(sponge_t sponge, logic [63:0] data, logic [7:0] strobes,
                                     logic [7:0] rate);
    /* verilator no_inline_task */
    /* verilator unroll_disable */
    for (int i = 0; i < 8; i++) begin
      if (strobes[i]) begin
        sponge.state ^= state_t'(data[8*i+:8]) << 8 * sponge.position;
        sponge.position++;
        if (sponge.position == rate) sponge = '{state: permute(sponge.state), position: '0};
      end
    end
    return sponge;
  endfunction

  // Ends the message. `suffix` holds the domain's bits and the first 1 of the padding.
  function automatic state_t pad(sponge_t sponge, logic [7:0] suffix, logic [7:0] rate);
    /* verilator no_inline_task */
    return permute(sponge.state ^ state_t'(suffix) << 8 * sponge.position ^
                   state_t'(1) << 8 * rate - 1);
  endfunction

  // The state after KMAC's two opening blocks: its name with no customization, and a 384-bit key.
  function automatic state_t keyed(logic [383:0] key, logic [7:0] rate);
    /* verilator no_inline_task */
    logic [31:0] name = {<<8{"KMAC"}};
    state_t      state = permute(state_t'({8'd0, 8'd1, name, 8'd32, 8'd1, rate, 8'd1}));
    return permute(state ^ state_t'({key, 8'h80, 8'h01, 8'd2, rate, 8'd1}));
  endfunction

endpackage
