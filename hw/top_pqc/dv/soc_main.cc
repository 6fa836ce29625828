// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs a firmware image on the system. The firmware's pipe is this process's standard input and
// output, its console is standard error, and its exit status is the process's. The run also ends,
// with status 0, when the firmware reads past the end of its input.

#include <getopt.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

#include "Vsoc.h"
#include "Vsoc__Dpi.h"
#include "verilated.h"

namespace {

constexpr int kExitUsage = 2;
constexpr int kExitCycleLimit = 3;
constexpr int kOpcodeMask = 0x7f;
constexpr int kOpcodeJal = 0x6f;

FILE *image;
std::mt19937_64 generator;
bool unflushed;

[[noreturn]] void usage() {
  std::fputs("usage: soc [--seed N] [--max-cycles N] FIRMWARE.bin\n", stderr);
  std::exit(kExitUsage);
}

uint64_t parse_number(const char *text) {
  char *end;
  uint64_t value = std::strtoull(text, &end, 0);
  if (end == text || *end != '\0') {
    usage();
  }
  return value;
}

void tick(Vsoc &soc) {
  soc.clk_i = 1;
  soc.eval();
  soc.clk_i = 0;
  soc.eval();
}

}  // namespace

svBit soc_image_word(int *word) {
  *word = 0;
  return std::fread(word, 1, sizeof(*word), image) > 0;
}

void soc_exit(int status) { std::exit(status); }

void soc_console_put(char value) { std::fputc(value, stderr); }

void soc_pipe_put(char value) {
  std::putchar(value);
  unflushed = true;
}

char soc_pipe_get() {
  if (unflushed) {
    std::fflush(stdout);
    unflushed = false;
  }
  int value = std::getchar();
  if (value == EOF) {
    std::exit(EXIT_SUCCESS);
  }
  return static_cast<char>(value);
}

int soc_random() { return static_cast<int>(generator()); }

int main(int argc, char **argv) {
  const option options[] = {
      {"seed", required_argument, nullptr, 's'},
      {"max-cycles", required_argument, nullptr, 'm'},
      {},
  };
  uint64_t max_cycles = UINT64_MAX;
  for (int name; (name = getopt_long(argc, argv, "", options, nullptr)) != -1;) {
    if (name == 's') {
      generator.seed(parse_number(optarg));
    } else if (name == 'm') {
      max_cycles = parse_number(optarg);
    } else {
      usage();
    }
  }
  if (optind != argc - 1) {
    usage();
  }
  image = std::fopen(argv[optind], "rb");
  if (image == nullptr) {
    std::perror(argv[optind]);
    return kExitUsage;
  }
  // An image begins with the vector table, a row of jumps. An ELF file would only trap for ever.
  int first = std::fgetc(image);
  if ((first & kOpcodeMask) != kOpcodeJal) {
    std::fprintf(stderr, "%s: not a firmware image, such as objcopy -O binary makes\n",
                 argv[optind]);
    return kExitUsage;
  }
  std::ungetc(first, image);

  Verilated::commandArgs(argc, argv);
  Vsoc soc;
  soc.seed_i = generator();
  soc.clk_i = 0;
  // An asynchronous reset acts on its falling edge, so it has to be high first.
  soc.rst_ni = 1;
  soc.eval();
  soc.rst_ni = 0;
  tick(soc);
  tick(soc);
  soc.rst_ni = 1;
  for (uint64_t cycle = 0; cycle < max_cycles; ++cycle) {
    tick(soc);
  }
  std::fputs("soc: the firmware did not finish within --max-cycles\n", stderr);
  return kExitCycleLimit;
}
