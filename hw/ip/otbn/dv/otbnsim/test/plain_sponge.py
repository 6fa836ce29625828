# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Keccak unit a byte at a time, on a permutation written as FIPS 202 gives it."""

from functools import cache


def fields(value, width, count=None):
    return [
        value >> width * i & 2**width - 1 for i in range(256 // width if count is None else count)
    ]


def joined(values, width):
    return sum(value % 2**width << width * i for i, value in enumerate(values))


@cache
def rc(t):
    """Algorithm 5."""
    r = [1, 0, 0, 0, 0, 0, 0, 0]
    for _ in range(t % 255):
        r = [0, *r]
        r = [bit ^ r[8] if i in (0, 4, 5, 6) else bit for i, bit in enumerate(r[:8])]
    return r[0]


def rotate(lane, count):
    return (lane << count % 64 | lane >> 64 - count % 64) % 2**64


def keccak_f(state):
    a = {divmod(i, 5)[::-1]: lane for i, lane in enumerate(fields(joined(state, 8), 64, 25))}
    for round_index in range(24):
        c = [a[x, 0] ^ a[x, 1] ^ a[x, 2] ^ a[x, 3] ^ a[x, 4] for x in range(5)]
        d = [c[(x - 1) % 5] ^ rotate(c[(x + 1) % 5], 1) for x in range(5)]
        a = {(x, y): a[x, y] ^ d[x] for x, y in a}
        x, y = 1, 0
        for t in range(24):
            a[x, y] = rotate(a[x, y], (t + 1) * (t + 2) // 2)
            x, y = y, (2 * x + 3 * y) % 5
        a = {(x, y): a[(x + 3 * y) % 5, x] for x, y in a}
        a = {(x, y): a[x, y] ^ ~a[(x + 1) % 5, y] & a[(x + 2) % 5, y] for x, y in a}
        a[0, 0] ^= sum(rc(j + 7 * round_index) << 2**j - 1 for j in range(7))
    return fields(joined(a.values(), 64), 8, 200)


class PlainSponge:
    """`cycle` is the next cycle in which the instruction that uses the sponge can act."""

    def __init__(self, permutation_cycles):
        self.permutation_cycles = permutation_cycles
        self.cycle = 0
        self.init(168)

    def init(self, rate):
        self.state, self.rate, self.pos, self.left = [0] * 200, rate, 0, []
        self.busy = range(0)

    def step(self):
        while self.cycle in self.busy:
            self.cycle += 1
        self.cycle += 1

    def permute(self):
        self.state, self.pos = keccak_f(self.state), 0
        self.busy = range(self.cycle, self.cycle + self.permutation_cycles)

    def transfer(self, data):
        """XOR bytes in at the position, and return those that were there."""
        self.step()
        found = []
        for byte in data:
            if found and self.pos == 0:
                self.step()
            found.append(self.state[self.pos])
            self.state[self.pos] ^= byte
            self.pos += 1
            if self.pos == self.rate:
                self.permute()
        return found

    def take(self, count):
        return joined(self.transfer([0] * count), 8)

    def pad(self, domain):
        self.step()
        self.state[self.pos] ^= domain
        self.state[self.rate - 1] ^= 0x80
        self.permute()

    def save(self, row):
        self.step()
        return joined([*self.state, self.pos][32 * row : 32 * row + 32], 8)

    def restore(self, row, value):
        self.step()
        for index, byte in enumerate(fields(value, 8), 32 * row):
            if index < 200:
                self.state[index] ^= byte
            elif index == 200:
                self.pos = byte if byte < self.rate else 0

    def sample(self, chunk_bytes, width, slots_of):
        while len(self.left) < 16:
            for candidate in fields(self.take(chunk_bytes), width, 8 * chunk_bytes // width):
                self.left += slots_of(candidate)
        slots, self.left = self.left[:16], self.left[16:]
        return slots
