# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Compare OTBN with kyber-py, dilithium-py and hashlib on random cases.

Each kind of operation and parameter set gets that many cases, drawn in turn from the groups of
generate.py, so damaged keys, ciphertexts and signatures are among them.
"""

import argparse
import os
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from generate import Group, acvp_hex, vector_sets

from otbn_pqc import Otbn, backends
from otbn_pqc.acvp.runner import Outcome, run_case
from otbn_pqc.acvp.vectors import Case
from otbn_pqc.backends.interface import Backend


def groups_by_kind(rng: random.Random) -> dict[str, list[Group]]:
    """Return the groups under names such as "ML-KEM-768 encapsulation"."""
    kinds = defaultdict(list)
    for header, groups in vector_sets(rng):
        for own, make in groups:
            fields = header | own
            subject = fields.get("parameterSet", fields["algorithm"])
            action = fields.get("function", fields.get("mode", "hash"))
            kinds[f"{subject} {action}"].append((fields, make))
    return kinds


def differences(otbn: Otbn, kind: str, seed: int, cases: int) -> Iterator[str]:
    """Yield a line for each way in which a case differs. A case depends on its name alone."""
    rng = random.Random()
    groups = groups_by_kind(rng)[kind]
    for number in range(cases):
        name = f"{kind}, seed {seed}, case {number}"
        rng.seed(name)
        fields, make = groups[(seed + number) % len(groups)]
        test = {key: acvp_hex(v) if isinstance(v, bytes) else v for key, v in make().items()}
        result = run_case(otbn, Case(fields | test))
        if result.outcome is not Outcome.PASSED:
            yield from (f"{name}: {note}" for note in result.notes or [result.outcome.value])


def _run_kind(start_backend: Callable[[], Backend], seed: int, cases: int, kind: str) -> list[str]:
    with Otbn(start_backend()) as otbn:
        return list(differences(otbn, kind, seed, cases))


def main() -> int:
    parser = argparse.ArgumentParser(prog="//test_vectors:differential", description=__doc__)
    parser.add_argument("--cases", type=int, default=1000, help="of each kind (default: 1000)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--backend", choices=backends.NAMES, default="sim")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="default: one a core")
    options = parser.parse_args()
    if min(options.cases, options.jobs) < 1:
        parser.error("--cases and --jobs must be positive")

    kinds = list(groups_by_kind(random.Random()))
    run = partial(_run_kind, backends.prepare(options.backend), options.seed, options.cases)
    failed = False
    with ProcessPoolExecutor(options.jobs) as pool:
        for kind, lines in zip(kinds, pool.map(run, kinds), strict=True):
            summary = f"{kind}: {options.cases} cases, {len(lines)} differences"
            print(*lines, summary, sep="\n", flush=True)
            failed = failed or bool(lines)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
