# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The README, docs/performance.md and its chart show the record."""

import copy
from pathlib import Path

import headline
import page
import pytest
import write_pages

from otbn_pqc.bench.tables import best_otbn_rival, title

ROOT = Path(__file__).parents[2]
RECORD = page.read_record()
README = (ROOT / "README.md").read_text()


def test_the_pages_show_the_record():
    for path, data in write_pages.contents(ROOT, RECORD).items():
        assert path.read_bytes() == data, "run: ./bazel.sh run //util/performance:write_pages"


@pytest.mark.parametrize("core", ["extended", "masked"])
@pytest.mark.parametrize("figure", ["kge", "block_path_ns"])
def test_a_new_area_or_clock_outdates_the_readme(core, figure):
    synthesis = copy.deepcopy(RECORD["synthesis"])
    synthesis[core][figure] += 1
    assert headline.rewrite(README, RECORD["bench"], synthesis) != README


def test_a_readme_without_its_comments_is_refused():
    with pytest.raises(ValueError, match="comments"):
        headline.rewrite("# otbn-pqc\n", RECORD["bench"], RECORD["synthesis"])


def test_the_lead_counts_the_single_cycle_model():
    best = {title(each): best_otbn_rival(each) for each in RECORD["bench"]["operations"]}
    assert (best["ML-DSA-44 sign"], best["ML-DSA-44 verify"]) == (354_000, 81_909)


def test_the_page_quotes_the_same_upstream_core_as_the_readme():
    quoted = f"{headline.UPSTREAM_KGE} kGE and {headline.UPSTREAM_PATH_NS} ns"
    assert quoted in " ".join(page.render(RECORD).split())
