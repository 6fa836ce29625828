// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OpenTitan's KMAC block for simulation, as OTBN's link sees it. With the last five inputs at 0,
// it has the key, the mask, the checks and the timing of the simulator's model.
//
//   request:  configuration, message beats, end of message,              end of session
//   response:                                              digest beats,                finish
//
// A permutation keeps the engine busy for 96 cycles; the name, the key and the padding cost
// nothing. A busy engine takes no message beat and gives no response.

module kmac_model
  import kmac_model_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  kmac_pkg::app_req_t app_i,
  output kmac_pkg::app_rsp_t app_o,

  input  logic stall_req_i,  // take no request, as when another port has the block
  input  logic stall_rsp_i,  // begin no response
  input  logic linger_i,     // go on giving digest beats after the end of the session
  input  logic reject_i,     // refuse the configuration of this cycle, however good it is
  input  logic fault_i       // fail the session: an error, and a finish with an error
);

  localparam logic [63:0] Mask = 64'hdeadbeef_deadbeef;
  localparam logic [383:0] KeyFirstByteOnTop = {
    128'hb2a3da37_97da3c73_53f4f612_f5a244e6,
    128'h6f4dcdd9_b31bfe3a_5ea88c93_dea1acf1,
    128'h3deb1e63_5951365a_8bc5a714_1066aaf9
  };
  localparam logic [383:0] Key = {<<8{KeyFirstByteOnTop}};
  localparam logic [63:0] KmacLength = 64'h02_80_01;  // right_encode(384)
  localparam int PermutationCycles = 96;

  typedef enum logic [1:0] {Sha3, Shake, Cshake, Kmac} mode_e;

  typedef struct packed {
    mode_e      mode;
    logic [2:0] strength;
    logic       xof;
  } config_t;

  // By strength: 128, 224, 256, 384 and 512 bits.
  localparam logic [7:0] RateBytes[5] = '{168, 144, 136, 104, 72};
  localparam logic [7:0] Sha3Bytes[5] = '{0, 28, 32, 48, 64};

  typedef enum logic [1:0] {Idle, Message, Digest, Ending} phase_e;

  phase_e     phase_q;
  config_t    config_q;
  sponge_t    sponge_q;
  logic [7:0] left_q;      // bytes of digest that are still to be given from this block
  logic [7:0] busy_q;      // cycles until the engine is free
  logic       rejected_q, failed_q, error_due_q;
  logic       held_q;      // the response of the last cycle was not taken
  logic       finish_q;    // and it was the finish

  logic [7:0]  rate;
  logic [63:0] beat;
  logic        beat_due, finish_due, request, response;

  assign rate = RateBytes[config_q.strength];
  assign beat_due = left_q != '0 && !error_due_q;
  assign finish_due = phase_q == Ending && !error_due_q &&
                      (held_q ? finish_q : !(linger_i && beat_due));

  always_comb begin
    app_o           = '0;
    beat            = '0;
    app_o.req_ready = !stall_req_i && phase_q != Ending &&
                      !(phase_q == Message && !app_i.req_last && busy_q != '0);
    if (phase_q inside {Digest, Ending} && busy_q == '0 && (held_q || !stall_rsp_i)) begin
      app_o.rsp_valid  = error_due_q || beat_due || finish_due;
      app_o.rsp_finish = finish_due;
      app_o.error      = error_due_q || (finish_due && failed_q);
      if (beat_due && !finish_due) begin
        beat = sponge_q.state[sponge_q.position[7:3]];
        if (left_q < 8) beat[63:32] = '0;
        app_o.digest_s0[63:0] = beat ^ Mask;
        app_o.digest_s1[63:0] = Mask;
      end
    end
  end

  assign request  = app_i.req_valid && app_o.req_ready;
  assign response = app_o.rsp_valid && app_i.rsp_ready;

  function automatic logic supported(config_t c);
    if (c.mode == Sha3) return c.strength inside {[1 : 4]} && !c.xof;
    return c.strength inside {0, 2} && !(c.mode == Kmac && c.xof);
  endfunction

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      phase_q  <= Idle;
      config_q <= '{mode: Sha3, strength: 3'd2, xof: 1'b0};
      sponge_q <= '0;
      {left_q, busy_q, rejected_q, failed_q, error_due_q, held_q, finish_q} <= '0;
    end else if (phase_q == Idle) begin
      if (request) begin
        automatic config_t asked = app_i.data_s0[5:0];
        automatic logic    readable = app_i.data_s1[5:0] == ~asked && asked.strength <= 4;
        phase_q    <= Message;
        sponge_q   <= '0;
        rejected_q <= !readable || !supported(asked) || reject_i;
        failed_q   <= 1'b0;
        // Without a strength of its own, a rejected session counts blocks by the last one.
        if (readable) config_q <= asked;
        if (readable && asked.mode == Kmac) sponge_q.state <= keyed(Key, RateBytes[asked.strength]);
      end
    end else begin
      if (busy_q != '0) busy_q <= busy_q - 1;
      held_q   <= app_o.rsp_valid && !app_i.rsp_ready;
      finish_q <= finish_due;

      if (phase_q == Message) begin
        if (fault_i) failed_q <= 1'b1;
        if (request && !app_i.req_last) begin
          sponge_q <= absorb(sponge_q, app_i.data_s0 ^ app_i.data_s1, app_i.strb, rate);
          if (&app_i.strb && sponge_q.position + 8 == rate) busy_q <= 8'(PermutationCycles);
        end else if (request) begin
          automatic logic [7:0] suffix = config_q.mode == Sha3 ? 8'h06 :
                                         config_q.mode == Kmac ? 8'h04 : 8'h1f;
          automatic logic [7:0] length_strobes = config_q.mode == Kmac ? 8'b111 : 8'b0;
          phase_q <= Digest;
          busy_q <= rejected_q ? 8'd1 : busy_q + 8'(PermutationCycles - 1);
          sponge_q <= '{
            state:    pad(absorb(sponge_q, KmacLength, length_strobes, rate), suffix, rate),
            position: '0
          };
          if (rejected_q || failed_q || fault_i) error_due_q <= 1'b1;
          else if (config_q.mode == Sha3) left_q <= Sha3Bytes[config_q.strength];
          else left_q <= config_q.mode == Kmac ? 8'd48 : rate;
        end
      end else begin
        if (response && beat_due) begin
          sponge_q.position <= sponge_q.position + 8;
          left_q            <= left_q < 8 ? '0 : left_q - 8;
        end
        if (response) error_due_q <= 1'b0;
        // The next block is made once the link has room for it.
        if (phase_q == Digest && config_q.xof && left_q == '0 && !rejected_q && !failed_q &&
            app_i.rsp_ready) begin
          sponge_q <= '{state: permute(sponge_q.state), position: '0};
          left_q   <= rate;
          busy_q   <= 8'(PermutationCycles);
        end
        if (fault_i && !failed_q && (response || !app_o.rsp_valid)) begin
          {failed_q, error_due_q} <= '1;
          left_q                  <= '0;
        end
        // The end of the session takes back a beat that the link has not accepted.
        if (request) begin
          phase_q <= Ending;
          if (!linger_i && !error_due_q) held_q <= 1'b0;
        end
        if (response && finish_due) begin
          phase_q <= Idle;
          {left_q, error_due_q} <= '0;
        end
      end
    end
  end

  // What the block asks of the link. A program can change a waiting message beat, with an error.
  RequestHolds_A: assert property (@(posedge clk_i) disable iff (!rst_ni)
      app_i.req_valid && !app_o.req_ready && app_i.strb == '0 |=>
      app_i.req_valid && $stable({app_i.strb, app_i.req_last}));
  RequestSuitsThePhase_A: assert property (@(posedge clk_i) disable iff (!rst_ni)
      request |-> (phase_q == Message ? app_i.req_last == (app_i.strb == '0) :
                                        app_i.req_last == (phase_q == Digest) && app_i.strb == '0));

endmodule
