# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Ibex and the RTL give the vectors' answers, in the simulator's cycles."""

import hashlib
import json
import os
import resource
import struct
import subprocess
from pathlib import Path

import pytest
from conftest import VECTORS

from otbn_pqc import (
    ML_KEM_512,
    SLH_DSA_SHAKE_128F,
    SLH_DSA_SHAKE_128S,
    BackendError,
    Otbn,
    PrivateKey,
    backends,
    join,
    join_key,
    load_private_key,
    load_public_key,
)
from otbn_pqc.abi import Operation, Status
from otbn_pqc.backends.interface import Request
from otbn_pqc.backends.soc import SocBackend


def test_both_backends_write_the_same_responses(command):
    files = sorted(VECTORS.glob("*.json"))
    responses = {}
    for backend in ("sim", "soc"):
        finished = command(f"acvp --backend {backend} --out {backend}", *files)
        assert (finished.status, finished.out.splitlines()[-1]) == (0, "total: 90 passed, 0 failed")
        responses[backend] = [json.loads(Path(backend, file.name).read_text()) for file in files]
    assert responses["soc"] == responses["sim"]


def test_both_backends_write_the_same_responses_with_masking(command):
    files = sorted(VECTORS.glob("ML-KEM-*.json"))
    for backend in ("sim", "soc"):
        words = f"acvp --masked --set 512 --mask-seed 1 --backend {backend} --out {backend}"
        assert command(words, *files).status == 0
    for file in files:
        assert Path("soc", file.name).read_text() == Path("sim", file.name).read_text()


def test_a_mask_seed_repeats_the_shares_of_a_refreshed_key(otbn):
    pair = otbn.masked.generate_key(ML_KEM_512)
    sent = otbn.encapsulate(pair.public)
    results = []
    for seed in (1, 1, 2):
        with Otbn("soc", mask_seed=seed) as soc:
            results.append(soc.masked.decapsulate(pair.private, sent.ciphertext, refresh=True))
    assert results[0] == results[1] != results[2]
    assert join(results[2].shared_secret) == sent.shared_secret
    assert join_key(results[2].refreshed) == join_key(pair.private)


def test_a_core_without_masking_is_named(tmp_path):
    """The model here is a script, which gives the firmware's answer on such a core."""
    name = b"kPqcErrUnsupported"
    (tmp_path / "answer").write_bytes(struct.pack("<6I", 0, len(name), 0, 0, 0, 0) + name)
    model = tmp_path / "model"
    model.write_text('#!/bin/sh\ncat "$4"\ncat >/dev/null\n')
    model.chmod(0o700)
    with pytest.raises(BackendError, match="needs MaskedEn = 1"):
        Otbn(SocBackend(model, tmp_path / "answer")).masked.generate_key(ML_KEM_512)


def test_keys_from_one_backend_work_on_the_other(command):
    assert command("mlkem keygen --backend soc --private key --public pub").status == 0
    sent = command("mlkem encaps --public pub --ciphertext ct --secret - --format hex")
    got = command(
        "mlkem decaps --backend soc --private key --ciphertext ct --secret - --format hex"
    )
    assert (got, len(got.out)) == (sent, 65)


def test_bench_measures_each_way_of_calling(command):
    finished = command("bench --set ML-KEM-512 --json --vectors", VECTORS / "ML-KEM-keyGen.json")
    host = json.loads(finished.out)["operations"][0]["ibex_extra_cycles"]
    assert " ".join(host) == "resident loading checked budget words stack_bytes"
    assert host["words"] == (64 + 800 + 1632) // 4
    assert host["words"] < host["resident"] < min(host["loading"], host["checked"])


def test_each_form_of_a_key_gives_its_public_key(command):
    for family in ("mlkem", "mldsa"):
        command(f"{family} keygen --private-form expanded --private key --public pub --force")
        finished = command("key public --backend soc --private key --public -")
        assert finished.out == Path("pub").read_text()


def test_slhdsa_gives_the_simulators_results_and_cycles(otbn, tmp_path):
    message = bytes(1500)
    (tmp_path / "msg").write_bytes(message)
    for words in (
        "genpkey -algorithm SLH-DSA-SHAKE-128f -out key -outpubkey pub",
        "pkeyutl -sign -inkey key -rawin -in msg -out sig",
    ):
        subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True)
    private = load_private_key((tmp_path / "key").read_bytes())
    public = load_public_key((tmp_path / "pub").read_bytes())
    signature = (tmp_path / "sig").read_bytes()
    with Otbn("soc") as soc:
        for call, expected in (
            (lambda on: on.generate_key(public.parameters, private.expanded[:48]).private, private),
            (lambda on: on.verify(public, message, signature=signature), True),
        ):
            assert call(soc) == call(otbn) == expected
            assert soc.cost.otbn_cycles == otbn.cost.otbn_cycles


@pytest.mark.parametrize("name", backends.NAMES)
def test_slhdsa_is_sent_the_message_twice(name):
    class Changing:
        readings = 0

        def __iter__(self):
            self.readings += 1
            yield bytes(1500) + bytes([self.readings])

    inputs = {"sk": bytes(64), "ctx": b""}
    request = Request(Operation.SIGN, SLH_DSA_SHAKE_128F, inputs, message=Changing())
    backend = backends.prepare(name)()
    with Otbn(backend) as otbn:
        assert backend.run(request).status is Status.MSG_CHANGED
        assert otbn.sha3_256(b"") == hashlib.sha3_256(b"").digest()


def test_slhdsa_tells_its_progress_while_it_signs():
    def stop(share):
        raise InterruptedError(share)

    def cpu_seconds():
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime

    before = cpu_seconds()
    with Otbn("soc", progress=stop) as otbn, pytest.raises(InterruptedError) as caught:
        otbn.sign(PrivateKey(SLH_DSA_SHAKE_128S, expanded=bytes(64)), b"")
    assert caught.value.args == (1 / 9,)
    assert cpu_seconds() - before < 60  # The whole signature takes several minutes.


def test_a_forked_process_gets_a_model_of_its_own():
    def all_right(otbn, salt):
        messages = [bytes([salt, number]) for number in range(8)]
        return all(otbn.sha3_256(text) == hashlib.sha3_256(text).digest() for text in messages)

    with Otbn("soc") as otbn:
        assert all_right(otbn, 0)
        if (child := os.fork()) == 0:
            try:
                with otbn:
                    right = all_right(otbn, 1)
                os._exit(0 if right else 1)
            finally:
                os._exit(2)
        assert all_right(otbn, 2)
        assert os.waitpid(child, 0)[1] == 0
        assert all_right(otbn, 3)


def test_the_model_explains_itself():
    def model(*arguments):
        command = [os.environ["OTBN_PQC_SOC_MODEL"], *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    done = model("--help")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("usage: soc") and "\n  --waveform FILE" in done.stdout
    done = model("--waveform", "run.vcd", os.environ["OTBN_PQC_SOC_FIRMWARE"])
    assert done.returncode == 2 and "soc_waves" in done.stderr


def test_the_demo_passes():
    output = subprocess.check_output([os.environ["DEMO"]], text=True)
    assert (output.count(" ok: "), output.splitlines()[-1]) == (12, "Every check passed.")
