# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Write a data file and an .exp file for add_rows.s."""

import argparse
import random

from model import rows_and_sum

from shared.testgen import write_test_data, write_test_exp

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-s", "--seed", type=int)
parser.add_argument("data")
parser.add_argument("exp")
args = parser.parse_args()

random.seed(args.seed)
rows, total = rows_and_sum()
with open(args.data, "w") as data, open(args.exp, "w") as exp:
    write_test_data({"rows": rows}, data)
    write_test_exp({"w0": total, "x2": b"\1"}, exp)
