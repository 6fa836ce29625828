# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Prove each mapped part of the block equal to its RTL."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import flow
from gates.miter import Verdict, compare
from synthesis import Part, Synthesis


def _verdict(part: Part, limit: int) -> tuple[Verdict, float]:
    """With the seconds that it took. It is kept in the part's folder, which a hash names."""
    note = part.folder / "verdict.json"
    if note.exists():
        name, seconds, old_limit = json.loads(note.read_text())
        if name == "EQUAL" or (name == "UNDECIDED" and limit <= old_limit):
            return Verdict[name], seconds
    start = time.monotonic()
    verdict = compare(part, part.netlist(), limit)
    seconds = time.monotonic() - start
    note.write_text(json.dumps([verdict.name, seconds, limit]))
    return verdict, seconds


def main() -> None:
    parser = flow.parser("equivalence", __doc__)
    parser.add_argument("--seconds", type=int, default=300, metavar="N", help="limit of each proof")
    args = parser.parse_args()
    verdicts = []
    with flow.work_folder("equivalence", args.keep) as folder:
        synthesis = Synthesis(flow.osu018(), folder)
        parts: dict[Part, list[str]] = {}
        for variant in flow.chosen(args):
            for part in flow.map_block(synthesis, variant, args.jobs).parts.values():
                parts.setdefault(part, []).append(variant)
        with ThreadPoolExecutor(args.jobs) as pool:
            results = pool.map(lambda part: _verdict(part, args.seconds), parts)
            for (part, variants), (verdict, seconds) in zip(parts.items(), results, strict=True):
                where = f"{part.folder.name} ({', '.join(variants)})"
                print(f"{verdict.value:12} {seconds:4.0f} s  {where}", flush=True)
                verdicts.append(verdict)
    print(f"{verdicts.count(Verdict.EQUAL)} of {len(verdicts)} parts are proved equal")
    sys.exit(set(verdicts) != {Verdict.EQUAL})


if __name__ == "__main__":
    main()
