# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Taking the figures. A report is plain data, which `--json` writes as it is."""

import dataclasses
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypedDict

from elftools.elf.elffile import ELFFile

from otbn_pqc.abi import Application, Operation
from otbn_pqc.backends.assembly import application_elf
from otbn_pqc.backends.interface import Cost, Progress, Request, Response
from otbn_pqc.backends.sim import SimBackend
from otbn_pqc.backends.soc import SocBackend
from otbn_pqc.bench import budgets, rivals
from otbn_pqc.bench.workload import Job
from otbn_pqc.device import Otbn
from otbn_pqc.errors import BackendError
from otbn_pqc.parameters import Family, ParameterSet
from otbn_pqc.shares import joined
from otbn_pqc.splitting import SplittingOtbn
from otbnsim import Profile

OPERATIONS = {
    Family.ML_KEM: (Operation.KEYGEN, Operation.ENCAPS, Operation.DECAPS),
    Family.ML_DSA: (Operation.KEYGEN, Operation.SIGN, Operation.VERIFY),
    Family.SLH_DSA: (Operation.KEYGEN, Operation.SIGN, Operation.VERIFY),
}

_SECTIONS = (".text", ".data", ".bss", ".scratchpad")


class Routine(TypedDict):
    """Means over an operation's runs, without the routines that this one calls."""

    name: str
    calls: float
    work: float
    stalls: float


class Host(TypedDict):
    """The cycles that Ibex spends in a call, beyond OTBN's own."""

    resident: int
    loading: int
    checked: int
    budget: int
    words: int
    stack_bytes: int | None


class Figures(TypedDict):
    parameter_set: str
    operation: str
    runs: int
    otbn_cycles: float
    fewest_cycles: int
    most_cycles: int
    budget: int
    rivals: dict[str, int]
    ibex_extra_cycles: Host | None
    routines: list[Routine]


class Memory(TypedDict):
    """Bytes of instructions, and of DMEM for constants, for the host's half and for scratch."""

    imem: int
    data: int
    bss: int
    scratchpad: int


class _Extras(TypedDict, total=False):
    # Apart from `operations`, whose readers may count on the lattice designs among the rivals.
    slh_dsa: list[Figures]
    masked: list[Figures]


class Report(_Extras):
    operations: list[Figures]
    applications: dict[str, Memory]


class Run(NamedTuple):
    request: Request
    response: Response


class Meter:
    """A backend that notes every run of the simulator, and profiles it."""

    def __init__(self) -> None:
        self._sim = SimBackend()
        self._profiles: dict[tuple[ParameterSet | None, Operation], Profile] = {}
        self.runs: dict[tuple[ParameterSet | None, Operation], list[Run]] = defaultdict(list)

    def run(self, request: Request) -> Response:
        if request.message is not None:
            request = dataclasses.replace(request, message=list(request.message))
        key = request.parameters, request.operation
        if key not in self._profiles:
            self._profiles[key] = Profile(self._sim.machine(request.application).program)
        self._sim.profile = self._profiles[key]
        response = self._sim.run(request)
        self.runs[key].append(Run(request, response))
        return response

    def close(self) -> None:
        self._sim.close()

    def routines(self, parameters: ParameterSet, operation: Operation) -> list[Routine]:
        """Return an operation's routines, the dearest first."""
        profile = self._profiles[parameters, operation]
        runs = len(self.runs[parameters, operation])
        routines = [
            Routine(
                name=name,
                calls=round(cost.calls / runs, 1),
                work=round(cost.exclusive.instructions / runs, 1),
                stalls=round(cost.exclusive.stalls.total() / runs, 1),
            )
            for name, cost in profile.functions().items()
        ]
        return sorted(routines, key=lambda routine: -routine["work"] - routine["stalls"])


def words_moved(request: Request) -> int:
    """Return how many 32-bit words an operation's inputs and outputs fill."""
    buffers = [*request.inputs.values(), *(chunk for chunk, _ in request.chunks())]
    return sum(-(-size // 4) for size in [*map(len, buffers), *request.output_sizes.values()])


def quickest(runs: Iterable[Run]) -> Run:
    """Return the run on which to measure Ibex's part; transfers do not depend on the data."""
    return min(runs, key=lambda run: run.response.cost.otbn_cycles)


def _result(request: Request, response: Response) -> object:
    """Return what a run must give whatever its masks are."""
    outputs, parameters = response.outputs, request.parameters
    if request.masked and parameters:
        outputs = {name: joined(parameters, name, data) for name, data in outputs.items()}
    return response.status, outputs


def repeat_on_soc(soc: SocBackend, run: Run, *, cold: bool = False, checked: bool = False) -> Cost:
    """Repeat a run on Ibex and the RTL, which must agree with the simulator."""
    request, expected = run
    soc.cold, soc.checked = cold, checked
    response = soc.run(request)
    name = f"{request.parameters} {request.operation.name.lower()}"
    if _result(request, response) != _result(request, expected):
        raise BackendError(f"{name} has one result on the RTL and another on the simulator")
    if (rtl := response.cost.otbn_cycles) != (simulated := expected.cost.otbn_cycles):
        raise BackendError(f"{name} takes {rtl} cycles on the RTL, {simulated} on the simulator")
    return response.cost


def overhead(cost: Cost) -> int:
    assert cost.ibex_cycles is not None
    return cost.ibex_cycles - cost.otbn_cycles


def _host(soc: SocBackend, run: Run) -> Host:
    resident = repeat_on_soc(soc, run)
    words = words_moved(run.request)
    return Host(
        resident=overhead(resident),
        loading=overhead(repeat_on_soc(soc, run, cold=True)),
        checked=overhead(repeat_on_soc(soc, run, checked=True)),
        budget=budgets.IBEX_BUDGET_PER_CALL + budgets.IBEX_BUDGET_PER_WORD * words,
        words=words,
        stack_bytes=resident.stack_bytes,
    )


def _figures(
    meter: Meter, parameters: ParameterSet, soc: SocBackend | None, masked: bool = False
) -> list[Figures]:
    """Return the figures of those of a parameter set's operations that the meter has seen."""
    results = []
    limits = (budgets.MASKED_BUDGETS if masked else budgets.BUDGETS)[parameters.name]
    others = (*rivals.RIVALS, *(rivals.MASKED_RIVALS if masked else rivals.SLH_DSA_RIVALS))
    for column, operation in enumerate(OPERATIONS[parameters.family][: len(limits)]):
        if not (runs := meter.runs[parameters, operation]):
            continue
        cycles = [run.response.cost.otbn_cycles for run in runs]
        theirs = {
            rival.name: figure
            for rival in others
            if parameters.name in rival.cycles and (figure := rival.cycles[parameters.name][column])
        }
        # The RTL would take minutes over SLH-DSA's other operations.
        is_quick = parameters.family is not Family.SLH_DSA or operation is Operation.VERIFY
        results.append(
            Figures(
                parameter_set=parameters.name,
                operation=operation.name.lower(),
                runs=len(runs),
                otbn_cycles=round(statistics.fmean(cycles), 2),
                fewest_cycles=min(cycles),
                most_cycles=max(cycles),
                budget=limits[column],
                rivals=theirs,
                ibex_extra_cycles=_host(soc, quickest(runs)) if soc and is_quick else None,
                routines=meter.routines(parameters, operation),
            )
        )
    return results


def _memory(application: Application) -> Memory:
    with application_elf(application).open("rb") as file:
        sizes = {section.name: section.data_size for section in ELFFile(file).iter_sections()}
    imem, data, bss, scratch = (sizes.get(name, 0) for name in _SECTIONS)
    return Memory(imem=imem, data=data, bss=bss, scratchpad=scratch)


def _memories(masked: bool) -> dict[str, Memory]:
    return {each.name.lower(): _memory(each) for each in Application if each.is_masked == masked}


def measure(
    jobs: Mapping[ParameterSet, list[Job]],
    soc: SocBackend | None,
    job_done: Callable[[], object] = lambda: None,
    progress: Progress | None = None,
) -> Report:
    """Run the jobs on the simulator and, given `soc`, one run of each operation on it too."""
    meter = Meter()
    lattice: list[Figures] = []
    slh_dsa: list[Figures] = []
    with Otbn(meter, progress=progress) as otbn:
        for parameters, own in jobs.items():
            for job in own:
                job(otbn)
                job_done()
            operations = slh_dsa if parameters.family is Family.SLH_DSA else lattice
            operations += _figures(meter, parameters, soc)
    report = Report(operations=lattice, applications=_memories(masked=False))
    if slh_dsa:
        report["slh_dsa"] = slh_dsa
    return report


def add_masked(
    report: Report,
    jobs: Mapping[ParameterSet, list[Job]],
    soc: SocBackend | None,
    job_done: Callable[[], object] = lambda: None,
) -> None:
    """Run the jobs in the same way on the masked applications, under fresh masks."""
    meter = Meter()
    report["masked"] = []
    with SplittingOtbn(meter) as otbn:
        for parameters, own in jobs.items():
            for job in own:
                job(otbn)
                job_done()
            report["masked"] += _figures(meter, parameters, soc, masked=True)
    report["applications"] |= _memories(masked=True)


def all_figures(report: Report) -> list[Figures]:
    """Return those of the unmasked applications."""
    return report["operations"] + report.get("slh_dsa", [])


def within_budgets(report: Report) -> bool:
    operations = all_figures(report) + report.get("masked", [])
    hosts = filter(None, (figures["ibex_extra_cycles"] for figures in operations))
    return all(figures["otbn_cycles"] <= figures["budget"] for figures in operations) and all(
        host["resident"] <= host["budget"] for host in hosts
    )
