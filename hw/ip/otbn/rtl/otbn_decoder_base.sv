// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control words of the 32-bit instructions.

module otbn_decoder_base
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter units_t Units = ExtendedUnits
) (
  input  insn_e      insn_i,
  input  operands_t  ops_i,
  output insn_ctrl_t ctrl_o
);

  logic unused_ops;
  assign unused_ops = ^ops_i;

  base_result_e result;
  always_comb begin
    unique case (insn_i)
      InsnAnd, InsnAndi:    result = BaseAnd;
      InsnOr, InsnOri:      result = BaseOr;
      InsnXor, InsnXori:    result = BaseXor;
      InsnSll, InsnSlli:    result = BaseSll;
      InsnSrl, InsnSrli:    result = BaseSrl;
      InsnSra, InsnSrai:    result = BaseSra;
      InsnCtz:              result = BaseCtz;
      InsnLw:               result = BaseLoad;
      InsnJal, InsnJalr:    result = BaseLink;
      InsnCsrrs, InsnCsrrw: result = BaseCsr;
      default:              result = BaseSum;
    endcase
  end

  flow_e flow;
  always_comb begin
    unique case (insn_i)
      InsnBeq:   flow = FlowBeq;
      InsnBne:   flow = FlowBne;
      InsnBltu:  flow = FlowBltu;
      InsnBgeu:  flow = FlowBgeu;
      InsnJal:   flow = FlowJal;
      InsnJalr:  flow = FlowJalr;
      InsnLoop:  flow = FlowLoop;
      InsnLoopi: flow = FlowLoopi;
      InsnEcall: flow = FlowEcall;
      InsnWfi:   flow = FlowWfi;
      default:   flow = FlowNext;
    endcase
  end

  csr_kind_e csr;
  always_comb begin
    unique case (ops_i.csr)
      CsrFg0, CsrFg1: csr = CsrKindFlagGroup;
      CsrFlags:       csr = CsrKindFlags;
      CsrMod0, CsrMod1, CsrMod2, CsrMod3,
      CsrMod4, CsrMod5, CsrMod6, CsrMod7:
                      csr = CsrKindMod;
      CsrRndPrefetch: csr = CsrKindRndPrefetch;
      CsrRnd:         csr = CsrKindRnd;
      CsrUrnd:        csr = CsrKindUrnd;
      CsrInsnCnt:     csr = CsrKindInsnCnt;
      default:        csr = CsrKindNone;
    endcase
  end

  unit_regs_t unit_csr;
  assign unit_csr = select_csr(ops_i.csr, Units);

  reg_ref_t rd, rs1, rs2;
  assign rd  = use_reg(ops_i.grd);
  assign rs1 = use_reg(ops_i.grs1);
  assign rs2 = use_reg(ops_i.grs2);

  always_comb begin
    ctrl_o             = '0;
    ctrl_o.valid       = 1'b1;
    ctrl_o.flow        = flow;
    ctrl_o.base.result = result;

    unique case (insn_i)
      InsnAdd, InsnSub, InsnSll, InsnSrl, InsnSra, InsnAnd, InsnOr, InsnXor: begin
        {ctrl_o.base.d, ctrl_o.base.a, ctrl_o.base.b} = {rd, rs1, rs2};
        ctrl_o.base.subtract = insn_i == InsnSub;
      end
      InsnAddi, InsnAndi, InsnOri, InsnXori: begin
        {ctrl_o.base.d, ctrl_o.base.a} = {rd, rs1};
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.imm};
      end
      InsnSlli, InsnSrli, InsnSrai: begin
        {ctrl_o.base.d, ctrl_o.base.a} = {rd, rs1};
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, 32'(ops_i.shamt)};
      end
      InsnLui: begin
        ctrl_o.base.d = rd;
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.imm << 12};
      end
      InsnCtz: {ctrl_o.base.d, ctrl_o.base.a} = {rd, rs1};
      InsnLw: begin
        {ctrl_o.base.d, ctrl_o.base.a} = {rd, rs1};
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.offset};
        ctrl_o.mem.read.word = 1'b1;
        ctrl_o.length        = LengthTwo;
      end
      InsnSw: begin
        {ctrl_o.base.a, ctrl_o.base.b} = {rs1, rs2};
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.offset};
        ctrl_o.mem.write.word = 1'b1;
      end
      InsnBeq, InsnBne, InsnBltu, InsnBgeu: begin
        {ctrl_o.base.a, ctrl_o.base.b} = {rs1, rs2};
        ctrl_o.base.imm      = ops_i.offset;
        ctrl_o.base.subtract = 1'b1;
      end
      InsnJal, InsnJalr: begin
        ctrl_o.base.d = rd;
        if (insn_i == InsnJalr) ctrl_o.base.a = rs1;
        {ctrl_o.base.use_imm, ctrl_o.base.imm} = {1'b1, ops_i.offset};
      end
      InsnLoop, InsnLoopi: begin
        if (insn_i == InsnLoop) ctrl_o.base.a = use_reg(ops_i.grs);
        else ctrl_o.base.step = ops_i.iterations;
        ctrl_o.base.imm = 32'(ops_i.bodysize);
      end
      InsnCsrrs, InsnCsrrw: begin
        {ctrl_o.base.d, ctrl_o.base.a} = {rd, rs1};
        // Only the reads of RND and URND have an effect, which csrrw to x0 must not have.
        if (!(insn_i == InsnCsrrw && rd.addr == '0 && csr inside {CsrKindRnd, CsrKindUrnd})) begin
          ctrl_o.ispr.csr = csr;
        end
        ctrl_o.ispr.csr_index = ops_i.csr[2:0];
        ctrl_o.ispr.csr_set   = insn_i == InsnCsrrs;
        ctrl_o.ispr.csr_write = insn_i == InsnCsrrw || rs1.addr != '0;
        if (unit_csr != '0) begin
          ctrl_o.base.result   = BaseUnit;
          ctrl_o.units.read    = unit_csr;
          ctrl_o.units.write   = ctrl_o.ispr.csr_write ? unit_csr : '0;
          ctrl_o.units.csr_set = ctrl_o.ispr.csr_set;
        end else if (csr == CsrKindNone) begin
          ctrl_o = '0;
        end
      end
      InsnEcall, InsnWfi: ;
      default: ctrl_o = '0;
    endcase
  end

endmodule
