// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Rows of 32 bytes, as the sponge and the packed streams move them.
package otbn_pqc_bytes_pkg;

  typedef logic [31:0][7:0] bytes_t;

  // A run of bytes that begins in one row and may end in the next.
  typedef struct packed {
    logic [31:0] next_row;
    logic [31:0] this_row;
  } span_t;

  // The field widths of the packed formats, for 16 lanes and for 8.
  localparam int NumFormats = 15;
  localparam int NumFormats16h = 6;
  localparam int FormatWidth[NumFormats] = '{
      1, 4, 5, 10, 11, 12,
      1, 3, 4, 6, 8, 10, 13, 18, 20
  };

  // One of them, or none.
  typedef logic [NumFormats-1:0] format_t;

  function automatic format_t format_of(logic lanes_16h, logic [4:0] width);
    format_t format;
    for (int f = 0; f < NumFormats; f++) begin
      format[f] = lanes_16h == (f < NumFormats16h) && width == 5'(FormatWidth[f]);
    end
    return format;
  endfunction

  // The bytes from `first` up to, but not including, `stop`.
  function automatic span_t span(logic [4:0] first, logic [5:0] stop);
    return ({64{1'b1}} << first) & ~({64{1'b1}} << stop);
  endfunction

  function automatic bytes_t byte_mask(logic [31:0] chosen);
    bytes_t mask;
    for (int i = 0; i < 32; i++) mask[i] = {8{chosen[i]}};
    return mask;
  endfunction

endpackage
