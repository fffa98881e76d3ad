#include "front/hlsl/sound_bodies.h"

namespace sheen::hlsl {

uint64_t SoundBodies::number_of_setup(Options options, const front::Settings& settings) {
    options.entry.clear();
    options.entry_name.clear();
    return store_.use([&](Store& store) {
        for (const Setup& setup : store.setups) {
            if (setup.options == options && setup.settings == settings) {
                return setup.number;
            }
        }
        if (store.setups.size() == most_setups) {
            store.setups.clear();
        }
        store.setups.push_back({std::move(options), settings, ++store.setup_count});
        return store.setup_count;
    });
}

std::vector<std::optional<uint32_t>> SoundBodies::find(std::span<const BodyKey> keys) {
    std::vector<std::optional<uint32_t>> work(keys.size());
    store_.use([&](const Store& store) {
        for (size_t index = 0; index < keys.size(); ++index) {
            if (const auto found = store.work.find(keys[index]); found != store.work.end()) {
                work[index] = found->second;
            }
        }
    });
    return work;
}

void SoundBodies::add(std::span<const Body> bodies) {
    store_.use([&](Store& store) {
        for (const Body& body : bodies) {
            if (store.work.size() == most_bodies) {
                store.work.clear();
            }
            store.work.emplace(body.key, body.work);
        }
    });
}

size_t SoundBodies::size() {
    return store_.use([](const Store& store) { return store.work.size(); });
}

}  // namespace sheen::hlsl
