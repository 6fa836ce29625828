# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The block as a host drives it: registers, memories and commands, over a checked bus."""

import random
import struct
from collections.abc import Sequence

from model import Model
from tlul import ACCESS_ACK, ACCESS_ACK_DATA, GET, PUT_FULL, Request, Response

from otbn_tools.registers import Cmd, ErrBits, FatalAlertCause, Reg, Status

LC_ON, LC_OFF = 0x5, 0xA

_PATIENCE = 20_000  # cycles for anything but a long program


class Host(Model):
    def randomise_timing(self, rng: random.Random) -> None:
        """Unrelated clocks (clk_i's period is 1000), and random delays on every interface."""
        self["edn_period"] = rng.randrange(450, 2300)
        self["otp_period"] = rng.randrange(700, 5000)
        for agent in ("rnd", "urnd", "otp", "fatal", "recov"):
            self[f"{agent}.max_delay"] = rng.choice((0, 3, 10))
        self["bus_gap_percent"] = rng.choice((0, 30, 60))
        self["bus_stall_percent"] = rng.choice((0, 30, 60))
        for control in ("stall_req", "stall_rsp", "linger"):
            self[f"kmac.{control}_percent"] = rng.choice((0, 50, 80))

    def pulse_reset(self) -> None:
        self.set_reset(False)
        self.set_reset(True)
        self.tick(6)
        self.set_reset(False)

    def reset(self) -> None:
        """Resets, waits until idle, and enables the interrupt."""
        self.pulse_reset()
        self.wait_for(Status.IDLE)
        self.write(Reg.INTR_ENABLE, 1)

    def exchange(self, requests: Sequence[Request]) -> list[Response]:
        """Transfers, and checks that each response answers its request."""
        responses = self.transfer(requests)
        for request, response in zip(requests, responses, strict=True):
            opcode = ACCESS_ACK_DATA if request.opcode == GET else ACCESS_ACK
            expected = (opcode, request.size, request.source, True)
            if (response.opcode, response.size, response.source, response.header_ok) != expected:
                raise ConnectionError(f"{response} does not answer {request}")
        return responses

    def _succeed(self, requests: Sequence[Request]) -> list[int]:
        responses = self.exchange(requests)
        for request, response in zip(requests, responses, strict=True):
            if response.error or not response.data_ok:
                raise ConnectionError(f"{request} got {response}")
        return [response.data for response in responses]

    def read(self, address: int) -> int:
        return self._succeed([Request(GET, address)])[0]

    def write(self, address: int, value: int) -> None:
        self._succeed([Request(PUT_FULL, address, value)])

    def read_bytes(self, address: int, length: int) -> bytes:
        offsets = range(0, length, 4)
        words = self._succeed([Request(GET, address + at, source=at & 0xFF) for at in offsets])
        return struct.pack(f"<{len(words)}I", *words)[:length]

    def write_bytes(self, address: int, data: bytes) -> None:
        words = struct.iter_unpack("<I", data)
        self._succeed([Request(PUT_FULL, address + 4 * i, word) for i, (word,) in enumerate(words)])

    @property
    def status(self) -> Status:
        return Status(self.read(Reg.STATUS))

    @property
    def err_bits(self) -> ErrBits:
        return ErrBits(self.read(Reg.ERR_BITS))

    @property
    def fatal_cause(self) -> FatalAlertCause:
        return FatalAlertCause(self.read(Reg.FATAL_ALERT_CAUSE))

    def wait_for(self, *ends: Status) -> list[Status]:
        """Polls until STATUS is one of `ends`. Returns the states seen, without repeats."""
        deadline = self["cycle"] + _PATIENCE
        seen = [self.status]
        while seen[-1] not in ends:
            if self["cycle"] > deadline:
                raise TimeoutError(f"STATUS went through {seen}, not to {ends}")
            if (status := self.status) != seen[-1]:
                seen.append(status)
        return seen

    def start(self, command: Cmd = Cmd.EXECUTE) -> None:
        self.write(Reg.INTR_STATE, 1)
        self.write(Reg.CMD, command)

    def finish(self, cycles: int = _PATIENCE) -> Status:
        """Waits for the interrupt."""
        self.tick(cycles, until_interrupt=True)
        if not self["intr"]:
            raise TimeoutError(f"no interrupt after {cycles} cycles; STATUS is {self.status!r}")
        return self.status

    def run(self, command: Cmd = Cmd.EXECUTE) -> Status:
        self.start(command)
        return self.finish()

    def escalate(self, value: int = LC_ON) -> None:
        """Escalates for a few cycles."""
        self["escalate"] = value
        self.tick(3)
        self["escalate"] = LC_OFF

    def lock_cause(self) -> FatalAlertCause:
        """Waits for the lock and for the fatal alert to repeat. Returns why it came."""
        self.wait_for(Status.LOCKED)
        before = self["fatal.handshakes"]
        for _ in range(100):
            self.tick(20)
            if self["fatal.handshakes"] >= before + 2:
                return self.fatal_cause
        raise TimeoutError("locked without a repeating fatal alert")
