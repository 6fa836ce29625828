// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Moves the accepted slots, in order, to consecutive places from `first_i` on, modulo 16.
//
// An inverse butterfly network: level k brings bit k of each slot's place to that of its
// destination. Two slots that meet in a switch are less than 2^(k + 1) apart in the result and
// agree in the lower bits, so they never want the same exit. The other places get rejected slots.
module otbn_pqc_compact (
  input  logic [15:0][11:0] slots_i,
  input  logic [15:0]       accept_i,
  input  logic [3:0]        first_i,
  output logic [15:0][11:0] slots_o
);

  typedef struct packed {
    logic        accepted;
    logic [3:0]  destination;
    logic [11:0] slot;
  } item_t;

  always_comb begin
    item_t      items[16];
    item_t      lower, upper;
    logic [3:0] place;
    logic       swap;

    place = first_i;
    for (int i = 0; i < 16; i++) begin
      items[i] = '{accepted: accept_i[i], destination: place, slot: slots_i[i]};
      place += 4'(accept_i[i]);
    end

    for (int k = 0; k < 4; k++) begin
      for (int i = 0; i < 16; i++) begin
        lower = items[i];
        upper = items[i|(1<<k)];
        swap  = lower.accepted ? lower.destination[k] : !upper.destination[k];
        if (!i[k] && swap) begin
          items[i]        = upper;
          items[i|(1<<k)] = lower;
        end
      end
    end

    for (int i = 0; i < 16; i++) slots_o[i] = items[i].slot;
  end

endmodule
