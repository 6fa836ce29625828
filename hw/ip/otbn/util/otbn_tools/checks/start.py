# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the flags of a check say about the start of a run: what is secret, and what is known."""

import argparse
import itertools
import math
import operator
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from otbn_tools.checks import dataflow
from otbn_tools.checks.code import Code
from otbn_tools.checks.dataflow import CONTROL_NODES, NODES, SPECIAL_NODES
from otbn_tools.checks.intervals import ANY, MAX, Interval, exactly
from otbn_tools.checks.ranges import Ranges
from otbn_tools.checks.state import DMEM_BYTES, KMAC_CFG, SLOT, Draft, State
from otbn_tools.errors import ToolError
from otbn_tools.places import parse_size
from otbn_tools.registers import DMEM_WINDOW_BYTES

_GPRS = NODES[2:32]
_MAY_BE_SECRET = [node for node in NODES[2:] if node not in CONTROL_NODES]
_IMAGE = ".data"
_MAX_CASES = 256


class Constant(NamedTuple):
    """A GPR, a word of DMEM or `.data`, which starts public and with one of these values."""

    place: str
    values: Interval = ANY


class Start(NamedTuple):
    """The host leaves alone the first `fixed_bytes` of DMEM."""

    state: State = State()
    fixed_bytes: int = 0

    def let_host_write(self, draft: Draft) -> None:
        """In a pause it may write any values, and secrets where there were some at the start."""
        draft.dmem_values = draft.dmem_values.set(self.fixed_bytes, DMEM_WINDOW_BYTES, ANY)
        visible = self.state.dmem_secrets.set(DMEM_WINDOW_BYTES, DMEM_BYTES, 0)
        draft.dmem_secrets = draft.dmem_secrets.merge(visible, operator.or_)


def parse_constant(text: str) -> Constant:
    """The value of the flag --constants."""
    if text == _IMAGE:
        return Constant(text)
    place, _, numbers = text.partition(":")
    try:
        first, last = (int(number, 0) for number in (numbers.split("..", 1) * 2)[:2])
        misnamed = place[1:].isdigit() and place[0] in "xw" and place not in _GPRS
        fits = -(1 << 31) <= first <= last <= MAX and first & MAX <= last & MAX
        if place and fits and not misnamed and (first < 0) == (last < 0):
            return Constant(place, (first & MAX, last & MAX))
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        "expected x2 to x31 or a symbol with a 32-bit value or range, as in x3:5 or len:1..64, "
        f"or {_IMAGE}, not {text}"
    )


def add_constants_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--constants",
        nargs="+",
        action="extend",
        type=parse_constant,
        default=[],
        metavar="PLACE:VALUE",
        help=f"GPRs and DMEM words that are known at the start; {_IMAGE} for all that was linked",
    )


def require_subroutine(parser: argparse.ArgumentParser, args: argparse.Namespace) -> None:
    """No GPR is known at the start of a run."""
    if not args.subroutine and any(constant.place in _GPRS for constant in args.constants):
        parser.error("--constants needs --subroutine for a GPR")


def _secret_nodes(name: str) -> list[str]:
    return dataflow.register_nodes(name.lower().replace("_", "-"))


def is_known_secret(name: str) -> bool:
    """Whether it names nodes that may be secret, or has the form of a range of DMEM."""
    return ":" in name or all(node in _MAY_BE_SECRET for node in _secret_nodes(name))


def secret_names(secrets: Sequence[str] | None, constants: Sequence[Constant]) -> list[str]:
    """Each node and range of DMEM that is secret. Its position is its bit in a set of secrets."""
    known = {constant.place for constant in constants}
    if secrets is None:
        return [node for node in _MAY_BE_SECRET if node not in known]
    nodes, buffers = set(), []
    for name in secrets:
        if ":" in name:
            buffers.append(name)
        elif is_known_secret(name):
            nodes.update(_secret_nodes(name))
        else:
            raise ToolError(
                f"unknown secret {name}: expected x2 to x31, w0 to w31, flags, fg0, fg1, one flag "
                f"such as fg0-c, SYMBOL:BYTES, or one of {', '.join(SPECIAL_NODES)}"
            )
    if both := nodes & known & set(_GPRS):
        raise ToolError(f"{min(both)} cannot be both a secret and a constant")
    return [*(node for node in NODES if node in nodes), *buffers]


def _span(code: Code, place: str, size: int) -> tuple[int, int]:
    start = code.data(place)
    if not 0 <= start <= DMEM_BYTES - size:
        raise ToolError(f"{size} bytes at {place} do not fit DMEM")
    return start, start + size


def _case(code: Code, secrets: Sequence[str], known: dict[str, Interval], whole_run: bool) -> Start:
    draft = Draft(State())
    if whole_run:
        draft.values[KMAC_CFG] = exactly(0)
    if "dmem" in secrets:
        draft.dmem_secrets = draft.dmem_secrets.set(0, DMEM_BYTES, 1 << secrets.index("dmem"))
    image = code.program.dmem if _IMAGE in known else b""
    words = (exactly(word) for (word,) in struct.iter_unpack("<I", image))
    draft.dmem_values = Ranges.of(zip(itertools.count(0, 4), [*words, ANY], strict=False))
    draft.dmem_secrets = draft.dmem_secrets.set(0, len(image), 0)
    fixed_bytes = len(image)
    for place, values in known.items():
        if place in _GPRS:
            draft.values[SLOT[place]] = values
        elif place != _IMAGE:
            start, end = _span(code, place, 4)
            if start % 4:
                raise ToolError(f"{place} is not aligned to a word")
            draft.dmem_values = draft.dmem_values.set(start, end, values)
            draft.dmem_secrets = draft.dmem_secrets.set(start, end, 0)
            fixed_bytes = min(fixed_bytes, start)
    for bit, name in enumerate(secrets):
        if name in SLOT:
            draft.secrets[SLOT[name]] = 1 << bit
        else:
            start, end = _span(code, *parse_size(name))
            draft.dmem_secrets = draft.dmem_secrets.change(start, end, (1 << bit).__or__)
            draft.dmem_values = draft.dmem_values.set(start & -4, end + 3 & -4, ANY)
            fixed_bytes = min(fixed_bytes, start & -4)
    return Start(draft.state(State().executed), fixed_bytes)


def cases(
    code: Code, secrets: Sequence[str], constants: Sequence[Constant], whole_run: bool
) -> Iterator[Start]:
    """A start for each combination of values, where a place is given several."""
    choices = defaultdict[str, list[Interval]](list)
    for place, values in dict.fromkeys(constants):
        choices[place].append(values)
    if math.prod(map(len, choices.values())) > _MAX_CASES:
        raise ToolError(f"the constants make more than the limit of {_MAX_CASES} cases")
    for combination in itertools.product(*choices.values()):
        yield _case(code, secrets, dict(zip(choices, combination, strict=True)), whole_run)
