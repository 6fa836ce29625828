# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""One call of the API, which may take several runs of OTBN."""

import dataclasses
import random
from collections.abc import Mapping

from otbn_pqc.abi import Status
from otbn_pqc.backends.interface import Backend, Cost, Progress, Request, Response
from otbn_pqc.errors import BackendError, DamagedKeyError


class Call:
    """`cost` is that of all its runs so far. Each run takes its mask seed from `seeds`."""

    def __init__(
        self, backend: Backend, progress: Progress | None, seeds: random.Random | None
    ) -> None:
        self._backend = backend
        self._progress = progress
        self._seeds = seeds
        self.cost = Cost(0)

    def run(self, request: Request, *verdicts: Status) -> Response:
        """Run a request; any status but OK and `verdicts` is an exception."""
        if self._progress:
            request = dataclasses.replace(request, progress=self._progress)
        if self._seeds:
            request = dataclasses.replace(request, mask_seed=self._seeds.getrandbits(64))
        response = self._backend.run(request)
        self._add(response.cost)
        if response.status in (Status.OK, *verdicts):
            return response
        if response.status is Status.BAD_KEY:
            raise DamagedKeyError(
                f"the {request.parameters} key is damaged: it fails the key check"
            )
        if response.status is Status.GAVE_UP:
            raise DamagedKeyError("signing gave up, which only a damaged private key makes it do")
        raise BackendError(f"OTBN refused {request.operation.name}: {response.status.name}")

    def outputs(self, request: Request) -> Mapping[str, bytes]:
        return self.run(request).outputs

    def accepts(self, request: Request, refusal: Status = Status.BAD_KEY) -> bool:
        return self.run(request, refusal).status is Status.OK

    def _add(self, more: Cost) -> None:
        before = self.cost
        if before.ibex_cycles is None or more.ibex_cycles is None:
            ibex_cycles, stack_bytes = more.ibex_cycles, more.stack_bytes
        else:
            ibex_cycles = before.ibex_cycles + more.ibex_cycles
            stack_bytes = max(before.stack_bytes or 0, more.stack_bytes or 0)
        self.cost = Cost(before.otbn_cycles + more.otbn_cycles, ibex_cycles, stack_bytes)
