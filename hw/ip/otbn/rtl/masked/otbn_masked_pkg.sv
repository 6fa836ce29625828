// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The masked units' part of the control word.

package otbn_masked_pkg;

  // The Keccak state is reached in rows of 32 bytes, of which the last has 8.
  parameter int KeccakRows = 7;

  // Which bits of a word take part: all, or the low ones of each lane of a ring.
  typedef struct packed {
    logic whole;
    logic kem;
    logic dsa;
  } sec_format_t;

  // A ring's format makes it a subtraction modulo q.
  typedef struct packed {
    sec_format_t format;
    logic        bitwise;  // AND
    logic        joined;
  } sec_op_t;

  typedef struct packed {
    logic [1:0] put;  // a share of the operands. The second launches `op`
    sec_op_t    op;
    logic [1:0] get;
    logic       draw_kem;
    logic       draw_dsa;
    logic       keep;
  } sec_ctrl_t;

  typedef struct packed {
    logic                  init;
    logic                  permute;
    logic [1:0]            give;  // XOR into a row of this share
    logic [1:0]            take;
    logic [KeccakRows-1:0] row;
  } mk_ctrl_t;

  // What the stream's sequencer tells its datapath, straight from flops.
  typedef struct packed {
    sec_format_t first_pass;
    sec_format_t second_pass;
    sec_format_t finish;
    logic        finish_bitwise;
    logic        finish_joined;
  } sec_route_t;

endpackage
