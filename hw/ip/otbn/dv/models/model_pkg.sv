// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The generator behind the entropy and key models.

package model_pkg;

  // Value number `count` of a stream: a multiply-and-fold hash. It is not cryptographic.
  function automatic logic [63:0] draw(logic [63:0] seed, logic [63:0] stream, logic [31:0] count);
    localparam logic [63:0] Golden = 64'h9e3779b97f4a7c15;  // 2^64 / the golden ratio
    logic [63:0] x = seed + Golden * ((stream << 32) + 64'(count) + 1);
    repeat (3) x = (x ^ (x >> 29)) * Golden;
    return x ^ (x >> 32);
  endfunction

endpackage
