// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the TL-UL bus types. An OpenTitan tree supplies its own.

package tlul_pkg;
  import top_pkg::*;

  typedef enum logic [2:0] {
    PutFullData    = 3'd0,
    PutPartialData = 3'd1,
    Get            = 3'd4
  } tl_a_op_e;

  typedef enum logic [2:0] {
    AccessAck     = 3'd0,
    AccessAckData = 3'd1
  } tl_d_op_e;

  typedef struct packed {
    logic [4:0]            rsvd;
    prim_mubi_pkg::mubi4_t instr_type;
    logic [6:0]            cmd_intg;
    logic [6:0]            data_intg;
  } tl_a_user_t;

  typedef struct packed {
    logic              a_valid;
    tl_a_op_e          a_opcode;
    logic [2:0]        a_param;
    logic [TL_SZW-1:0] a_size;
    logic [TL_AIW-1:0] a_source;
    logic [TL_AW-1:0]  a_address;
    logic [TL_DBW-1:0] a_mask;
    logic [TL_DW-1:0]  a_data;
    tl_a_user_t        a_user;
    logic              d_ready;
  } tl_h2d_t;

  typedef struct packed {
    logic [6:0] rsp_intg;
    logic [6:0] data_intg;
  } tl_d_user_t;

  typedef struct packed {
    logic              d_valid;
    tl_d_op_e          d_opcode;
    logic [2:0]        d_param;
    logic [TL_SZW-1:0] d_size;
    logic [TL_AIW-1:0] d_source;
    logic [TL_DIW-1:0] d_sink;
    logic [TL_DW-1:0]  d_data;
    tl_d_user_t        d_user;
    logic              d_error;
    logic              a_ready;
  } tl_d2h_t;

  // The check bits of a request's command.
  function automatic logic [6:0] get_cmd_intg(tl_h2d_t tl);
    logic unused_fields = ^tl;
    return 7'(prim_secded_pkg::prim_secded_inv_64_57_enc(
        57'({tl.a_user.instr_type, tl.a_address, tl.a_opcode, tl.a_mask})) >> 57);
  endfunction

  // The check bits of a data word.
  function automatic logic [6:0] get_data_intg(logic [TL_DW-1:0] data);
    return 7'(prim_secded_pkg::prim_secded_inv_39_32_enc(data) >> TL_DW);
  endfunction

endpackage
