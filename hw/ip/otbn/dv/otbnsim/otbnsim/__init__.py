# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A cycle-exact simulator of OTBN and its post-quantum extension.

The public interface is the names below, with the members that docs/simulator.md lists. The modules
and all other members are internal.
"""

from otbn_tools.errors import ToolError
from otbn_tools.registers import ErrBits
from otbnsim.compiler import Block
from otbnsim.debug import Breakpoint, Observers, Watchpoint
from otbnsim.errors import Fault, SimulatorError
from otbnsim.machine import Machine, Observer, Stop
from otbnsim.profile import Profile
from otbnsim.program import Program
from otbnsim.shares import ShareChecker
from otbnsim.state import Stall
from otbnsim.taint import Taint
from otbnsim.trace import SourceTrace

__all__ = [
    "Block",
    "Breakpoint",
    "ErrBits",
    "Fault",
    "Machine",
    "Observer",
    "Observers",
    "Profile",
    "Program",
    "ShareChecker",
    "SimulatorError",
    "SourceTrace",
    "Stall",
    "Stop",
    "Taint",
    "ToolError",
    "Watchpoint",
]
