// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The control words of the extension's instructions: what the core does for them, and what otbn_pqc
// does. Those that only widen a stock instruction are in the stock decoders.
module otbn_pqc_decoder
  import otbn_pkg::wdr_bank;
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  insn_e      insn_i,
  input  operands_t  ops_i,
  output insn_ctrl_t ctrl_o
);

  typedef enum logic [2:0] {
    RingKem,
    RingDsa,
    RingKemEven,
    RingKemOdd,
    RingKemSwap
  } ring_e;

  localparam result_t Sum = '{sum: 1'b1, default: 1'b0};
  localparam result_t Difference = '{difference: 1'b1, default: 1'b0};
  localparam result_t Butterfly = '{sum: 1'b1, butterfly: 1'b1, default: 1'b0};
  localparam result_t Zipped = '{zipped: 1'b1, default: 1'b0};
  localparam result_t Bytes = '{bytes: 1'b1, default: 1'b0};

  function automatic pqc_ctrl_t in_ring(ring_e r);
    pqc_ctrl_t c = '0;
    c.operands.dsa = r == RingDsa;
    c.operands.kem = r != RingDsa;
    c.operands.low_from_high = r inside {RingKemOdd, RingKemSwap};
    c.operands.high_from_low = r inside {RingKemEven, RingKemSwap};
    c.late.kem = r != RingDsa;
    return c;
  endfunction

  function automatic pqc_ctrl_t with_twiddle(ring_e r, logic [4:0] selection);
    pqc_ctrl_t c = in_ring(r);
    c.twiddle.read = 1'b1;
    {c.twiddle.first, c.twiddle.log2_count} = selection;
    return c;
  endfunction

  // Rounds a * `factor` / q.
  function automatic pqc_ctrl_t rounding(logic kem, round_e round, logic [11:0] factor);
    pqc_ctrl_t c = in_ring(kem ? RingKem : RingDsa);
    c.operands.a_is_right = 1'b1;
    c.operands.left_constant = each_lane(23'(factor), kem);
    c.addend_constant = each_lane(kem ? 23'(KemQ / 2) : 23'(DsaQ / 2), kem);
    c.late.round = round;
    return c;
  endfunction

  // BitUnpack: each lane is a bound less its field. The bound is eta, or half the field's range.
  function automatic word_t signed_bound(logic [4:0] width);
    unique case (width)
      5'd3:    return 24'd2;
      5'd4:    return 24'd4;
      5'd13:   return 24'd1 << 12;
      5'd18:   return 24'd1 << 17;
      default: return 24'd1 << 19;
    endcase
  endfunction

  logic unused_ops;
  assign unused_ops = ^ops_i;

  reg_ref_t wrd, wrs, wrs1, wrs2, grs;
  assign wrd  = use_reg(ops_i.wrd);
  assign wrs  = use_reg(ops_i.wrs);
  assign wrs1 = use_reg(ops_i.wrs1);
  assign wrs2 = use_reg(ops_i.wrs2);
  assign grs  = use_reg(ops_i.grs);

  ring_e      ring;
  logic       lanes_16h, reloads;
  format_t    format;
  logic [5:0] stream_bytes;
  assign ring         = ring_e'(ops_i.ring);
  assign lanes_16h    = insn_i inside {InsnBnLdp16h, InsnBnStp16h};
  assign format       = format_of(lanes_16h, ops_i.width);
  assign stream_bytes = 6'(ops_i.width) << lanes_16h;
  assign reloads      = grs.addr != '0 && insn_i inside {
      InsnBnQaddt, InsnBnQsubt, InsnBnQmult, InsnBnQmac, InsnBnQmsub, InsnBnCt, InsnBnGs,
      InsnBnUsehint
  };

  insn_ctrl_t core;
  pqc_ctrl_t  unit;
  result_t    result;

  always_comb begin
    core       = '0;
    core.valid = 1'b1;
    unit       = '0;
    result     = insn_i inside {InsnBnQsub, InsnBnQsubt, InsnBnQmsub} ? Difference : Sum;

    unique case (insn_i)
      InsnBnCmpltv: begin
        {core.wdr.d, core.wdr.a, core.wdr.b} = {wrd, wrs1, wrs2};
        {core.alu.add, core.alu.subtract, core.alu.low_b, core.alu.less, core.alu.logic_xor} = '1;
        core.alu.lanes = ops_i.elen != '0 ? Lanes16 : Lanes32;
      end
      InsnBnAnyv: begin
        {core.wdr.a, core.base.a, core.base.b} = {wrs, use_reg(ops_i.grs1), use_reg(ops_i.grs2)};
        core.flags.group = ops_i.flag_group;
        {core.flags.update.c, core.flags.any_lane} = '1;
        {core.alu.add, core.alu.subtract, core.alu.in_range} = '1;
        core.alu.lanes = ops_i.elen != '0 ? Lanes16 : Lanes32;
      end
      InsnBnBroadcast: begin
        {core.wdr.d, core.base.a} = {wrd, grs};
        core.alu.broadcast = 1'b1;
      end

      InsnBnLd, InsnBnSt, InsnBnLdt: begin
        core.base.a = grs;
        {core.base.use_imm, core.base.imm} = {1'b1, ops_i.offset};
        if (ops_i.grs_inc) core.base = with_step_a(core.base, RowStep);
        {core.mem.read.row, core.mem.write.row} = {insn_i != InsnBnSt, insn_i == InsnBnSt};
        if (insn_i == InsnBnLd) {core.wdr.load, core.wdr.d} = {1'b1, wrd};
        if (insn_i == InsnBnSt) core.wdr.a = wrs;
        unit.late.load_twiddles = insn_i == InsnBnLdt;
      end
      InsnBnMovt: {core.wdr.a, unit.write_tw} = {wrs, 1'b1};

      InsnBnLdp8s, InsnBnLdp16h, InsnBnLdps: begin
        {core.wdr.d, core.base.a} = {wrd, grs};
        {core.base.use_imm, core.base.imm} = {1'b1, 32'(step_t'(step_t'(stream_bytes) - 1'b1))};
        core.base = with_step_a(core.base, step_t'(stream_bytes));
        core.mem.read.stream = 1'b1;
        unit.stream_bytes = stream_bytes;
        {unit.late.unpack, unit.late.unpack_row, unit.late.kem} = {format, 1'b1, lanes_16h};
        if (insn_i == InsnBnLdps) begin
          {result, unit.addend_constant} = {Difference, signed_bound(ops_i.width)};
        end else begin
          unit.late.unreduced = 1'b1;
        end
      end
      InsnBnStp8s, InsnBnStp16h: begin
        {core.wdr.a, core.base.a, core.base.use_imm} = {wrs, grs, 1'b1};
        core.base = with_step_a(core.base, step_t'(stream_bytes));
        core.mem.write.stream = 1'b1;
        {unit.store, unit.stream_bytes, unit.source.pack} = {1'b1, stream_bytes, format};
      end

      InsnBnQadd, InsnBnQsub, InsnBnQmul: begin
        {core.wdr.d, core.wdr.a, core.wdr.b} = {wrd, wrs1, wrs2};
        unit = in_ring(ring);
        unit.operands.b_is_left = 1'b1;
        if (insn_i == InsnBnQmul) unit.operands.a_is_right = 1'b1;
        else {unit.operands.a_is_addend, unit.operands.right_is_one} = '1;
      end
      InsnBnQaddt, InsnBnQsubt: begin
        {core.wdr.d, core.wdr.a} = {wrd, wrs};
        unit = with_twiddle(ring, ops_i.tw_sel);
        unit.operands.a_is_addend = 1'b1;
        unit.operands.left_constant = each_lane(23'd1, unit.operands.kem);
      end
      InsnBnQmult, InsnBnQmac, InsnBnQmsub: begin
        {core.wdr.d, core.wdr.b} = {wrd, wrs};
        unit = with_twiddle(ring, ops_i.tw_sel);
        unit.operands.b_is_left = 1'b1;
        if (insn_i != InsnBnQmult) {core.wdr.a, unit.operands.a_is_addend} = {wrd, 1'b1};
      end
      InsnBnCt, InsnBnGs: begin
        {core.wdr.d, core.wdr.a} = {2{use_reg(ops_i.wr1)}};
        {core.wdr.b, core.wdr.butterfly} = {use_reg(ops_i.wr2), 1'b1};
        core.valid = wdr_bank(ops_i.wr1) != wdr_bank(ops_i.wr2);
        unit = with_twiddle(ring, ops_i.tw_sel);
        {unit.operands.inverse, unit.late.inverse} = {2{insn_i == InsnBnGs}};
        unit.operands.unzip = ops_i.zip && insn_i == InsnBnGs;
        {unit.operands.a_is_addend, unit.operands.b_is_left} = {2{!unit.operands.unzip}};
        result = ops_i.zip && insn_i == InsnBnCt ? Zipped : Butterfly;
      end

      InsnBnCompress: begin
        {core.wdr.d, core.wdr.a} = {wrd, wrs};
        unit = rounding(1'b1, RoundCompress, 12'd1 << 4'(ops_i.bits));
        unit.late.compress_bits = 4'(ops_i.bits);
      end
      InsnBnDecompress: begin
        {core.wdr.d, core.wdr.a} = {wrd, wrs};
        unit = in_ring(RingKem);
        unit.operands.decompress = decompress_t'(format_of(1'b1, 5'(ops_i.bits)));
        unit.operands.left_constant = modulus(1'b1);
        unit.late.round = RoundDecompress;
      end
      InsnBnHighbits, InsnBnUsehint: begin
        {core.wdr.d, core.wdr.a} = {wrd, wrs};
        unit = ops_i.parts == 6'd16 ? rounding(1'b0, RoundHighBits16, 12'd16)
                                    : rounding(1'b0, RoundHighBits44, 12'd44);
        unit.twiddle.read_hints = insn_i == InsnBnUsehint;
      end

      InsnKcInit: {unit.sponge.init, unit.sponge.mode} = {1'b1, 3'(ops_i.mode)};
      InsnKcAbsorb: begin
        {core.wdr.a, unit.source.wdr} = {wrs, 1'b1};
        {unit.sponge.give, unit.sponge.bytes} = {1'b1, ops_i.size};
      end
      InsnKcAbsorbn: begin
        {core.wdr.a, core.base.a, unit.source.wdr} = {wrs, grs, 1'b1};
        {unit.sponge.give, unit.sponge.bytes_from_gpr} = '1;
      end
      InsnKcAbsorbx: begin
        {core.base.a, unit.source.gpr} = {grs, 1'b1};
        {unit.sponge.give, unit.sponge.bytes} = {1'b1, ops_i.size};
      end
      InsnKcPad: begin
        {unit.sponge.give, unit.sponge.bytes} = {1'b1, 6'd1};
        {unit.sponge.pad, unit.sponge.domain} = {1'b1, ops_i.domain};
      end
      InsnKcSqueeze: begin
        {core.wdr.d, result} = {wrd, Bytes};
        {unit.sponge.take, unit.sponge.bytes} = {1'b1, ops_i.size};
      end
      InsnKcSqueezex: begin
        core.base.d = use_reg(ops_i.grd);
        core.base.result = BaseUnit;
        {unit.sponge.take, unit.sponge.bytes, unit.byte_to_gpr} = {1'b1, 6'd1, 1'b1};
      end
      InsnKcSave, InsnKcRestore: begin
        {unit.sponge.by_row, unit.sponge.row, unit.sponge.bytes} = {1'b1, 3'(ops_i.row), 6'd32};
        if (insn_i == InsnKcSave) {core.wdr.d, result, unit.sponge.take} = {wrd, Bytes, 1'b1};
        else {core.wdr.a, unit.source.wdr, unit.sponge.give} = {wrs, 2'b11};
      end

      InsnKcMask: begin
        {core.wdr.d, result, unit.addend_constant} = {wrd, Difference, signed_bound(ops_i.width)};
        {unit.sponge.take, unit.sponge.bytes} = {1'b1, 6'(ops_i.width)};
        {unit.late.unpack, unit.late.unpack_chunk} = {format, 1'b1};
      end
      InsnKcCbd: begin
        {core.wdr.d, unit.late.kem} = {wrd, 1'b1};
        {unit.sponge.take, unit.sponge.bytes} = {1'b1, 6'(ops_i.eta) << 2};
        unit.cbd = '{eta_2: ops_i.eta == 5'd2, eta_3: ops_i.eta != 5'd2};
        unit.addend_constant = each_lane(unit.cbd.eta_2 ? 23'(KemQ - 2) : 23'(KemQ - 3), 1'b1);
      end
      InsnKcUniform: begin
        {core.wdr.d, unit.late.unreduced, unit.late.kem} = {wrd, 1'b1, ring == RingKem};
        {unit.sponge.take, unit.sponge.bytes} = {1'b1, 6'd24};
        {unit.sampler.uniform_kem, unit.sampler.uniform_dsa} = {ring == RingKem, ring != RingKem};
      end
      InsnKcBounded: begin
        {core.wdr.d, unit.late.unreduced} = {wrd, 1'b1};
        {unit.sponge.take, unit.sponge.bytes} = {1'b1, 6'd4};
        {unit.sampler.bounded_2, unit.sampler.bounded_4} = {ops_i.eta == 5'd2, ops_i.eta != 5'd2};
      end

      default: core.valid = 1'b0;
    endcase

    if (reloads) begin
      {core.base.a, core.base.use_imm} = {grs, 1'b1};
      core.base = with_step_a(core.base, RowStep);
      {core.mem.read.row, unit.late.load_twiddles} = '1;
    end

    core.wdr.late = is_late(insn_i);
    if (core.wdr.late && !core.wdr.load) unit.late.result = result;

    core.units.pqc = unit;
  end

  assign ctrl_o = core.valid ? core : '0;

endmodule
