// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The core's own special registers, as CSRs and as WSRs.
// MOD and the flags live here; ACC is the MAC's.

module otbn_ispr
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  ispr_ctrl_t ctrl_i,
  input  flag_ctrl_t flag_ctrl_i,
  input  logic       commit_i,
  input  logic       wipe_files_i,  // give URND as both results
  input  logic       wipe_rest_i,

  input  logic [31:0] gpr_i,
  output logic [31:0] csr_o,
  input  wide_intg_t  wdr_i,
  output wide_t       wsr_o,

  // The instruction's wide result, from which it may set flags.
  input  wide_t  result_i,
  input  logic   carry_i,
  output flags_t flags_o,
  output wide_t  mod_o,

  input  wide_t                            rnd_i,
  input  wide_t                            urnd_i,
  input  logic [1:0][SideloadKeyWidth-1:0] key_i,
  input  logic [31:0]                      insn_cnt_i,

  output logic intg_err_o,
  output logic state_err_o
);

  wide_intg_t   mod_q;
  flags_t [1:0] flags_d, flags_q;

  always_comb begin
    unique case (wipe_files_i ? CsrKindUrnd : ctrl_i.csr)
      CsrKindFlagGroup: csr_o = 32'(flags_q[ctrl_i.csr_index[0]]);
      CsrKindFlags:     csr_o = 32'(flags_q);
      CsrKindMod:       csr_o = mod_q[ctrl_i.csr_index][31:0];
      CsrKindRnd:       csr_o = rnd_i[31:0];
      CsrKindUrnd:      csr_o = urnd_i[31:0];
      CsrKindInsnCnt:   csr_o = insn_cnt_i;
      default:          csr_o = '0;
    endcase
  end

  logic [31:0] csr_wdata;
  logic csr_write;
  assign csr_wdata = otbn_unit_pkg::csr_written(ctrl_i.csr_set, gpr_i, csr_o);
  assign csr_write = ctrl_i.csr_write && commit_i;

  wide_t wsrs[7];
  assign wsrs[4] = mod_o;
  assign wsrs[5] = rnd_i;
  assign wsrs[6] = urnd_i;

  // SEC_CM: KEY.SIDELOAD
  for (genvar share = 0; share < 2; share++) begin : gen_key
    assign wsrs[2*share]   = key_i[share][WLEN-1:0];
    assign wsrs[2*share+1] = WLEN'(key_i[share][SideloadKeyWidth-1:WLEN]);
  end

  otbn_wide_mux #(
    .Inputs(7)
  ) u_wsr_mux (
    .in_i (wsrs),
    .sel_i({ctrl_i.read_urnd || wipe_files_i, ctrl_i.read_rnd, ctrl_i.read_mod, ctrl_i.read_key}),
    .out_o(wsr_o)
  );

  word_intg_t mod_word;
  assign mod_word = add_intg(csr_wdata);

  always_ff @(posedge clk_i) begin
    if ((ctrl_i.write_mod && commit_i) || wipe_rest_i) mod_q <= wdr_i;
    else if (csr_write && ctrl_i.csr == CsrKindMod) mod_q[ctrl_i.csr_index] <= mod_word;
  end

  logic [BaseWordsPerWLEN-1:0] mod_errs;
  otbn_intg_check u_mod_check (
    .data_i(mod_q),
    .err_o (mod_errs)
  );

  assign mod_o      = strip_intg(mod_q);
  assign intg_err_o = |mod_errs;

  flags_t computed;
  assign flags_o    = flags_q[flag_ctrl_i.group];
  assign computed.c = carry_i || (flag_ctrl_i.any_lane && flags_o.c);
  assign computed.m = result_i[WLEN-1];
  assign computed.l = result_i[0];
  assign computed.z = result_i == '0 && (flags_o.z || !flag_ctrl_i.keep_nonzero);

  always_comb begin
    flags_d = flags_q;
    if (commit_i) begin
      flags_d[flag_ctrl_i.group] =
          (computed & flag_ctrl_i.update) | (flags_o & ~flag_ctrl_i.update);
    end
    if (csr_write && ctrl_i.csr == CsrKindFlagGroup) flags_d[ctrl_i.csr_index[0]] = csr_wdata[3:0];
    if (csr_write && ctrl_i.csr == CsrKindFlags) flags_d = csr_wdata[7:0];
    if (wipe_rest_i) flags_d = '0;
  end

  otbn_dup_flop #(
    .Width($bits(flags_q))
  ) u_flags (
    .clk_i,
    .rst_ni,
    .d_i  (flags_d),
    .q_o  (flags_q),
    .err_o(state_err_o)
  );

endmodule
