# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Run reset, the wipes and some programs on the block's netlist, in four states."""

import dataclasses
import sys

import flow
import gate_jobs
from gates import unknowns
from gates.circuit import HIGH, LOW, Circuit
from gates.liberty import Cells
from synthesis import Synthesis

from otbn_pqc.parameters import ML_KEM_512

_CORE = f"{flow.BLOCK}/u_{flow.CORE}"


def _without_reset(circuit: Circuit) -> Circuit:
    """One bit of the controller's state loses its reset."""
    victim = f"{_CORE}/u_controller/state_q[0]"
    flops = [
        flop._replace(clear=HIGH, preset=HIGH) if flop.name == victim else flop
        for flop in circuit.flops
    ]
    return dataclasses.replace(circuit, flops=flops)


def _without_wipe(circuit: Circuit) -> Circuit:
    """The MAC is never told to wipe ACC."""
    place = f"{_CORE}/u_mac"
    (wipe,) = circuit.ports[f"{place}/wipe_i"]
    gates = [
        gate._replace(inputs=tuple(LOW if net == wipe else net for net in gate.inputs))
        if gate.place == place
        else gate
        for gate in circuit.gates
    ]
    return dataclasses.replace(circuit, gates=gates)


_FAULTS = {"reset": _without_reset, "wipe": _without_wipe}


def _cases(variant: str, keygen: bool) -> list[gate_jobs.Case]:
    if variant == "stock":
        return [gate_jobs.kernel("ntt_stock")]
    masked = variant == "masked"
    if keygen:
        return gate_jobs.operations(ML_KEM_512, masked)[:1]
    kernels = [gate_jobs.kernel("ntt_extension"), gate_jobs.kernel("keccak_extension")]
    return [gate_jobs.masked_sha3(), *kernels] if masked else kernels


def main() -> None:
    parser = flow.parser("four_state", __doc__)
    parser.set_defaults(core="masked")
    parser.add_argument(
        "--without", choices=_FAULTS, help="a control, which must fail: it ends after one wipe"
    )
    parser.add_argument("--keygen", action="store_true", help="run ML-KEM-512's key generation")
    args = parser.parse_args()
    if args.keygen and args.core == "stock":
        parser.error("the stock core does not run ML-KEM")
    with flow.work_folder("four_state", args.keep) as folder:
        library, icarus = flow.osu018(), flow.installed("icarus")
        circuit = flow.map_block(Synthesis(library, folder), args.core, args.jobs).circuit()
        if args.without:
            circuit = _FAULTS[args.without](circuit)
        cases = [] if args.without else _cases(args.core, args.keygen)
        jobs, cycles = [case.job for case in cases], sum(case.cycles for case in cases)
        logs = folder / f"four-state-{args.core}-{args.without or 'run'}"
        run = unknowns.simulate(circuit, Cells(library.liberty), jobs, cycles, icarus, logs)
        for name, cycle in run.findings.items():
            print(f"cycle {cycle}: X in {name}")
        if run.findings:
            sys.exit(f"four_state: X reaches {len(run.findings)} registers and ports")
        for case, responses in zip(cases, run.responses, strict=True):
            case.check(case.job.results_from(responses))
            print(f"{case.name} is right.")
        print(f"No X in {run.cycles:,} cycles.")


if __name__ == "__main__":
    main()
