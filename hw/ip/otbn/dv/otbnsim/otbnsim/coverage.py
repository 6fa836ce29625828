# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Line coverage in LCOV's format."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from otbnsim.profile import Profile


def lcov(profile: Profile) -> Iterator[str]:
    """The lines of a tracefile. A line of several words counts once each time that it runs."""
    costs, lines = profile.instructions(), profile.program.source_lines
    hits: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for (file, line), words in groupby(sorted(lines), lines.__getitem__):
        hits[file][line] += max(costs[pc].instructions if pc in costs else 0 for pc in words)
    for file, counts in hits.items():
        yield f"SF:{file}\n"
        yield from (f"DA:{line},{count}\n" for line, count in sorted(counts.items()))
        yield "end_of_record\n"
