// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What the KMAC link's registers and its session tell each other.

package otbn_kmac_pkg;

  // The port moves a WSR in beats of 64 bits.
  parameter int Beats = otbn_pkg::WLEN / 64;

  // The bits of kmac_ctrl.
  typedef struct packed {
    logic close;
    logic done;
    logic finish_message;  // PROCESS
    logic send;
    logic start;
  } kmac_command_t;

  typedef struct packed {
    logic idle;
    logic ready;     // the program may write the link's registers
    logic starting;  // the configuration is on offer
    logic last;      // the end of the message, or of the session, is
    logic digest;
    logic draining;
    logic ended;
  } kmac_phase_t;

endpackage
