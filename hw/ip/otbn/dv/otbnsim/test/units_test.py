# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""URND, the masking accelerator and the KMAC link, beyond what the recorded cases show."""

import hashlib
import random
import re
import struct
from pathlib import Path

import pytest
from Crypto.Hash import KMAC128, KMAC256

from otbn_tools.checks import dataflow
from otbn_tools.isa import load_isa
from otbnsim import ErrBits, Machine, Program, SimulatorError, Stop, bivium
from otbnsim.state import REGISTERS
from otbnsim.units import UNITS, kmac_block
from otbnsim.units.mai import Operation

ISA = load_isa()
MODES = pytest.mark.parametrize("follow_rtl", [False, True])


def vector(lanes):
    return int.from_bytes(struct.pack("<8I", *lanes), "little")


def lanes(value):
    return struct.unpack("<8I", value.to_bytes(32, "little"))


def write(csr, value):
    return f"li x2, {value} | csrrw x0, {csr}, x2"


def wait(csr, bit, until_set=True):
    return (
        f"1: csrrs x3, {csr}, x0 | andi x3, x3, {bit} | {'beq' if until_set else 'bne'} x3, x0, 1b"
    )


def test_the_units_are_the_tables():
    assert list(UNITS) == list(ISA.units)
    for register in (*ISA.csrs.values(), *ISA.wsrs.values()):
        if register.unit:
            unit = UNITS[register.unit]
            assert hasattr(unit, f"read_{register.name}")
            assert hasattr(unit, f"write_{register.name}") != register.read_only


# URND and RND


def test_urnd_is_not_computed_unless_it_is_read(machine, monkeypatch):
    monkeypatch.setattr(bivium, "_records", None)
    m = machine("bn.mulv.8s w0, w1, w2 | bn.mulqacc.z w0.0, w0.0, 0 | bn.wsrr w0, acc | ecall")
    assert m.run() is Stop.DONE


def test_acc_keeps_urnd_of_the_multiply_however_late_it_is_used(machine):
    early = machine("nop | nop | nop | bn.wsrr w1, urnd | ecall")
    late = machine(
        "bn.mulv.8s w0, w0, w0 | loopi 999, 1 | bn.wsrr w2, urnd | bn.mulqacc.wo w1, w0.0, w0.0, 0"
        " | ecall"
    )
    assert (early.run(), late.run()) == (Stop.DONE, Stop.DONE)
    assert early["w1"] == late["w1"] != 0


def test_seeds(machine):
    m = machine("bn.wsrr w0, urnd | bn.wsrr w1, rnd | ecall")

    def values(garbage=None, reseed=None):
        m.start(garbage)
        if reseed is not None:
            m.reseed(reseed)
        m.run()
        return m["w0"], m["w1"]

    default = values()
    assert default == values() and values(garbage=1)[0] != default[0]
    fresh = [values(reseed=seed) for seed in (0, 1, 0)]
    assert fresh[0] == fresh[2] and len({*default, *fresh[0], *fresh[1]}) == 6
    m.urnd_seed = sum(0x11111111 * (k + 1) << 32 * k for k in range(6))
    assert values(garbage=1)[0] == default[0]
    m.urnd_seed = 1 << 177
    with pytest.raises(SimulatorError, match="URND's seed"):
        m.start()


@MODES
def test_restoring_a_zero_state_is_fatal(machine, follow_rtl):
    source = f"{write('urnd_ctrl', 5)} | loopi 6, 1 | bn.wsrw urnd_state, w0 | ecall"
    m = machine(source, follow_rtl=follow_rtl)
    assert (m.run(), m.err_bits, m.insn_cnt) == (Stop.FAULT, ErrBits.BAD_INTERNAL_STATE, 0)
    m.start()
    m["w0"] = 1 << 31
    assert m.run() is Stop.DONE


@pytest.mark.parametrize(
    ("source", "waits"),
    [
        ("bn.wsrr w0, rnd", 2),
        ("bn.wsrr w0, rnd | bn.wsrr w0, rnd", 3),
        ("bn.wsrr w0, rnd | nop | bn.wsrr w0, rnd", 2),
        ("csrrw x0, rnd_prefetch, x0 | nop | bn.wsrr w0, rnd", 0),
    ],
)
@MODES
def test_waits_for_rnd(machine, source, waits, follow_rtl):
    m = machine(source + " | ecall", follow_rtl=follow_rtl)
    m.run()
    assert m.cycles - 13 - m.insn_cnt == (0 if follow_rtl else waits)


# The masking accelerator

OPERATE = (
    "bn.wsrw mod, w4 | bn.wsrw mai_in0_s0, w0 | bn.wsrw mai_in0_s1, w1 | bn.wsrw mai_in1_s0, w2"
    f" | bn.wsrw mai_in1_s1, w3 | csrrw x0, mai_ctrl, x4 | {wait('mai_status', 1, False)}"
    " | bn.wsrr w0, mai_res_s0 | bn.wsrr w1, mai_res_s1 | ret"
)


def operate(m, rng, operation, q, a, b=(0,) * 8):
    """Each lane's result shares. Only A2B's input comes as shares already."""
    masks = rng.getrandbits(256), rng.getrandbits(256)
    shares = (vector(a) ^ masks[0], masks[0], vector(b) ^ masks[1], masks[1])
    if operation is Operation.A2B:
        shares = (vector(a), vector(b), 0, 0)
    registers = {f"w{index}": share for index, share in enumerate((*shares, q))}
    m.call(0, x4=operation << 1 | 1, **registers)
    return list(zip(lanes(m["w0"]), lanes(m["w1"]), strict=True))


@MODES
@pytest.mark.parametrize("q", [1, 2, 3, 5, 3329, 65537, 8380417, 2**31, 2**32 - 5])
def test_operations(machine, q, follow_rtl):
    m, rng = machine(OPERATE, follow_rtl=follow_rtl), random.Random(q)
    zero_masks = 0
    for _ in range(6):
        a, b = ([0, q - 1, *(rng.randrange(q) for _ in range(6))] for _ in range(2))
        rng.shuffle(b)
        sums = [x + y for x, y in zip(a, b, strict=True)]
        less_q = [(y - q) % 2**32 for y in b]
        for operation, second, modulus in (
            (Operation.SEC_ADD, b, 2**32),
            (Operation.SEC_ADD_MOD, less_q, q),
            (Operation.A2B, b, q),
        ):
            result = operate(m, rng, operation, q, a, second)
            assert [r0 ^ r1 for r0, r1 in result] == [total % modulus for total in sums]
        result = operate(m, rng, Operation.B2A, q, a)
        assert [(r0 + r1) % q for r0, r1 in result] == a and max(map(max, result)) < q
        zero_masks += sum(not r0 for r0, _ in result)
    assert zero_masks or q > 5  # OpenTitan's B2A is wrong for those


def test_b2a_modulo_zero(machine):
    assert operate(machine(OPERATE), random.Random(0), Operation.B2A, 0, [7] * 8) == [(0, 0)] * 8
    m = machine(OPERATE, follow_rtl=True)
    with pytest.raises(SimulatorError, match="limit"):
        m.call(0, max_cycles=1000, x4=Operation.B2A << 1 | 1)


@pytest.mark.parametrize(
    ("operation", "follow_rtl", "ready", "first_lane", "idle"),
    [
        (Operation.SEC_ADD, False, 8, 9, 17),
        (Operation.SEC_ADD, True, 9, 9, 16),
        (Operation.A2B, False, 8, 17, 25),
        (Operation.A2B, True, 9, 17, 24),
        (Operation.B2A, False, 8, 17, 25),
        (Operation.B2A, True, 9, 18, 25),
    ],
)
def test_timing(machine, operation, follow_rtl, ready, first_lane, idle):
    source = f"{write('mod0', -1)} | {write('mai_ctrl', operation << 1 | 1)} | loopi 99, 1 | nop"
    m = machine(source, follow_rtl=follow_rtl)
    m.run(13 + 4)
    for after in range(1, 30):
        mai = m.inspect("mai")
        arrived = sum(map(bool, lanes(mai["res_s0"])))
        expected = after >= ready, min(max(after + 1 - first_lane, 0), 8), after < idle
        assert (mai["input_ready"], arrived, mai["busy"]) == expected
        m.step()


@pytest.mark.parametrize(
    ("source", "sim", "rtl"),
    [
        (write("mai_ctrl", 1), 0x100, 0x40100),
        (f"{write('mai_ctrl', 0x2F)} | {write('mai_ctrl', 0x2E)}", 0, 0x100),
        (f"{write('mai_ctrl', 0x2F)} | csrrs x2, mai_ctrl, x0", 0, 0),
        (f"{write('mai_ctrl', 0x2F)} | csrrw x0, mai_ctrl, x1", 4, 4),
        (f"{write('mai_ctrl', 0x2F)} | bn.wsrw mai_res_s0, w0", 0, 0),
    ],
)
@MODES
def test_errors(machine, source, sim, rtl, follow_rtl):
    m = machine(source + " | ecall", follow_rtl=follow_rtl)
    m.run()
    assert m.err_bits == (rtl if follow_rtl else sim)


# The KMAC link


def session(cfg, message, beats):
    ready, valid = wait("kmac_status", 1), wait("kmac_status", 2)
    steps = [write("kmac_cfg", cfg | (~cfg & 63) << 16), write("kmac_ctrl", 1)]
    for start in range(0, len(message), 32):
        strobes = (1 << len(message[start : start + 32])) - 1
        steps += [ready, f"bn.lid x0, {start}(x0) | bn.wsrr w1, urnd | bn.xor w0, w0, w1"]
        steps += ["bn.wsrw kmac_data_s0, w0 | bn.wsrw kmac_data_s1, w1"]
        steps += [write("kmac_strb", strobes), write("kmac_ctrl", 2)]
    steps += [ready, write("kmac_ctrl", 4), f"loopi {beats}", valid]
    steps += ["bn.wsrr w0, kmac_data_s0 | bn.wsrr w1, kmac_data_s1 | bn.xor w0, w0, w1"]
    steps += ["bn.sid x0, 0(x9++) | endloop", write("kmac_ctrl", 8), valid]
    steps += ["csrrs x4, kmac_status, x0", write("kmac_ctrl", 16), "ecall"]
    return " | ".join(steps)


def kmac(function):
    return lambda data: function.new(key=kmac_block.KEY, data=data, mac_len=48).digest()


@MODES
@pytest.mark.parametrize(
    ("cfg", "function"),
    [
        (0x02, lambda data: hashlib.sha3_224(data).digest() + bytes(4)),
        (0x08, lambda data: hashlib.sha3_512(data).digest()),
        (0x11, lambda data: hashlib.shake_128(data).digest(400)),
        (0x24, lambda data: hashlib.shake_256(data).digest(136)),
        (0x30, kmac(KMAC128)),
        (0x34, kmac(KMAC256)),
    ],
)
def test_digests(machine, cfg, function, follow_rtl):
    for length in (0, 133, 168):
        message = random.Random(length).randbytes(length)
        digest = function(message)
        m = machine(session(cfg, message, len(digest) // 8), follow_rtl=follow_rtl)
        m.write(0, message.ljust(192, b"x"))
        assert (m.run(10_000), m["x4"]) == (Stop.DONE, 2)
        assert b"".join(m.read(4 * at, 8) for at in range(0, len(digest), 8)) == digest


@pytest.mark.parametrize(
    ("commands", "sim", "rtl"),
    [
        ("4 | wait | 8 | .", 2, 0),  # the RTL ends a session in two steps
        ("4 | wait | 8 | . | .", 2, 2),
        ("4 | wait | 8 | wait | 17", 1, 9),  # it keeps the error of several commands at once
    ],
)
@MODES
def test_where_the_modes_differ(machine, commands, sim, rtl, follow_rtl):
    words = {"wait": "loopi 200, 1 | nop", ".": "nop"}
    steps = [words.get(word) or write("kmac_ctrl", word) for word in commands.split(" | ")]
    source = [write("kmac_cfg", 0x2F0010), write("kmac_ctrl", 1), *steps]
    m = machine(" | ".join([*source, "csrrs x4, kmac_status, x0 | ecall"]), follow_rtl=follow_rtl)
    assert (m.run(), m["x4"]) == (Stop.DONE, rtl if follow_rtl else sim)


# All of them


def busy_program(rng):
    """Commands and reads for every unit, in any order, that seldom raise an error."""

    def insn(mnemonic, **ops):
        return ISA.insns[mnemonic].encode({op.name: 0 for op in ISA.insns[mnemonic].operands} | ops)

    def command(csr, *values):
        load = insn("addi", grd=2, imm=rng.choice(values))
        return [load, insn("csrrw", csr=ISA.csrs[csr].address, grs1=2)]

    def wsr(*names):
        return ISA.wsrs[rng.choice(names)].address

    def idle(cycles):
        return [insn("loopi", iterations=cycles, bodysize=1), insn("addi")]

    shown = (
        "urnd",
        "acc",
        "urnd_state",
        "mai_res_s0",
        "mai_res_s1",
        "kmac_data_s0",
        "kmac_data_s1",
    )
    statuses = [ISA.csrs[f"{unit}_status"].address for unit in ("urnd", "mai", "kmac")]
    choices = [
        lambda: command("urnd_ctrl", *range(8)),
        lambda: command("kmac_ctrl", 1, 2, 4, 8, 16, 6),
        lambda: command("kmac_strb", -1, -1, 255, 7),
        lambda: idle(90) + command("mai_ctrl", *(operation << 1 | 1 for operation in Operation)),
        lambda: [insn("bn.wsrr", wrd=rng.randrange(32), wsr=wsr(*shown))],
        lambda: [insn("bn.wsrr", wrd=rng.randrange(32), wsr=wsr(*shown))],
        lambda: [insn("bn.wsrw", wrs=rng.randrange(32), wsr=wsr(*shown))],
        lambda: [insn("csrrs", grd=rng.randrange(3, 32), csr=rng.choice(statuses))],
        lambda: [insn(rng.choice(["bn.mulv", "bn.mulvm", "kc.pad", "bn.qmul"]))],
        lambda: [insn("kc.squeeze", wrd=rng.randrange(32), size=32)],
        lambda: idle(rng.randint(1, 12)),
    ]
    words = command("mod0", 1025)
    words += [insn("lui", grd=2, imm=0x2E0), insn("addi", grd=2, grs1=2, imm=0x11)]
    words += [insn("csrrw", csr=ISA.csrs["kmac_cfg"].address, grs1=2)]
    words += [word for _ in range(120) for word in rng.choice(choices)()] + [insn("ecall")]
    return Program(struct.pack(f"<{len(words)}I", *words))


def everything(m):
    return [m.cycles, m.err_bits, *map(m.state.get, REGISTERS), *map(m.inspect, m.units)]


@MODES
@pytest.mark.parametrize("seed", range(8))
def test_looking_and_going_back_change_nothing(seed, follow_rtl):
    """Units catch up when they are used. It must not matter how often that is."""
    program = busy_program(random.Random(seed))
    fast, slow = (Machine(program, follow_rtl=follow_rtl) for _ in range(2))
    fast.start(seed)
    slow.start(seed)
    assert fast.run() is Stop.DONE, fast.explain()
    snapshots = []
    while slow.step() is None:
        [slow.inspect(unit) for unit in slow.units]
        if slow.insn_cnt % 300 == 0:
            snapshots.append(slow.snapshot())
    assert everything(slow) == everything(fast)
    for snapshot in 2 * snapshots[:2]:
        slow.restore(snapshot)
        assert (slow.run(), everything(slow)) == (Stop.DONE, everything(fast))


def reads(*wsrs):
    return " | ".join(f"bn.wsrr w{10 + index}, {wsr}" for index, wsr in enumerate(wsrs))


PAUSE = "loopi 110, 1 | nop"
FLOWS = {
    "mai": OPERATE.replace("csrrw", "li x4, 0x19 | csrrw").replace("ret", reads("mai_in1_s1")),
    "urnd": f"{write('urnd_ctrl', 4)} | bn.wsrw urnd_state, w0 | bn.mulv.8s w5, w5, w5"
    f" | {reads('urnd', 'urnd_state', 'acc')} | sec.rndq.kem w6 | mk.init | mk.permute"
    " | mk.read.s0 w7, 0",
    "kmac": f"{write('kmac_cfg', 0x2F0010)} | {write('kmac_strb', -1)} | {write('kmac_ctrl', 1)}"
    f" | bn.wsrw kmac_data_s0, w0 | {write('kmac_ctrl', 2)} | bn.wsrw kmac_data_s1, w1 | {PAUSE}"
    f" | {write('kmac_ctrl', 4)} | bn.wsrw kmac_data_s0, w5 | {PAUSE} | {reads('kmac_data_s0')}",
    "sec": f"sec.put w0, w1 | sec.subq.dsa w2, w3 | {PAUSE} | {reads('mai_res_s1', 'mai_in0_s0')}"
    " | sec.get.s1 w5 | bn.not w6, w6 | sec.keep x2, w7, w4, w6 | sec.clear high",
    "mk": "mk.xor.s0 w0, 0 | mk.xor.s1 w1, 6 | mk.permute | mk.read.s1 w5, 3",
}


def unexplained_differences(machine, source):
    """Registers that depend on one of w0 to w4, although the table's rules say that they do not."""
    first = machine(source + " | ecall", masked=True)
    second = Machine(first.program, masked=True)
    for wdr in range(5):
        first.start(), second.start()
        first[f"w{wdr}"], secret = 3**161, {f"w{wdr}"}
        while True:
            rule = dataflow.rule(ISA.decode(first.program.words[first.pc // 4]), first.state.x)
            if (stops := (first.step(), second.step())) != (None, None):
                assert stops == (Stop.DONE, Stop.DONE)
                break
            reached = {node for node, sources in rule.writes.items() if sources & secret}
            secret = secret - rule.writes.keys() | reached
            public = (rule.writes.keys() - secret) & REGISTERS.keys()
            yield from ((wdr, name) for name in public if first[name] != second[name])


@pytest.mark.parametrize("unit", FLOWS)
def test_the_units_rules_leave_out_no_dependency(machine, unit):
    assert not list(unexplained_differences(machine, FLOWS[unit]))


@pytest.mark.parametrize(("table", "name"), [(ISA.csrs, "mai_ctrl"), (ISA.wsrs, "urnd_state")])
def test_a_forgotten_dependency_is_noticed(machine, monkeypatch, table, name):
    monkeypatch.setitem(table, name, table[name]._replace(on_write=()))
    assert list(unexplained_differences(machine, FLOWS[table[name].unit]))


@MODES
def test_the_manuals_examples(machine, follow_rtl):
    page = (Path(__file__).parents[6] / "docs/accelerators.md").read_text()
    sources = re.findall(r"```asm\n(.*?)```", page.replace(" | ", "|"), re.DOTALL)
    urnd, mai, kmac = runs = [machine(source, follow_rtl=follow_rtl) for source in sources]
    values, mask = [0, 1, 3328, 7, 8, 9, 10, 11], 3**160
    mai["w0"], mai["w1"] = vector(values) ^ mask, mask
    kmac["w0"], kmac["w1"] = int.from_bytes(b"abcd", "little") ^ mask, mask
    assert [m.run(1000) for m in runs] == [Stop.DONE] * 3
    assert urnd["w1"] == urnd["w2"] != 0
    assert [total % 3329 for total in lanes(mai["w2"] + mai["w3"])] == values
    assert (kmac["w2"] ^ kmac["w3"]).to_bytes(32, "little") == hashlib.sha3_256(b"abc").digest()
    assert kmac["x3"] == 2


def test_misuse(machine):
    m = machine("ecall", extension=False)
    with pytest.raises(SimulatorError, match="no unit 'pqc', only urnd, mai, kmac"):
        m.inspect("pqc")
    with pytest.raises(SimulatorError, match="another machine"):
        m.restore(machine("ecall").snapshot())


def test_skip(machine):
    m = machine("loopi 3, 1 | addi x2, x2, 1 | ecall")
    m.step(), m.skip(), m.step(), m.skip()
    assert (m.run(), m["x2"], m.insn_cnt, m.cycles) == (Stop.DONE, 1, 5, 18)
    with pytest.raises(SimulatorError, match="the run has ended"):
        m.skip()


def test_a_probe_sees_each_instructions_state(build):
    seen = []

    class Probe:
        scope = {"note": seen.append}  # noqa: RUF012

        def instrument(self, insns):
            return [
                ([f"note(w[{i}])" for i in each.reads], ["note((s.acc != 0, s.flags(0)))"])
                for each in insns
            ]

    source = "bn.subi w0, w1, 1 | bn.addi w1, w0, 1 | bn.mulv.8s w2, w1, w1 | ecall"
    Machine(Program.load(build(source)), probe=Probe()).run()
    assert seen == [0, (False, 7), 2**256 - 1, (False, 9), 0, 0, (True, 9), (True, 9)]
