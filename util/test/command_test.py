# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mlkem` and `mldsa`: their files, messages and exit codes."""

import base64
import contextlib
import hashlib
import io
import json
import os
import random
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import VECTORS
from dilithium_py.ml_dsa import ML_DSA_44 as OTHER_DSA

from otbn_pqc import ML_DSA_44, PrivateKey, dump_key, load_private_key, load_public_key
from otbn_pqc.backends import checkout

SIGN = "mldsa sign --private key --signature new"
VERIFY = "mldsa verify --public pub --signature sig"


def folder():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def signed(command):
    Path("msg").write_bytes(b"a message\r\n")
    assert command("mldsa keygen --set 44 --private key --public pub").status == 0
    assert command("mldsa sign --private key --signature sig msg").status == 0


@pytest.mark.parametrize("format", ["pem", "der", "raw", "hex"])
def test_a_key_exchange_keeps_its_secrets_private(command, format):
    data_format = "hex" if format == "hex" else "raw"
    umask = os.umask(0o022)
    assert command("mlkem keygen --private key --public pub --format", format).status == 0
    rest = f"--ciphertext ct --format {data_format} --secret"
    assert command(f"mlkem encaps --public pub {rest} a").status == 0
    assert command(f"mlkem decaps --private key {rest} b").status == 0
    os.umask(umask)
    assert folder()["a"] == folder()["b"]
    assert len(folder()["a"]) == {"raw": 32, "hex": 65}[data_format]
    modes = {name: os.stat(name).st_mode & 0o777 for name in folder()}
    assert modes == {"key": 0o600, "a": 0o600, "b": 0o600, "pub": 0o644, "ct": 0o644}


def test_a_bare_seed_needs_its_set(command):
    command("mlkem keygen --set 512 --private key --public pub --format hex --private-form seed")
    secret = command("mlkem encaps --public pub --ciphertext ct --secret - --format hex").out
    decaps = "mlkem decaps --private key --ciphertext ct --secret - --format hex"
    assert command(decaps).refusal().startswith("key: a bare seed")
    assert command(decaps, "--set", "ml-kem-512") == (0, secret, "")


def test_exit_codes_tell_an_invalid_signature_from_an_error(command, signed):
    assert command(VERIFY, "msg") == (0, "sig: valid ML-DSA-44 signature\n", "")
    assert command(VERIFY, "pub") == (1, "sig: INVALID ML-DSA-44 signature\n", "")
    assert command(VERIFY, "--context", "other", "msg").status == 1
    assert command(VERIFY, "--prehash", "sha2-256", "msg").status == 1
    assert command(VERIFY, "absent").refusal() == "absent: No such file or directory"
    Path("sig").write_bytes(folder()["sig"][:-1])
    assert command(VERIFY, "msg")[:2] == (
        1,
        "sig: INVALID ML-DSA-44 signature: it has 2419 bytes, not 2420\n",
    )


def test_a_name_in_another_encoding_keeps_the_verdict(command, signed):
    name = os.fsdecode(b"caf\xe9.sig")
    Path("sig").rename(name)
    finished = command("mldsa verify --public pub msg --signature", name)
    assert finished == (0, "caf\\udce9.sig: valid ML-DSA-44 signature\n", "")


def test_a_crash_is_no_verdict(command, signed, monkeypatch):
    def crash(*_, **__):
        raise MemoryError

    monkeypatch.setattr("otbn_pqc.Otbn.verify", crash)
    finished = command(VERIFY, "msg")
    assert finished[:2] == (2, "") and finished.err.endswith("MemoryError\n")


@pytest.mark.parametrize(
    ("stream", "words"),
    [("stdin", f"{VERIFY} -"), ("stdout", "mldsa keygen --private new --public -")],
)
def test_a_closed_stream_is_refused(command, signed, monkeypatch, stream, words):
    with monkeypatch.context() as closed:
        closed.setattr(sys, stream, None)
        assert command(words).refusal() == "-: Bad file descriptor"
    assert "new" not in folder()


@pytest.fixture
def stdin(monkeypatch):
    """Puts a file on standard input."""
    with contextlib.ExitStack() as files:
        yield lambda name: monkeypatch.setattr(sys, "stdin", files.enter_context(open(name)))


@pytest.mark.parametrize("name", ["pub", "sig", "msg"])
def test_any_input_may_be_standard_input(command, signed, stdin, name):
    stdin(name)
    assert command(f"{VERIFY} msg".replace(f" {name}", " -")).status == 0


def test_a_key_on_standard_input_does_not_sign_what_is_left_of_it(command, signed, stdin):
    stdin("key")
    finished = command("mldsa sign --private - --signature new -")
    assert finished.refusal() == "-: only one input can be standard input"
    assert "new" not in folder()


def test_a_closed_stderr_keeps_the_verdict(command, signed, monkeypatch):
    with monkeypatch.context() as closed:
        closed.setattr(sys, "stderr", None)
        assert command(VERIFY, "msg").status == 0


def test_context_prehash_and_mu(command, signed):
    key, text = load_private_key(folder()["key"]), folder()["msg"]
    expected = OTHER_DSA.sign(key.expanded, text, "caf\xe9".encode(), deterministic=True)
    mu = OTHER_DSA.prehash_external_mu(load_public_key(folder()["pub"]).data, text, b"caf\xc3\xa9")
    Path("mu").write_text(mu.hex())
    for way in ("--context caf\xe9 msg", "--context-hex 636166C3A9 msg", "--mu mu"):
        assert command(f"{SIGN} --deterministic --force {way}").status == 0
        assert folder()["new"] == expected
    assert command(f"{SIGN} --force --prehash SHA2-512 msg").status == 0
    assert OTHER_DSA._verify_internal(
        load_public_key(folder()["pub"]).data,
        bytes.fromhex("01000609608648016503040203") + hashlib.sha512(text).digest(),
        folder()["new"],
    )


REFUSED = {
    "mldsa keygen --private key --public new": "key: the file exists; --force replaces it",
    "mldsa keygen --private new --public pub": "pub: the file exists; --force replaces it",
    "mldsa keygen --private new --public ./new": "new: this output is also another output",
    "mldsa keygen --private new --public no/pub": "no/pub: its folder does not exist",
    "mldsa keygen --private new --public . --force": ".: not a regular file",
    "mldsa keygen --private new --public loop": "loop: Too many levels of symbolic links",
    "mldsa keygen --private new --public msg/pub": "msg/pub: Not a directory",
    "mldsa keygen --private a --public b --set 768": "'768' is not one of ML-DSA-44",
    "mldsa keygen --private a --public b --seed sig": "sig: an ML-DSA-65 seed has 32 bytes",
    "mldsa keygen --private a --public b --format raw --private-form both": "only PEM and DER",
    "mldsa sign --private key --signature key --force msg": "key: this output is also an input",
    "mldsa sign --private pub --signature new msg": "pub: the PEM block is a PUBLIC KEY",
    "mldsa sign --private . --signature new msg": ".: Is a directory",
    "mldsa sign --private /dev/zero --signature new msg": "/dev/zero: the file is larger than",
    "mldsa sign --private /dev/null --signature new msg": "/dev/null: the file is empty",
    f"{SIGN} --context {'x' * 256} msg": "a context has at most 255 bytes",
    f"{SIGN} --mu sig": "sig: mu has 64 bytes",
    "mldsa verify --public pub --signature msg msg": "msg: not hex",
    "acvp msg --for-server": "--for-server needs --out",
    "mlkem encaps --public pub --ciphertext a --secret b": "pub: the key is for ML-DSA-44, not",
}


def test_a_refusal_is_one_line_and_changes_no_file(command, signed):
    Path("loop").symlink_to("loop")
    before = folder()
    for words, cause in REFUSED.items():
        assert command(words).refusal().startswith(cause)
        assert folder() == before


def test_a_damaged_private_key_signs_nothing(command, signed):
    key = load_private_key(folder()["key"])
    damaged = key.expanded[:-1] + bytes([key.expanded[-1] ^ 1])
    for seed, cause in ((key.seed, "disagree"), (None, "fails the key check")):
        Path("key").write_bytes(dump_key(PrivateKey(ML_DSA_44, seed, damaged)))
        assert command(SIGN, "msg").refusal().endswith(cause)
        assert "new" not in folder()


def test_force_replaces_a_readable_file_with_a_private_one(command, signed):
    before = folder()["key"]
    os.chmod("key", 0o644)
    assert command("mldsa keygen --private key --public pub --force").status == 0
    assert folder()["key"] != before
    assert os.stat("key").st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_old_pair(command, signed, monkeypatch):
    before, synced = folder(), []

    def fsync(descriptor):
        if synced:
            raise OSError(28, "No space left on device")
        synced.append(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    finished = command("mldsa keygen --private key --public pub --force")
    assert finished.refusal() == "pub: No space left on device"
    assert folder() == before


def test_a_failing_stdout_leaves_the_old_key(command, signed, monkeypatch):
    before = folder()
    with open("/dev/full", "wb", buffering=0) as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", io.TextIOWrapper(full))
        finished = command("mldsa keygen --private key --public - --force")
    assert finished.refusal() == "-: No space left on device"
    assert folder() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_signal_leaves_both_files_old_or_both_new(command, signed, monkeypatch, stop, step):
    before, real = folder(), getattr(os, step)

    def interrupted(*arguments):
        real(*arguments)
        signal.raise_signal(stop)

    earlier = signal.signal(stop, signal.default_int_handler)  # It may have been ignored.
    monkeypatch.setattr(os, step, interrupted)
    monkeypatch.setattr(Path, "replace", lambda self, to: os.replace(self, to) or Path(to))
    assert command("mldsa keygen --private key --public pub --force").status == 128 + stop
    signal.signal(stop, earlier)
    after = folder()
    assert after.keys() == before.keys()
    changed = [after[name] != before[name] for name in ("key", "pub")]
    assert changed == [step == "replace"] * 2


@pytest.mark.parametrize("private", ["key", "new"])
def test_a_failing_rename_puts_the_old_key_back(command, signed, monkeypatch, private):
    before, real = folder(), Path.replace

    def replace(self, target):
        if target.name == "pub":
            raise OSError(1, "Operation not permitted")
        return real(self, target)

    monkeypatch.setattr(Path, "replace", replace)
    finished = command(f"mldsa keygen --private {private} --public pub --force")
    assert finished.refusal() == "pub: Operation not permitted"
    assert folder() == before


def test_only_a_bare_dash_is_a_standard_stream(command):
    finished = command("mldsa keygen --set 44 --private ./- --public -")
    assert finished.out.startswith("-----BEGIN PUBLIC") and "PRIVATE" not in finished.out
    assert folder()["-"].startswith(b"-----BEGIN PRIVATE")
    assert command("key public --private ./- --public -").out == finished.out


def test_a_name_that_would_be_misread_is_refused(command):
    with pytest.raises(SystemExit, match="2"):
        command("mldsa keygen --public p --private keys/")
    assert not folder()


def test_a_pipe_under_two_names_is_not_read_twice(signed):
    arguments = [sys.executable, "-m", "otbn_pqc", *SIGN.replace("key", "/dev/stdin").split(), "-"]
    done = subprocess.run(arguments, input=folder()["key"], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (
        2,
        b"otbn-pqc: -: only one input can be standard input\n",
    )


@pytest.mark.parametrize(
    ("redirection", "message", "status"),
    [
        (">/dev/full", "msg", 2),
        (">&-", "pub", 2),
        ("2>/dev/full", "absent", 2),
        ("2>&-", "absent", 2),
        ("2>&- >/dev/null", "--prehash SHA2-224 msg", 1),
    ],
)
def test_a_broken_stream_is_no_verdict(signed, redirection, message, status):
    script = f'"$0" -m otbn_pqc {VERIFY} {message} {redirection}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (status, b"")


@pytest.mark.parametrize("flag", ["--signature", "--public"])
def test_the_last_of_two_files_counts_and_is_named(command, signed, flag):
    finished = command(VERIFY.replace("verify", f"verify {flag} absent") + " msg")
    assert finished.status == 0 and f"warning: {flag} is given twice; only " in finished.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_that_is_not_hex_is_no_invalid_signature(command, signed, encoding):
    raw = folder()["sig"]
    digits = raw.hex()
    for text, cause in [
        (f"{digits[:70]}\u200b{digits[70:]}", "after 70 digits comes U+200B ZERO WIDTH SPACE"),
        (f"\u201c{digits}\u201d", "U+201C LEFT DOUBLE QUOTATION MARK"),
        (f"{digits}\x1a", "U+001A"),
        (digits.replace("ff", "\ufb00"), "LIGATURE FF"),
        (base64.encodebytes(raw).decode(), "base64"),
    ]:
        Path("sig").write_text(text, encoding)
        assert cause in command(VERIFY, "msg").refusal()


def test_a_weak_pre_hash_gets_a_warning(command, signed):
    finished = command(f"{SIGN} --prehash SHA2-224 msg")
    assert finished[:2] == (0, "") and finished.err.count("\n") == 1
    assert finished.err.startswith("otbn-pqc: warning: SHA2-224 gives 112 bits of security, and ML")
    assert command(f"{SIGN} --force --prehash SHA2-256 msg") == (0, "", "")


def test_an_unwritable_folder_is_refused_before_any_work(command, signed, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # No mode would stop root.
    assert command(SIGN, "/dev/zero").refusal() == "new: its folder cannot be written to"


def test_flags_cannot_be_shortened(command, signed):
    with pytest.raises(SystemExit):
        command(SIGN, "--determ", "msg")


def heed_sigint():
    """A shell's background jobs, and so these tests, may start with it ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=str)
def test_a_signal_leaves_no_worker_behind(stop, tmp_path):
    # Signing with this set takes minutes, so a worker that went on would be noticed.
    test = {"tcId": 1, "sk": "00" * 96, "message": "", "deterministic": True}
    group = {"tgId": 1, "parameterSet": "SLH-DSA-SHAKE-192s", "tests": [test]}
    slow = tmp_path / "slow.json"
    slow.write_text(json.dumps({"algorithm": "SLH-DSA", "mode": "sigGen", "testGroups": [group]}))
    files = [VECTORS / "SHA3-256.json", *8 * [VECTORS / "ML-DSA-keyGen.json"], *50 * [slow]]
    arguments = [sys.executable, "-m", "otbn_pqc", "acvp", "--jobs", "2", *files]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, preexec_fn=heed_sigint) as process:
        assert process.stdout.readline().endswith(b"3 passed, 0 failed\n")
        process.send_signal(stop)
        # Each worker holds the pipe open for as long as it lives.
        process.communicate(timeout=120)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)


def test_the_help_warns_against_production_keys(command, capsys):
    for words in ("", "mlkem", "mldsa sign"):
        with pytest.raises(SystemExit):
            command(words, "--help")
        assert "no place for production keys" in " ".join(capsys.readouterr().out.split())


def test_soc_says_what_it_needs(command, monkeypatch):
    monkeypatch.setattr(checkout, "_candidates", lambda: [Path.cwd()])
    assert "give --checkout DIR" in command("bench").refusal()
    assert command("bench --checkout .").refusal() == ".: not a checkout of otbn-pqc"


# Reports its peak memory. The kernel's own count of a child would include the parent's.
MEASURED = """
import re, sys
from otbn_pqc.cli.main import main
status = main(sys.argv[1:])
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
sys.exit(status)
"""


def test_a_long_message_streams_in_constant_memory(signed):
    def sign(message):
        """The input stays open until progress shows, so the machine's speed does not matter."""
        arguments = [sys.executable, "-c", MEASURED, *SIGN.split(), "--force", "-"]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(arguments, **pipes) as process:
            process.stdin.write(message)
            process.stdin.flush()
            assert select.select([process.stderr], [], [], 120)[0], "no progress was shown"
            out, err = process.communicate()
        assert (process.returncode, b"B/s" in err) == (0, True)
        return int(out)

    message = random.Random(1).randbytes(3_000_000)
    short, long = sign(message[:3000]), sign(message)
    assert long - short < 1500  # KiB
    assert OTHER_DSA.verify(load_public_key(folder()["pub"]).data, message, folder()["new"])
