// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Runs a firmware image on the system. The firmware's pipe is this process's standard input and
// output, its console is standard error, and its exit status is the process's. The run also ends,
// with status 0, when the firmware reads past the end of its input.

#include <getopt.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <random>

#include "Vsoc.h"
#include "Vsoc__Dpi.h"
#include "verilated.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

namespace {

constexpr int kExitUsage = 2;
constexpr int kExitCycleLimit = 3;
constexpr int kOpcodeMask = 0x7f;
constexpr int kOpcodeJal = 0x6f;
constexpr uint64_t kCyclesBetweenFlushes = 8192;

FILE *image;
std::mt19937_64 generator;
bool unflushed;

constexpr char kUsage[] =
    "usage: soc [--seed N] [--max-cycles N] [--waveform FILE [--waveform-from N]] FIRMWARE.bin\n";
constexpr char kHelp[] = R"(
Runs a firmware image on Ibex and OTBN. The firmware's pipe is standard input and output, and its
console is standard error. The exit status is the value of its main().

  --seed N           seed the entropy source and the other random values
  --max-cycles N     stop with status 3 after this many cycles
  --waveform FILE    write a VCD file of the whole system; needs //hw/top_pqc:soc_waves
  --waveform-from N  leave the first N cycles out of it
  --help             show this text
)";

struct Options {
  uint64_t max_cycles = UINT64_MAX;
  const char *waveform = nullptr;
  uint64_t waveform_from = 0;
  const char *firmware = nullptr;
};

[[noreturn]] void usage() {
  std::fputs(kUsage, stderr);
  std::exit(kExitUsage);
}

[[noreturn]] void refuse(const char *what, const char *why) {
  std::fprintf(stderr, "%s: %s\n", what, why);
  std::exit(kExitUsage);
}

uint64_t parse_number(const char *text) {
  char *end;
  errno = 0;
  uint64_t value = std::strtoull(text, &end, 0);
  if (end == text || *end != '\0' || errno != 0) {
    refuse(text, "not a 64-bit number");
  }
  return value;
}

Options parse_options(int argc, char **argv) {
  const option known[] = {
      {"seed", required_argument, nullptr, 's'},
      {"max-cycles", required_argument, nullptr, 'm'},
      {"waveform", required_argument, nullptr, 'w'},
      {"waveform-from", required_argument, nullptr, 'f'},
      {"help", no_argument, nullptr, 'h'},
      {},
  };
  Options options;
  for (int name; (name = getopt_long(argc, argv, "h", known, nullptr)) != -1;) {
    switch (name) {
      case 's':
        generator.seed(parse_number(optarg));
        break;
      case 'm':
        options.max_cycles = parse_number(optarg);
        break;
      case 'w':
        options.waveform = optarg;
        break;
      case 'f':
        options.waveform_from = parse_number(optarg);
        break;
      case 'h':
        std::printf("%s%s", kUsage, kHelp);
        std::exit(EXIT_SUCCESS);
      default:
        usage();
    }
  }
  if (optind != argc - 1 || (options.waveform_from != 0 && options.waveform == nullptr)) {
    usage();
  }
  options.firmware = argv[optind];
  return options;
}

void open_image(const char *name) {
  image = std::fopen(name, "rb");
  if (image == nullptr) {
    refuse(name, std::strerror(errno));
  }
  // An image begins with the vector table, a row of jumps. An ELF file would only trap for ever.
  int first = std::fgetc(image);
  if ((first & kOpcodeMask) != kOpcodeJal) {
    refuse(name, "not a firmware image, such as objcopy -O binary makes");
  }
  std::ungetc(first, image);
}

void flush_pipe() {
  if (unflushed) {
    std::fflush(stdout);
    unflushed = false;
  }
}

#if VM_TRACE
// The run ends with exit(), from inside the model, and a handler then closes the file.
VerilatedVcdC *waveform;

void open_waveform(Vsoc &soc, const Options &options) {
  std::error_code absent;
  if (std::filesystem::equivalent(options.waveform, options.firmware, absent)) {
    refuse(options.waveform, "the waveform would overwrite the firmware");
  }
  Verilated::traceEverOn(true);
  waveform = new VerilatedVcdC;
  soc.trace(waveform, 99);
  waveform->open(options.waveform);
  if (!waveform->isOpen()) {
    refuse(options.waveform, std::strerror(errno));
  }
  std::atexit([] { waveform->close(); });
}

void record(uint64_t time) { waveform->dump(time); }
#else
void open_waveform(Vsoc &, const Options &) {
  refuse("--waveform", "this model is built for speed; //hw/top_pqc:soc_waves writes waveforms");
}

void record(uint64_t) {}
#endif

// In a waveform, a cycle takes two units of time.
void tick(Vsoc &soc, bool recorded = false, uint64_t cycle = 0) {
  for (const int half : {0, 1}) {
    soc.clk_i = !half;
    soc.eval();
    if (recorded) {
      record(2 * cycle + half);
    }
  }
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
  flush_pipe();
  int value = std::getchar();
  if (value == EOF) {
    std::exit(EXIT_SUCCESS);
  }
  return static_cast<char>(value);
}

int soc_random() { return static_cast<int>(generator()); }

int main(int argc, char **argv) {
  const Options options = parse_options(argc, argv);
  open_image(options.firmware);

  Verilated::commandArgs(argc, argv);
  Vsoc soc;
  if (options.waveform != nullptr) {
    open_waveform(soc, options);
  }
  soc.seed_i = generator();
  soc.clk_i = 0;
  // An asynchronous reset acts on its falling edge, so it has to be high first.
  soc.rst_ni = 1;
  soc.eval();
  soc.rst_ni = 0;
  tick(soc);
  tick(soc);
  soc.rst_ni = 1;
  for (uint64_t cycle = 0; cycle < options.max_cycles; ++cycle) {
    tick(soc, options.waveform != nullptr && cycle >= options.waveform_from, cycle);
    // Firmware may report its progress, and read nothing for a long time.
    if (cycle % kCyclesBetweenFlushes == 0) {
      flush_pipe();
    }
  }
  std::fputs("soc: the firmware did not finish within --max-cycles\n", stderr);
  std::exit(kExitCycleLimit);
}
