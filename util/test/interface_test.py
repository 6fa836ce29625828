# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What programs and scripts rely on is all there. These lists may grow, and never shrink."""

import dataclasses
import inspect
import json
import operator
import re

import pytest
from conftest import VECTORS

import otbn_pqc

# A parameter that has a default ends in =.
CALLS = {
    "Otbn": "backend= * checkout= progress= mask_seed=",
    "Otbn.close": "self",
    "Otbn.generate_key": "self parameters seed=",
    "Otbn.sideloaded_public_key": "self key",
    "Otbn.public_key": "self key",
    "Otbn.check_key": "self key",
    "Otbn.passes_input_check": "self key",
    "Otbn.encapsulate": "self key * randomness=",
    "Otbn.decapsulate": "self key ciphertext",
    "Otbn.sign": "self key message * context= deterministic= randomness= twice=",
    "Otbn.verify": "self key message * signature context=",
    "Otbn.sha3_224": "self message",
    "Otbn.sha3_256": "self message",
    "Otbn.sha3_384": "self message",
    "Otbn.sha3_512": "self message",
    "Otbn.shake128": "self message size",
    "Otbn.shake256": "self message size",
    "PublicKey": "parameters data",
    "PrivateKey": "parameters seed= expanded=",
    "SideloadedKey": "parameters shares",
    "Digest": "algorithm value",
    "Digest.of": "algorithm message",
    "Mu": "value",
    "Internal": "data",
    "load_public_key": "contents parameters=",
    "load_private_key": "contents parameters=",
    "dump_key": "key format=",
    "Shares": "share0 share1",
    "MaskedKey": "parameters seed= expanded=",
    "split": "secret * mask_seed=",
    "join": "shares",
    "split_key": "key * mask_seed=",
    "join_key": "key",
}
MASKED_CALLS = {
    "generate_key": "parameters seed=",
    "sideloaded_public_key": "key",
    "encapsulate": "key * randomness=",
    "decapsulate": "key ciphertext * refresh=",
    "sign": "key message * context= deterministic= randomness= refresh=",
}
FIELDS = {
    "KeyPair": "private public",
    "Encapsulation": "ciphertext shared_secret",
    "MaskedKeyPair": "private public",
    "MaskedEncapsulation": "ciphertext shared_secret",
    "MaskedDecapsulation": "shared_secret refreshed",
    "MaskedSignature": "signature refreshed",
    "Cost": "otbn_cycles ibex_cycles stack_bytes",
    "ParameterSet": "name family k oid seed_size public_size expanded_size output_size",
}
OTHER_NAMES = """ML_KEM_512 ML_KEM_768 ML_KEM_1024 ML_DSA_44 ML_DSA_65 ML_DSA_87 PARAMETER_SETS
    PRE_HASHES Family Message Error InputError BackendError WeakHashWarning SLH_DSA_PARAMETER_SETS
    SLH_DSA_SHAKE_128S SLH_DSA_SHAKE_128F SLH_DSA_SHAKE_192S SLH_DSA_SHAKE_192F SLH_DSA_SHAKE_256S
    SLH_DSA_SHAKE_256F"""

KEYGEN = "private public set seed format private-form force masked"
MESSAGE = "set signature context context-hex prehash mu masked"
FLAGS = {
    "mlkem keygen": KEYGEN,
    "mlkem encaps": "public set ciphertext secret format force masked",
    "mlkem decaps": "private set ciphertext secret format force masked",
    "mldsa keygen": KEYGEN,
    "mldsa sign": f"private {MESSAGE} deterministic format force",
    "mldsa verify": f"public {MESSAGE}",
    "slhdsa keygen": "private public set seed format force masked",
    "slhdsa sign": "private set signature context context-hex prehash deterministic twice format "
    "force masked",
    "slhdsa verify": "public set signature context context-hex prehash masked",
    "key public": "private sideload set public format force",
    "key info": "set",
    "acvp": "out for-server sample set jobs force masked mask-seed trace",
    "bench": "set slow masked json chart vectors check force",
}


def test_the_public_names():
    listed = {name.partition(".")[0] for name in [*CALLS, *FIELDS, *OTHER_NAMES.split()]}
    assert listed == set(otbn_pqc.__all__)
    assert listed <= set(vars(otbn_pqc))
    manual = (VECTORS.parent / "docs/command.md").read_text()
    assert listed <= set(re.findall(r"`(\w+)", manual))


@pytest.mark.parametrize("name", [*CALLS, *MASKED_CALLS])
def test_the_parameters(otbn, name):
    words = []
    call = operator.attrgetter(name)(otbn_pqc if name in CALLS else otbn.masked)
    for each in inspect.signature(call).parameters.values():
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        words.append(each.name if each.default is each.empty else f"{each.name}=")
    assert words == (CALLS | MASKED_CALLS)[name].split()


@pytest.mark.parametrize("name", FIELDS)
def test_the_fields(name):
    fields = dataclasses.fields(getattr(otbn_pqc, name))
    assert {field.name for field in fields} == set(FIELDS[name].split())


@pytest.mark.parametrize("words", FLAGS)
def test_the_flags(command, capsys, words):
    with pytest.raises(SystemExit):
        command(words, "--help")
    flags = re.findall(r"^  --([\w-]+)", capsys.readouterr().out, re.MULTILINE)
    assert set(flags) == {"backend", "checkout", *FLAGS[words].split()}


def test_the_keys_of_the_bench_report(command):
    words = "bench --backend sim --set 512 --json --vectors"
    report = json.loads(command(words, VECTORS / "ML-KEM-keyGen.json").out)
    (figures,) = report["operations"]
    objects = report, figures, figures["routines"][0], report["applications"]["mlkem"]
    assert [" ".join(each) for each in objects] == [
        "operations applications",
        "parameter_set operation runs otbn_cycles fewest_cycles most_cycles budget rivals "
        "ibex_extra_cycles routines",
        "name calls work stalls",
        "imem data bss scratchpad",
    ]
