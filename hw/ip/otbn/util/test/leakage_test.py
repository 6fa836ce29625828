# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Each model of the leakage campaign finds its leak, and its arithmetic is right."""

import random
import statistics
from array import array

import numpy as np
import pytest
from helpers import build

from otbn_campaigns import Secret
from otbn_campaigns.leakage import assess, secret_classes
from otbn_campaigns.leakage.command import main
from otbn_campaigns.leakage.models import Recorder
from otbn_campaigns.leakage.plot import timeline
from otbn_campaigns.leakage.statistics import Accumulator, confirmed, merge, welch
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program

DATA = "\n.data\ns0: .zero 32\ns1: .zero 32\nother: .zero 32"
# The shares go to w0 and w1, and `other` to w2.
LOAD = "li x2, 0; bn.lid x2++, 0(x0); bn.lid x2++, 32(x0); bn.lid x2, 64(x0)\n"
SHARES = Secret.parse("s0,s1=boolean:32:0")


def load(code):
    build(code + "\necall" + DATA)
    return Program.load("prog.elf")


def campaign(code, secret=SHARES, fixed=(), varied=(), **options):
    program = load(LOAD + code)
    classes = secret_classes(program, [secret], fixed, varied)
    return program, assess(program, *classes, **{"experiments": 400, "jobs": 1} | options)


def leaks(code, **options):
    program, result = campaign(code, **options)
    return [(program.disassemble(leak.pc), leak.model) for leak in result.leaks]


RANDOM = "bn.wsrr w9, urnd; nop; bn.mov w10, w9; nop\n"
# The flags of two shares are equal for the fixed secret, but for a carry that is random.
FLAGS = "bn.mov w3, w0; nop; bn.xor w5, w0, w31, FG{0}; nop; {1} bn.xor w6, w1, w31, FG{0}"

# A program that leaks, the model that shows it best, and the program mended.
CASES = [
    ("bn.wsrw acc, w0; nop; bn.wsrw acc, w1", "result distance", "bn.wsrw acc, w0; nop"),
    ("bn.mov w3, w0; nop; bn.mov w3, w1", "result distance", "bn.mov w3, w0; nop; bn.mov w4, w1"),
    ("li x3, 1; bn.lid x3, 0(x0)", "result distance", "li x3, 4; bn.lid x3, 0(x0)"),
    (RANDOM + "bn.xor w9, w0, w1", "result weight", RANDOM + "bn.xor w9, w0, w10"),
    ("bn.mov w3, w0; bn.mov w4, w1", "operand distance", "bn.mov w3, w0; nop; bn.mov w4, w1"),
    (
        "li x3, 1; bn.sid x0, 0(x0); bn.sid x3, 32(x0)",
        "operand distance",
        "bn.sid x0, 0(x0); li x3, 1; bn.sid x3, 32(x0)",
    ),
    (  # From the end of a loop's body to its start.
        "loopi 2, 3; bn.mov w3, w0; nop; bn.mov w4, w1",
        "operand distance",
        "loopi 2, 4; bn.mov w3, w0; nop; bn.mov w4, w1; nop",
    ),
    *(
        (FLAGS.format(g, ""), f"FG{g} distance", FLAGS.format(g, f"bn.xor w7, w7, w7, FG{g};"))
        for g in range(2)
    ),
]


@pytest.mark.parametrize(("leaky", "model", "mended"), CASES)
def test_a_leak_is_found_and_its_cure_passes(leaky, model, mended):
    assert [found for _, found in leaks(leaky)] == [model]
    assert leaks(mended) == []


@pytest.mark.parametrize("group", range(2))
def test_the_weight_of_flags(group):
    noise = f"csrrs x3, urnd, x0; csrrw x0, fg{group}, x3\n"
    assert leaks(noise + f"bn.cmp w0, w1, FG{group}")[0][1] == f"FG{group} weight"


def test_an_unmasked_secret_shows_at_once():
    found = leaks("bn.wsrw mod, w0", secret=Secret.parse("s0=const:32:0"))
    assert dict(found) == {
        "bn.lid x2++, 0(x0)": "result weight",
        "bn.wsrw mod, w0": "operand weight",
    }


def test_a_mask_protects_only_if_it_is_random():
    code = "bn.xor w3, w0, w2; bn.xor w7, w7, w7; bn.xor w4, w3, w1"
    mask = [Secret.parse("other=const:32:0x3")]
    assert leaks(code, varied=mask) == []
    assert leaks(code, fixed=mask) != []
    for source in ("rnd", "urnd"):
        assert leaks(f"bn.wsrr w2, {source}; {code}") == []


def test_the_execution_is_named_whatever_the_path_and_the_jobs():
    code = """
    csrrs x3, urnd, x0; and x3, x3, 3; add x3, x3, 1; loop x3, 1; bn.mov w8, w9
    li x4, 3; li x5, 0; loopi 3, 4; bn.movr x4, x5; add x5, x5, x6; li x6, 1; nop"""
    program, result = campaign(code)
    [leak] = result.leaks
    assert (program.disassemble(leak.pc), leak.execution, leak.executions) == (
        "bn.movr x4, x5",
        3,
        1,
    )
    assert (result.points, result.one_sided) == (3 + 4 + 3, [])
    assert campaign(code, jobs=3)[1] == result
    assert campaign(code, seed=1)[1] != result
    assert campaign(code, threshold=abs(leak.t))[1].leaks == []


def test_the_command_warns_of_what_it_cannot_compare(capsys):
    load("lw x2, 0(x0); lw x3, 32(x0); bn.mov w0, w0; beq x2, x3, 1f\nbn.mov w1, w1; unimp; 1:")
    assert main(["prog.elf", "--secret=s0,s1=boolean:32:0", "--experiments=40"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "WARN: 20 runs of the random class end in an error",
        "WARN: the secret steers the path: one class alone has some points, as at "
        "0x10 (prog.s:2): bn.mov w1, w1",
        "40 experiments, 1 points: the largest |t| is 0.0, against a threshold of 4.5",
        "PASS",
    ]


def test_a_long_report_is_cut(capsys):
    load(LOAD + ".rept 59\nbn.mov w5, w0\n.endr")
    for flags, errors in ([], 50), (["--all"], 60):
        assert main(["prog.elf", "--secret=s0=const:32:0", "--experiments=40", *flags]) == 1
        assert capsys.readouterr().out.count("ERROR: ") == errors


@pytest.mark.parametrize(
    ("code", "message"), [("unimp", "fixed class fails: ILLEGAL_INSN"), ("nop", "nothing was")]
)
def test_a_program_that_shows_nothing_does_not_pass(code, message):
    program = load(code)
    with pytest.raises(ToolError, match=message):
        assess(program, *secret_classes(program, [SHARES]))


def test_the_samples_are_those_of_a_plain_model():
    rng = random.Random(1)
    # The text, the operands (x2 and x3 select w2 and w3), the result, and the flag group.
    forms = [
        ("bn.add w{0}, w{1}, w{2} >> 8, FG1", "12", "0", 1),
        ("bn.xor w{0}, w{1}, w{2}", "12", "0", 0),
        ("bn.cmp w{1}, w{2}", "12", "", 0),
        ("bn.not w{0}, w{1}", "1", "0", 0),
        ("bn.mulqacc w{1}.1, w{2}.2, 64", "12", "a", None),
        ("bn.mulqacc.so w{0}.L, w{1}.0, w{2}.3, 0", "12", "a", 0),
        ("bn.mulv.8s w{0}, w{1}, w{2}", "12", "a", None),
        ("bn.wsrr w{0}, urnd", "", "0", None),
        ("bn.movr x2, x3", "4", "3", None),
        ("bn.sid x2, 0(x0)", "3", "", None),
        ("bn.lid x3, 0(x0)", "", "4", None),
        ("jal x0, .+4", "", "", None),
    ]
    chosen = [(rng.choice(forms), [*rng.choices(range(4), k=3), 2, 3]) for _ in range(600)]
    program = load("\n".join(form[0].format(*numbers) for form, numbers in chosen))
    recorder = Recorder()
    probed, plain = Machine(program, probe=recorder), Machine(program)
    for machine in (probed, plain):
        machine.start(garbage_seed=1)
        machine["x2"], machine["x3"] = 2, 3
    probed.run()

    buses = [0, 0]
    for index, ((_, operands, result, group), numbers) in enumerate(chosen):
        written = {"FG0": "fg0"} if group == 0 else {"FG1": "fg1"} if group else {}
        if result:
            written["result"] = "acc" if result == "a" else f"w{numbers[int(result)]}"
        old = {name: plain[register] for name, register in written.items()}
        earlier, buses = buses, [*(plain[f"w{numbers[int(i)]}"] for i in operands), 0, 0][:2]
        plain.step()
        changes = {name: [(old[name], plain[register])] for name, register in written.items()}
        changes |= {"operand": list(zip(earlier, buses, strict=True))} if operands else {}
        expected = {}
        for name, pairs in changes.items():
            expected[f"{name} weight"] = sum(bin(new).count("1") for _, new in pairs)
            expected[f"{name} distance"] = sum(bin(a ^ b).count("1") for a, b in pairs)
        found = (each.get(4 * index, ()) for each in (recorder.models, recorder.samples))
        assert dict(zip(*found, strict=True)) == expected


@pytest.mark.parametrize("runs", [80, 5000])
def test_welch_on_runs_of_different_lengths(runs):
    rng = random.Random(runs)
    classes = [
        [[rng.randint(low, 1024) for _ in range(rng.choice([3, 3, 3, 5]))] for _ in range(runs)]
        for low in (1000, 990)
    ]
    totals = [{}, {}]
    for total, samples in zip(totals, classes, strict=True):
        for half in (samples[:30], samples[30:]):
            accumulator = Accumulator(runs)
            for run in half:
                accumulator.add({4: array("I", run), 8: array("I", [7, samples is classes[0]])})
            merge(total, accumulator.sums())
    expected = []
    for i in range(5):
        a, b = ([run[i] for run in samples if len(run) > i] for samples in classes)
        error = (statistics.variance(a) / len(a) + statistics.variance(b) / len(b)) ** 0.5
        expected.append((statistics.mean(a) - statistics.mean(b)) / error)
    assert list(welch(totals[0][4], totals[1][4], 2)[0]) == pytest.approx(expected)
    assert list(np.isnan(welch(totals[0][4], totals[1][4], runs)[0])) == [0, 0, 0, 1, 1]
    assert list(welch(totals[0][8], totals[1][8], 2)[0]) == [0, np.inf]


LATE_LEAK = "bn.mov w3, w0; loopi 50, 1; nop; bn.mov w3, w1"


def test_two_campaigns_keep_only_what_both_find():
    first = np.array([5.0, -7.0, 6.0, np.inf, np.nan, 9.0])
    second = np.array([4.0, -8.0, -6.0, np.inf, 9.0])
    np.testing.assert_array_equal(confirmed(first, second), [4, -7, 0, np.inf, np.nan, np.nan])
    assert leaks(LATE_LEAK, confirm=True) == [("bn.mov w3, w1", "result distance")]
    once, twice = (campaign("", confirm=each)[1].largest_t for each in (False, True))
    assert twice < once


def test_a_run_can_end_before_a_leak():
    assert not leaks(LATE_LEAK, cycles=50)


def test_without_masks_a_refresh_protects_nothing():
    code = "bn.wsrr w9, urnd; bn.xor w4, w0, w9; nop; bn.xor w5, w4, w1"
    assert not leaks(code)
    assert ("bn.xor w5, w4, w1", "result weight") in leaks(code, zero_masks=True)


def test_the_plot_has_the_leak_in_its_cycle(capsys, tmp_path):
    program, result = campaign(LATE_LEAK)
    points = timeline(program, secret_classes(program, [SHARES])[0], result, False, 1000)
    assert [cycle for cycle, size in points if size > 4.5] == [13 + 7 + 53]
    flags = ["prog.elf", "--secret=s0,s1=boolean:32:0", "--experiments=40", "--plot"]
    assert main([*flags, str(tmp_path / "t.png")]) == 1
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
    assert main([*flags, "t.txt"]) == 2
    assert "must end in one of" in capsys.readouterr().err


def test_the_share_checker_sees_what_the_model_leaves_out(capsys):
    flags = ["prog.elf", "--secret=s0,s1=boolean:32:0", "--experiments=40"]
    load("bn.ld w0, 0(x0); nop; bn.ld w1, 32(x0)")
    assert main(flags) == 0
    assert main([*flags, "--check-shares"]) == 1
    assert "bn.ld w1, 32(x0): the RAM's last read" in capsys.readouterr().out
    assert main(["prog.elf", "--secret=other=const:32:0", "--check-shares", "--cycles=15"]) == 0
    load("bn.ld w0, 0(x0); bn.ld w2, 64(x0); bn.ld w1, 32(x0)")
    assert main([*flags, "--check-shares"]) == 0


def test_the_sums_hold_the_distance_of_all_registers_at_once():
    accumulator, bits = Accumulator(500), 32 * 256
    for _ in range(500):
        accumulator.add({0: array("I", [bits])})
    assert accumulator.sums()[0].tolist() == [[500], [500 * bits], [500 * bits**2]]
