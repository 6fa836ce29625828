// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The TL-UL device port: checks a request, hands it on in the same cycle, and answers in the next.
//
//   A channel -> checks, decode -> req_o
//                      '-> pending_q -> + memory data -> queue (falls through) -> D channel
//
// Registers and memories share one pipeline, so responses keep their order and the port takes a
// request every cycle. The queue is only there for a host that holds d_ready low.

`include "prim_assert.sv"

module otbn_tlul
  import otbn_host_pkg::*;
  import otbn_reg_pkg::*;
  import otbn_shell_pkg::*;
  import tlul_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  tl_h2d_t tl_i,
  output tl_d2h_t tl_o,

  output host_req_t                req_o,
  input  logic [31:0]              reg_rdata_i,  // in the cycle of the request
  input  logic [NumMems-1:0]       mem_open_i,   // likewise; a closed memory reads as zero
  input  word_intg_t [NumMems-1:0] mem_rdata_i,  // in the cycle after it

  output logic intg_err_o,
  output logic fault_o
);

  localparam int QueueDepth = 2;

  typedef struct packed {
    logic                       has_data;
    logic [top_pkg::TL_SZW-1:0] size;
    logic [top_pkg::TL_AIW-1:0] source;
    logic                       error;
    logic                       parity;  // of the fields above. The host checks the data
    word_intg_t                 data;
  } response_t;

  // SEC_CM: BUS.INTEGRITY
  logic intg_err;
  assign intg_err = tl_i.a_user.cmd_intg != get_cmd_intg(tl_i) ||
                    tl_i.a_user.data_intg != get_data_intg(tl_i.a_data);
  assign intg_err_o = tl_i.a_valid && intg_err;

  logic       is_read, aligned, well_formed;
  logic [3:0] lanes;  // the bytes that size and address select

  always_comb begin
    unique case (tl_i.a_size)
      2'd0:    {aligned, lanes} = {1'b1, 4'b0001 << tl_i.a_address[1:0]};
      2'd1:    {aligned, lanes} = {!tl_i.a_address[0], 4'b0011 << tl_i.a_address[1:0]};
      2'd2:    {aligned, lanes} = {tl_i.a_address[1:0] == '0, 4'b1111};
      default: {aligned, lanes} = '0;
    endcase
  end

  assign is_read = tl_i.a_opcode == Get;
  assign well_formed = aligned && tl_i.a_user.instr_type == prim_mubi_pkg::MuBi4False &&
      (tl_i.a_opcode == PutFullData ? tl_i.a_mask == lanes :
                                      (is_read || tl_i.a_opcode == PutPartialData) &&
                                      (tl_i.a_mask & ~lanes) == '0);

  logic [31:0]        offset;
  logic               to_regs, error, accept;
  logic [NumMems-1:0] to_mem;
  logic [3:0]         needed_lanes;

  // SEC_CM: DATA.MEM.SW_NOACCESS
  // The DMEM window ends where the scratch half begins, and `index` is too narrow to reach it.
  assign offset       = 32'(tl_i.a_address[BlockAw-1:0]);
  assign to_regs      = offset < 4 * NumRegs;
  assign to_mem[Imem] = offset - 32'(OTBN_IMEM_OFFSET) < OTBN_IMEM_SIZE;
  assign to_mem[Dmem] = offset - 32'(OTBN_DMEM_OFFSET) < OTBN_DMEM_SIZE;
  assign needed_lanes = to_regs ? RegByteMask[offset[2+:$bits(reg_e)]] : '1;

  assign error = intg_err || !well_formed || !(to_regs || |to_mem) ||
                 (!is_read && |(needed_lanes & ~tl_i.a_mask));
  assign accept = tl_i.a_valid && tl_o.a_ready;

  assign req_o = '{
    regs:  accept && !error && to_regs,
    mem:   accept && !error ? to_mem : '0,
    write: !is_read,
    index: offset[2+:WindowIndexWidth],
    wdata: {tl_i.a_user.data_intg, tl_i.a_data}
  };

  logic               pending_valid_q;
  logic [NumMems-1:0] pending_mem_q;
  response_t          pending_q;
  logic [31:0]        direct_data;
  logic               pending_err;

  assign direct_data = error ? '1 : is_read && to_regs ? reg_rdata_i : '0;

  // SEC_CM: HOST.CTRL.REDUN
  otbn_dup_flop #(
    .Width(1 + NumMems)
  ) u_pending (
    .clk_i,
    .rst_ni,
    .d_i  ({accept, is_read ? req_o.mem & mem_open_i : NumMems'(0)}),
    .q_o  ({pending_valid_q, pending_mem_q}),
    .err_o(pending_err)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      pending_q <= '0;
    end else if (accept) begin
      pending_q <= '{
        has_data: is_read,
        size:     tl_i.a_size,
        source:   tl_i.a_source,
        error:    error,
        parity:   ^{is_read, tl_i.a_size, tl_i.a_source, error},
        data:     {get_data_intg(direct_data), direct_data}
      };
    end
  end

  response_t                         response, head;
  logic                              head_valid, has_room, unused_full, queue_err;
  logic [$clog2(QueueDepth + 1)-1:0] queued;

  // A memory word goes out with the check bits that it was stored with.
  always_comb begin
    response = pending_q;
    for (int m = 0; m < NumMems; m++) begin
      if (pending_mem_q[m]) response.data = mem_rdata_i[m];
    end
  end

  // SEC_CM: TLUL_FIFO.CTR.REDUN
  prim_fifo_sync #(
    .Width ($bits(response_t)),
    .Pass  (1'b1),
    .Depth (QueueDepth),
    .Secure(1'b1)
  ) u_queue (
    .clk_i,
    .rst_ni,
    .clr_i   (1'b0),
    .wvalid_i(pending_valid_q),
    .wready_o(has_room),
    .wdata_i (response),
    .rvalid_o(head_valid),
    .rready_i(tl_i.d_ready),
    .rdata_o (head),
    .full_o  (unused_full),
    .depth_o (queued),
    .err_o   (queue_err)
  );

  logic bad_head;
  assign bad_head = ^{head.has_data, head.size, head.source, head.error, head.parity};
  assign fault_o  = |{pending_err, queue_err, pending_valid_q && !has_room, head_valid && bad_head};

  tl_d_op_e   d_opcode;
  logic [6:0] rsp_intg;
  assign d_opcode = head.has_data ? AccessAckData : AccessAck;
  assign rsp_intg = 7'(prim_secded_pkg::prim_secded_inv_64_57_enc(
      57'({d_opcode, head.size, head.error})) >> 57);

  assign tl_o = '{
    d_valid:  head_valid,
    d_opcode: d_opcode,
    d_param:  '0,
    d_size:   head.size,
    d_source: head.source,
    d_sink:   '0,
    d_data:   head.data[31:0],
    d_user:   '{rsp_intg: rsp_intg, data_intg: head_valid ? head.data[38:32] : get_data_intg('0)},
    d_error:  head.error,
    a_ready:  int'(queued) + int'(pending_valid_q) < QueueDepth
  };

  `ASSERT(NoResponseIsLost_A, pending_valid_q |-> has_room)
  `ASSERT(OneTarget_A, $onehot0({req_o.regs, req_o.mem}))
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(
      WritePointer_A, u_queue.gen_normal_fifo.u_fifo_cnt.gen_secure_ptrs.u_wptr, fault_o)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(
      ReadPointer_A, u_queue.gen_normal_fifo.u_fifo_cnt.gen_secure_ptrs.u_rptr, fault_o)

endmodule
