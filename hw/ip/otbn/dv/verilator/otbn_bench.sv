// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The core with plain memories, in the fixed environment of the simulator: registers start at
// zero, the sideload key, RND and URND's seed are known, and `wfi` resumes by itself.
//
// It runs the program once after each reset. bench.cc fills the memories and reads the results.

module otbn_bench
  import otbn_pkg::*;
  import prim_mubi_pkg::*;
#(
  parameter bit PqcEn    = 1'b1,
  parameter bit MaskedEn = 1'b0,
  parameter bit Fpga     = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  output logic        done_o,
  output logic [63:0] cycles_o,
  output logic [31:0] err_bits_o,
  output logic [31:0] insn_cnt_o,
  output logic [31:0] stop_pc_o
);

  localparam int ImemWords = ImemSizeByte / 4;
  localparam int DmemWords = DmemSizeByte / 4;
  localparam int SeedWords = 6;

  // bench.cc writes these before the first cycle. Were they declared writable, all the logic that
  // follows from them would be computed again at each edge of the clock.
  logic [31:0] imem[ImemWords]  /*verilator public_flat_rd*/;
  logic [31:0] dmem[DmemWords]  /*verilator public_flat_rd*/;
  logic imem_valid[ImemWords]  /*verilator public_flat_rd*/;
  logic dmem_valid[DmemWords]  /*verilator public_flat_rd*/;
  logic tracing  /*verilator public_flat_rd*/;
  logic urnd_ctrl_enabled  /*verilator public_flat_rd*/;
  logic [31:0] urnd_seed[SeedWords]  /*verilator public_flat_rd*/;

  // Where the program starts, and the registers that it finds.
  logic [31:0] entry  /*verilator public_flat_rd*/;
  logic [31:0] first_gprs[NumGpr]  /*verilator public_flat_rd*/;
  wide_t first_wdrs[NumWdr]  /*verilator public_flat_rd*/;

  // The registers as the program left them, before the wipe.
  logic [31:0] final_gprs[NumGpr]  /*verilator public_flat_rd*/;
  wide_t final_wdrs[NumWdr]  /*verilator public_flat_rd*/;

  logic start, started, resume, idle, paused, wiping, done, insn_cycle, stopped;
  logic imem_req, dmem_req, dmem_write, rnd_req, rnd_ack, urnd_req, urnd_ack;
  pc_t imem_addr;
  logic [DmemIndexWidth-1:0] dmem_addr;
  logic [BaseWordsPerWLEN-1:0] dmem_wmask;
  word_intg_t imem_rdata;
  wide_intg_t dmem_wdata, dmem_rdata;
  logic odd_rnd_word;
  logic [2:0] urnd_word;
  kmac_pkg::app_req_t kmac_req;
  kmac_pkg::app_rsp_t kmac_rsp, model_rsp;

  mubi4_t unused_rma_ack;
  logic unused_locking, unused_locked;
  wide_t unused_urnd;

  otbn_core #(
    .PqcEn   (PqcEn),
    .MaskedEn(MaskedEn),
    .Fpga    (Fpga)
  ) u_core (
    .clk_i, .rst_ni, .err_bits_o, .insn_cnt_o,
    .start_i              (start),
    .resume_i             (resume),
    .wfi_enabled_i        (1'b1),
    .urnd_ctrl_enabled_i  (urnd_ctrl_enabled),
    .software_errs_fatal_i(1'b0),
    .escalate_en_i        (MuBi4False),
    .rma_req_i            (MuBi4False),
    .rma_ack_o            (unused_rma_ack),
    .idle_o               (idle),
    .paused_o             (paused),
    .wiping_o             (wiping),
    .done_o               (done),
    .locking_o            (unused_locking),
    .locked_o             (unused_locked),
    .insn_cnt_clear_i     (1'b0),
    .insn_cycle_o         (insn_cycle),
    .imem_req_o           (imem_req),
    .imem_addr_o          (imem_addr),
    .imem_rdata_i         (imem_rdata),
    .dmem_req_o           (dmem_req),
    .dmem_write_o         (dmem_write),
    .dmem_addr_o          (dmem_addr),
    .dmem_wmask_o         (dmem_wmask),
    .dmem_wdata_o         (dmem_wdata),
    .dmem_rdata_i         (dmem_rdata),
    .rnd_req_o            (rnd_req),
    .rnd_ack_i            (rnd_ack),
    .rnd_data_i           (odd_rnd_word ? 32'haaaaaaaa : 32'h99999999),
    .rnd_fips_i           (1'b1),
    .urnd_req_o           (urnd_req),
    .urnd_ack_i           (urnd_ack),
    .urnd_data_i          (urnd_seed[urnd_word]),
    .urnd_advance_i       (1'b0),
    .urnd_o               (unused_urnd),
    .kmac_data_o          (kmac_req),
    .kmac_data_i          (kmac_rsp),
    .sideload_key_i       ({{12{32'hbaadf00d}}, {12{32'hdeadbeef}}}),
    .sideload_valid_i     (1'b1)
  );

  // A wipe with zeros in place of URND presets every register, the units' too.
  always @(posedge clk_i) begin
    if (wiping) force u_core.urnd = '0;
    else release u_core.urnd;
  end

  // The core has no port for them, so they go into its flops as it asks for its first word.
  always @(negedge u_core.launch) begin
    u_core.u_flow.pc_q        <= entry[2+:ImemIndexWidth];
    u_core.u_fetch.ahead_pc_q <= entry[2+:ImemIndexWidth];
    for (int i = 2; i < NumGpr; i++) u_core.u_rf_base.regs_q[i] <= add_intg(first_gprs[i]);
  end

  function automatic wdr_t with_intg(wide_t data);
    wide_intg_t words;
    for (int i = 0; i < BaseWordsPerWLEN; i++) words[i] = add_intg(data[32*i+:32]);
    return to_wdr(words);
  endfunction

  if (Fpga && !MaskedEn) begin : wdrs
    wdr_t copies[NumWdr];
    for (genvar i = 0; i < NumWdr; i++) begin : gen_registers
      localparam int Bank = int'(wdr_bank(reg_addr_t'(i)));
      wdr_t first;
      assign first = with_intg(first_wdrs[i]);
      for (genvar q = 0; q < 4; q++) begin : gen_quarters
        `define CELL u_core.u_rf_bignum.gen_ram.u_regs.gen_banks[Bank].gen_quarters[q].ram_q[i/2]
        always @(negedge u_core.launch) `CELL <= first[q];
        assign copies[i][q] = `CELL;
      end
    end
    function automatic wdr_t stored(reg_addr_t index);
      return copies[index];
    endfunction
  end else begin : wdrs
    always @(negedge u_core.launch) begin
      for (int i = 0; i < NumWdr; i++) begin
        u_core.u_rf_bignum.gen_flops.u_regs.regs_q[i] <= with_intg(first_wdrs[i]);
      end
    end
    function automatic wdr_t stored(reg_addr_t index);
      return u_core.u_rf_bignum.gen_flops.u_regs.regs_q[index];
    endfunction
  end

  // The simulator does not count pauses and waits for RND, so the KMAC block sleeps through them.
  logic kmac_awake, kmac_clk;
  assign kmac_awake = insn_cycle || wiping;

  prim_clock_gating u_kmac_gate (.clk_i, .en_i(kmac_awake), .test_en_i(1'b0), .clk_o(kmac_clk));

  kmac_model u_kmac (
    .clk_i      (kmac_clk),
    .rst_ni,
    .app_i      (kmac_req),
    .app_o      (model_rsp),
    .stall_req_i(1'b0),
    .stall_rsp_i(1'b0),
    .linger_i   (1'b0),
    .reject_i   (1'b0),
    .fault_i    (1'b0)
  );

  always_comb begin
    kmac_rsp = model_rsp;
    if (!kmac_awake) {kmac_rsp.req_ready, kmac_rsp.rsp_valid} = '0;
  end

  function automatic word_intg_t stored(logic [31:0] data, logic valid);
    return add_intg(data) ^ {!valid, 38'b0};
  endfunction

  // Read data lasts for one cycle only, which is all that the core may rely on.
  always @(posedge clk_i) begin
    imem_rdata <= imem_req ? stored(imem[imem_addr], imem_valid[imem_addr]) : '1;
    dmem_rdata <= '1;
    for (int i = 0; i < BaseWordsPerWLEN; i++) begin
      automatic logic [DmemIndexWidth+2:0] at = {dmem_addr, 3'(i)};
      if (dmem_req && !dmem_write) dmem_rdata[i] <= stored(dmem[at], dmem_valid[at]);
      if (dmem_req && dmem_write && dmem_wmask[i] && rst_ni) begin
        dmem[at]       <= dmem_wdata[i][31:0];
        dmem_valid[at] <= intg_ok(dmem_wdata[i]);
      end
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {start, started, resume, stopped, done_o, rnd_ack, urnd_ack} <= '0;
      {cycles_o, stop_pc_o, odd_rnd_word, urnd_word} <= '0;
    end else begin
      start    <= idle && !start && !started;
      resume   <= paused && !resume;
      started  <= started || start;
      stopped  <= started && wiping;
      done_o   <= done;
      rnd_ack  <= rnd_req && !rnd_ack;
      urnd_ack <= urnd_req && !urnd_ack;
      if (rnd_ack) odd_rnd_word <= !odd_rnd_word;
      if (urnd_ack) urnd_word <= 3'((int'(urnd_word) + 1) % SeedWords);
      if (insn_cycle) cycles_o <= cycles_o + 1'b1;
      if (insn_cycle && u_core.ctrl.valid) stop_pc_o <= 32'({u_core.insn_pc, 2'b0});
    end
  end

  logic snapshot  /*verilator public_flat_rd*/;  // take them now, at a cycle limit

  always_ff @(posedge clk_i) begin
    if (snapshot || (started && wiping && !stopped)) begin
      final_gprs[0:1] <= '{default: '0};
      for (int i = 2; i < NumGpr; i++) final_gprs[i] <= u_core.u_rf_base.regs_q[i][31:0];
      for (int i = 0; i < NumWdr; i++) final_wdrs[i] <= wdr_data(wdrs.stored(reg_addr_t'(i)));
    end
  end

  // The trace. Each event names its instruction by the number of those that retired before it.

  typedef enum int {
    EventRetire,  // index: the address; value: the word, and above it the cycle count
    EventGpr,
    EventWdr,
    EventFlags,
    EventStore    // index: the address of a word
  } event_e;

  import "DPI-C" function void otbn_bench_event(int kind, int insn, int index, bit [255:0] value);

  function automatic wide_t wdr_after_write(logic bank);
    wdr_t row = wdrs.stored(u_core.wdr_write[bank].addr);
    for (int q = 0; q < 4; q++) begin
      if (u_core.wdr_write[bank].quarters[q]) row[q] = u_core.wdr_wdata[bank][q];
    end
    return wdr_data(row);
  endfunction

  int retired;

  always @(posedge clk_i) begin
    if (!started) retired <= 0;
    else if (u_core.commit) retired <= retired + 1;

    if (tracing && started && !wiping && rst_ni) begin
      for (int bank = 0; bank < 2; bank++) begin
        if (u_core.wdr_write[bank].quarters != '0) begin
          automatic logic late =
              u_core.u_wdr_access.pending_q.bank[bank].en && !u_core.second_cycle;
          otbn_bench_event(EventWdr, retired - int'(late), int'(u_core.wdr_write[bank].addr),
                           wdr_after_write(1'(bank)));
        end
      end
      for (int i = 0; i < NumWdr; i++) begin
        if (u_core.wdr_clear[i/(NumWdr/2)]) begin
          otbn_bench_event(EventWdr, retired, i,
                           wdr_data(u_core.wdr_wdata[wdr_bank(reg_addr_t'(i))]));
        end
      end
      for (int i = 0; i < BaseWordsPerWLEN; i++) begin
        if (dmem_req && dmem_write && dmem_wmask[i]) begin
          otbn_bench_event(EventStore, retired, int'({dmem_addr, 3'(i), 2'b0}),
                           WLEN'(dmem_wdata[i][31:0]));
        end
      end
      if (u_core.commit) begin
        if (u_core.ctrl.base.d.en && u_core.ctrl.base.d.addr != '0) begin
          otbn_bench_event(EventGpr, retired, int'(u_core.ctrl.base.d.addr),
                           WLEN'(u_core.gpr_result[31:0]));
        end
        if (u_core.u_ispr.flags_d != u_core.u_ispr.flags_q) begin
          otbn_bench_event(EventFlags, retired, 0, WLEN'(u_core.u_ispr.flags_d));
        end
        // A branch's second cycle is the bubble that follows it.
        otbn_bench_event(
            EventRetire, retired, int'({u_core.insn_pc, 2'b0}),
            WLEN'({cycles_o + (otbn_ctrl_pkg::redirects(u_core.ctrl.flow) ? 64'd2 : 64'd1),
                   u_core.u_fetch.insn_q[31:0]}));
      end
    end
  end

endmodule
