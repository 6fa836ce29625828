# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Sorts every register of the block into a location, and says what guards each location."""

from dataclasses import dataclass

from model import Model, Variable, matches


@dataclass(frozen=True)
class Location:
    name: str
    guard: str | None
    """What detects a flipped bit here, if anything is meant to."""
    patterns: tuple[str, ...]


_CHECK_BITS, _REDUNDANCY = "check bits", "redundancy"

# A register belongs to the first location that matches it.
LOCATIONS = (
    Location("IMEM", _CHECK_BITS, ("u_imem.*.mem",)),
    Location("DMEM", _CHECK_BITS, ("u_dmem.*.mem",)),
    Location(
        "Memory data in flight",
        _CHECK_BITS,
        ("u_?mem.*.rdata_o", "u_?mem.wdata*_q", "*.u_fetch.insn_q"),
    ),
    Location(
        "GPRs and call stack", _CHECK_BITS, ("*.u_rf_base.regs_q", "*.u_call_stack.entries_q")
    ),
    Location("WDRs", _CHECK_BITS, ("*.u_rf_bignum.regs_q",)),
    Location("ACC, MOD and TW", _CHECK_BITS, ("*.acc_q", "*.mod_q", "*.tw_q")),
    Location("WSRs of the MAI and the KMAC link", _CHECK_BITS, ("*.wsr_q",)),
    Location("Loop stack", _CHECK_BITS, ("*.u_loops.body_q", "*.u_outer.entries_q")),
    Location("Program counters", _REDUNDANCY, ("u_otbn_core.*pc_q",)),
    Location(
        "Decoded controls",
        _REDUNDANCY,
        ("*.u_fetch.u_ctrl.*", "*.u_select.*", "*.u_wipe.*", "*.u_chosen.*"),
    ),
    Location(
        "State machines",
        _REDUNDANCY,
        (
            "*.u_state_flop.*",
            "*.u_otbn_start_stop_control.u_lock.*",
            "u_?mem.u_*_flop.*",
            "*.rvalid_sram_q",
            "u_life_cycle.u_rma_req.*",
            "u_status.u_fatal.*",
        ),
    ),
    Location("Counters", _REDUNDANCY, ("*.u_cnt_flop.*",)),
    Location("Flags and other doubled registers", _REDUNDANCY, ("*.u_value.*", "*.u_inverse.*")),
    Location("Keccak state", None, ("*.u_keccak.state_q",)),
    Location("Stream buffer and sampler leftovers", None, ("*.u_stream.buffer_q", "*.left_q")),
    Location("Second stage of the extension", None, ("*.u_late.*_q", "*.late_chunk_o")),
    Location("Lanes on their way through the MAI", None, ("*.u_mai.u_lane.*", "*.u_sec.u_lane.*")),
    Location("Masked Keccak state and its generator", None, ("*.u_mk.*",)),
    Location("RND cache and URND", None, ("u_otbn_core.u_rnd.cache_q", "u_otbn_core.u_urnd.*")),
    Location("Memory keys and keystream", None, ("u_scramble.key_q", "*.u_prim_prince.*")),
    Location("Memory write address and mask", None, ("u_?mem.w*_q", "u_?mem.intg_error_?_q")),
    Location(
        "Host registers, bus, alerts and crossings",
        None,
        (
            "u_regs.*",
            "u_tlul.*",
            "u_status.*",
            "u_scramble.stale_q",
            "u_?mem_port.host_*_q",
            "u_?mem.raddr_q",
            "gen_alert*",
            "*_crossing.*",
            "u_life_cycle.*",
            "*u_rma_ack.*",
        ),
    ),
)


def locate(model: Model) -> dict[Location, list[Variable]]:
    found: dict[Location, list[Variable]] = {location: [] for location in LOCATIONS}
    for register in model.registers:
        for location in LOCATIONS:
            if any(matches(register, pattern) for pattern in location.patterns):
                found[location].append(register)
                break
        else:
            raise KeyError(f"{register.name} is in no location; add it to locations.py")
    return found
