# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Sorts every register of the block into a location, and says what guards each location."""

from dataclasses import dataclass

from model import Model, Variable, matches


@dataclass(frozen=True)
class Location:
    name: str
    guard: str
    patterns: tuple[str, ...]
    in_primitive: bool = False
    """Flops of lowRISC's RAM primitive that nothing outside it can guard."""


_CHECK_BITS, _COPY, _PARITY, _NONE = "check bits", "a copy or a sparse code", "parity", "none"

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
    Location("WDRs", _CHECK_BITS, ("*.u_rf_bignum.*.regs_q",)),
    Location("ACC, MOD and TW", _CHECK_BITS, ("*.acc_q", "*.mod_q", "*.tw_q")),
    Location("WSRs of the MAI and the KMAC link", _CHECK_BITS, ("*.wsr_q",)),
    Location("Loop stack", _CHECK_BITS, ("*.u_loops.body_q", "*.u_outer.entries_q")),
    Location(
        "Program counters and decoded controls",
        _COPY,
        ("u_otbn_core.*pc_q", "*.u_fetch.u_ctrl.*", "*.u_select.*", "*.u_wipe.*", "*.u_chosen.*"),
    ),
    Location(
        "State machines and counters",
        _COPY,
        (
            "*.u_state_flop.*",
            "*.u_cnt_flop.*",
            "*.u_otbn_start_stop_control.u_lock.*",
            "u_?mem.u_*_flop.*",
            "*.rvalid_sram_q",
            "u_life_cycle.u_rma_req.*",
            "u_status.u_fatal.*",
        ),
    ),
    Location(
        "Flags and the core's other controls",
        _COPY,
        ("u_otbn_core.*.u_value.*", "u_otbn_core.*.u_inverse.*"),
    ),
    Location("The host's registers and controls", _COPY, ("*.u_value.*", "*.u_inverse.*")),
    Location("Keccak state", _PARITY, ("*.u_keccak.*",)),
    Location("SB and LEFT", _PARITY, ("*.u_stream.u_buffer.*", "*.u_sampler.u_left.*")),
    Location("Second stage of the extension", _PARITY, ("*.u_late.*", "*.u_sponge.u_chunk.*")),
    Location("Lanes in the masked adder", _PARITY, ("*.u_mai.u_lane.*", "*.u_sec.u_lane.*")),
    Location("Masked Keccak state", _PARITY, ("*.u_mk.gen_shares*", "*.u_mk.u_chi.*")),
    Location("Memory keys", _PARITY, ("u_scramble.*key_q", "*.stale_q", "u_scramble.u_parity.*")),
    Location("Responses on the bus", "check bits, parity", ("u_tlul.*",)),
    Location("URND", _PARITY, ("u_otbn_core.u_urnd.*",)),
    Location("Other random bits", _NONE, ("u_otbn_core.u_rnd.cache_q", "*.u_mk.*_q")),
    Location(
        "Checksum, alerts and clock crossings",
        _NONE,
        (
            "u_regs.*",
            "u_status.*",
            "u_mem_fault.*",
            "gen_alert*",
            "*_crossing.*",
            "u_life_cycle.*",
            "*u_rma_ack.*",
        ),
    ),
    Location("Keystream", _NONE, ("*.u_prim_prince.*",), in_primitive=True),
    Location(
        "A write's address and mask",
        _NONE,
        ("u_?mem.w*_q", "u_?mem.intg_error_?_q", "u_?mem.raddr_q"),
        in_primitive=True,
    ),
)


def location_of(register: str) -> Location:
    for location in LOCATIONS:
        if any(matches(register, pattern) for pattern in location.patterns):
            return location
    raise KeyError(f"{register} is in no location; add it to locations.py")


def locate(model: Model) -> dict[Location, list[Variable]]:
    found: dict[Location, list[Variable]] = {location: [] for location in LOCATIONS}
    for register in model.registers:
        found[location_of(register.name)].append(register)
    return found
