#include <cstring>
#include <deque>

#include "run/nv50/warp.h"

namespace sheen::nv50 {

Simulator::Simulator(std::span<const uint32_t> code, Configuration configuration)
    : configuration_(configuration), program_(decode(code, configuration.stage)), by_word_(code.size()) {
    for (const Decoded& decoded : program_) {
        by_word_[decoded.address / word_bytes] = &decoded;
    }
}

Fault Simulator::run(WarpSignals& signals, const Bindings& bindings) const {
    signals.outputs.clear();
    signals.discarded = 0;
    SharedMemory none;
    Warp warp(*this, bindings, signals, none);
    Fault fault;
    while (!fault && !warp.has_ended()) {
        fault = warp.resume();
    }
    if (configuration_.stage == Stage::Fragment) {
        signals.outputs = std::move(warp.registers());
    }
    return fault;
}

Fault Simulator::launch(std::array<uint32_t, 2> grid, std::array<uint32_t, 3> block, const Bindings& bindings) const {
    for (uint32_t index = 0; index < grid[0] * grid[1]; ++index) {
        SharedMemory shared{run::Buffer(std::max(configuration_.shared_bytes, launch::end))};
        const auto announce = [&](uint32_t offset, std::span<const uint32_t> numbers) {
            for (size_t axis = 0; axis < numbers.size(); ++axis) {
                const auto number = static_cast<uint16_t>(numbers[axis]);
                std::memcpy(&shared.bytes[offset + axis * sizeof number], &number, sizeof number);
            }
        };
        announce(launch::block_size, block);
        announce(launch::grid_size, grid);
        announce(launch::block_id, std::array{index % grid[0], index / grid[0]});

        std::deque<WarpSignals> signals;
        std::deque<Warp> warps;
        const uint32_t thread_count = block[0] * block[1] * block[2];
        for (uint32_t thread = 0; thread < thread_count; ++thread) {
            if (thread % warp_size == 0) {
                signals.push_back({UINT32_MAX >> (warp_size - std::min(thread_count - thread, warp_size))});
                warps.emplace_back(*this, bindings, signals.back(), shared);
            }
            warps.back().registers()[0][thread % warp_size] =
                thread % block[0] | thread / block[0] % block[1] << launch::thread_id_bits[1] |
                thread / block[0] / block[1] << launch::thread_id_bits[2];
        }

        while (!std::ranges::all_of(warps, &Warp::has_ended)) {
            for (Warp& warp : warps) {
                if (Fault fault = warp.resume()) {
                    return fault;
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace sheen::nv50
