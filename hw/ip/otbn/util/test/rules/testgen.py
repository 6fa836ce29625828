# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Write a case for scale.s: an Hjson file, or a data file and an .exp file."""

import argparse
import json
import random
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-s", "--seed", type=int, required=True)
parser.add_argument("files", type=Path, nargs="+")
args = parser.parse_args()

number = random.Random(args.seed).getrandbits(30)
if len(args.files) == 1:
    given, expected = {"number": f"{number:#010x}"}, {"x3": f"{4 * number:#010x}"}
    args.files[0].write_text(json.dumps({"input": {"dmem": given}, "output": {"regs": expected}}))
else:
    args.files[0].write_text(f".data\nnumber: .word {number}\n")
    args.files[1].write_text(f"x3 = {4 * number}\n")
