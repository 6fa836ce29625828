# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The host's side of the pauses of SLH-DSA."""

import struct

from slhdsa_cases import SIGN

REQUESTS = ["CHUNK", "REWIND", "READ_PART", "WRITE_PART"]


def chunks_of(message):
    """A message is bytes, or already a list of chunks."""
    if isinstance(message, list):
        return list(message)
    return [message[i : i + 1024] for i in range(0, len(message) or 1, 1024)]


class Run:
    """One run. `finish` serves all its pauses, and iterating stops before each.

    `again` is the message of the second pass, if that differs. `hash_id` names a pre-hash function.
    The other keywords are inputs, which are written last.
    """

    def __init__(self, host, params, *names, message=b"", again=None, signature=None, hash_id=0,
                 ctx=b"", **inputs):  # fmt: skip
        self.host, self.observer = host, None
        self.status, self.requests, self.parts = None, [], []
        self._chunks = chunks_of(message)
        self._again = chunks_of(message if again is None else again)
        self._unsent = signature
        install(host, params)
        host.start(host.mode(params.number, *names) | hash_id << host.symbols["HASH_SHIFT"])
        host.write(ctx=ctx, ctx_len=len(ctx))
        if signature is not None:
            self._write_part(params.n)
        self._write_chunk()
        host.write(**inputs)

    def __iter__(self):
        """Yields each request, with the answer not yet written."""
        while self.step():
            yield self.requests[-1]
            self.serve()

    def step(self):
        """Run to a pause or to the end. Returns whether it is a pause."""
        self.status = self.host.resume(self.observer)
        if self.status != "PAUSED":
            return False
        word = self.host.machine.read_word("request")
        self.requests += [name for name in REQUESTS if self.host.symbols[f"REQUEST_{name}"] == word]
        return True

    def serve(self):
        request = self.requests[-1]
        if request == "READ_PART":
            self.parts.append(self.host.read("sig", self.host.machine.read_word("part_len")))
        elif request == "WRITE_PART":
            self._write_part(self.host.machine.read_word("part_len"))
        else:
            if request == "REWIND":
                self._chunks = self._again
            self._write_chunk()

    def finish(self):
        """Returns the status."""
        while self.step():
            self.serve()
        return self.status

    @property
    def signature(self):
        return b"".join(self.parts)

    def _follows(self, more):
        return self.host.symbols["NEXT_MORE" if more else "NEXT_LAST"]

    def _write_chunk(self):
        chunk = self._chunks.pop(0)
        self.host.write(msg=chunk, msg_len=len(chunk), msg_next=self._follows(self._chunks))

    def _write_part(self, size):
        part, self._unsent = self._unsent[:size], self._unsent[size:]
        self.host.write(sig=part, sig_len=len(part), msg_next=self._follows(self._unsent))


def record_of(host, number):
    index = number - host.symbols["SET_SLH_SHAKE_128S"]
    return host.symbols["parameter_sets"] + host.symbols["SET_BYTES"] * index


def install(host, params):
    """Give a small set's shape to the record of the standard set that it is named after."""
    if str(params) != params.name:
        shape = struct.pack("<4I", params.hp, params.d, params.a, params.k)
        host.machine.write(record_of(host, params.number) + host.symbols["SET_HP"], shape)


def signing(host, case, *names, source="KEY_DEFAULT", **changes):
    """A run that makes the case's signature, unless the flags or the inputs are changed."""
    inputs = {"message": case.msg, "ctx": case.ctx, "rnd": case.rnd} | case.inputs(source)
    return Run(host, case.params, *(names or SIGN), source, **inputs | changes)


def verifying(host, case, *names, **changes):
    """A run that accepts the case's signature, unless the flags or the inputs are changed."""
    inputs = {"message": case.msg, "ctx": case.ctx, "pk": case.pk} | changes
    if "signature" not in inputs:
        inputs["signature"] = case.sig
    return Run(host, case.params, "OP_VERIFY", *names, **inputs)
