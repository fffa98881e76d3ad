// What libFuzzer calls. It passes over a flag that begins with two dashes, so `--target=NAME` can be ours.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#include "mutate.h"
#include "targets.h"

namespace {

const sheen::fuzz::Target* chosen = nullptr;
sheen::fuzz::Stock stock;

std::string_view view_of(const uint8_t* data, size_t size) {
    return {reinterpret_cast<const char*>(data), size};
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer gives these names.
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

int LLVMFuzzerInitialize(int* argc, char*** argv) {
    const std::span<char*> words(*argv, static_cast<size_t>(*argc));
    std::string names;
    for (const sheen::fuzz::Target& target : sheen::fuzz::all_targets()) {
        if (std::ranges::find(words, "--target=" + std::string(target.name)) != words.end()) {
            chosen = &target;
            return 0;
        }
        names.append(" ").append(target.name);
    }
    std::fprintf(stderr, "sheen-fuzz: give --target=NAME, where NAME is one of:%s\n", names.c_str());
    std::exit(EXIT_FAILURE);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (chosen->run(view_of(data, size))) {
        stock.note_accepted(view_of(data, size));
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
    sheen::fuzz::Random random(seed);
    if (random() % 8 == 0) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    const std::string mutant = sheen::fuzz::mutate(view_of(data, size), chosen->form, stock, random);
    return mutant.copy(reinterpret_cast<char*>(data), max_size);
}
}
// NOLINTEND(readability-identifier-naming)
