// The bodies of unused functions that earlier compiles have checked and found nothing to say about. Any number of
// threads may use this at once.
//
// A shader calls a few of the hundreds of functions in an engine's headers, and checking the others is most of its
// compile. They add nothing to the module, so one that gives no message need not be checked again.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "front/hlsl/hlsl.h"
#include "support/guarded.h"

namespace sheen::hlsl {

/// It stands for a body and all that its checking depends on, as parse/body_keys.h explains.
using BodyKey = uint64_t;

class SoundBodies {
public:
    struct Body {
        BodyKey key;
        uint32_t work;  ///< What checking it took of the `Allowance`.
    };

    /// Past either number, all of that kind are forgotten.
    static constexpr size_t most_bodies = 250'000;
    static constexpr size_t most_setups = 256;

    /// The same for two compiles only if their flags check a body alike.
    uint64_t number_of_setup(Options options, const front::Settings& settings);

    /// For each key, the work of checking its body, if that is known to be sound.
    std::vector<std::optional<uint32_t>> find(std::span<const BodyKey> keys);

    void add(std::span<const Body> bodies);
    size_t size();

private:
    struct Setup {
        Options options;
        front::Settings settings;
        uint64_t number;
    };

    struct Store {
        std::vector<Setup> setups;
        uint64_t setup_count = 0;  ///< With those that are forgotten.
        std::unordered_map<BodyKey, uint32_t> work;
    };

    Guarded<Store> store_;
};

}  // namespace sheen::hlsl
