# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every relative link in the manual leads to a file, and to a heading that is there."""

import posixpath
import re
from collections import Counter

import pytest
from source_files import read_files

FILES = read_files()
CODE = re.compile(r"^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
LINK = re.compile(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")


def anchors(page):
    """As GitHub makes them of headings: a repeated one gets a number."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", CODE.sub("", page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def links(files):
    for name, page in files.items():
        if re.fullmatch(r"(docs/)?\w+\.md", name):  # Other pages are templates of these.
            for path, anchor in LINK.findall(re.sub(r"`[^`]*`", "", CODE.sub("", page))):
                target = posixpath.join(posixpath.dirname(name), path) if path else name
                yield name, posixpath.normpath(target), anchor


def broken_links(files):
    headings = {name: set(anchors(page)) for name, page in files.items() if name.endswith(".md")}
    return [
        f"{name}: {target}#{anchor}"
        for name, target, anchor in links(files)
        if target not in files or (anchor and anchor not in headings.get(target, ()))
    ]


def test_every_link_resolves():
    assert broken_links(FILES) == []


def test_every_page_and_picture_is_linked_to():
    linked = {target for name, target, _ in links(FILES) if target != name}
    assert {name for name in FILES if re.fullmatch(r"docs/.*\.(md|svg)", name)} - linked == set()


@pytest.mark.parametrize(
    ("link", "broken"),
    [
        ("[a](b.md#the-x_y-flag)", False),
        ("[a](b.md#the-x_y-flag-1)", False),
        ("[a](https://example.com/c.md) `w[0](x)`", False),
        ("[a](b.md#the-flag)", True),
        ("[a](b.md#a-comment)", True),
        ("[a](#the-x_y-flag)", True),
        ("![a](c.svg)", True),
        ("[a](../b.md)", True),
    ],
)
def test_a_broken_link_is_found(link, broken):
    page = "# The `x_y` flag\n```\n# A comment\n```\n## The `x_y` flag\n"
    assert bool(broken_links({"docs/a.md": link, "docs/b.md": page})) == broken
