// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The wipe always completes, whatever the inputs do and whenever they do it. It waits for its
// seed, unless RMA is requested.
//
// One register of the files and one of the units' WSRs, picked freely at reset, stand for all.

module wipe_proof
  import otbn_pkg::*;
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
  import prim_mubi_pkg::*;
(
  input  logic      clk_i,
  input  reg_addr_t pick_i,
  input  logic      start_i,
  input  logic      stop_i,
  input  logic      fatal_i,
  input  logic      was_fatal_i,
  input  mubi4_t    escalate_en_i,
  input  mubi4_t    rma_req_i,
  input  logic      seed_ready_i,
  output logic      bad_o
);

  // Both passes and the last cycle. A lock also takes a few to start, and one for the reseed.
  localparam int MaxWipeCycles = 2 * (NumWdr + NumUnitWsrs) + 1;
  localparam int MaxLockCycles = MaxWipeCycles + 4;

  logic rst_n = 1'b0;
  always_ff @(posedge clk_i) rst_n <= 1'b1;

  logic idle, wiping, done, locked, locking, launch, reseed, state_err, busy;
  mubi4_t rma_ack;
  wipe_t wipe;

  otbn_start_stop u_start_stop (
    .clk_i, .start_i, .fatal_i, .was_fatal_i, .escalate_en_i, .rma_req_i,
    .rst_ni           (rst_n),
    .idle_o           (idle),
    .wiping_o         (wiping),
    .done_o           (done),
    .locked_o         (locked),
    .rma_ack_o        (rma_ack),
    .locking_o        (locking),
    .launch_o         (launch),
    .controller_busy_i(busy),
    .controller_stop_i(stop_i && busy),
    .reseed_o         (reseed),
    .reseed_done_i    (reseed && seed_ready_i),
    .wipe_o           (wipe),
    .wipe_next_o      (),
    .state_err_o      (state_err)
  );

  // What has happened since the last program ran, in the order in which it must.
  typedef enum logic [2:0] {Dirty, FirstFile, FirstRest, Reseeded, SecondFile, Clean} progress_e;

  progress_e progress;
  reg_addr_t pick;
  logic [6:0] wipe_cycles, lock_cycles;
  logic must_lock, written, rest_written, waits;

  assign written = wipe.files && wipe.addr == pick;
  assign rest_written = wipe.rest && wipe.wsr == select_wsr(UnitWsrs[pick % NumUnitWsrs], '1);
  assign waits = reseed && !seed_ready_i && rma_req_i != MuBi4True;

  always_ff @(posedge clk_i) begin
    if (!rst_n) begin
      pick     <= pick_i;
      progress <= Dirty;
      {busy, must_lock, wipe_cycles, lock_cycles} <= '0;
    end else begin
      busy      <= !locking && (launch || (busy && !stop_i));
      must_lock <= must_lock || fatal_i || was_fatal_i || escalate_en_i != MuBi4False ||
                   rma_req_i == MuBi4True;

      if (busy) progress <= Dirty;
      else if (progress == Dirty && written) progress <= FirstFile;
      else if (progress == FirstFile && rest_written) progress <= FirstRest;
      else if (progress == FirstRest && reseed && !waits) progress <= Reseeded;
      else if (progress == Reseeded && written) progress <= SecondFile;
      else if (progress == SecondFile && rest_written) progress <= Clean;

      if (!wiping) wipe_cycles <= '0;
      else if (!reseed) wipe_cycles <= wipe_cycles + 1'b1;
      if (must_lock && !locked && !waits) lock_cycles <= lock_cycles + 1'b1;
    end
  end

  logic stops_dirty, wipe_hangs, lock_hangs, false_alarm;
  assign stops_dirty = (idle || locked || done || rma_ack == MuBi4True) && progress != Clean;
  assign wipe_hangs  = wipe_cycles > 7'(MaxWipeCycles);
  assign lock_hangs  = lock_cycles > 7'(MaxLockCycles);
  assign false_alarm = state_err && !mubi4_test_invalid(rma_req_i);

  assign bad_o = rst_n && (stops_dirty || wipe_hangs || lock_hangs || false_alarm);

endmodule
