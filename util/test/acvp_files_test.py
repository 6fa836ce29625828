# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc acvp` on files as NIST publishes them, and as clients save and send them."""

import hashlib
import json
from pathlib import Path

import pytest

VERSION = {"acvVersion": "1.0"}
SESSION = {"url": "/testSessions/1", "vectorSetUrls": ["/testSessions/1/vectorSets/3"]}


def pair(bits=256, vs_id=0, salt=0):
    """A prompt of two tests, and its results."""
    header = {"vsId": vs_id, "algorithm": f"SHA3-{bits}", "revision": "2.0", "isSample": True}
    messages = {number: bytes([number, salt]) for number in (1, 2)}
    inputs = [{"tcId": number, "msg": text.hex(), "len": 16} for number, text in messages.items()]
    outputs = [
        {"tcId": number, "md": hashlib.new(f"sha3_{bits}", text).hexdigest().upper()}
        for number, text in messages.items()
    ]
    return (
        {**header, "testGroups": [{"tgId": 1, "testType": "AFT", "tests": inputs}]},
        {**header, "testGroups": [{"tgId": 1, "tests": outputs}]},
    )


def save(name, document):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(document))
    return name


def load(name):
    return json.loads(Path(name).read_text())


def cases_of(document):
    return document["testGroups"][0]["tests"]


def test_a_prompt_is_joined_with_its_results(command):
    prompt, results = pair()
    cases_of(results).reverse()
    files = [save("prompt.json", prompt), save("elsewhere/results.json", [VERSION, results])]
    for order in (files, files[::-1]):
        assert command("acvp", *order)[:2] == (0, "prompt.json: 2 passed, 0 failed\n")
    cases_of(results)[0]["md"] = "00"
    # A client's response may have no header but vsId.
    save(files[1], {"vsId": 0, "testGroups": results["testGroups"]})
    finished = command("acvp", *files)
    assert finished.status == 1
    assert finished.out.startswith("prompt.json: tgId 1 tcId 2: md differs")


def test_our_own_response_serves_as_results(command):
    assert command("acvp --out out", save("v.json", pair()[0])).status == 0
    assert command("acvp v.json out/v.json").out == "v.json: 2 passed, 0 failed\n"


def test_results_that_do_not_fit_never_pass(command):
    prompt, results = pair()
    save("prompt.json", prompt)
    assert "give their prompt too" in command("acvp", save("r.json", results)).refusal()
    save("r.json", pair(vs_id=1)[1])
    assert "(vsId 1 algorithm" in command("acvp prompt.json r.json").refusal()
    save("r.json", results)
    finished = command("acvp prompt.json r.json", save("other.json", pair(salt=1)[1]))
    assert finished.refusal().startswith("other.json: tgId 1 tcId 1: md differs from that in")
    finished = command("acvp r.json", save("a/p.json", prompt), save("b/p.json", prompt))
    assert finished.refusal() == "r.json: these results could be for a/p.json or for b/p.json"

    cases_of(results)[1]["tcId"] = 9
    finished = command("acvp prompt.json", save("r.json", results))
    assert finished.refusal() == "r.json: tgId 1 tcId 9 is not in prompt.json"
    cases_of(results).pop()
    finished = command("acvp prompt.json", save("r.json", results))
    assert finished.status == 2 and "tcId 2: not run: r.json has no result" in finished.out


def test_nists_folders_under_a_wildcard(command):
    for salt, folder in enumerate(["nist/one", "nist/two"]):
        prompt, results = pair(salt=salt)
        save(f"{folder}/prompt.json", prompt)
        save(f"{folder}/expectedResults.json", results)
        save(f"{folder}/registration.json", {"vsId": 0, "algorithm": "SHA3-256"})
        save(f"{folder}/validation.json", {"vsId": 0, "disposition": "passed", "tests": []})
    save("nist/two/only.json", pair(384)[0])
    finished = command("acvp --out out --for-server", *sorted(Path("nist").glob("*/*.json")))
    assert finished.status == 0
    assert finished.out.endswith("total: 4 passed, 0 failed, 2 answered with nothing to compare\n")
    assert {str(path): load(path) for path in Path("out").rglob("*.json")} == {
        "out/one/prompt.json": [VERSION, pair(salt=0)[1]],
        "out/two/prompt.json": [VERSION, pair(salt=1)[1]],
        "out/only.json": [VERSION, pair(384)[1]],
    }
    assert command("acvp nist/one/registration.json").refusal().endswith("has no testGroups")


def test_a_session_is_answered_in_one_file(command):
    prompts, results = zip(pair(224, 3), pair(512, 4), strict=True)
    save("s.json", [SESSION, *prompts])
    finished = command("acvp s.json --out out")
    assert finished.out.splitlines()[1].startswith("s.json, vsId 4 SHA3-512: 0 passed, 0 failed, 2")
    response = load("out/s.json")
    assert all(test.pop("cycles") for each in response[1:] for test in cases_of(each))
    assert response == [SESSION, *results]
    assert command("acvp s.json --out sent --for-server").status == 0
    assert load("sent/s.json") == [VERSION | SESSION, *results]
    assert command("acvp s.json sent/s.json").out.endswith("total: 4 passed, 0 failed\n")


@pytest.mark.parametrize("nested", [False, True])
def test_a_server_gets_one_set_in_a_file(command, nested):
    prompts, results = zip(pair(224, 3), pair(512, 4), strict=True)
    version = {"acvVersion": "1.1"}
    save("v.json", [[version, each] for each in prompts] if nested else [version, *prompts])
    assert command("acvp v.json --out out --for-server").status == 0
    assert [load(f"out/v-{number}.json") for number in (1, 2)] == [[version, r] for r in results]


def test_a_set_without_tests_is_not_passed_over(command):
    save("v.json", [pair()[0], {"vsId": 2, "algorithm": "SHA3-256", "testgroups": []}])
    assert command("acvp v.json").refusal() == "v.json: one of the vector sets has no testGroups"
