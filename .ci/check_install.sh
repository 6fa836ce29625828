#!/usr/bin/env bash
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
#
# Installs the package on the oldest supported Python, from the checkout (`folder`), a wheel
# (`wheel`) or the latest commit (`git`), and uses it outside the checkout with only binutils.
# The wheel gets the oldest dependencies that pyproject.toml allows, and the commit the newest
# binutils.
set -eu -o pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
python="$("$checkout/bazel.sh" oldest-python)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$python" -m venv venv
case "$1" in
  folder) source="$checkout" ;;
  git) source="git+file://$checkout" ;;
  wheel)
    # This one also shows that the package works where there is no C compiler.
    CC=no-such-compiler venv/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
    source="$(echo dist/*.whl)"
    "$checkout/bazel.sh" exec uv pip install --quiet --system-certs --python venv/bin/python \
      --resolution lowest-direct --requirement "$checkout/pyproject.toml"
    ;;
esac
venv/bin/pip install --quiet "$source"
compiled="$(venv/bin/python -c 'from otbnsim.kernels import library; print(bool(library()))')"
[[ $compiled == "$([[ $1 == wheel ]] && echo False || echo True)" ]]

for tool in as ld objcopy objdump; do
  if [[ $1 == git ]]; then
    ln -s "$("$checkout/bazel.sh" newest-binutils)/riscv64-conda-linux-gnu-$tool" venv/bin/
  else
    ln -s "$("$checkout/bazel.sh" exec which "riscv32-unknown-elf-$tool")" venv/bin/
  fi
done
installed() { env -i PATH="$scratch/venv/bin" XDG_CACHE_HOME="$scratch/cache" "$@"; }

echo "a message" > message
installed otbn-pqc mldsa keygen --private dsa.key --public dsa.pub
installed otbn-pqc mldsa sign --private dsa.key --signature signature message
installed otbn-pqc mldsa verify --public dsa.pub --signature signature message
installed otbn-pqc mldsa sign --masked --private dsa.key --signature masked message
installed otbn-pqc mldsa verify --public dsa.pub --signature masked message
installed otbn-pqc acvp --masked "$checkout/test_vectors/ML-KEM-keyGen.json"
installed otbn-pqc acvp "$checkout"/test_vectors/{ML-KEM-encapDecap,SHAKE-256}.json
installed otbn-pqc bench --backend sim --set ML-KEM-512 --check > bench.txt

printf '.section .text.start\nli x2, 7\nbn.broadcast w1, x2\necall\n' > program.s
echo "x2 = 7" > program.exp
installed otbn-as -o program.o program.s
installed otbn-ld -o program.elf program.o
installed otbn-objdump -d program.elf | grep "bn.broadcast"
installed otbn-build --app-name app program.s
installed otbn-sim --dump-regs - app.elf | grep -E "w1 += 0x(00000007){8}"
installed otbn-sim-test --expected_regs program.exp "$scratch/venv/bin/otbn-sim" program.elf
for check in call-stack const-time loop; do
  installed "otbn-check-$check" program.elf
done
installed otbn-insn-count program.elf | grep "Maximum instruction count: 3"
examples="$checkout/hw/ip/otbn/util/test/opentitan"
installed otbn-build --defsym SAFE=1 "$examples/refresh.s"
installed otbn-tvla --confirm --secret d0,d1=boolean:32:0 --random-background mask=const:32:0 \
  refresh.elf
installed otbn-build --defsym SAFE=1 "$examples/double.s"
installed otbn-fi --attack bypass --ok ok --input-a pin=unmasked:4:0x234 \
  --input-b pin=unmasked:4:0x555 double.elf
printf 'nop\nret\n' > fault.s
installed otbn-build fault.s
installed otbn-sim fault.elf 2>&1 | grep "fault.s:2"

# With the machine's programs back on PATH, it finds the checkout that it was installed from.
if [[ $1 == folder ]]; then
  XDG_CACHE_HOME="$scratch/cache" venv/bin/otbn-pqc acvp --backend soc \
    "$checkout/test_vectors/ML-KEM-keyGen.json"
fi
