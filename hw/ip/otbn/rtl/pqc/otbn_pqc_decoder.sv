// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Turns an instruction word into the controls of the extension's units.
module otbn_pqc_decoder
  import otbn_insn_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic [31:0] insn_i,
  input  logic        valid_i,
  output ctrl_t       ctrl_o,
  // The core offers a word that is not the extension's.
  output logic        err_o
);

  typedef enum logic [2:0] {
    RingKem,
    RingDsa,
    RingKemEven,
    RingKemOdd,
    RingKemSwap
  } ring_e;

  function automatic ctrl_t in_ring(ring_e r, result_e result);
    ctrl_t c = '0;
    c.operands.dsa = r == RingDsa;
    c.operands.kem = r != RingDsa;
    c.operands.low_from_high = r inside {RingKemOdd, RingKemSwap};
    c.operands.high_from_low = r inside {RingKemEven, RingKemSwap};
    c.late.kem = r != RingDsa;
    c.late.result = result;
    return c;
  endfunction

  function automatic ctrl_t with_twiddle(ring_e r, result_e result, logic [4:0] selection,
                                         logic [4:0] pointer);
    ctrl_t c = in_ring(r, result);
    c.twiddle.read = 1'b1;
    {c.twiddle.first, c.twiddle.log2_count} = selection;
    c.late.load_twiddles = pointer != '0;
    return c;
  endfunction

  // Rounds a * `factor` / q.
  function automatic ctrl_t rounding(logic kem, round_e round, logic [11:0] factor);
    ctrl_t c = in_ring(kem ? RingKem : RingDsa, ResultSum);
    c.operands.a_is_right = 1'b1;
    c.operands.left_constant = each_lane(23'(factor), kem);
    c.addend_constant = each_lane(kem ? 23'(KemQ / 2) : 23'(DsaQ / 2), kem);
    c.late.round = round;
    return c;
  endfunction

  function automatic ctrl_t high_bits(logic [5:0] parts);
    return parts == 6'd16 ? rounding(1'b0, RoundHighBits16, 12'd16)
                          : rounding(1'b0, RoundHighBits44, 12'd44);
  endfunction

  // BitUnpack: each lane is a bound less its field. The bound is eta, or half the field's range.
  function automatic ctrl_t signed_fields(logic [4:0] width);
    ctrl_t c = '0;
    c.late.result = ResultDifference;
    c.late.width = width;
    unique case (width)
      5'd3:    c.addend_constant = 24'd2;
      5'd4:    c.addend_constant = 24'd4;
      5'd13:   c.addend_constant = 24'd1 << 12;
      5'd18:   c.addend_constant = 24'd1 << 17;
      default: c.addend_constant = 24'd1 << 19;
    endcase
    return c;
  endfunction

  function automatic ctrl_t giving(logic [5:0] bytes, logic from_wdr);
    ctrl_t c = '0;
    c.sponge.give = 1'b1;
    c.sponge.bytes = bytes;
    c.source.wdr = from_wdr;
    return c;
  endfunction

  function automatic ctrl_t taking(logic [5:0] bytes, result_e result);
    ctrl_t c = '0;
    c.sponge.take = 1'b1;
    c.sponge.bytes = bytes;
    c.late.result = result;
    return c;
  endfunction

  insn_e     op;
  operands_t ops;
  ring_e     ring;
  format_t   format;

  assign op     = decode_insn(insn_i);
  assign ops    = decode_operands(op, insn_i);
  assign ring   = ring_e'(ops.ring);
  assign format = '{lanes_16h: op inside {InsnBnLdp16h, InsnBnStp16h}, width: ops.width};

  logic unused_ops;
  assign unused_ops = ^ops;

  result_e sum_or_difference;
  assign sum_or_difference =
      op inside {InsnBnQsub, InsnBnQsubt, InsnBnQmsub} ? ResultDifference : ResultSum;

  ctrl_t ctrl;
  logic  foreign;

  always_comb begin
    ctrl = '0;
    foreign = 1'b0;
    unique case (op)
      InsnBnCmpltv: begin
        ctrl.vector.less = 1'b1;
        ctrl.vector.lanes_16h = ops.elen != '0;
      end
      InsnBnAnyv: begin
        ctrl.vector.in_range = 1'b1;
        ctrl.vector.lanes_16h = ops.elen != '0;
      end
      InsnBnBroadcast: ctrl.vector.broadcast = 1'b1;

      InsnBnLdt:  ctrl.late.load_twiddles = 1'b1;
      InsnBnMovt: ctrl.write_tw = 1'b1;

      InsnBnQadd, InsnBnQsub: begin
        ctrl = in_ring(ring, sum_or_difference);
        ctrl.operands.a_is_addend = 1'b1;
        ctrl.operands.b_is_left = 1'b1;
        ctrl.operands.right_is_one = 1'b1;
      end
      InsnBnQmul: begin
        ctrl = in_ring(ring, ResultSum);
        ctrl.operands.b_is_left = 1'b1;
        ctrl.operands.a_is_right = 1'b1;
      end
      InsnBnQaddt, InsnBnQsubt: begin
        ctrl = with_twiddle(ring, sum_or_difference, ops.tw_sel, ops.grs);
        ctrl.operands.a_is_addend = 1'b1;
        ctrl.operands.left_constant = each_lane(23'd1, ctrl.operands.kem);
      end
      InsnBnQmult, InsnBnQmac, InsnBnQmsub: begin
        ctrl = with_twiddle(ring, sum_or_difference, ops.tw_sel, ops.grs);
        ctrl.operands.a_is_addend = op != InsnBnQmult;
        ctrl.operands.b_is_left = 1'b1;
      end
      InsnBnCt: begin
        ctrl = with_twiddle(ring, ops.zip ? ResultZipped : ResultButterfly, ops.tw_sel, ops.grs);
        ctrl.operands.a_is_addend = 1'b1;
        ctrl.operands.b_is_left = 1'b1;
      end
      InsnBnGs: begin
        ctrl = with_twiddle(ring, ResultInverse, ops.tw_sel, ops.grs);
        ctrl.operands.unzip = ops.zip;
        ctrl.operands.a_is_addend = !ctrl.operands.unzip;
        ctrl.operands.b_is_left = !ctrl.operands.unzip;
        ctrl.operands.inverse = 1'b1;
      end

      InsnBnCompress: begin
        ctrl = rounding(1'b1, RoundCompress, 12'd1 << 4'(ops.bits));
        ctrl.late.width = 5'(ops.bits);
      end
      InsnBnDecompress: begin
        ctrl = in_ring(RingKem, ResultSum);
        ctrl.operands.decompress_bits = 4'(ops.bits);
        ctrl.operands.left_constant = modulus(1'b1);
        ctrl.late.round = RoundDecompress;
      end
      InsnBnHighbits: ctrl = high_bits(ops.parts);
      InsnBnUsehint: begin
        ctrl = high_bits(ops.parts);
        ctrl.twiddle.read_hints = 1'b1;
        ctrl.late.load_twiddles = ops.grs != '0;
      end

      InsnBnLdp8s, InsnBnLdp16h: begin
        ctrl.late.result = ResultFields;
        ctrl.late.kem = format.lanes_16h;
        ctrl.late.width = format.width;
        ctrl.late.unpack_row = 1'b1;
      end
      InsnBnLdps: begin
        ctrl = signed_fields(format.width);
        ctrl.late.unpack_row = 1'b1;
      end
      InsnBnStp8s, InsnBnStp16h: begin
        ctrl.source.pack = format;
        ctrl.store = 1'b1;
      end

      InsnKcInit: begin
        ctrl.sponge.init = 1'b1;
        ctrl.sponge.mode = 3'(ops.mode);
      end
      InsnKcAbsorb: ctrl = giving(ops.size, 1'b1);
      InsnKcAbsorbn: begin
        ctrl = giving('0, 1'b1);
        ctrl.sponge.bytes_from_gpr = 1'b1;
      end
      InsnKcAbsorbx: begin
        ctrl = giving(ops.size, 1'b0);
        ctrl.source.gpr = 1'b1;
      end
      InsnKcPad: begin
        ctrl = giving(6'd1, 1'b0);
        ctrl.sponge.pad = 1'b1;
        ctrl.sponge.domain = ops.domain;
      end
      InsnKcSqueeze: ctrl = taking(ops.size, ResultBytes);
      InsnKcSqueezex: begin
        ctrl = taking(6'd1, ResultNone);
        ctrl.byte_to_gpr = 1'b1;
      end
      InsnKcSave, InsnKcRestore: begin
        ctrl = op == InsnKcSave ? taking(6'd32, ResultBytes) : giving(6'd32, 1'b1);
        ctrl.sponge.by_row = 1'b1;
        ctrl.sponge.row = 3'(ops.row);
      end

      InsnKcMask: begin
        ctrl = signed_fields(ops.width);
        ctrl.sponge.take = 1'b1;
        ctrl.sponge.bytes = 6'(ops.width);
        ctrl.late.unpack_chunk = 1'b1;
      end
      InsnKcCbd: begin
        ctrl = taking(6'(ops.eta) << 2, ResultSum);
        ctrl.cbd.eta_2 = ops.eta == 5'd2;
        ctrl.cbd.eta_3 = !ctrl.cbd.eta_2;
        ctrl.addend_constant =
            each_lane(ctrl.cbd.eta_2 ? 23'(KemQ - 2) : 23'(KemQ - 3), 1'b1);
        ctrl.late.kem = 1'b1;
      end
      InsnKcUniform: begin
        ctrl = taking(6'd24, ResultFields);
        ctrl.sampler.uniform_kem = ring == RingKem;
        ctrl.sampler.uniform_dsa = !ctrl.sampler.uniform_kem;
        ctrl.late.kem = ctrl.sampler.uniform_kem;
      end
      InsnKcBounded: begin
        ctrl = taking(6'd4, ResultFields);
        ctrl.sampler.bounded_2 = ops.eta == 5'd2;
        ctrl.sampler.bounded_4 = !ctrl.sampler.bounded_2;
      end

      default: foreign = 1'b1;
    endcase
    ctrl.stream_bytes = 6'(format.width) << format.lanes_16h;
    ctrl.late.bank = otbn_pkg::wdr_bank(ops.wrd);
  end

  // SEC_CM: PQC.DATA_REG.SCA
  assign ctrl_o = valid_i ? ctrl : '0;
  assign err_o  = valid_i && foreign;

endmodule
