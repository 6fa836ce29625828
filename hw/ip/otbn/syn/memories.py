# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A timing model of the memory macros: they take their inputs at the clock, and answer later."""

import re

DATA_DELAY_NS = 3

LIBERTY = f"""\
library (memories) {{
  delay_model : table_lookup;
  time_unit : "1ns";
  capacitive_load_unit (1, pf);
  input_threshold_pct_rise : 50; input_threshold_pct_fall : 50;
  output_threshold_pct_rise : 50; output_threshold_pct_fall : 50;
  slew_lower_threshold_pct_rise : 20; slew_lower_threshold_pct_fall : 20;
  slew_upper_threshold_pct_rise : 80; slew_upper_threshold_pct_fall : 80;
  cell (MEMORY_PIN) {{
    ff (IQ, IQN) {{ next_state : "D"; clocked_on : "CLK"; }}
    pin (CLK) {{ direction : input; clock : true; capacitance : 0.01; }}
    pin (D) {{
      direction : input; capacitance : 0.01;
      timing () {{
        related_pin : "CLK"; timing_type : setup_rising;
        rise_constraint (scalar) {{ values ("0"); }}
        fall_constraint (scalar) {{ values ("0"); }}
      }}
    }}
    pin (Q) {{
      direction : output; function : "IQ";
      timing () {{
        related_pin : "CLK"; timing_type : rising_edge;
        cell_rise (scalar) {{ values ("{DATA_DELAY_NS}"); }}
        cell_fall (scalar) {{ values ("{DATA_DELAY_NS}"); }}
        rise_transition (scalar) {{ values ("0.1"); }}
        fall_transition (scalar) {{ values ("0.1"); }}
      }}
    }}
  }}
}}
"""

_PORT = re.compile(r"^  wire (?:width (\d+) )?.*\b(input|output) \d+ \\(\w+)$", re.MULTILINE)


def stand_in(module: str, rtlil: str) -> str:
    """Verilog with the module's ports, and a cell of `LIBERTY` on each of their bits."""
    ports = _PORT.findall(rtlil)
    lines = [f"module \\{module} ({', '.join(name for _, _, name in ports)});"]
    for width, direction, name in ports:
        lines.append(f"  {direction} {f'[{int(width) - 1}:0] ' if width else ''}{name};")
    for width, direction, name in ports:
        bits = [f"{name}[{bit}]" for bit in range(int(width))] if width else [name]
        pin = "D" if direction == "input" else "Q"
        lines += [
            f"  MEMORY_PIN {name}_{number} (.CLK(clk_i), .{pin}({bit}));"
            for number, bit in enumerate(bits if name != "clk_i" else [])
        ]
    return "\n".join([*lines, "endmodule\n"])
