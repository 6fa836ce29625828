// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The memories' scrambling keys. A wipe overwrites a key from URND at once, so that the old
// contents are lost even if OTP never answers, and then fetches a key and a nonce from OTP.

`include "prim_assert.sv"

module otbn_scramble_ctrl
  import otbn_shell_pkg::*;
#(
  parameter scramble_key_t ResetKey = '0
) (
  input  logic clk_i,
  input  logic rst_ni,
  input  logic clk_otp_i,
  input  logic rst_otp_ni,

  output otp_ctrl_pkg::otbn_otp_key_req_t otp_o,
  input  otp_ctrl_pkg::otbn_otp_key_rsp_t otp_i,

  input  logic [NumMems-1:0]                    wipe_i,
  input  otp_ctrl_pkg::otbn_key_t [NumMems-1:0] urnd_i,

  output scramble_key_t [NumMems-1:0] key_o,
  output logic [NumMems-1:0]          key_valid_o,
  output logic                        fault_o
);

  // SEC_CM: SCRAMBLE_CTRL.FSM.SPARSE
  // Any two codes differ in at least three bits.
  typedef enum logic [4:0] {
    Idle      = 5'b00110,
    FetchDmem = 5'b01101,
    FetchImem = 5'b10011,
    Faulted   = 5'b11000
  } state_e;

  state_e                      state_d, state_q;
  logic [NumMems-1:0]          fetching, stale_d, stale_q;
  scramble_key_t [NumMems-1:0] key_d, key_q;
  scramble_key_t               otp_key;
  logic                        otp_ack, corrupt;

  always_comb begin
    state_d  = state_q;
    fetching = '0;
    fault_o  = corrupt;
    unique case (state_q)
      Idle: begin
        if (stale_q[Dmem]) state_d = FetchDmem;
        else if (stale_q[Imem]) state_d = FetchImem;
      end
      FetchDmem, FetchImem: begin
        fetching[state_q == FetchImem ? Imem : Dmem] = 1'b1;
        if (otp_ack) state_d = Idle;
      end
      // SEC_CM: SCRAMBLE_CTRL.FSM.LOCAL_ESC
      default: begin
        state_d = Faulted;
        fault_o = 1'b1;
      end
    endcase
  end

  `PRIM_FLOP_SPARSE_FSM(u_state, state_d, state_q, state_e, Idle)

  // SEC_CM: SCRAMBLE.KEY.SIDELOAD
  otbn_crossing #(
    .Width($bits(scramble_key_t))
  ) u_otp_crossing (
    .clk_i,
    .rst_ni,
    .req_i     (|fetching),
    .ack_o     (otp_ack),
    .data_o    (otp_key),
    .clk_far_i (clk_otp_i),
    .rst_far_ni(rst_otp_ni),
    .far_req_o (otp_o.req),
    .far_ack_i (otp_i.ack),
    .far_data_i({otp_i.key, otp_i.nonce})
  );

  // SEC_CM: DATA.MEM.SEC_WIPE
  // SEC_CM: INSTRUCTION.MEM.SEC_WIPE
  always_comb begin
    {stale_d, key_d} = {stale_q, key_q};
    for (int m = 0; m < NumMems; m++) begin
      if (wipe_i[m]) {stale_d[m], key_d[m].key} = {1'b1, urnd_i[m]};
      else if (fetching[m] && otp_ack) {stale_d[m], key_d[m]} = {1'b0, otp_key};
    end
  end

  localparam int KeysWidth = NumMems + $bits(key_q);
  localparam logic [KeysWidth-1:0] ResetKeys = KeysWidth'({NumMems{ResetKey}});

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) {stale_q, key_q} <= ResetKeys;
    else {stale_q, key_q} <= {stale_d, key_d};
  end

  // A wrong key garbles each word, but one garbled word in 128 has good check bits.
  // SEC_CM: SCRAMBLE.KEY.INTEGRITY
  otbn_parity #(
    .Width     (KeysWidth),
    .ResetValue(ResetKeys)
  ) u_parity (
    .clk_i,
    .rst_ni,
    .en_i (1'b1),
    .d_i  ({stale_d, key_d}),
    .q_i  ({stale_q, key_q}),
    .err_o(corrupt)
  );

  assign key_o       = key_q;
  assign key_valid_o = fault_o ? '0 : ~(stale_q | fetching);

  // A key from an unprovisioned OTP is still fresh, which is all that a wipe needs.
  logic unused_seed_valid;
  assign unused_seed_valid = otp_i.seed_valid;

  `ASSERT(WipeClosesTheMemory_A, wipe_i != '0 |=> (key_valid_o & $past(wipe_i)) == '0)
  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state, fault_o)

endmodule
